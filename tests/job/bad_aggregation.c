/* Bad input to the native aggregation calls: the exact status, and nothing written or queued. */
#include "arrays.h"
#include "suites.h"

#include <limits.h>
#include <stdlib.h>

enum {
    WORDS = 16,
    FIRST_VALUE = 5
};
static const int64_t ones[2 * WORDS] = {1, 1, 1, 1, 1, 1, 1, 1};

/* Any operation that slipped through would change `words` or `results`. */
static table words, results;
static peal_handler handler;

static void overwrite(const peal_call *call)
{
    *(int64_t *)call->element = -1;
}

static void set_up(void)
{
    words = table_open(WORDS);
    results = table_open(WORDS);
    handler = handler_of(overwrite, sizeof(int64_t), NULL);
    for (size_t i = 0; i < WORDS; i++)
        words.words[i] = FIRST_VALUE;
}

static void check_nothing_happened(void)
{
    CHECK_OK(peal_context_barrier(0));
    for (size_t i = 0; i < WORDS; i++) {
        CHECK_EQUAL(words.words[i], FIRST_VALUE);
        CHECK_EQUAL(results.words[i], 0);
    }
    CHECK_OK(peal_handler_unregister(handler));
    table_close(results);
    table_close(words);
}

static void refuse_target(int context, peal_place target, peal_status status)
{
    peal_place result = peal_at(results.array, me, 0);
    CHECK_EQUAL(peal_update(context, target, PEAL_ADD, ones), status);
    CHECK_EQUAL(peal_fetch(context, target, PEAL_ADD, ones, result), status);
    CHECK_EQUAL(peal_put_block(context, target, ones, 1), status);
    CHECK_EQUAL(peal_get_block(context, target, 1, result), status);
    CHECK_EQUAL(peal_invoke(context, target, handler, ones, 8, NULL), status);
    if (target.pe != PEAL_GLOBAL)
        return;
    CHECK_EQUAL(peal_update_many(context, target.array, &target.index, 1, PEAL_ADD, ones), status);
    CHECK_EQUAL(peal_fetch_many(context, target.array, &target.index, 1, PEAL_ADD, ones, result),
                status);
}

static void refuse_result(peal_place result, peal_status status)
{
    peal_place target = peal_at(words.array, pe_after(me, 1), 0);
    CHECK_EQUAL(peal_fetch(0, target, PEAL_ADD, ones, result), status);
    CHECK_EQUAL(peal_invoke(0, target, handler, ones, 8, &result), status);
    if (result.pe == PEAL_GLOBAL)
        return;
    CHECK_EQUAL(peal_get_block(0, target, 1, result), status);
    CHECK_EQUAL(peal_fetch_many(0, words.array, &target.index, 1, PEAL_ADD, ones, result), status);
}

static void refuse_place(int pe, uint64_t index, peal_status status)
{
    describe("PE %d, index %zu", pe, (size_t)index);
    refuse_target(0, peal_at(words.array, pe, index), status);
    refuse_result(peal_at(results.array, pe, index), status);
}

static void bad_places(void)
{
    set_up();
    const int pes[] = {-1, n_pes, INT_MAX, INT_MIN};
    for (size_t i = 0; i < COUNT_OF(pes); i++)
        refuse_place(pes[i], 0, PEAL_ERR_PE);
    /* Some of these would be in range if cut to 32 bits, or multiplied by the item size. */
    const uint64_t far[] = {(uint64_t)1 << 32, (uint64_t)1 << 61, (uint64_t)1 << 63, UINT64_MAX};
    for (size_t i = 0; i < COUNT_OF(far); i++) {
        refuse_place(pe_after(me, 1), far[i], PEAL_ERR_RANGE);
        refuse_place(PEAL_GLOBAL, far[i], PEAL_ERR_RANGE);
    }
    refuse_place(me, WORDS, PEAL_ERR_RANGE);
    refuse_place(pe_after(me, 1), WORDS, PEAL_ERR_RANGE);
    refuse_place(PEAL_GLOBAL, WORDS * (uint64_t)n_pes, PEAL_ERR_RANGE);
    check_nothing_happened();
}

