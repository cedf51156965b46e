/* Bulk calls that are refused, and leave everything as it was; and structs of other versions. */
#include "job/model.h"
#include "suites.h"

#include <stdlib.h>
#include <string.h>

#define WORDS 1000
#define MAX_COUNT 700

static table words;

static void close_untouched(void)
{
    CHECK_OK(peal_context_barrier(0));
    CHECK(all_zero(words.words, WORDS * sizeof *words.words));
    table_close(words);
}

static void store(void *numbers, size_t i, peal_type type, uint64_t value)
{
    if (type_size(type) == 4)
        ((uint32_t *)numbers)[i] = (uint32_t)value;
    else
        ((uint64_t *)numbers)[i] = value;
}

/* Indices are checked many at a time and then one by one, so both the length and the position
 * matter. */
static void refuse_at_every_position(peal_array array, peal_type type, uint64_t good, uint64_t bad)
{
    static const size_t counts[] = {1, 2, 23, 64, 129, MAX_COUNT};
    static int64_t results[MAX_COUNT];
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        void *indices = zeroed(counts[i], type_size(type));
        for (size_t at = 0; at < counts[i]; at++)
            store(indices, at, type, at % 3 ? good : 0);
        for (size_t at = 0; at < counts[i]; at++) {
            describe("index %#llx of type %d at %zu of %zu", (unsigned long long)bad, type, at,
                     counts[i]);
            store(indices, at, type, bad);
            peal_bulk bulk = {.size = sizeof bulk,
                              .count = counts[i],
                              .indices = indices,
                              .results = at % 2 ? results : NULL,
                              .index_type = type,
                              .op = PEAL_INC};
            CHECK_EQUAL(peal_bulk_issue(0, array, &bulk), PEAL_ERR_RANGE);
            store(indices, at, type, good);
        }
        free(indices);
    }
}

static void indices_out_of_range(void)
{
    words = table_open(WORDS);
    uint64_t total = WORDS * (uint64_t)n_pes;
    const uint64_t narrow[] = {total, INT32_MAX, UINT64_MAX, (uint64_t)INT32_MIN,
                               (uint64_t)INT32_MIN + 5};
    const uint64_t wide[] = {UINT64_C(1) << 32, INT64_MAX, UINT64_C(1) << 63,
                             (UINT64_C(1) << 63) + 5, UINT64_C(1) << 61};
    for (peal_type type = PEAL_INT32; type <= PEAL_UINT64; type++) {
        for (size_t i = 0; i < COUNT_OF(narrow); i++)
            refuse_at_every_position(words.array, type, total - 1, narrow[i]);
        for (size_t i = 0; i < COUNT_OF(wide) && type_size(type) == 8; i++)
            refuse_at_every_position(words.array, type, total - 1, wide[i]);
    }
    close_untouched();
}

static void indices_in_a_gap(void)
{
    words = table_open(me == 0 ? 2 : WORDS);
    peal_array empty = array_of(NULL, 0, PEAL_INT64, PEAL_BLOCK, 0);
    for (peal_type type = PEAL_INT32; type <= PEAL_UINT64; type++) {
        uint64_t last = n_pes == 1 ? 1 : WORDS * (uint64_t)n_pes - 1;
        refuse_at_every_position(words.array, type, last, 2 * (uint64_t)n_pes);
        refuse_at_every_position(empty, type, 0, 0);
    }
    CHECK_OK(peal_array_unregister(empty));
    CHECK(all_zero(words.words, (me == 0 ? 2 : WORDS) * sizeof *words.words));
    table_close(words);
}

/* A negative 32-bit index would be in range here if it were read without its sign. Only the start
 * of the array is ever touched, so the rest need not exist. */
static void negative_indices_in_a_huge_array(void)
{
    static int32_t word;
    peal_array huge = array_of(&word, UINT64_C(1) << 33, PEAL_INT32, PEAL_CYCLIC, 0);
    static int32_t indices[MAX_COUNT];
    for (size_t at = 0; at < MAX_COUNT; at += 7) {
        indices[at] = at % 2 ? -1 : INT32_MIN;
        CHECK_EQUAL(peal_scatter_value(0, huge, PEAL_ADD, indices, MAX_COUNT, 1), PEAL_ERR_RANGE);
        indices[at] = 0;
    }
    CHECK_OK(peal_array_unregister(huge));
    CHECK_EQUAL(word, 0);
}

