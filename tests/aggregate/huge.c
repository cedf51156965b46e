/* Arrays whose indices pass 31 and 32 bits. Only a few of their pages are ever touched. */
#include "suites.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define MAX_WORDS ((UINT64_C(1) << 32) + 70001)
#define SIZE (MAX_WORDS * sizeof(int32_t))
#define COUNT 3000

static int32_t *words;

/* Just either side of a multiple of 2^28, or of an end of the part. */
static element target_of(const layout *where, int pe, size_t number)
{
    uint64_t bits = random_at(where->total + (uint64_t)pe, number);
    int owner = layout_element(where, bits % where->total).pe;
    uint64_t count = where->counts[owner];
    uint64_t edge = random_at(bits, 0) % (count + (1 << 28)) >> 28 << 28;
    return (element){owner, ((edge < count ? edge : 0) + count + bits / 7 % 8 - 4) % count};
}

/* Adds, and then gathers. The words are zero before and after. */
static void check_layout(layout where)
{
    static uint64_t indices[COUNT];
    static uint32_t narrow[COUNT];
    static int32_t results[COUNT];
    static element targets[MAX_PES * COUNT];
    peal_array array = array_of(words, where.counts[me], PEAL_INT32, where.distribution, 0);
    size_t n_targets = COUNT * (size_t)n_pes, n_narrow = 0;
    for (size_t i = 0; i < n_targets; i++)
        targets[i] = target_of(&where, (int)(i / COUNT), i % COUNT);
    const element *mine = &targets[COUNT * (size_t)me];
    for (size_t i = 0; i < COUNT; i++) {
        uint64_t index = layout_global_index(&where, mine[i]);
        if (index <= UINT32_MAX)
            narrow[n_narrow++] = (uint32_t)index;
        else
            indices[i - n_narrow] = index;
    }
    CHECK_OK(peal_scatter_value(0, array, PEAL_ADD, narrow, n_narrow, 1));
    CHECK_OK(peal_scatter_value(0, array, PEAL_ADD, indices, COUNT - n_narrow, 1));
    CHECK_OK(peal_barrier());
    for (size_t i = 0; i < n_targets; i++)
        if (targets[i].pe == me)
            words[targets[i].index]--;
    for (size_t i = 0; i < n_targets; i++)
        CHECK(targets[i].pe != me || words[targets[i].index] == 0);

    for (size_t i = 0; i < n_targets; i++)
        if (targets[i].pe == me)
            words[targets[i].index] = (int32_t)random_at((uint64_t)me, targets[i].index);
    for (size_t i = 0; i < COUNT; i++)
        indices[i] = layout_global_index(&where, mine[i]);
    CHECK_OK(peal_barrier());
    CHECK_OK(peal_gather(0, array, indices, COUNT, results));
    CHECK_OK(peal_array_unregister(array));
    for (size_t i = 0; i < COUNT; i++)
        CHECK_EQUAL(results[i], (int32_t)random_at((uint64_t)mine[i].pe, mine[i].index));
    for (size_t i = 0; i < n_targets; i++)
        if (targets[i].pe == me)
            words[targets[i].index] = 0;
}

static void indices_past_32_bits(void)
{
    words = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
                 -1, 0);
    if (sum_over_pes(words == MAP_FAILED)) {
        puts("skipped: this system refuses to map 16 GiB that are mostly unused");
        (void)fflush(stdout);
        CHECK_OK(peal_finalize());
        _exit(EXIT_SKIPPED);
    }
    madvise(words, SIZE, MADV_NOHUGEPAGE);
    const uint64_t totals[] = {(UINT64_C(1) << 31) - 1, (UINT64_C(1) << 31) + 5, MAX_WORDS,
                               MAX_WORDS * (uint64_t)n_pes};
    /* The calls are short, so one thread can drive both contexts. */
    for (int contexts = 1; contexts <= 2; contexts++) {
        CHECK_OK(peal_contexts_set(contexts));
        for (size_t i = 0; i < 3 * COUNT_OF(totals); i++) {
            describe("%d contexts, layout %zu", contexts, i);
            uint64_t total = totals[i / 3];
            check_layout(i % 3 == 0 ? layout_make(SHAPE_EVEN, total / (uint64_t)n_pes, PEAL_BLOCK)
                                    : layout_make(SHAPE_BALANCED, total - 2,
                                                  i % 3 == 1 ? PEAL_BLOCK : PEAL_CYCLIC));
        }
    }
    CHECK_EQUAL(munmap(words, SIZE), 0);
}

const test_case huge_cases[] = {{"indices_past_32_bits", indices_past_32_bits}, {0}};