/* The bound is the target's count, not the caller's. */
static void indices_past_uneven_parts(void)
{
    set_up();
    for (int distribution = PEAL_BLOCK; distribution <= PEAL_CYCLIC; distribution++) {
        layout where = layout_make(SHAPE_UNEVEN, 10, (peal_distribution)distribution);
        int64_t *memory = zeroed(where.counts[me] + 1, sizeof *memory);
        peal_array array = array_of(memory, where.counts[me], PEAL_INT64, where.distribution, 0);
        for (int pe = 0; pe < n_pes; pe++) {
            element past = {pe, where.counts[pe]};
            uint64_t global =
                distribution == PEAL_BLOCK ? where.total : layout_global_index(&where, past);
            refuse_target(0, peal_at(array, pe, past.index), PEAL_ERR_RANGE);
            refuse_target(0, peal_at(array, PEAL_GLOBAL, global), PEAL_ERR_RANGE);
        }
        /* A cyclic block whose ends exist, but not the element on the empty PE between them. */
        if (distribution == PEAL_CYCLIC && n_pes > 2)
            CHECK_EQUAL(peal_put_block(0, peal_at(array, PEAL_GLOBAL, 0), ones, 3), PEAL_ERR_RANGE);
        CHECK_OK(peal_array_unregister(array));
        CHECK(all_zero(memory, (where.counts[me] + 1) * sizeof *memory));
        free(memory);
    }
    check_nothing_happened();
}

static void bad_handles(void)
{
    set_up();
    const uint32_t unknown[] = {0, 200, 0x12345678, UINT32_MAX};
    for (size_t i = 0; i < COUNT_OF(unknown); i++) {
        describe("handle %u", unknown[i]);
        refuse_target(0, peal_at(unknown[i], PEAL_GLOBAL, 0), PEAL_ERR_HANDLE);
        if (unknown[i] != 0)
            refuse_result(peal_at(unknown[i], me, 0), PEAL_ERR_HANDLE);
        CHECK_EQUAL(peal_invoke(0, peal_at(words.array, me, 0), unknown[i], ones, 8, NULL),
                    PEAL_ERR_HANDLE);
        CHECK_EQUAL(peal_array_unregister(unknown[i]), PEAL_ERR_HANDLE);
        CHECK_EQUAL(peal_handler_unregister(unknown[i]), PEAL_ERR_HANDLE);
    }
    const int contexts[] = {-1, 1, 1024, INT_MAX, INT_MIN};
    for (size_t i = 0; i < COUNT_OF(contexts); i++) {
        describe("context %d", contexts[i]);
        refuse_target(contexts[i], peal_at(words.array, PEAL_GLOBAL, 0), PEAL_ERR_HANDLE);
        CHECK_EQUAL(peal_context_poll(contexts[i]), PEAL_ERR_HANDLE);
        CHECK_EQUAL(peal_context_barrier(contexts[i]), PEAL_ERR_HANDLE);
    }
    check_nothing_happened();
}

/* The good indices before the bad one would fill many buffers. */
static void one_bad_index_in_bulk(void)
{
    enum {
        COUNT = 100000
    };
    set_up();
    table many_results = table_open(COUNT);
    uint64_t total = WORDS * (uint64_t)n_pes;
    uint64_t *indices = zeroed(COUNT, sizeof *indices);
    const size_t positions[] = {0, 3, COUNT / 2, COUNT - 1};
    for (size_t i = 0; i < COUNT_OF(positions); i++) {
        for (size_t j = 0; j < COUNT; j++)
            indices[j] = j == positions[i] ? total : j % total;
        CHECK_EQUAL(peal_update_many(0, words.array, indices, COUNT, PEAL_INC, NULL),
                    PEAL_ERR_RANGE);
        CHECK_EQUAL(peal_fetch_many(0, words.array, indices, COUNT, PEAL_INC, NULL,
                                    peal_at(many_results.array, me, 0)),
                    PEAL_ERR_RANGE);
    }
    CHECK_EQUAL(peal_fetch_many(0, words.array, indices, WORDS, PEAL_INC, NULL,
                                peal_at(results.array, me, 1)),
                PEAL_ERR_RANGE);
    check_nothing_happened();
    CHECK(all_zero(many_results.words, COUNT * sizeof(int64_t)));
    free(indices);
    table_close(many_results);
}

