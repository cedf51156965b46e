/* Aggregated block puts and gets. An item's bytes depend on its global index alone. */
#include "arrays.h"
#include "suites.h"

#include <stdlib.h>
#include <string.h>

enum {
    STREAM = 11,
    GUARD = 64
};

typedef struct transfer {
    layout where;
    size_t item_size;
    int threads;
    peal_array array, copy;
} transfer;

/* The array is cut into blocks of random lengths, which are dealt to the job's contexts. Its first
 * and last items are left out, to show that nothing spills. */
static uint64_t block_length(const transfer *job, uint64_t first)
{
    uint64_t left = job->where.total - 1 - first;
    uint64_t length = 1 + random_at(STREAM, first) % (job->where.total / 2);
    return length < left ? length : left;
}

static void put_blocks(int context, void *argument)
{
    const transfer *job = argument;
    int turn = 0;
    for (uint64_t first = 1; first < job->where.total - 1; first += block_length(job, first)) {
        turn++;
        if (turn % n_pes != me || turn % job->threads != context)
            continue;
        uint64_t length = block_length(job, first);
        char *items = zeroed(length, job->item_size);
        pattern_fill(items, length * job->item_size, STREAM, first * job->item_size);
        CHECK_OK(peal_put_block(context, peal_at(job->array, PEAL_GLOBAL, first), items, length));
        explicit_bzero(items, length * job->item_size);
        free(items);
    }
    CHECK_OK(peal_context_barrier(context));
}

/* Each PE fills the next one's copy of the whole array. */
static void get_blocks(int context, void *argument)
{
    const transfer *job = argument;
    int turn = 0;
    for (uint64_t first = 1; first < job->where.total - 1; first += block_length(job, first))
        if (++turn % job->threads == context)
            CHECK_OK(peal_get_block(context, peal_at(job->array, PEAL_GLOBAL, first),
                                    block_length(job, first),
                                    peal_at(job->copy, pe_after(me, 1), first)));
    CHECK_OK(peal_context_barrier(context));
}

static void check_item(const transfer *job, const char *item, uint64_t index)
{
    if (index == 0 || index == job->where.total - 1)
        CHECK(all_zero(item, job->item_size));
    else
        CHECK(pattern_matches(item, job->item_size, STREAM, index * job->item_size));
}

static void transfer_globally(layout where, size_t item_size, int threads)
{
    describe("%zu items of %zu bytes, distribution %d, %d threads", (size_t)where.total, item_size,
             where.distribution, threads);
    uint64_t count = where.counts[me];
    char *items = zeroed(count * item_size + GUARD, 1);
    char *copy = zeroed(where.total, item_size);
    transfer job = {where, item_size, threads, 0, 0};
    job.array = array_of(items, count, PEAL_BYTES, where.distribution, item_size);
    job.copy = array_of(copy, where.total, PEAL_BYTES, PEAL_BLOCK, item_size);

    run_threads(threads, put_blocks, &job);
    for (uint64_t i = 0; i < count; i++)
        check_item(&job, items + i * item_size, layout_global_index(&where, (element){me, i}));
    CHECK(all_zero(items + count * item_size, GUARD));

    run_threads(threads, get_blocks, &job);
    for (uint64_t i = 0; i < where.total; i++)
        check_item(&job, copy + i * item_size, i);
    CHECK_OK(peal_array_unregister(job.copy));
    CHECK_OK(peal_array_unregister(job.array));
    free(copy);
    free(items);
}

static void transfer_both_ways(size_t item_size, size_t bytes, int threads)
{
    uint64_t items = bytes / item_size + 11;
    transfer_globally(layout_make(SHAPE_BALANCED, items, PEAL_CYCLIC), item_size, threads);
    transfer_globally(item_size > KIB
                          ? layout_make(SHAPE_BALANCED, items, PEAL_BLOCK)
                          : layout_make(SHAPE_UNEVEN, 2 * items / (uint64_t)n_pes, PEAL_BLOCK),
                      item_size, threads);
}

static void blocks_of_many_item_sizes(void)
{
    static const size_t sizes[] = {1, 2, 3, 4, 7, 8, 12, 16, 33, 1000, 4097, PEAL_MAX_PAYLOAD};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        transfer_both_ways(sizes[i], 50 * KIB, 1);
}

