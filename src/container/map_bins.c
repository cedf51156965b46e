#include "container/map_bins.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "base/memory.h"

#define MIN_TABLE_BYTES ((size_t)32 << 20)
#define MIN_RUN 64
#define MAX_ITEM_SIZE 32
/* The bins get this share of the table's size, which keeps both under twice the entries'. */
#define TABLE_BYTES_PER_BYTE 16
#define MIN_BYTES ((size_t)4 << 20)
#define MAX_BYTES ((size_t)1 << 30)
#define TABLE_BYTES_PER_BIN ((size_t)1 << 20)
#define MAX_BINS 512
/* The first updates after a barrier are applied at once, one for every so many bytes of the table.
 * A short phase so pays nothing for bins that it would not fill. */
#define TABLE_BYTES_PER_UNBINNED 512
#define CHUNK_SIZE 8192
#define GROUP 8 /* as in batch/columns.c */
#define NO_CHUNK UINT32_MAX

/* A bin is a list of chunks, which are named by their offsets. A chunk is closed once its items
 * reach `full_at`, and has room for a group more. */
struct chunk {
    uint32_t next, count;
    unsigned char margin[KEY_BLOCK - 8]; /* for the loads that reach before a key */
    unsigned char items[];
};

struct store {
    unsigned char *memory;
    size_t size, table_bytes; /* the table's, when the bins were made */
    uint32_t free, fresh;     /* the free list; the first chunk that was never used */
    uint64_t count;
    int context;
    unsigned tag, shift;
    uint32_t item_size, full_at;
    size_t n_bins, next_bin;    /* bins are applied in turn, round and round */
    uint32_t cursors[MAX_BINS]; /* where each bin's next item goes */
    uint32_t firsts[MAX_BINS];
};

static struct map_bins *bins_of(const struct hold *hold)
{
    return (struct map_bins *)((char *)hold - offsetof(struct map_bins, hold));
}

static struct chunk *chunk_at(const struct store *store, uint32_t offset)
{
    return (struct chunk *)(store->memory + offset / CHUNK_SIZE * CHUNK_SIZE);
}

static bool has_free_chunk(const struct store *store)
{
    return store->free != NO_CHUNK || store->fresh < store->size;
}

/* Makes a free chunk the bin's open one, and returns it. */
static uint32_t open_chunk(struct store *store, size_t bin)
{
    uint32_t offset = store->free != NO_CHUNK ? store->free : store->fresh;
    if (offset == store->free)
        store->free = chunk_at(store, offset)->next;
    else
        store->fresh += CHUNK_SIZE;
    chunk_at(store, offset)->next = NO_CHUNK;
    store->cursors[bin] = offset + (uint32_t)sizeof(struct chunk);
    return offset;
}

static struct chunk *close_chunk(const struct store *store, size_t bin)
{
    struct chunk *chunk = chunk_at(store, store->cursors[bin]);
    chunk->count = (uint32_t)(store->cursors[bin] % CHUNK_SIZE - sizeof *chunk) / store->item_size;
    return chunk;
}

/* Bins are applied in turn, and only when memory is needed. Each then has twice the items that it
 * would have if all were emptied at once. */
static void apply_next_bin(struct map_bins *bins)
{
    struct store *store = bins->store;
    size_t bin = store->next_bin;
    store->next_bin = (bin + 1) % store->n_bins;
    close_chunk(store, bin);
    for (uint32_t offset = store->firsts[bin], next; offset != NO_CHUNK; offset = next) {
        struct chunk *chunk = chunk_at(store, offset);
        struct item_run run = {.context = store->context,
                               .tag = store->tag,
                               .count = chunk->count,
                               .items = chunk->items,
                               .size = (size_t)chunk->count * store->item_size};
        memory_warm(chunk, sizeof *chunk + run.size);
        if (run.count)
            bins->apply(bins->argument, &run);
        store->count -= chunk->count;
        next = chunk->next;
        chunk->next = store->free;
        store->free = offset;
    }
    store->firsts[bin] = open_chunk(store, bin);
}

ALWAYS_INLINE bool is_full(const struct store *store, uint32_t cursor)
{
    return cursor % CHUNK_SIZE >= store->full_at;
}

static NOINLINE void replace_full_chunks(struct map_bins *bins, const uint16_t *numbers,
                                         size_t count)
{
    struct store *store = bins->store;
    for (size_t i = 0; i < count; i++) {
        size_t bin = numbers[i];
        while (is_full(store, store->cursors[bin]) && !has_free_chunk(store))
            apply_next_bin(bins);
        if (is_full(store, store->cursors[bin])) {
            struct chunk *full = close_chunk(store, bin);
            full->next = open_chunk(store, bin);
        }
    }
}

