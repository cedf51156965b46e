/* Measures what the memory system alone allows. */
#include "floor.h"

#include "alloc.h"
#include "options.h"

#include <shmem.h>

/* How many updates ahead the loop prefetches. The offsets are padded, so it needs no end test. */
enum {
    TABLE_AHEAD = 64,
    OFFSETS_AHEAD = 512
};

/* A longer pass would run at the same rate, and take memory that a large table needs. */
enum {
    MAX_UPDATES = 1 << 25
};

static size_t offsets_size(const struct update_floor *floor)
{
    return (floor->updates + OFFSETS_AHEAD) * sizeof *floor->offsets;
}

void floor_create(struct update_floor *floor, size_t words, size_t updates, bool skewed)
{
    if (updates > MAX_UPDATES)
        updates = MAX_UPDATES;
    *floor = (struct update_floor){.table.part = {0, 1, words}, .updates = updates};
    floor->table.words = bench_private_alloc(words * sizeof(int64_t), &floor->huge);
    floor->offsets = bench_private_alloc(offsets_size(floor), NULL);
    table_fill(&floor->table);

    /* Threads share a PE's table as contexts do: each word has one owner. */
    int pe = shmem_my_pe();
    for (int thread = 0; thread < (int)bench_settings.threads; thread++) {
        struct bench_share owned = bench_share_of(words, thread);
        struct bench_share share = bench_share_of(updates, thread);
        for (size_t i = share.begin; i < share.end; i++)
            floor->offsets[i] = owned.begin + input_offset(bench_settings.seed, pe, i,
                                                           owned.end - owned.begin, skewed);
    }
}

void floor_destroy(struct update_floor *floor)
{
    bench_private_free(floor->offsets, offsets_size(floor));
    bench_private_free(floor->table.words, floor->table.part.words * sizeof(int64_t));
}

void floor_kernel(const void *argument, struct bench_share share)
{
    const struct update_floor *floor = argument;
    int64_t *table = floor->table.words;
    const uint64_t *offsets = floor->offsets;
#pragma GCC unroll 4
    for (size_t i = share.begin; i < share.end; i++) {
        __builtin_prefetch(&offsets[i + OFFSETS_AHEAD]);
        __builtin_prefetch(&table[offsets[i + TABLE_AHEAD]], 1);
        table[offsets[i]]++;
    }
}

uint64_t floor_check(const struct update_floor *floor)
{
    int64_t *table = floor->table.words;
    for (size_t i = 0; i < floor->updates; i++) {
        __builtin_prefetch(&table[floor->offsets[i + TABLE_AHEAD]], 1);
        table[floor->offsets[i]]--;
    }
    return table_restore(&floor->table);
}