static void bad_counts(void)
{
    set_up();
    peal_place target = peal_at(words.array, pe_after(me, 1), 0);
    peal_place result = peal_at(results.array, me, 0);
    const size_t overflowing[] = {SIZE_MAX / 8 + 2, SIZE_MAX};
    for (size_t i = 0; i < COUNT_OF(overflowing); i++) {
        size_t count = overflowing[i];
        CHECK_EQUAL(peal_put_block(0, target, ones, count), PEAL_ERR_OVERFLOW);
        CHECK_EQUAL(peal_get_block(0, target, count, result), PEAL_ERR_OVERFLOW);
        CHECK_EQUAL(peal_update_many(0, words.array, &target.index, count, PEAL_ADD, ones),
                    PEAL_ERR_OVERFLOW);
        CHECK_EQUAL(peal_fetch_many(0, words.array, &target.index, count, PEAL_ADD, ones, result),
                    PEAL_ERR_OVERFLOW);
    }
    peal_place last = peal_at(words.array, PEAL_GLOBAL, WORDS * (uint64_t)n_pes - 1);
    CHECK_EQUAL(peal_put_block(0, target, ones, WORDS + 1), PEAL_ERR_RANGE);
    CHECK_EQUAL(peal_put_block(0, last, ones, 2), PEAL_ERR_RANGE);
    CHECK_EQUAL(peal_get_block(0, last, 2, result), PEAL_ERR_RANGE);
    CHECK_EQUAL(peal_get_block(0, target, WORDS, peal_at(results.array, me, 1)), PEAL_ERR_RANGE);
    check_nothing_happened();
}

static void bad_arguments(void)
{
    set_up();
    peal_place target = peal_at(words.array, pe_after(me, 1), 0);
    peal_place global_result = peal_at(results.array, PEAL_GLOBAL, 0);
    CHECK_EQUAL(peal_update(0, target, PEAL_ADD, NULL), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_update(0, target, PEAL_GET, NULL), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_update(0, target, (peal_op)11, ones), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_update_many(0, words.array, NULL, 1, PEAL_INC, NULL), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_update_many(0, words.array, &target.index, 1, PEAL_ADD, NULL),
                PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_fetch_many(0, words.array, &target.index, 1, PEAL_INC, NULL, global_result),
                PEAL_ERR_PE);
    CHECK_EQUAL(peal_get_block(0, target, 1, global_result), PEAL_ERR_PE);
    CHECK_EQUAL(peal_put_block(0, target, NULL, 1), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_invoke(0, target, handler, NULL, 8, NULL), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_invoke(0, target, handler, ones, 16, NULL), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_contexts_set(0), PEAL_ERR_ARGUMENT);
    check_nothing_happened();
}

static void mismatched_types_and_sizes(void)
{
    set_up();
    char *big = zeroed(PEAL_MAX_PAYLOAD + 1, 1);
    peal_place real = peal_at(array_of(words.words, WORDS, PEAL_DOUBLE, PEAL_BLOCK, 0), me, 0);
    peal_place opaque = peal_at(array_of(words.words, WORDS, PEAL_BYTES, PEAL_BLOCK, 4), me, 0);
    peal_place huge =
        peal_at(array_of(big, 1, PEAL_BYTES, PEAL_BLOCK, PEAL_MAX_PAYLOAD + 1), me, 0);
    peal_handler variable = handler_of(overwrite, PEAL_VARIABLE_SIZE, NULL);
    peal_place result = peal_at(results.array, me, 0);

    CHECK_EQUAL(peal_update(0, real, PEAL_XOR, ones), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_update(0, opaque, PEAL_ADD, ones), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_fetch(0, real, PEAL_GET, NULL, result), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_get_block(0, opaque, 1, result), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_put_block(0, huge, big, 1), PEAL_ERR_LIMIT);
    CHECK_EQUAL(peal_get_block(0, huge, 1, huge), PEAL_ERR_LIMIT);
    CHECK_EQUAL(peal_invoke(0, real, variable, big, PEAL_MAX_PAYLOAD + 1, NULL), PEAL_ERR_LIMIT);

    CHECK_OK(peal_handler_unregister(variable));
    CHECK_OK(peal_array_unregister(huge.array));
    CHECK_OK(peal_array_unregister(opaque.array));
    CHECK_OK(peal_array_unregister(real.array));
    free(big);
    check_nothing_happened();
}