/* All of a group's cursors are advanced before any of its items is written. */
ALWAYS_INLINE void sort_group(struct map_bins *bins, const uint16_t *numbers,
                              const unsigned char *items, size_t count, size_t item_size)
{
    struct store *store = bins->store;
    unsigned char *memory = store->memory;
    uint32_t places[GROUP], beyond = CHUNK_SIZE - store->full_at + (uint32_t)item_size, ends = 0;
    size_t chosen[GROUP];
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        chosen[i] = numbers[i];
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) {
        places[i] = store->cursors[chosen[i]];
        store->cursors[chosen[i]] = places[i] + (uint32_t)item_size;
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) {
        item_copy(memory + places[i], items + i * item_size, item_size);
        __builtin_prefetch(memory + places[i] + CACHE_LINE, 1);
        ends |= places[i] ^ (places[i] + beyond);
    }
    if (UNLIKELY(ends >= CHUNK_SIZE))
        replace_full_chunks(bins, numbers, count);
}

ALWAYS_INLINE void sort_in(struct map_bins *bins, const struct table *table, struct item_run run,
                           size_t key_size, size_t item_size)
{
    uint16_t numbers[32 * GROUP];
    uint64_t salt = table->salt;
    unsigned shift = bins->store->shift;
    for (size_t count; (count = size_min(run.count, COUNT_OF(numbers))); run.count -= count) {
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++)
            numbers[i] =
                (uint16_t)(key_read_hash(run.items + i * item_size, key_size) * salt >> shift);
        size_t i = 0;
        for (; i + GROUP <= count; i += GROUP)
            sort_group(bins, numbers + i, run.items + i * item_size, GROUP, item_size);
        for (; i < count; i++)
            sort_group(bins, numbers + i, run.items + i * item_size, 1, item_size);
        run.items += count * item_size;
    }
}

static uint64_t count_held(const struct hold *hold)
{
    return bins_of(hold)->store ? bins_of(hold)->store->count : 0;
}

static void apply_some(struct hold *hold)
{
    apply_next_bin(bins_of(hold));
}

static void destroy_store(struct map_bins *bins)
{
    if (!bins->store)
        return;
    while (bins->store->count)
        apply_next_bin(bins);
    munmap(bins->store->memory, bins->store->size);
    free(bins->store);
    bins->store = NULL;
}

static void finish(struct hold *hold)
{
    destroy_store(bins_of(hold));
    bins_of(hold)->unbinned = 0;
}

static struct store *create_store(size_t table_bytes, const struct item_run *run)
{
    size_t size = size_min(table_bytes / TABLE_BYTES_PER_BYTE / HUGE_PAGE * HUGE_PAGE, MAX_BYTES);
    size = size_max(size, MIN_BYTES);
    size_t n_bins = 2;
    while (n_bins < MAX_BINS && 2 * n_bins * TABLE_BYTES_PER_BIN <= table_bytes)
        n_bins *= 2;
    struct store *store = table_pool_could_supply(size) ? malloc(sizeof *store) : NULL;
    unsigned char *memory = store ? memory_map_private(size) : NULL;
    if (!memory) {
        free(store);
        return NULL;
    }
    uint32_t item_size = (uint32_t)(run->size / run->count);
    *store = (struct store){.memory = memory,
                            .size = size,
                            .table_bytes = table_bytes,
                            .free = NO_CHUNK,
                            .context = run->context,
                            .tag = run->tag,
                            .shift = 64 - (unsigned)__builtin_ctzl(n_bins),
                            .item_size = item_size,
                            .full_at = CHUNK_SIZE - GROUP * item_size,
                            .n_bins = n_bins};
    for (size_t bin = 0; bin < n_bins; bin++)
        store->firsts[bin] = open_chunk(store, bin);
    return store;
}

bool map_bins_take(struct map_bins *bins, const struct table *table, const struct item_run *run)
{
    size_t table_bytes = table->n_subtables * table->n_buckets * table->layout.bucket_size;
    if (table_bytes < MIN_TABLE_BYTES || run->count < MIN_RUN ||
        run->size > run->count * MAX_ITEM_SIZE)
        return false;
    if (!bins->hold.count)
        bins->hold = (struct hold){.count = count_held, apply_some, finish};
    hold_note(run->context, &bins->hold);
    if (bins->store && table_bytes > bins->store->table_bytes / 2 * 3) {
        destroy_store(bins);
        bins->store = create_store(table_bytes, run);
    }
    /* The bins hold one operation at a time. Another replaces it only when it has come often. */
    if (!bins->store || bins->store->tag != run->tag) {
        if ((bins->unbinned += run->count) < table_bytes / TABLE_BYTES_PER_UNBINNED)
            return false;
        bins->unbinned = 0;
        destroy_store(bins);
        if (!(bins->store = create_store(table_bytes, run)))
            return false;
    }
    bins->unbinned = 0;
    bins->store->count += run->count;
    size_t item_size = bins->store->item_size;
    if (table->key_size == 8 && item_size == 8)
        sort_in(bins, table, *run, 8, 8);
    else if (table->key_size == 8 && item_size == 16)
        sort_in(bins, table, *run, 8, 16);
    else
        sort_in(bins, table, *run, table->key_size, item_size);
    return true;
}