/* All at once, in a ring: every PE sends and receives far more than its buffers hold. */
static void blocks_of_megabytes(void)
{
    enum {
        ITEM = 24,
        ITEMS = 150001
    };
    size_t size = (size_t)ITEM * ITEMS;
    char *source = zeroed(size, 1);
    char *items = zeroed(size + ITEM, 1);
    peal_array from = array_of(source, ITEMS, PEAL_BYTES, PEAL_CYCLIC, ITEM);
    peal_array to = array_of(items, ITEMS + 1, PEAL_BYTES, PEAL_CYCLIC, ITEM);
    pattern_fill(source, size, (uint64_t)me, 0);

    CHECK_OK(peal_put_block(0, peal_at(to, pe_after(me, 1), 1), source, ITEMS));
    CHECK_OK(peal_context_barrier(0));
    CHECK(all_zero(items, ITEM));
    CHECK(pattern_matches(items + ITEM, size, (uint64_t)pe_after(me, -1), 0));

    memset(items, 0, size + ITEM);
    CHECK_OK(peal_get_block(0, peal_at(from, pe_after(me, 1), 0), ITEMS, peal_at(to, me, 0)));
    CHECK_OK(peal_context_barrier(0));
    CHECK(pattern_matches(items, size, (uint64_t)pe_after(me, 1), 0));
    CHECK(all_zero(items + size, ITEM));
    CHECK_OK(peal_array_unregister(to));
    CHECK_OK(peal_array_unregister(from));
    free(items);
    free(source);
}

static void typed_and_empty_blocks(void)
{
    table words = table_open(4);
    const int64_t values[] = {me + 1, me + 2};
    peal_place next = peal_at(words.array, pe_after(me, 1), 0);
    CHECK_OK(peal_put_block(0, next, values, 0));
    CHECK_OK(peal_get_block(0, next, 0, peal_at(words.array, me, 3)));
    next.index = 1;
    CHECK_OK(peal_put_block(0, next, values, 2));
    CHECK_OK(peal_context_barrier(0));
    const int64_t expected[] = {0, pe_after(me, -1) + 1, pe_after(me, -1) + 2, 0};
    CHECK(memcmp(words.words, expected, sizeof expected) == 0);
    table_close(words);
}

enum {
    RACED_ITEM = 1001,
    RACED_ITEMS = 150
};

static void overwrite_everything(int context, void *argument)
{
    size_t size = (size_t)RACED_ITEM * RACED_ITEMS;
    char *items = zeroed(size, 1);
    memset(items, 1 + me * MAX_THREADS + context, size);
    for (int pe = 0; pe < n_pes; pe++)
        CHECK_OK(
            peal_put_block(context, peal_at(*(peal_array *)argument, pe, 0), items, RACED_ITEMS));
    CHECK_OK(peal_context_barrier(context));
    free(items);
}

static void racing_blocks_keep_items_whole(void)
{
    CHECK_OK(peal_contexts_set(3));
    char *items = zeroed(RACED_ITEMS, RACED_ITEM);
    peal_array array = array_of(items, RACED_ITEMS, PEAL_BYTES, PEAL_BLOCK, RACED_ITEM);
    run_threads(3, overwrite_everything, &array);
    for (size_t i = 0; i < RACED_ITEMS; i++) {
        const char *item = items + i * RACED_ITEM;
        CHECK(item[0] != 0 && memcmp(item, item + 1, RACED_ITEM - 1) == 0);
    }
    CHECK_OK(peal_array_unregister(array));
    free(items);
    CHECK_OK(peal_contexts_set(1));
}

static void blocks_across_contexts(void)
{
    static const size_t sizes[] = {3, 8, 4097};
    for (int threads = 2; threads <= MAX_THREADS; threads++) {
        CHECK_OK(peal_contexts_set(threads));
        transfer_both_ways(sizes[threads - 2], 200 * KIB, threads);
    }
    CHECK_OK(peal_contexts_set(1));
}

const test_case block_cases[] = {
    {"blocks_of_many_item_sizes", blocks_of_many_item_sizes},
    {"blocks_of_megabytes", blocks_of_megabytes},
    {"typed_and_empty_blocks", typed_and_empty_blocks},
    {0},
};

const test_case block_thread_cases[] = {
    {"blocks_across_contexts", blocks_across_contexts},
    {"racing_blocks_keep_items_whole", racing_blocks_keep_items_whole},
    {0},
};
