/* Native put, get and atomics, on the heap and on both kinds of global. */
#include "model.h"
#include "suites.h"

#include <stdlib.h>
#include <string.h>

enum {
    SIZE = 70000,
    PLACES = 3
};

static _Alignas(8) char in_data[SIZE] = "initialised";
static _Alignas(8) char in_bss[SIZE];

static void globals_keep_their_first_values(void)
{
    char *copy = zeroed(SIZE, 1);
    for (int pe = 0; pe < n_pes; pe++) {
        CHECK_OK(peal_get(pe, copy, in_data, SIZE));
        CHECK(strcmp(copy, "initialised") == 0 && all_zero(copy + 11, SIZE - 11));
        CHECK_OK(peal_get(pe, copy, in_bss, SIZE));
        CHECK(all_zero(copy, SIZE));
    }
    free(copy);
}

/* Pieces of every small size, then of doubling sizes, with an untouched byte after each. */
static size_t next_size(size_t size)
{
    return size < 70 ? size + 1 : 2 * size + 1;
}

static void copy_pieces(char *memory)
{
    int next = pe_after(me, 1);
    char *buffer = zeroed(SIZE + 2, 1);
    memset(memory, 0, SIZE);
    CHECK_OK(peal_barrier());
    for (size_t at = 1, size = 0; at + size < SIZE; at += size + 1, size = next_size(size)) {
        pattern_fill(buffer + 1, size, (uint64_t)me, at);
        CHECK_OK(peal_put(next, memory + at, buffer + 1, size));
        memset(buffer + 1, 0, size);
    }
    CHECK_OK(peal_flush(next));
    for (size_t at = 1, size = 0; at + size < SIZE; at += size + 1, size = next_size(size)) {
        CHECK_OK(peal_get(next, buffer + 1, memory + at, size));
        CHECK(pattern_matches(buffer + 1, size, (uint64_t)me, at));
        CHECK(buffer[0] == 0 && buffer[size + 1] == 0);
    }
    CHECK_OK(peal_barrier());
    for (size_t at = 1, size = 0; at + size < SIZE; at += size + 1, size = next_size(size)) {
        CHECK(pattern_matches(memory + at, size, (uint64_t)pe_after(me, -1), at));
        CHECK_EQUAL(memory[at + size], 0);
    }
    free(buffer);
}

static void puts_and_gets_of_every_size(void)
{
    char *places[PLACES] = {symmetric(SIZE), in_data, in_bss};
    for (size_t i = 0; i < PLACES; i++)
        copy_pieces(places[i]);
    CHECK_OK(peal_free(places[0]));
}

static void a_put_and_a_get_of_megabytes(void)
{
    size_t size = 3 * MIB + 5;
    char *memory = symmetric(size);
    char *buffer = zeroed(size, 1);
    pattern_fill(buffer, size, (uint64_t)me, 0);
    CHECK_OK(peal_put(pe_after(me, 1), memory, buffer, size));
    CHECK_OK(peal_barrier());
    CHECK_OK(peal_get(pe_after(me, 2), buffer, memory, size));
    CHECK(pattern_matches(buffer, size, (uint64_t)pe_after(me, 1), 0));
    free(buffer);
    CHECK_OK(peal_free(memory));
}

static void run_trial(const trial *test, char *elements, char *fetched)
{
    describe("atomics: type %d, op %d, fetching %d", test->type, test->op, test->fetching);
    size_t size = type_size(test->type);
    trial_prepare(test, elements);
    CHECK_OK(peal_barrier());
    for (size_t i = 0; i < test->count; i++) {
        operation next = trial_operation(test, me, i);
        CHECK_OK(peal_atomic(next.target.pe, elements + next.target.index * size, test->type,
                             test->op, operand_size(test->type, test->op) ? next.operand : NULL,
                             test->fetching ? fetched + i * size : NULL));
    }
    CHECK_OK(peal_barrier());
    trial_verify(test, elements, fetched, 0);
}

static void every_atomic_on_every_type(void)
{
    char *places[PLACES] = {symmetric(SIZE), in_data, in_bss};
    char *fetched = symmetric(SIZE);
    trial test = {.where = layout_make(SHAPE_EVEN, 3, PEAL_BLOCK), .count = 30};
    for (test.type = PEAL_INT32; test.type <= PEAL_FLOAT; test.type++)
        for (int variant = 0; variant < 2 * (PEAL_COMPARE_SWAP + 1); variant++) {
            test.op = (peal_op)(variant / 2);
            test.fetching = variant % 2;
            if (type_takes(test.type, test.op) && (test.fetching || test.op != PEAL_GET))
                run_trial(&test, places[++test.seed % PLACES], fetched);
        }
    CHECK_OK(peal_free(fetched));
    CHECK_OK(peal_free(places[0]));
}

static void contended_atomics(void)
{
    static const struct {
        peal_type type;
        peal_op op;
        bool fetching;
        size_t count;
    } kinds[] = {{PEAL_INT64, PEAL_ADD, false, 50000},
                 {PEAL_DOUBLE, PEAL_ADD, false, 50000},
                 {PEAL_UINT32, PEAL_INC, true, 4000},
                 {PEAL_UINT64, PEAL_SWAP, true, 4000}};
    char *fetched = symmetric(SIZE);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        trial test = {.type = kinds[i].type,
                      .op = kinds[i].op,
                      .fetching = kinds[i].fetching,
                      .where = layout_make(SHAPE_ONE_WORD, 1, PEAL_BLOCK),
                      .count = kinds[i].count / (size_t)n_pes,
                      .seed = i};
        run_trial(&test, in_bss, fetched);
    }
    CHECK_OK(peal_free(fetched));
}

const test_case access_cases[] = {
    {"globals_keep_their_first_values", globals_keep_their_first_values},
    {"puts_and_gets_of_every_size", puts_and_gets_of_every_size},
    {"a_put_and_a_get_of_megabytes", a_put_and_a_get_of_megabytes},
    {"every_atomic_on_every_type", every_atomic_on_every_type},
    {"contended_atomics", contended_atomics},
    {0},
};