/* Only the last PE is at fault, and every PE hears of it. */
static void bad_registrations(void)
{
    bool faulty = me == n_pes - 1;
    int64_t memory[2] = {0};
    const peal_array_options good = {.size = sizeof good, .type = PEAL_INT64};
    peal_array array = 0;
    CHECK_EQUAL(peal_array_register((char *)memory + faulty, 1, &good, &array), PEAL_ERR_ALIGNMENT);
    CHECK_EQUAL(peal_array_register(memory, faulty ? UINT64_MAX / 4 : 1, &good, &array),
                PEAL_ERR_OVERFLOW);
    CHECK_EQUAL(peal_array_register(faulty ? NULL : memory, 1, &good, &array), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_array_register(memory, 1, faulty ? NULL : &good, &array), PEAL_ERR_ARGUMENT);
    const peal_array_options bad[] = {
        {0, PEAL_INT64, PEAL_BLOCK, 0},
        {sizeof good, (peal_type)7, PEAL_BLOCK, 0},
        {sizeof good, PEAL_INT64, (peal_distribution)2, 0},
        {sizeof good, PEAL_INT64, PEAL_BLOCK, 4},
        {sizeof good, PEAL_BYTES, PEAL_BLOCK, 0},
    };
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        CHECK_EQUAL(peal_array_register(memory, 1, faulty ? &bad[i] : &good, &array),
                    PEAL_ERR_ARGUMENT);
    const peal_array_options different = {.size = sizeof good, .type = PEAL_INT32};
    if (n_pes > 1)
        CHECK_EQUAL(peal_array_register(memory, 1, faulty ? &different : &good, &array),
                    PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(array, 0);

    peal_handler refused = 0;
    CHECK_EQUAL(peal_handler_register(faulty ? NULL : overwrite, 0, NULL, &refused),
                PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_handler_register(overwrite, PEAL_MAX_PAYLOAD + 1, NULL, &refused),
                PEAL_ERR_LIMIT);
    CHECK_EQUAL(refused, 0);
}

static void make_forbidden_calls(const peal_call *call)
{
    const peal_array_options options = {.size = sizeof options, .type = PEAL_INT64};
    uint32_t handle = 0;
    CHECK_EQUAL(peal_context_barrier(call->context), PEAL_ERR_STATE);
    CHECK_EQUAL(peal_context_poll(call->context), PEAL_ERR_STATE);
    CHECK_EQUAL(peal_contexts_set(2), PEAL_ERR_STATE);
    CHECK_EQUAL(peal_array_register(call->element, 1, &options, &handle), PEAL_ERR_STATE);
    CHECK_EQUAL(peal_array_unregister(words.array), PEAL_ERR_STATE);
    CHECK_EQUAL(peal_handler_register(overwrite, 0, NULL, &handle), PEAL_ERR_STATE);
    CHECK_EQUAL(peal_handler_unregister(handler), PEAL_ERR_STATE);
    CHECK(peal_reply(call, ones) < 0); /* the caller wants none */
    refuse_target(call->context, peal_at(words.array, me, WORDS), PEAL_ERR_RANGE);
    ++*(int *)call->user;
}

static void calls_that_handlers_may_not_make(void)
{
    set_up();
    int calls = 0;
    peal_handler rogue = handler_of(make_forbidden_calls, 0, &calls);
    CHECK_OK(peal_invoke(0, peal_at(words.array, pe_after(me, 1), 0), rogue, NULL, 0, NULL));
    CHECK_OK(peal_handler_unregister(rogue));
    CHECK_EQUAL(calls, 1);
    check_nothing_happened();
}

const test_case bad_aggregation_cases[] = {
    {"bad_places", bad_places},
    {"indices_past_uneven_parts", indices_past_uneven_parts},
    {"bad_handles", bad_handles},
    {"one_bad_index_in_bulk", one_bad_index_in_bulk},
    {"bad_counts", bad_counts},
    {"bad_arguments", bad_arguments},
    {"mismatched_types_and_sizes", mismatched_types_and_sizes},
    {"bad_registrations", bad_registrations},
    {"calls_that_handlers_may_not_make", calls_that_handlers_may_not_make},
    {0},
};
