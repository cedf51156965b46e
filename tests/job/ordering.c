/* Fence and quiet. Between hosts, small operations travel in batches and large ones directly, so
 * the sizes lie on both sides of that line. */
#include "suites.h"

#include <shmem.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST (256 * KIB)

static const size_t sizes[] = {8, 1000, 16383, 16384, LARGEST};

/* Leaves batches in flight, so that the next small operation has to wait behind them. */
static void congest(int pe)
{
    static long sink;
    for (int i = 0; i < 3000; i++)
        shmem_long_atomic_inc(&sink, pe);
}

static char *filled(size_t size, uint64_t stream)
{
    char *made = zeroed(size, 1);
    pattern_fill(made, size, stream, 0);
    return made;
}

static void put(bool nbi, void *target, const void *source, size_t size, int pe)
{
    (nbi ? shmem_putmem_nbi : shmem_putmem)(target, source, size, pe);
}

/* The two puts end at the same byte, which a large one writes last. */
static void fence_orders_puts(void)
{
    char *target = symmetric(LARGEST), *end = target + LARGEST;
    int next = pe_after(me, 1);
    for (size_t i = 0; i < 2 * COUNT_OF(sizes) * COUNT_OF(sizes); i++) {
        size_t first = sizes[i / 2 % COUNT_OF(sizes)], second = sizes[i / 2 / COUNT_OF(sizes)];
        char *earlier = filled(first, 2 * i), *later = filled(second, 2 * i + 1);
        describe("%zu bytes and then %zu, nbi %zu", first, second, i % 2);
        congest(next);
        put(i % 2, end - first, earlier, first, next);
        shmem_fence();
        put(i % 2, end - second, later, second, next);
        shmem_barrier_all();
        CHECK(pattern_matches(end - second, second, 2 * i + 1, 0));
        CHECK(first < second || pattern_matches(end - first, first - second, 2 * i, 0));
        shmem_barrier_all();
        free(later);
        free(earlier);
    }
    CHECK_OK(peal_free(target));
}

static void flag_follows_data(void)
{
    static uint64_t flag;
    char *target = symmetric(LARGEST);
    int next = pe_after(me, 1);
    for (uint64_t i = 0; i < 8 * COUNT_OF(sizes); i++) {
        size_t size = sizes[i / 8];
        char *source = filled(size, i);
        describe("%zu bytes, form %d", size, (int)(i % 8));
        if (i / 4 % 2)
            congest(next);
        if (i % 4 == 0) {
            shmem_putmem_signal(target, source, size, &flag, i + 1, SHMEM_SIGNAL_SET, next);
            memset(source, 0, size);
        } else if (i % 4 == 1) {
            shmem_putmem_signal_nbi(target, source, size, &flag, 1, SHMEM_SIGNAL_ADD, next);
        } else {
            put(i % 2, target, source, size, next);
            shmem_fence();
            shmem_uint64_atomic_inc(&flag, next);
        }
        CHECK_EQUAL(shmem_signal_wait_until(&flag, SHMEM_CMP_GT, i), i + 1);
        CHECK(pattern_matches(target + size - 8, 8, i, size - 8));
        CHECK(pattern_matches(target, size, i, 0));
        shmem_barrier_all();
        free(source);
    }
    CHECK_OK(peal_free(target));
}

enum {
    WAYS_TO_COMPLETE = 4
};

static void complete(size_t way, int pe)
{
    const int pes[] = {me, pe};
    if (way == 0)
        shmem_quiet();
    else if (way == 1)
        shmem_pe_quiet(pes, COUNT_OF(pes));
    else
        CHECK_OK(way == 2 ? peal_flush(pe) : peal_flush_all());
}

/* The witness is told by a route that the data did not take, if the job has three PEs. */
static void quiet_is_seen_by_a_third_pe(void)
{
    static uint64_t told;
    char *target = symmetric(LARGEST), *seen = zeroed(LARGEST, 1);
    int next = pe_after(me, 1);
    for (uint64_t i = 0; i < WAYS_TO_COMPLETE * COUNT_OF(sizes); i++) {
        size_t size = sizes[i / WAYS_TO_COMPLETE];
        char *source = filled(size, i);
        describe("%zu bytes, way %d", size, (int)(i % WAYS_TO_COMPLETE));
        congest(next);
        shmem_putmem_nbi(target, source, size, next);
        complete(i % WAYS_TO_COMPLETE, next);
        memset(source, 0, size);
        shmem_uint64_atomic_inc(&told, pe_after(me, -1));
        shmem_uint64_wait_until(&told, SHMEM_CMP_GT, i);
        shmem_getmem(seen, target, LARGEST, pe_after(me, 2));
        CHECK(pattern_matches(seen, size, i, 0));
        shmem_barrier_all();
        free(source);
    }
    free(seen);
    CHECK_OK(peal_free(target));
}

enum {
    FETCHES = 5000
};

typedef struct fetches {
    char *source;
    long *counters;
    char *got[MAX_THREADS][COUNT_OF(sizes)];
    long old[MAX_THREADS][FETCHES], words[MAX_THREADS][FETCHES];
} fetches;

