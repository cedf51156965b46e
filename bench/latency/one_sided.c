/* Puts, gets and atomics against a target that waits or computes. */
#include "passes.h"

#include "job.h"

#include <shmem.h>

enum {
    ADDEND = 3,
    TIMEOUT_SECONDS = 60
};

enum flag {
    FLAG_STOP,
    FLAG_COMPUTING
};

static void compute_until_stopped(const struct route *route)
{
    uint64_t start = bench_nanoseconds();
    __atomic_store_n(route->flag, FLAG_COMPUTING, __ATOMIC_RELAXED);
    /* Pairs with the origin's atomic set; the barrier that follows orders the data. */
    while (__atomic_load_n(route->flag, __ATOMIC_RELAXED) == FLAG_COMPUTING)
        if (bench_nanoseconds() - start > TIMEOUT_SECONDS * UINT64_C(1000000000))
            bench_fail("operations did not complete while their target computed");
}

/* Returns the origin's time for its operations, once they are visible to every PE. */
static uint64_t time_origin(const struct route *route, size_t count,
                            void (*operate)(struct route route, size_t count))
{
    uint64_t nanoseconds = 0;
    shmem_barrier_all();
    if (route->pe == ORIGIN) {
        while (route->computing && shmem_long_atomic_fetch(route->flag, route->target) == FLAG_STOP)
            continue;
        uint64_t start = bench_nanoseconds();
        operate(*route, count);
        nanoseconds = bench_nanoseconds() - start;
        if (route->computing)
            shmem_long_atomic_set(route->flag, FLAG_STOP, route->target);
    } else if (route->pe == route->target && route->computing) {
        compute_until_stopped(route);
    }
    shmem_barrier_all();
    return nanoseconds;
}

static void fill(long *words, size_t count, uint64_t serial)
{
    for (size_t i = 0; i < count; i++)
        words[i] = bench_pattern(serial, i);
}

static uint64_t count_wrong(const long *words, size_t count, uint64_t serial, long added)
{
    uint64_t wrong = 0;
    for (size_t i = 0; i < count; i++)
        wrong += words[i] != bench_pattern(serial, i) + added;
    return wrong;
}

/* Both ends finish a pass with the pattern, and the target with what was added to it too. */
static uint64_t check(const struct route *route, size_t words, uint64_t serial)
{
    if (route->pe == ORIGIN)
        return count_wrong(route->local, words, serial, 0);
    if (route->pe != route->target)
        return 0;
    return count_wrong(route->words, words, serial, route->access == ACCESS_FETCH_ADD ? ADDEND : 0);
}

static void access_words(struct route route, size_t count)
{
    switch (route.access) {
    case ACCESS_PUT:
        for (size_t i = 0; i < count; i++) {
            shmem_long_p(&route.words[i], route.local[i], route.target);
            shmem_quiet();
        }
        break;
    case ACCESS_GET:
        for (size_t i = 0; i < count; i++)
            route.local[i] = shmem_long_g(&route.words[i], route.target);
        break;
    case ACCESS_FETCH_ADD:
        for (size_t i = 0; i < count; i++)
            route.local[i] = shmem_long_atomic_fetch_add(&route.words[i], ADDEND, route.target);
        break;
    }
}

struct bench_pass word_pass(const void *argument, size_t count, uint64_t serial)
{
    const struct route *route = argument;
    /* The origin sets the target's words, which takes them back from the cache of their checker. */
    if (route->pe == ORIGIN) {
        fill(route->local, count, route->access == ACCESS_PUT ? 0 : serial);
        shmem_long_put(route->words, route->local, count, route->target);
        fill(route->local, count, route->access == ACCESS_PUT ? serial : 0);
    }
    uint64_t nanoseconds = time_origin(route, count, access_words);
    return (struct bench_pass){nanoseconds, check(route, count, serial)};
}

static void move_blocks(struct route route, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (route.access == ACCESS_PUT)
            shmem_long_put_nbi(route.words, route.local, BLOCK_WORDS, route.target);
        else
            shmem_long_get_nbi(route.local, route.words, BLOCK_WORDS, route.target);
    }
    shmem_quiet();
}

struct bench_pass block_pass(const void *argument, size_t count, uint64_t serial)
{
    const struct route *route = argument;
    if (route->access == ACCESS_PUT && route->pe == ORIGIN)
        fill(route->local, BLOCK_WORDS, serial);
    if (route->access == ACCESS_GET && route->pe == route->target)
        fill(route->words, BLOCK_WORDS, serial);
    uint64_t nanoseconds = time_origin(route, count, move_blocks);
    return (struct bench_pass){nanoseconds, check(route, BLOCK_WORDS, serial)};
}
