/* Updates that an owner keeps for cache blocking: what brings them to an end, and what may share a
 * phase with them. */
#include "suites.h"

#include <habu.h>
#include <shmem.h>
#include <stdlib.h>
#include <string.h>

#define WORDS (LARGE_PART / sizeof(int64_t) + 1001)
#define COUNT 40000

static int64_t *words, *expected;
static peal_array array;
static uint64_t phase;

/* Global, in a cyclic array. */
static uint64_t index_at(int pe, size_t number)
{
    return random_at(phase * MAX_PES + (uint64_t)pe, number) % (WORDS * (uint64_t)n_pes);
}

static int64_t *expected_at(uint64_t index)
{
    static int64_t elsewhere;
    return index % (uint64_t)n_pes == (uint64_t)me ? &expected[index / (uint64_t)n_pes]
                                                   : &elsewhere;
}

static void open_words(void)
{
    words = zeroed(WORDS, sizeof *words);
    expected = zeroed(WORDS, sizeof *expected);
}

static bool all_as_expected(void)
{
    return memcmp(words, expected, WORDS * sizeof *words) == 0;
}

static void close_words(void)
{
    free(expected);
    free(words);
}

static void add_to_all(int64_t value)
{
    static uint64_t indices[COUNT];
    phase++;
    for (int pe = 0; pe < n_pes; pe++)
        for (size_t i = 0; i < COUNT; i++)
            *expected_at(index_at(pe, i)) += value;
    for (size_t i = 0; i < COUNT; i++)
        indices[i] = index_at(me, i);
    CHECK_OK(peal_scatter_value(0, array, PEAL_ADD, indices, COUNT, value));
}

static void by_the_context_barrier(void)
{
    CHECK_OK(peal_context_barrier(0));
}

/* A PE goes on polling until all are content, since it may hold what another needs. */
static void by_polling(void)
{
    static int64_t content, rounds;
    rounds++;
    do
        while (peal_context_poll(0) == PEAL_PENDING)
            continue;
    while (!all_as_expected());
    for (int pe = 0; pe < n_pes; pe++)
        shmem_int64_atomic_inc(&content, pe);
    shmem_quiet();
    while (!shmem_int64_test(&content, SHMEM_CMP_GE, rounds * n_pes))
        CHECK(peal_context_poll(0) >= 0);
    /* Otherwise a PE that is still polling could apply a faster PE's next updates. */
    meet_without_a_collective();
}

static void by_a_reduction(void)
{
    static int sum, one = 1;
    shmem_int_sum_reduce(SHMEM_TEAM_WORLD, &sum, &one, 1);
}

static void each_ending_applies_all(void)
{
    void (*const endings[])(void) = {by_the_context_barrier, by_polling, by_a_reduction};
    open_words();
    array = array_of(words, WORDS, PEAL_INT64, PEAL_CYCLIC, 0);
    for (size_t i = 0; i < 2 * COUNT_OF(endings); i++) {
        describe("ending %zu", i);
        add_to_all((int64_t)i - 7);
        endings[i % COUNT_OF(endings)]();
        CHECK(all_as_expected());
    }
    CHECK_OK(peal_array_unregister(array));
    close_words();
}

/* No promise of Peal's, but without it the tests of large arrays would miss their subject. */
static void large_parts_are_blocked(void)
{
    static uint64_t indices[COUNT];
    open_words();
    array = array_of(words, WORDS, PEAL_INT64, PEAL_BLOCK, 0);
    for (size_t i = 0; i < COUNT; i++) {
        expected[random_at(0, i) % WORDS]++;
        indices[i] = (uint64_t)me * WORDS + random_at(0, i) % WORDS;
    }
    CHECK_OK(peal_update_many(0, array, indices, COUNT, PEAL_INC, NULL));
    CHECK(getenv("PEAL_BUFFER_SIZE") || !all_as_expected());
    CHECK_OK(peal_array_unregister(array));
    CHECK(all_as_expected());
    close_words();
}

