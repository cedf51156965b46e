/* job-late-load LIBRARY: loads Peal while a second thread runs, when it is too late to remap the
 * globals. Local PEs then reach those by messages, and the heap by stores. */
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <shmem.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <unistd.h>

#include "harness/check.h"

#define ROUTINES(X)          \
    X(init)                  \
    X(finalize)              \
    X(my_pe)                 \
    X(n_pes)                 \
    X(calloc)                \
    X(ptr)                   \
    X(barrier_all)           \
    X(fence)                 \
    X(long_put)              \
    X(long_get)              \
    X(long_put_signal)       \
    X(long_atomic_add)       \
    X(long_atomic_fetch_inc) \
    X(signal_set)            \
    X(signal_wait_until)

#define DECLARE(name) __typeof__(shmem_##name) *name;
static struct {
    ROUTINES(DECLARE)
} shmem;

enum {
    WORDS = 10000,
    ROUNDS = 60
};

typedef struct mail {
    long words[WORDS];
    uint64_t flag;
} mail;

static mail in_globals;
static atomic_long ticks;
static atomic_bool finished;

static void *tick(void *counted)
{
    for (; !finished; usleep(100)) {
        ticks++;
        ++*(long *)counted;
    }
    return NULL;
}

/* The data and its flag take different routes. */
static void pass_mail(long *words, uint64_t *flag, int next)
{
    static long source[WORDS], back[WORDS];
    for (long round = 1; round <= ROUNDS; round++) {
        size_t count = round % 3 ? (size_t)round : WORDS;
        for (size_t i = 0; i < count; i++)
            source[i] = round * WORDS + (long)i;
        if (round % 2) {
            shmem.long_put(words, source, count, next);
            shmem.fence();
            shmem.signal_set(flag, round, next);
        } else {
            shmem.long_put_signal(words, source, count, flag, round, SHMEM_SIGNAL_SET, next);
        }
        shmem.signal_wait_until(flag, SHMEM_CMP_EQ, round);
        for (size_t i = count; i-- > 0;)
            CHECK(words[i] == source[i]);
        shmem.barrier_all();
        shmem.long_get(back, words, count, next);
        CHECK(back[0] == source[0] && back[count - 1] == source[count - 1]);
        shmem.barrier_all();
    }
}

/* PE 0 makes no call meanwhile. */
static void add_to_a_passive_target(int me, long others)
{
    static long sum, arrivals;
    if (me != 0) {
        for (int i = 0; i < WORDS; i++)
            shmem.long_atomic_add(&sum, 2, 0);
        shmem.fence();
        CHECK(shmem.long_atomic_fetch_inc(&arrivals, 0) < others);
        return;
    }
    while (*(atomic_long *)&arrivals < others)
        sched_yield();
    CHECK(sum == others * 2 * WORDS);
}

int main(int argc, char **argv)
{
    long counted = 0;
    pthread_t thread;
    CHECK_EQUAL(argc, 2);
    CHECK_OK(pthread_create(&thread, NULL, tick, &counted));
    void *library = dlopen(argv[1], RTLD_NOW);
    CHECK(library);
#define FIND(name)                                          \
    *(void **)&shmem.name = dlsym(library, "shmem_" #name); \
    CHECK(shmem.name);
    ROUTINES(FIND)

    shmem.init();
    int me = shmem.my_pe(), next = (me + 1) % shmem.n_pes();
    mail *in_heap = shmem.calloc(1, sizeof *in_heap);
    CHECK(in_heap && !shmem.ptr(&in_globals, next));
    pass_mail(in_globals.words, &in_heap->flag, next);
    pass_mail(in_heap->words, &in_globals.flag, next);
    add_to_a_passive_target(me, shmem.n_pes() - 1);
    shmem.finalize();

    finished = true;
    CHECK(pthread_join(thread, NULL) == 0 && ticks == counted);
    return 0;
}
