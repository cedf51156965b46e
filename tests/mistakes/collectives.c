/* PEs that differ in a collective call. The line names both PEs, both routines and the values. */
#include "cases.h"

/* Either side may be the one to see it. */
#define DIFFER(odd, others)                                                    \
    "PE 2 calls " odd " where PE [01] calls " others "$|PE [01] calls " others \
    " where PE 2 calls " odd "$"

static long dest[8192], source[8192];

static void malloc_sizes(void)
{
    shmem_malloc(ODD ? 120 : 100);
}

static void native_sizes(void)
{
    void *memory;
    peal_alloc(ODD ? 4096 : 8, &memory);
}

static void malloc_nothing(void)
{
    shmem_malloc(ODD ? 0 : 8);
}

static void alignments(void)
{
    shmem_align(ODD ? 4096 : 128, 8);
}

static void realloc_sizes(void)
{
    shmem_realloc(shmem_malloc(8), ODD ? 24 : 16);
}

static void realloc_blocks(void)
{
    void *blocks[] = {shmem_malloc(8), shmem_malloc(8)};
    shmem_realloc(blocks[ODD], 16);
}

static void free_blocks(void)
{
    void *first = shmem_malloc(8), *second = shmem_malloc(8);
    shmem_free(ODD ? second : first);
}

static void free_or_barrier(void)
{
    void *block = shmem_malloc(8);
    if (ODD)
        shmem_free(block);
    else
        shmem_barrier_all();
}

static void malloc_or_barrier(void)
{
    if (ODD)
        shmem_malloc(8);
    else
        shmem_barrier_all();
}

static void malloc_or_sum(void)
{
    if (ODD)
        shmem_malloc(8);
    else
        shmem_long_sum_reduce(WORLD, dest, source, 3);
}

static void counts(void)
{
    shmem_long_sum_reduce(WORLD, dest, source, ODD ? 8000 : 1);
}

static void operations(void)
{
    (ODD ? shmem_long_max_reduce : shmem_long_sum_reduce)(WORLD, dest, source, 2);
}

static void roots(void)
{
    shmem_long_broadcast(WORLD, dest, source, 1, ODD);
}

static void collect_or_fcollect(void)
{
    (ODD ? shmem_long_collect : shmem_long_fcollect)(WORLD, dest, source, 1);
}

static void splits(void)
{
    shmem_team_t team;
    shmem_team_split_strided(WORLD, ODD ? 2 : 0, ODD ? -1 : 1, 3, NULL, 0, &team);
}

static void split_or_barrier(void)
{
    shmem_team_t rows, columns;
    if (ODD)
        shmem_team_split_2d(WORLD, 2, NULL, 0, &rows, NULL, 0, &columns);
    else
        shmem_barrier_all();
}

/* The root returns at once, and then answers nobody. */
static void root_goes_on(void)
{
    if (!ODD)
        shmem_barrier_all();
    shmem_long_broadcast(WORLD, dest, source, 1, 2);
    stay_away();
}

static void lone_broadcast(void)
{
    shmem_team_t team = outer_pair();
    if (ODD)
        shmem_long_broadcast(team, dest, source, 1, 1);
}

/* PE 1 keeps PE 0 from ever being idle. */
static void under_traffic(void)
{
    shmem_team_t team = outer_pair();
    for (long i = 0; me == 1 && i < 1L << 40; i++)
        shmem_long_g(source, 0);
    shmem_long_broadcast(team, dest, source, 1, me == 0);
}

static void item_sizes(void)
{
    habu_init(1);
    habu_register_memory(dest, ODD ? 16 : 8, 4);
}

static void context_counts(void)
{
    habu_init(ODD ? 4 : 2);
}

static void ignore(habu_mem_t memory, int64_t index, void *payload, void *arguments, int context)
{
    (void)memory, (void)index, (void)payload, (void)arguments, (void)context;
}

static void payload_sizes(void)
{
    habu_init(1);
    habu_register_op(ignore, ODD ? 24 : 8, NULL);
}

static void register_or_unregister(void)
{
    habu_mem_t table = habu_table(1);
    if (ODD)
        habu_unregister_memory(table);
    else
        habu_register_op(ignore, 8, NULL);
}

const struct mistake collective_cases[] = {
    CASE(malloc_sizes, DIFFER("shmem_malloc .120 bytes.", "shmem_malloc .100 bytes.")),
    CASE(native_sizes, DIFFER("peal_alloc .4096 bytes.", "peal_alloc .8 bytes.")),
    CASE(malloc_nothing,
         DIFFER("shmem_finalize", "shmem_malloc .8 bytes.") "|PE 2 has called finalize"),
    CASE(alignments, DIFFER("shmem_align .8 bytes aligned to 4096.", "shmem_align .* to 128.")),
    CASE(realloc_sizes, DIFFER("shmem_realloc .24 bytes.", "shmem_realloc .16 bytes.")),
    CASE(realloc_blocks, "shmem_realloc: the PEs give different blocks: those at bytes 0 and 64"),
    CASE(free_blocks, DIFFER("shmem_free .the block at byte 64 .*", "shmem_free .* byte 0 .*")),
    CASE(free_or_barrier, DIFFER("shmem_free .*", "shmem_barrier_all")),
    CASE(malloc_or_barrier, DIFFER("shmem_malloc .8 bytes.", "shmem_barrier_all")),
    CASE(malloc_or_sum, DIFFER("shmem_malloc .8 bytes.", "shmem_long_sum_reduce .3 items.")),
    CASE(counts, DIFFER("shmem_long_sum_reduce .8000 items.", "shmem_long_sum_reduce .1 item.")),
    CASE(operations, DIFFER("shmem_long_max_reduce .2 items.", "shmem_long_sum_reduce .2 items.")),
    CASE(roots, DIFFER("shmem_long_broadcast .8 bytes from root 1.", ".* from root 0.")),
    CASE(collect_or_fcollect, DIFFER("shmem_long_collect", "shmem_long_fcollect .8 bytes .*")),
    CASE(splits, DIFFER("shmem_team_split_strided .start 2, stride -1, size 3.", ".*stride 1, .*")),
    CASE(split_or_barrier, DIFFER("shmem_team_split_2d .xrange 2.", "shmem_barrier_all")),
    CASE(root_goes_on, DIFFER("shmem_long_broadcast .8 bytes from root 2.", "shmem_barrier_all")),
    CASE(lone_broadcast, "PE 2 has called shmem_long_broadcast .* that PE 0 never matched"),
    CASE(under_traffic,
         DIFFER("shmem_long_broadcast .* root 0.", "shmem_long_broadcast .* root 1.")),
    CASE(item_sizes, "habu_register_memory: .* the item size is 8 on PE 0 and 16 on PE 2"),
    CASE(context_counts, "habu_init: .* the number of contexts is 2 on PE 0 and 4 on PE 2"),
    CASE(payload_sizes, "habu_register_op: .* the payload size is 8 on PE 0 and 24 on PE 2"),
    CASE(register_or_unregister, DIFFER("habu_unregister_memory", "habu_register_op")),
    {0},
};
