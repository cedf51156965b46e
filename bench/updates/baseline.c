/* Decides whether the MPI baseline can run, and talks to it. */
#include "baseline.h"

#include "job.h"
#include "mpiexec.h"
#include "options.h"

#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* On PE 0. */
static struct {
    pid_t launcher;
    FILE *channel; /* a socket, so that writing to a launcher that has gone raises no signal */
} baseline;

static void say(const char *what, const char *why)
{
    if (shmem_my_pe() == 0)
        fprintf(stderr, "peal-bench: %s: %s\n", what, why);
}

/* Differs between machines, and between containers that have a network or processes to themselves.
 */
static uint64_t machine_identity(void)
{
    struct {
        char host[256], boot[64];
        ino_t network, processes;
    } facts = {0};
    gethostname(facts.host, sizeof facts.host);
    FILE *boot = fopen("/proc/sys/kernel/random/boot_id", "re");
    if (boot) {
        if (!fgets(facts.boot, sizeof facts.boot, boot))
            facts.boot[0] = '\0';
        fclose(boot);
    }
    struct stat space;
    facts.network = stat("/proc/self/ns/net", &space) == 0 ? space.st_ino : 0;
    facts.processes = stat("/proc/self/ns/pid", &space) == 0 ? space.st_ino : 0;

    uint64_t hash = UINT64_C(0xcbf29ce484222325); /* FNV-1a */
    for (size_t i = 0; i < sizeof facts; i++)
        hash = (hash ^ ((const unsigned char *)&facts)[i]) * UINT64_C(0x100000001b3);
    return hash;
}

static const char *objection(const struct input *shape)
{
    uint64_t machine = machine_identity();
    if (bench_sum(machine != bench_max(machine)) != 0)
        return "this job spans several machines";
    if (bench_settings.threads > 1)
        return "it needs --threads 1";
    if (shape->layout != LAYOUT_BLOCK)
        return "it needs --distribution block";
    return shmem_my_pe() == 0 ? mpiexec_objection() : NULL;
}

bool baseline_available(const struct input *shape)
{
    const char *why = objection(shape);
    if (why)
        say("no MPI baseline", why);
    return bench_sum(why != NULL) == 0;
}

static bool tell(const void *message, size_t size)
{
    return send(fileno(baseline.channel), message, size, MSG_NOSIGNAL) == (ssize_t)size;
}

/* Returns the rest of the next line that starts with `prefix`, or NULL if none comes. Other lines
 * are MPI's own messages. */
static const char *hear(const char *prefix)
{
    static char line[256];
    while (fgets(line, sizeof line, baseline.channel)) {
        if (strncmp(line, prefix, strlen(prefix)) == 0)
            return line + strlen(prefix);
        fputs(line, stderr);
    }
    return NULL;
}

static void hang_up(void)
{
    shutdown(fileno(baseline.channel), SHUT_WR);
    hear(BASELINE_RESULT); /* none is due, so this reads to the end */
    fclose(baseline.channel);
    if (baseline.launcher > 0)
        waitpid(baseline.launcher, NULL, 0);
}

static bool launch(const struct input *input, const pid_t *pes, bool tcp)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 ||
        !(baseline.channel = fdopen(ends[0], "r")))
        bench_fail("cannot make a socket for the MPI baseline");
    baseline.launcher = mpiexec_start(pes, input->pes, tcp, ends[1]);
    close(ends[1]);
    if (tell(input, sizeof *input) && tell(pes, (size_t)input->pes * sizeof *pes) &&
        hear(BASELINE_READY))
        return true;
    hang_up();
    return false;
}

bool baseline_start(const struct input *input)
{
    pid_t *pes = bench_symmetric_alloc((size_t)input->pes * sizeof *pes), own = getpid();
    shmem_putmem(&pes[shmem_my_pe()], &own, sizeof own, 0);
    bool tcp = bench_sum(!shmem_ptr(pes, 0)) != 0;
    bool failed = bench_sum(shmem_my_pe() == 0 && !launch(input, pes, tcp)) != 0;
    shmem_free(pes);
    if (failed)
        say("no MPI baseline", "its job did not start");
    return !failed;
}

void baseline_stop(void)
{
    if (shmem_my_pe() == 0)
        hang_up();
    shmem_barrier_all();
}

double baseline_run(enum baseline_form form, uint64_t passes, uint64_t *wrong)
{
    double seconds = 0;
    if (shmem_my_pe() == 0) {
        const struct baseline_round round = {form, passes};
        const char *result = tell(&round, sizeof round) ? hear(BASELINE_RESULT) : NULL;
        if (!result)
            bench_fail("the MPI baseline ended during a round");
        char *rest;
        seconds = strtod(result, &rest);
        *wrong += strtoull(rest, NULL, 10);
    }
    return (double)bench_max((uint64_t)(seconds * 1e9)) * 1e-9;
}