static void bad_row_starts(void)
{
    static const int64_t bad[][4] = {{1, 0, 2, 3},     {0, 2, 1, 3},  {0, 1, 3, 2}, {-1, 0, 1, 2},
                                     {-4, -3, -2, -1}, {0, 1, 2, -1}, {0, -1, 2, 3}};
    static const int indices[] = {0, 1, 2, -1}, operands[] = {1, 2, 3};
    words = table_open(WORDS);
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        describe("row starts %zu", i);
        const int narrow[] = {(int)bad[i][0], (int)bad[i][1], (int)bad[i][2], (int)bad[i][3]};
        CHECK_EQUAL(peal_scatter_rows(0, words.array, PEAL_ADD, indices, bad[i], 3, operands),
                    PEAL_ERR_ARGUMENT);
        CHECK_EQUAL(peal_scatter_rows(0, words.array, PEAL_ADD, indices, narrow, 3, operands),
                    PEAL_ERR_ARGUMENT);
    }
    const uint64_t endless[] = {0, UINT64_MAX}, to_the_bad_index[] = {1, 4}, empty[] = {3, 3, 3};
    CHECK_EQUAL(peal_scatter_rows(0, words.array, PEAL_ADD, indices, endless, 1, operands),
                PEAL_ERR_OVERFLOW);
    CHECK_EQUAL(peal_scatter_rows(0, words.array, PEAL_ADD, indices, to_the_bad_index, 1, operands),
                PEAL_ERR_RANGE);
    CHECK_EQUAL(peal_scatter_rows(0, words.array, PEAL_ADD, indices, (int *)NULL, 1, operands),
                PEAL_ERR_ARGUMENT);
    CHECK_OK(peal_scatter_rows(0, words.array, PEAL_ADD, indices, empty, 2, operands));
    CHECK_OK(peal_scatter_rows(0, words.array, PEAL_ADD, indices, (int *)NULL, 0, operands));
    close_untouched();
}

static void bad_fields(void)
{
    static const uint64_t indices[] = {0, 1}, operands[] = {1, 2};
    static int64_t results[3] = {7, 7, 7};
    words = table_open(WORDS);
    const peal_bulk bad[] = {
        {.op = PEAL_ADD, .operand_type = PEAL_DOUBLE},
        {.op = PEAL_PUT, .operand_type = PEAL_FLOAT, .operand_layout = PEAL_PER_CALL},
        {.op = PEAL_ADD, .operand_type = (peal_type)7},
        {.op = PEAL_ADD, .index_type = PEAL_DOUBLE},
        {.op = PEAL_ADD, .row_start_type = PEAL_FLOAT},
        {.op = PEAL_ADD, .operand_layout = (peal_operand_layout)3},
        {.op = (peal_op)11},
        {.op = (peal_op)-1},
        {.op = PEAL_GET},
        {.op = PEAL_GET, .results = results, .result_type = PEAL_UINT64},
        {.op = PEAL_ADD, .results = results, .result_type = PEAL_INT32},
        {.op = PEAL_GET, .results = results, .result_type = PEAL_DOUBLE},
    };
    peal_bulk bulk;
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        describe("fields %zu", i);
        bulk = bad[i];
        bulk.size = sizeof bulk;
        bulk.count = 2;
        bulk.indices = indices;
        bulk.operands = operands;
        CHECK_EQUAL(peal_bulk_issue(0, words.array, &bulk), PEAL_ERR_ARGUMENT);
    }
    bulk = (peal_bulk){.size = sizeof bulk, .count = 2, .indices = indices, .op = PEAL_ADD};
    CHECK_EQUAL(peal_bulk_issue(0, words.array, &bulk), PEAL_ERR_ARGUMENT);
    bulk.operands = operands;
    CHECK_EQUAL(peal_bulk_issue(1, words.array, &bulk), PEAL_ERR_HANDLE);
    CHECK_EQUAL(peal_bulk_issue(0, 0, &bulk), PEAL_ERR_HANDLE);
    bulk.results = (char *)results + 4;
    CHECK_EQUAL(peal_bulk_issue(0, words.array, &bulk), PEAL_ERR_ALIGNMENT);
    bulk.count = SIZE_MAX / 2;
    CHECK_EQUAL(peal_bulk_issue(0, words.array, &bulk), PEAL_ERR_OVERFLOW);
    CHECK_EQUAL(peal_bulk_issue(0, words.array, NULL), PEAL_ERR_ARGUMENT);
    close_untouched();
    CHECK(results[0] == 7 && results[1] == 7 && results[2] == 7);
}