static void start_fetches(int thread, void *argument)
{
    fetches *run = argument;
    int next = pe_after(me, 1);
    for (size_t i = 0; i < FETCHES; i++) {
        shmem_long_atomic_fetch_inc_nbi(&run->old[thread][i], &run->counters[thread], next);
        shmem_long_get_nbi(&run->words[thread][i], (long *)run->source + i, 1, next);
    }
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        size_t which = (i + thread) % COUNT_OF(sizes);
        run->got[thread][which] = zeroed(sizes[which], 1);
        shmem_getmem_nbi(run->got[thread][which], run->source, sizes[which], next);
    }
}

/* The threads have ended before the first one completes what they issued. */
static void check_fetches_complete(int threads)
{
    fetches *run = zeroed(1, sizeof *run);
    run->source = symmetric(LARGEST);
    pattern_fill(run->source, LARGEST, me, 0);
    run->counters = symmetric(MAX_THREADS * sizeof(long));
    int next = pe_after(me, 1);
    for (long way = 0; way < WAYS_TO_COMPLETE; way++) {
        describe("way %ld", way);
        memset(run->words, 0, sizeof run->words);
        run_threads(threads, start_fetches, run);
        complete(way, next);
        for (int thread = threads - 1; thread >= 0; thread--) {
            for (size_t i = COUNT_OF(sizes); i-- > 0;) {
                CHECK(pattern_matches(run->got[thread][i], sizes[i], next, 0));
                free(run->got[thread][i]);
            }
            CHECK(pattern_matches(run->words[thread], sizeof run->words[thread], next, 0));
            bool seen[FETCHES] = {0};
            for (size_t i = 0; i < FETCHES; i++) {
                size_t turn = run->old[thread][i] - way * FETCHES;
                CHECK(turn < FETCHES && !seen[turn]);
                seen[turn] = true;
            }
        }
    }
    CHECK_OK(peal_free(run->counters));
    CHECK_OK(peal_free(run->source));
    free(run);
}

static void quiet_completes_fetches(void)
{
    check_fetches_complete(1);
}

static void quiet_covers_other_threads(void)
{
    check_fetches_complete(MAX_THREADS);
}

/* A small put is read back by a large get, and a large one by a small get. */
static void put_and_read_back(int thread, void *argument)
{
    char *target = (char *)argument + thread * LARGEST, *seen = zeroed(LARGEST, 1);
    int next = pe_after(me, 1);
    for (uint64_t i = 0; i < 40; i++) {
        size_t size = i % 2 ? LARGEST / 4 : 100, from = i % 2 ? size - 100 : 0;
        char *source = filled(size, i);
        shmem_putmem_nbi(target, source, size, next);
        complete(i / 2 % WAYS_TO_COMPLETE, next);
        free(source);
        shmem_getmem(seen, target + from, i % 2 ? 100 : LARGEST / 4, next);
        CHECK(pattern_matches(seen, 100, i, from));
    }
    free(seen);
}

static void threads_quiet_at_once(void)
{
    char *target = symmetric(MAX_THREADS * LARGEST);
    run_threads(MAX_THREADS, put_and_read_back, target);
    CHECK_OK(peal_free(target));
}

/* Each block covers all the chunks before it and a new one. They meet at multiples of 2 MiB. */
static void transfers_across_growth(void)
{
    static const size_t blocks[] = {MIB, 3 * MIB, 7 * MIB, 17 * MIB};
    int next = pe_after(me, 1);
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        size_t size = blocks[i] - 3;
        describe("a block of %zu bytes", blocks[i]);
        char *block = symmetric(blocks[i]), *local = filled(size, i + me);
        put(i % 2, block + 1, local, size, next);
        shmem_barrier_all();
        CHECK(pattern_matches(block + 1, size, i + pe_after(me, -1), 0));
        CHECK(!block[0] && !block[size + 1]);

        char *back = zeroed(size, 1);
        (i % 2 ? shmem_getmem : shmem_getmem_nbi)(back, block + 1, size, next);
        shmem_quiet();
        CHECK(memcmp(back, local, size) == 0);
        for (size_t edge = 2 * MIB; edge < size; edge += 2 * MIB) {
            size_t from = edge - (edge / MIB % 4 ? 1 : 19999);
            shmem_getmem(back, block + from, 20000, next);
            CHECK(memcmp(back, local + from - 1, 20000) == 0);
        }
        free(back);
        free(local);
        CHECK_OK(peal_free(block));
    }
}

const test_case ordering_cases[] = {
    {"transfers_across_growth", transfers_across_growth}, /* first, while the heap is small */
    {"fence_orders_puts", fence_orders_puts},
    {"flag_follows_data", flag_follows_data},
    {"quiet_is_seen_by_a_third_pe", quiet_is_seen_by_a_third_pe},
    {"quiet_completes_fetches", quiet_completes_fetches},
    {0},
};

const test_case ordering_thread_cases[] = {
    {"quiet_covers_other_threads", quiet_covers_other_threads},
    {"threads_quiet_at_once", threads_quiet_at_once},
    {0},
};