/* Each word takes one kind of operation, so that the order does not matter. */
static void kinds_share_a_phase(void)
{
    static const peal_op ops[] = {PEAL_ADD, PEAL_XOR, PEAL_MAX};
    static uint64_t indices[COUNT];
    static int64_t operands[COUNT];
    open_words();
    array = array_of(words, WORDS, PEAL_INT64, PEAL_CYCLIC, 0);
    for (uint64_t round = 0; round < 7; round++) {
        phase++;
        for (int pe = 0; pe < n_pes; pe++) {
            uint64_t kind = (round + (uint64_t)pe) % COUNT_OF(ops);
            for (size_t i = 0; i < COUNT / 2; i++) {
                uint64_t index = index_at(pe, i) / 8 * 4 + kind;
                int64_t operand = (int64_t)random_at(~phase, i) >> (round % 2 ? 50 : 20);
                int64_t *word = expected_at(index);
                *word = kind == 0   ? *word + operand
                        : kind == 1 ? *word ^ operand
                                    : (*word > operand ? *word : operand);
                indices[i] = index;
                operands[i] = operand;
            }
            if (pe == me)
                CHECK_OK(peal_scatter(0, array, ops[kind], indices, COUNT / 2, operands));
        }
    }
    CHECK_OK(peal_context_barrier(0));
    CHECK(all_as_expected());
    CHECK_OK(peal_array_unregister(array));
    close_words();
}

/* The others are in the barrier, where they have emptied their bins, when PE 0 changes its kind. */
static void a_later_kind_takes_over(void)
{
    static uint64_t indices[4 * COUNT];
    open_words();
    array = array_of(words, WORDS, PEAL_INT64, PEAL_CYCLIC, 0);
    for (uint64_t kind = 0; kind < 2; kind++) {
        phase++;
        for (size_t i = 0; i < COUNT_OF(indices); i++) {
            indices[i] = index_at(0, i) / 8 * 8 + 4 * kind + i % 4;
            indices[i] -= indices[i] < WORDS * (uint64_t)n_pes ? 0 : 8;
            *expected_at(indices[i]) =
                kind ? *expected_at(indices[i]) ^ 5 : *expected_at(indices[i]) + 5;
        }
        if (me != 0)
            continue;
        CHECK_OK(peal_scatter_value(0, array, kind ? PEAL_XOR : PEAL_ADD, indices,
                                    COUNT_OF(indices), 5));
        while (peal_context_poll(0) == PEAL_PENDING)
            continue;
        sleep_microseconds(kind ? 0 : 30000);
    }
    CHECK_OK(peal_context_barrier(0));
    CHECK(all_as_expected());
    CHECK_OK(peal_array_unregister(array));
    close_words();
}

/* The items are wider than the words that the built-in operations index. */
static void habu_updates(void)
{
    open_words();
    habu_mem_t memory = habu_register_memory(words, 24, WORDS / 3);
    phase++;
    for (int pe = 0; pe < n_pes; pe++) {
        for (size_t i = 0; i < 2 * (size_t)COUNT; i++) {
            uint64_t index = index_at(pe, i) % (WORDS / 3 * 3 * (uint64_t)n_pes);
            bool increments = i / 9000 % 3 == 0;
            int64_t operand =
                increments ? 1 : (int64_t)random_at(~phase, i) >> (i < COUNT ? 60 : 9);
            *expected_at(index) += operand;
            if (pe == me)
                habu_op(memory, (int64_t)index, HABU_CDPE, increments ? HABU_INC : HABU_ADD,
                        &operand, 0);
        }
    }
    habu_barrier(0);
    CHECK(all_as_expected());
    habu_unregister_memory(memory);
    close_words();
}

const test_case blocking_cases[] = {
    {"large_parts_are_blocked", large_parts_are_blocked},
    {"each_ending_applies_all", each_ending_applies_all},
    {"kinds_share_a_phase", kinds_share_a_phase},
    {"a_later_kind_takes_over", a_later_kind_takes_over},
    {"habu_updates", habu_updates},
    {0},
};
