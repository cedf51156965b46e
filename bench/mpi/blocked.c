/* The blocked form (propagation blocking): very many operations are sorted by the tile of the
 * table that they fall in. An offset then needs 16 bits, and the owner works in its L2 cache. */
#include "exchange.h"

#include "alloc.h"

#include <limits.h>
#include <string.h>

enum {
    MAX_STEP = 1 << 24, /* operations between exchanges */
    TILE = 1 << 16,     /* words, so 512 KiB */
    LINE = 64,          /* bytes */
    TILE_LINES = TILE * sizeof(int64_t) / LINE,
    INDICES_AHEAD = 4096, /* bytes */
    BURST = 32            /* operations between prefetches of the next tile */
};

/* A bin is one tile of one rank. Each rank's part is rounded up to whole tilees. */
struct bins {
    struct divisor by_words;
    uint64_t padding;
    size_t per_rank;
};

static struct exchange exchange;
static struct bins bins;
static size_t step;
static int *sizes, *cursors; /* for each bin, of what this rank sends */
static int *arrived;         /* for each sender and tile */

/* The bin times TILE, plus the offset within it. */
static inline uint64_t position_of(struct bins of, uint64_t index)
{
    return index + divide(index, of.by_words) * of.padding;
}

/* The address may lie outside the array, so it is worked out as an integer. */
static inline const void *past(const void *item, size_t bytes)
{
    return (const void *)((uintptr_t)item + bytes);
}

static void count_bins(const struct work *work, const uint64_t *indices, size_t count)
{
    const struct bins of = bins;
    int *counted = memset(sizes, 0, (size_t)work->ranks * of.per_rank * sizeof *sizes);
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(past(&indices[i], INDICES_AHEAD));
        counted[position_of(of, indices[i]) / TILE]++;
    }
    exchange_counts(sizes, arrived, of.per_rank);
    size_t bin = 0;
    for (int rank = 0, total = 0; rank < work->ranks; total += exchange.sent[rank++]) {
        exchange.sent_at[rank] = total;
        exchange.sent[rank] = exchange.received[rank] = 0;
        for (size_t end = bin + of.per_rank; bin < end; bin++) {
            exchange.sent[rank] += sizes[bin];
            exchange.received[rank] += arrived[bin];
        }
    }
}

static int *rewind_cursors(const struct work *work)
{
    cursors[0] = 0;
    for (size_t bin = 1; bin < (size_t)work->ranks * bins.per_rank; bin++)
        cursors[bin] = cursors[bin - 1] + sizes[bin - 1];
    return cursors;
}

/* There are too many bins for the processor to follow, so each one's next line is prefetched. */
FOR_EACH_TASK void fill_bins(enum task task, const struct work *work, size_t first, size_t count)
{
    const struct bins of = bins;
    const uint64_t *indices = work->indices + first;
    const int64_t *operands = task_has_operands(task) ? work->data + first : NULL;
    uint16_t *offsets = exchange.out.offsets;
    int64_t *data = exchange.out.data;
    int *next = rewind_cursors(work);
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(past(&indices[i], INDICES_AHEAD));
        uint64_t position = position_of(of, indices[i]);
        int slot = next[position / TILE]++;
        offsets[slot] = (uint16_t)(position % TILE);
        __builtin_prefetch(past(&offsets[slot], LINE), 1, 2);
        if (task_has_operands(task)) {
            data[slot] = operands[i];
            __builtin_prefetch(past(&data[slot], LINE), 1, 2);
        }
    }
}

/* While it applies one tile's operations, it reads the next tile in at a pace to match. */
FOR_EACH_TASK void apply_tile(enum task task, const struct work *work, size_t tile, int *done)
{
    int64_t *words = work->table + tile * TILE;
    size_t total = 0, line = TILE_LINES;
    for (int sender = 0; sender < work->ranks; sender++)
        total += (size_t)arrived[(size_t)sender * bins.per_rank + tile];
    size_t pace = total > TILE_LINES ? TILE_LINES * BURST / total + 1 : BURST;

    for (int sender = 0; sender < work->ranks; sender++) {
        const struct batch batch = exchange_batch(&exchange, sender);
        const uint16_t *offsets = batch.offsets;
        size_t i = (size_t)done[sender];
        done[sender] += arrived[(size_t)sender * bins.per_rank + tile];
        for (size_t end = (size_t)done[sender]; i < end;) {
            for (size_t left = pace; left > 0 && line < 2 * TILE_LINES; left--)
                __builtin_prefetch(past(words, line++ * LINE), 0, 2);
            for (size_t stop = end - i < BURST ? end : i + BURST; i < stop; i++)
                task_apply(task, words + offsets[i], batch.data, i);
        }
    }
}

/* Values come back in the order of the bins, so sorting again finds each one. */
static void collect(const struct work *work, size_t first, size_t count)
{
    const struct bins of = bins;
    const uint64_t *indices = work->indices + first;
    const int64_t *values = exchange.out.data;
    int64_t *results = work->data + first;
    int *next = rewind_cursors(work);
    for (size_t i = 0; i < count; i++) {
        const int64_t *value = &values[next[position_of(of, indices[i]) / TILE]++];
        __builtin_prefetch(past(value, LINE), 0, 2);
        results[i] = *value;
    }
}

FOR_EACH_TASK void pass(enum task task, const struct work *work)
{
    for (size_t first = 0; first < work->count; first += step) {
        size_t count = work->count - first < step ? work->count - first : step;
        count_bins(work, work->indices + first, count);
        fill_bins(task, work, first, count);
        exchange_send(&exchange);
        int *done = memset(cursors, 0, (size_t)work->ranks * sizeof *cursors);
        for (size_t tile = 0; tile < bins.per_rank; tile++)
            apply_tile(task, work, tile, done);
        if (task == TASK_GATHER) {
            exchange_reply(&exchange);
            collect(work, first, count);
        }
    }
}

static void prepare(const struct work *work)
{
    size_t per_rank = (work->words + TILE - 1) / TILE, all = per_rank * (size_t)work->ranks;
    bins = (struct bins){divisor_of(work->words), per_rank * TILE - work->words, per_rank};
    /* MPI counts in ints, and every rank's operations may go to one. */
    step = INT_MAX / work->ranks < MAX_STEP ? (size_t)(INT_MAX / work->ranks) : MAX_STEP;
    exchange_create(&exchange, work, sizeof(uint16_t), work->count < step ? work->count : step);
    sizes = bench_private_alloc(3 * all * sizeof *sizes, NULL);
    cursors = sizes + all;
    arrived = cursors + all;
}

void blocked_pass(const struct work *work)
{
    if (!exchange.work)
        prepare(work);
    if (work->task == TASK_INCREMENT)
        pass(TASK_INCREMENT, work);
    else if (work->task == TASK_ADD)
        pass(TASK_ADD, work);
    else if (work->task == TASK_ADD_REAL)
        pass(TASK_ADD_REAL, work);
    else
        pass(TASK_GATHER, work);
}