/* What an older caller lacks is filled with nonsense here, which must not be read. */
static void bulk_of_other_versions(void)
{
    words = table_open(WORDS);
    const uint64_t index = (uint64_t)me;
    int64_t operand = 5;
    struct {
        peal_bulk known;
        uint64_t later;
    } bulk = {{.size = offsetof(peal_bulk, row_starts), 1, &index, &operand}, 0};
    memset(&bulk.known.row_starts, 0xff, sizeof bulk - bulk.known.size);
    CHECK_OK(peal_bulk_issue(0, words.array, &bulk.known));
    CHECK_OK(peal_context_barrier(0));
    CHECK_EQUAL(words.words[0], 5);

    bulk.known = (peal_bulk){sizeof bulk, 1, &index, &operand, .op = PEAL_ADD};
    CHECK_EQUAL(peal_bulk_issue(0, words.array, &bulk.known), PEAL_ERR_ARGUMENT);
    bulk.later = 0;
    CHECK_OK(peal_bulk_issue(0, words.array, &bulk.known));
    static const size_t impossible[] = {0, 4, sizeof(peal_bulk) - 1, SIZE_MAX - 7};
    for (size_t i = 0; i < COUNT_OF(impossible); i++) {
        bulk.known.size = impossible[i];
        CHECK_EQUAL(peal_bulk_issue(0, words.array, &bulk.known), PEAL_ERR_ARGUMENT);
    }
    CHECK_OK(peal_context_barrier(0));
    CHECK_EQUAL(words.words[0], 10);
    table_close(words);
}

static void options_of_other_versions(void)
{
    static int32_t memory[4];
    struct {
        peal_array_options known;
        uint64_t later;
    } options = {{offsetof(peal_array_options, item_size), PEAL_INT32, PEAL_CYCLIC, 99}, 1};
    peal_array older, newer;
    CHECK_OK(peal_array_register(memory, 2, &options.known, &older));
    options.known = (peal_array_options){sizeof options, PEAL_INT32, PEAL_CYCLIC, 0};
    CHECK_EQUAL(peal_array_register(memory + 2, 2, &options.known, &newer), PEAL_ERR_ARGUMENT);
    options.later = 0;
    CHECK_OK(peal_array_register(memory + 2, 2, &options.known, &newer));
    CHECK_OK(peal_update_value(0, peal_at(older, PEAL_GLOBAL, n_pes + me), PEAL_PUT, -3));
    CHECK_OK(peal_update_value(0, peal_at(newer, PEAL_GLOBAL, me), PEAL_PUT, -4));
    CHECK_OK(peal_array_unregister(older));
    CHECK_OK(peal_array_unregister(newer));
    CHECK(memcmp(memory, (int32_t[]){0, -3, -4, 0}, sizeof memory) == 0);
}

const test_case status_cases[] = {
    {"indices_out_of_range", indices_out_of_range},
    {"indices_in_a_gap", indices_in_a_gap},
    {"negative_indices_in_a_huge_array", negative_indices_in_a_huge_array},
    {"bad_row_starts", bad_row_starts},
    {"bad_fields", bad_fields},
    {"bulk_of_other_versions", bulk_of_other_versions},
    {"options_of_other_versions", options_of_other_versions},
    {0},
};
