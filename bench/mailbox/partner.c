#include "partner.h"

#include "job.h"
#include "pace.h"

#include <sched.h>
#include <shmem.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SPINS_BEFORE_CHECK = 1 << 14,
    FLOOR_PLACES = 64
};

static size_t partner_core;

static void pin_to(size_t core)
{
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(core, &only);
    sched_setaffinity(0, sizeof only, &only);
}

/* The second core allowed, which is seldom a sibling of the first; under a launcher, PE 1's. */
void partner_choose_cores(void)
{
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    sched_getaffinity(0, sizeof allowed, &allowed);
    size_t cores[2] = {0}, found = 0;
    for (size_t core = 0; core < CPU_SETSIZE && found < 2; core++)
        if (CPU_ISSET(core, &allowed))
            cores[found++] = core;
    size_t other = bench_max(shmem_my_pe() == (shmem_n_pes() > 1) ? cores[0] : 0);
    partner_core = other == cores[0] && found == 2 ? cores[1] : other;
    if (shmem_my_pe() == 0)
        pin_to(cores[0]);
}

struct partner partner_start(void (*body)(struct partner parent, void *argument), void *argument)
{
    int ends[2];
    fflush(stdout);
    pid_t pid = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (pid < 0)
        bench_fail("cannot start a server process");
    close(ends[pid != 0]);
    if (pid != 0)
        return (struct partner){pid, ends[0]};
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    pin_to(partner_core);
    body((struct partner){0, ends[1]}, argument);
    _exit(0);
}

void partner_stop(struct partner partner)
{
    kill(partner.pid, SIGKILL);
    waitpid(partner.pid, NULL, 0);
    close(partner.socket);
}

static _Noreturn void lose(struct partner partner)
{
    if (partner.pid)
        bench_fail("the server process has died");
    _exit(1);
}

void partner_tell(struct partner partner, const void *data, size_t size)
{
    if (send(partner.socket, data, size, MSG_NOSIGNAL) != (ssize_t)size)
        lose(partner);
}

void partner_hear(struct partner partner, void *data, size_t size)
{
    if (recv(partner.socket, data, size, MSG_WAITALL) != (ssize_t)size)
        lose(partner);
}

void partner_check(struct partner partner)
{
    sched_yield();
    if (recv(partner.socket, &(char){0}, 1, MSG_PEEK | MSG_DONTWAIT) == 0)
        lose(partner);
}

void need_open_files(size_t count)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    if (limit.rlim_max < count + 64)
        bench_fail("the open-file limit, %llu, is too low for %zu connections",
                   (unsigned long long)limit.rlim_max, count);
    if (limit.rlim_cur < count + 64) {
        limit.rlim_cur = count + 64;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

struct bench_sample time_round_trips(round_trip *trip, void *argument, size_t clients)
{
    static uint64_t serial;
    uint64_t wrong = trip(argument, 0, ++serial); /* wakes the other side */
    uint64_t random = (uint64_t)bench_pattern(bench_settings.seed, serial), count = 0, took;
    uint64_t start = bench_nanoseconds(), batch = 1;
    do {
        for (uint64_t end = count + batch; count < end; count++) {
            random = random * UINT64_C(6364136223846793005) + 1;
            wrong += trip(argument, (random >> 32) * clients >> 32, ++serial);
        }
        took = bench_nanoseconds() - start;
        batch = count / 16 + 1;
    } while (took < bench_round_milliseconds * 1000000);
    return (struct bench_sample){(double)took / (double)count, wrong};
}

/* How long a line takes to move depends on its address, so each round has other lines. */
static struct court {
    _Alignas(128) _Atomic uint64_t out;
    _Alignas(128) _Atomic uint64_t back;
} * courts;

static struct partner floor_partner;

static uint64_t await_change(struct partner other, _Atomic uint64_t *word, uint64_t old)
{
    uint64_t seen;
    for (unsigned spins = 1; (seen = atomic_load_explicit(word, memory_order_relaxed)) == old;
         spins++)
        if (spins % SPINS_BEFORE_CHECK == 0)
            partner_check(other);
    return seen;
}

/* A round starts and ends with both words at 0. */
static void return_words(struct partner parent, void *unused)
{
    (void)unused;
    for (size_t place;;) {
        partner_hear(parent, &place, sizeof place);
        uint64_t word = 0;
        do {
            word = await_change(parent, &courts[place].out, word);
            atomic_store_explicit(&courts[place].back, word, memory_order_relaxed);
        } while (word);
    }
}

static uint64_t bounce(void *argument, size_t client, uint64_t serial)
{
    (void)client;
    static uint64_t last;
    struct court *court = argument;
    atomic_store_explicit(&court->out, serial, memory_order_relaxed);
    last = await_change(floor_partner, &court->back, last);
    return last != serial;
}

void floor_start(void)
{
    courts = mmap(NULL, FLOOR_PLACES * sizeof *courts, PROT_READ | PROT_WRITE,
                  MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (courts == MAP_FAILED)
        bench_fail("out of memory");
    floor_partner = partner_start(return_words, NULL);
}

void floor_stop(void)
{
    partner_stop(floor_partner);
    munmap(courts, FLOOR_PLACES * sizeof *courts);
}

struct bench_sample floor_sample(void *unused)
{
    (void)unused;
    static size_t place;
    place = (place + 1) % FLOOR_PLACES;
    partner_tell(floor_partner, &place, sizeof place);
    struct bench_sample sample = time_round_trips(bounce, &courts[place], 1);
    sample.wrong += bounce(&courts[place], 0, 0);
    return sample;
}
