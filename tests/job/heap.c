/* The symmetric heap, through both interfaces. */
#include "suites.h"

#include <shmem.h>
#include <string.h>

/* The next PE reads both ends of what this one wrote. */
static void check_reachable(char *memory, size_t size)
{
    size_t end = size < 64 ? size : 64;
    char copy[64];
    pattern_fill(memory, end, (uint64_t)me, 0);
    pattern_fill(memory + size - end, end, (uint64_t)me, size - end);
    shmem_barrier_all();
    for (int last = 0; last < 2; last++) {
        size_t offset = last ? size - end : 0;
        shmem_getmem(copy, memory + offset, end, pe_after(me, 1));
        CHECK(pattern_matches(copy, end, (uint64_t)pe_after(me, 1), offset));
    }
    shmem_barrier_all();
}

static void fresh_memory_is_zero(void)
{
    char *memory = shmem_malloc(3 * MIB);
    CHECK(memory && all_zero(memory, 3 * MIB));
    shmem_free(memory);
}

static void reused_memory_is_zeroed(void)
{
    static const size_t sizes[] = {1, 100, 5000, 2 * MIB + 77};
    for (size_t i = 0; i < 3 * COUNT_OF(sizes); i++) {
        size_t size = sizes[i / 3];
        char *memory = i % 2 ? symmetric(size) : shmem_calloc(size, 1);
        CHECK(memory && all_zero(memory, size));
        memset(memory, 0xff, size);
        shmem_free(memory);
    }
}

static void empty_requests(void)
{
    void *memory = &memory;
    CHECK_OK(peal_alloc(0, &memory));
    CHECK(!memory && !shmem_malloc(0) && !shmem_calloc(0, 8) && !shmem_align(64, 0));
    CHECK_OK(peal_free(NULL));
    shmem_free(NULL);
}

/* Live blocks keep their bytes whatever happens around them, so none overlap. */
static void random_allocations(void)
{
    enum {
        BLOCKS = 16
    };
    char *blocks[BLOCKS] = {0};
    size_t sizes[BLOCKS] = {0};
    for (uint64_t step = 0; step < 150; step++) {
        describe("allocation step %d", (int)step);
        size_t i = random_at(1, step) % BLOCKS;
        size_t size = 1 + random_at(2, step) % ((size_t)8 << random_at(3, step) % 14);
        size_t alignment = step % 3 ? 64 : (size_t)8 << random_at(4, step) % 19;
        CHECK(pattern_matches(blocks[i], sizes[i], i, 0));
        if (step % 2) {
            blocks[i] = shmem_realloc(blocks[i], size);
            CHECK(blocks[i] && pattern_matches(blocks[i], size < sizes[i] ? size : sizes[i], i, 0));
        } else {
            shmem_free(blocks[i]);
            blocks[i] = step % 3 ? symmetric(size) : shmem_align(alignment, size);
            CHECK(blocks[i] && (uintptr_t)blocks[i] % alignment == 0);
        }
        if (step % 5 == 0)
            check_reachable(blocks[i], size);
        pattern_fill(blocks[i], size, i, 0);
        sizes[i] = size;
    }
    for (size_t i = 0; i < BLOCKS; i++) {
        CHECK(pattern_matches(blocks[i], sizes[i], i, 0));
        CHECK(shmem_realloc(blocks[i], 0) == NULL);
    }
}

static void freed_neighbours_merge_and_are_reused(void)
{
    char *first = shmem_malloc(3 * MIB);
    shmem_free(first);
    char *thirds[] = {shmem_malloc(MIB), shmem_malloc(MIB), shmem_malloc(MIB)};
    shmem_free(thirds[0]);
    shmem_free(thirds[2]);
    shmem_free(thirds[1]);
    char *again = shmem_malloc(3 * MIB);
    CHECK(first && again == first);
    shmem_free(again);
}

static void impossible_sizes_fail_everywhere(void)
{
    static const size_t sizes[] = {(size_t)1 << 45, SIZE_MAX / 2, SIZE_MAX - 10, SIZE_MAX};
    char *kept = symmetric(100);
    pattern_fill(kept, 100, 1, 0);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        void *memory = NULL;
        CHECK_EQUAL(peal_alloc(sizes[i], &memory), PEAL_ERR_MEMORY);
        CHECK(!memory && !shmem_malloc(sizes[i]) && !shmem_align(4096, sizes[i]));
        CHECK(!shmem_realloc(kept, sizes[i]));
    }
    CHECK(pattern_matches(kept, 100, 1, 0));
    char *next = symmetric(MIB);
    check_reachable(next, MIB);
    CHECK_OK(peal_free(next));
    CHECK_OK(peal_free(kept));
}

/* What was allocated before the heap grew stays where it was. */
static void growth_without_a_setting(void)
{
    static const size_t sizes[] = {100, 30 * MIB, 500 * MIB + 1};
    char *blocks[COUNT_OF(sizes)];
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        blocks[i] = shmem_malloc(sizes[i]);
        CHECK(blocks[i]);
        check_reachable(blocks[i], sizes[i]);
    }
    char *large = blocks[2];
    for (size_t at = MIB; at < sizes[2] - MIB; at += MIB)
        shmem_size_p((size_t *)(large + at), at + (size_t)me, pe_after(me, 1));
    shmem_barrier_all();
    for (size_t at = MIB; at < sizes[2] - MIB; at += MIB)
        CHECK_EQUAL(*(size_t *)(large + at), at + (size_t)pe_after(me, -1));
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        CHECK(pattern_matches(blocks[i], 64, (uint64_t)me, 0));
        shmem_free(blocks[i]);
    }
}

const test_case heap_cases[] = {
    {"fresh_memory_is_zero", fresh_memory_is_zero},
    {"reused_memory_is_zeroed", reused_memory_is_zeroed},
    {"empty_requests", empty_requests},
    {"random_allocations", random_allocations},
    {"freed_neighbours_merge_and_are_reused", freed_neighbours_merge_and_are_reused},
    {"impossible_sizes_fail_everywhere", impossible_sizes_fail_everywhere},
    {0},
};

const test_case heap_growth_cases[] = {
    {"growth_without_a_setting", growth_without_a_setting},
    {0},
};
