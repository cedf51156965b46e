/* Operations complete while either end stays out of the library, and idling costs nothing. */
#include "keys.h"
#include "suites.h"

#include <sched.h>
#include <shmem.h>
#include <stdlib.h>
#include <time.h>

#define LARGE (2 * MIB)
#define TIMEOUT 30.0 /* seconds */

static double seconds_on(clockid_t clock)
{
    struct timespec now;
    CHECK_EQUAL(clock_gettime(clock, &now), 0);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Makes no call to Peal. */
static void spin_until(const void *word, long value)
{
    double deadline = seconds_on(CLOCK_MONOTONIC) + TIMEOUT;
    while (*(const _Atomic long *)word != value && seconds_on(CLOCK_MONOTONIC) < deadline)
        sched_yield();
    CHECK_EQUAL(*(const _Atomic long *)word, value);
}

static void work_on(int target, char *heap, long *counter, const region *area)
{
    static const size_t sizes[] = {8, 1000, LARGE};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        char *sent = zeroed(sizes[i], 1), *got = zeroed(sizes[i], 2);
        pattern_fill(sent, sizes[i], i, 0);
        shmem_putmem(heap, sent, sizes[i], target);
        CHECK_OK(peal_region_put(&area->keys[target], 0, sent, sizes[i], NULL));
        shmem_quiet();
        shmem_getmem(got, heap, sizes[i], target);
        CHECK_OK(peal_region_get(&area->keys[target], 0, got + sizes[i], sizes[i], NULL));
        CHECK(pattern_matches(got, sizes[i], i, 0));
        CHECK(pattern_matches(got + sizes[i], sizes[i], i, 0));
        free(got);
        free(sent);
    }
    for (long i = 0; i < 20; i++) {
        int64_t old = -1;
        CHECK_EQUAL(shmem_long_atomic_fetch_inc(counter, target), i);
        CHECK_OK(
            peal_region_atomic(&area->keys[target], LARGE, PEAL_INT64, PEAL_INC, NULL, &old, NULL));
        CHECK_EQUAL(old, i);
    }
}

static void target_computes(void)
{
    static long counter, released;
    char *heap = symmetric(LARGE);
    region area = region_open(HOME_MALLOC, LARGE + 8);
    if (me == 0) {
        work_on(n_pes - 1, heap, &counter, &area);
        work_on(n_pes > 2 ? 1 : 0, heap, &counter, &area);
        for (int pe = 0; pe < n_pes; pe++)
            shmem_long_atomic_set(&released, 1, pe);
    }
    spin_until(&released, 1);
    if (me == n_pes - 1)
        CHECK(pattern_matches(heap, LARGE, 2, 0) && pattern_matches(area.memory, LARGE, 2, 0));
    region_close(&area);
    CHECK_OK(peal_free(heap));
}

/* Every PE sends its burst and then only watches memory. A barrier would flush what is left, so
 * each first hears that its own burst has arrived. */
static void sender_falls_silent(void)
{
    enum {
        ROUNDS = 6
    };
    static long sum, words[100], acknowledged;
    static uint64_t signal;
    static const long counts[ROUNDS] = {1, 2, 3, 100, 2049, 40000};
    long *large = symmetric(LARGE), *source = zeroed(LARGE, 1), total = 0;
    size_t last = LARGE / sizeof *large - 1;
    region area = region_open(HOME_MALLOC, 8);
    int next = pe_after(me, 1);
    for (long round = 1; round <= ROUNDS; round++) {
        long count = counts[round - 1];
        describe("a burst of %ld", count);
        source[0] = source[last] = round;
        if (round % 2)
            shmem_putmem_nbi(large, source, LARGE, next);
        else
            shmem_putmem_signal_nbi(large, source, LARGE, &signal, round, SHMEM_SIGNAL_SET, next);
        for (long i = 0; i < count; i++) {
            shmem_long_atomic_add(&sum, 3, next);
            CHECK_OK(
                peal_region_atomic(&area.keys[next], 0, PEAL_INT64, PEAL_INC, NULL, NULL, NULL));
        }
        for (size_t i = 0; i < COUNT_OF(words); i++)
            shmem_long_p(&words[i], round, next);

        total += count;
        spin_until(&sum, 3 * total);
        spin_until(area.memory, total);
        for (size_t i = 0; i < COUNT_OF(words); i++)
            spin_until(&words[i], round);
        spin_until(&large[0], round);
        spin_until(&large[last], round);
        spin_until(&signal, round / 2 * 2);
        shmem_long_atomic_inc(&acknowledged, pe_after(me, -1));
        spin_until(&acknowledged, round);
        shmem_barrier_all();
    }
    region_close(&area);
    free(source);
    CHECK_OK(peal_free(large));
}

/* The last PE sleeps while the others wait for it. A thread that spun would use all of that time,
 * or its share of the cores. */
static void idle(void)
{
    const long microseconds = 500000;
    region area = region_open(HOME_MALLOC, 8);
    CHECK_OK(
        peal_region_atomic(&area.keys[pe_after(me, 1)], 0, PEAL_INT64, PEAL_INC, NULL, NULL, NULL));
    shmem_barrier_all();
    double start = seconds_on(CLOCK_MONOTONIC), used = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
    if (me == n_pes - 1)
        sleep_microseconds(microseconds);
    shmem_barrier_all();
    used = seconds_on(CLOCK_PROCESS_CPUTIME_ID) - used;
    double passed = seconds_on(CLOCK_MONOTONIC) - start;
    describe("%.3f s of CPU time in %.3f s", used, passed);
    CHECK(used < passed / 10);
    region_close(&area);
}

const test_case passive_cases[] = {
    {"target_computes", target_computes},
    {"sender_falls_silent", sender_falls_silent},
    {"idle", idle},
    {0},
};
