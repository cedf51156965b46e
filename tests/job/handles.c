/* The life of array and handler handles. */
#include "arrays.h"
#include "suites.h"

#include <habu.h>

enum {
    MAX_ARRAYS = 16128,
    MAX_HANDLERS = 16128
};

static void add_user_word(const peal_call *call)
{
    *(int64_t *)call->element += *(const int64_t *)call->user;
}

static void arrays_run_out_and_come_back(void)
{
    int64_t words[MAX_ARRAYS + 1] = {0};
    peal_array arrays[MAX_ARRAYS];
    for (size_t i = 0; i < MAX_ARRAYS; i++)
        arrays[i] = array_of(&words[i], 1, PEAL_INT64, PEAL_BLOCK, 0);
    peal_array_options options = {.size = sizeof options, .type = PEAL_INT64};
    peal_array extra = 0;
    CHECK_EQUAL(peal_array_register(&words[MAX_ARRAYS], 1, &options, &extra), PEAL_ERR_LIMIT);

    habu_init(1); /* HABU has handles of its own */
    habu_mem_t memory = habu_register_memory(&words[MAX_ARRAYS], 8, 1);
    CHECK_EQUAL(memory, 0);
    habu_unregister_memory(memory);

    peal_array stale = arrays[100];
    CHECK_OK(peal_array_unregister(stale));
    CHECK_EQUAL(peal_update(0, peal_at(stale, me, 0), PEAL_INC, NULL), PEAL_ERR_HANDLE);
    arrays[100] = array_of(&words[100], 1, PEAL_INT64, PEAL_BLOCK, 0);
    CHECK_EQUAL(peal_update(0, peal_at(stale, me, 0), PEAL_INC, NULL), PEAL_ERR_HANDLE);
    CHECK_EQUAL(peal_array_unregister(stale), PEAL_ERR_HANDLE);

    for (int64_t i = 0; i < MAX_ARRAYS; i++)
        CHECK_OK(peal_update(0, peal_at(arrays[i], pe_after(me, 1), 0), PEAL_ADD, &i));
    CHECK_OK(peal_context_barrier(0));
    for (size_t i = 0; i < MAX_ARRAYS; i++)
        CHECK_EQUAL(words[i], i);

    /* The first half is fetched into the second, so that replies name the highest ids too. */
    CHECK_OK(peal_barrier());
    for (size_t i = 0; i < MAX_ARRAYS / 2; i++)
        CHECK_OK(peal_fetch(0, peal_at(arrays[i], pe_after(me, 1), 0), PEAL_GET, NULL,
                            peal_at(arrays[MAX_ARRAYS - 1 - i], me, 0)));
    CHECK_OK(peal_barrier());
    for (size_t i = 0; i < MAX_ARRAYS; i++) {
        CHECK_EQUAL(words[i], i < MAX_ARRAYS / 2 ? i : MAX_ARRAYS - 1 - i);
        CHECK_OK(peal_array_unregister(arrays[i]));
    }
}

static void handlers_run_out_and_come_back(void)
{
    table sums = table_open(MAX_HANDLERS);
    int64_t amounts[MAX_HANDLERS];
    peal_handler handlers[MAX_HANDLERS];
    for (int i = 0; i < MAX_HANDLERS; i++) {
        amounts[i] = 1000 * me + i + 1;
        handlers[i] = handler_of(add_user_word, 0, &amounts[i]);
    }
    peal_handler extra = 0;
    CHECK_EQUAL(peal_handler_register(add_user_word, 0, NULL, &extra), PEAL_ERR_LIMIT);

    peal_handler stale = handlers[100];
    peal_place mine = peal_at(sums.array, me, 0);
    CHECK_OK(peal_handler_unregister(stale));
    CHECK_EQUAL(peal_invoke(0, mine, stale, NULL, 0, NULL), PEAL_ERR_HANDLE);
    handlers[100] = handler_of(add_user_word, 0, &amounts[100]);
    CHECK_EQUAL(peal_invoke(0, mine, stale, NULL, 0, NULL), PEAL_ERR_HANDLE);
    CHECK_EQUAL(peal_handler_unregister(stale), PEAL_ERR_HANDLE);

    for (uint64_t i = 0; i < MAX_HANDLERS; i++)
        CHECK_OK(
            peal_invoke(0, peal_at(sums.array, pe_after(me, 1), i), handlers[i], NULL, 0, NULL));
    CHECK_OK(peal_context_barrier(0));
    for (size_t i = 0; i < MAX_HANDLERS; i++) {
        CHECK_EQUAL(sums.words[i], amounts[i]);
        CHECK_OK(peal_handler_unregister(handlers[i]));
    }
    table_close(sums);
}

/* Each round's array is likely to take the last one's place, with another type and length. */
static void recycled_handles_forget_their_past(void)
{
    for (int round = 0; round < 6; round++) {
        int32_t halves[8] __attribute__((aligned(8))) = {0};
        bool wide = round % 2;
        peal_array array =
            array_of(halves, wide ? 4 : 8, wide ? PEAL_INT64 : PEAL_INT32, PEAL_BLOCK, 0);
        const int64_t all_ones = -1;
        peal_place target = peal_at(array, pe_after(me, 1), 1);
        CHECK_OK(peal_update(0, target, PEAL_XOR, &all_ones));
        target.index = 7;
        CHECK_EQUAL(peal_update(0, target, PEAL_XOR, &all_ones), wide ? PEAL_ERR_RANGE : PEAL_OK);
        CHECK_OK(peal_array_unregister(array));
        for (int i = 0; i < 8; i++)
            CHECK_EQUAL(halves[i], -(wide ? i / 2 == 1 : i == 1 || i == 7));
    }
}

/* One thread fills several contexts, and no barrier empties them. */
static void collective_calls_complete_pending_operations(void)
{
    enum {
        CONTEXTS = 3,
        WORDS = 30
    };
    int64_t words[WORDS] = {0};
    int64_t one = 1;
    CHECK_OK(peal_contexts_set(CONTEXTS));
    peal_array array = array_of(words, WORDS, PEAL_INT64, PEAL_BLOCK, 0);
    peal_handler handler = handler_of(add_user_word, 0, &one);
    for (int round = 1; round <= 3; round++) {
        for (int i = 0; i < WORDS * n_pes; i++) {
            peal_place target = peal_at(array, PEAL_GLOBAL, (uint64_t)i);
            if (round == 1)
                CHECK_OK(peal_invoke(i % CONTEXTS, target, handler, NULL, 0, NULL));
            else
                CHECK_OK(peal_update(round == 2 ? i % CONTEXTS : 0, target, PEAL_INC, NULL));
        }
        if (round == 1)
            CHECK_OK(peal_handler_unregister(handler));
        else if (round == 2)
            CHECK_OK(peal_contexts_set(1));
        else
            CHECK_OK(peal_array_unregister(array));
        for (size_t i = 0; i < WORDS; i++)
            CHECK_EQUAL(words[i], round * n_pes);
    }
}

static void ignore_call(const peal_call *call)
{
    (void)call;
}

/* A run's key has too few bits for any int, so these must not pass for the PE of the open run. */
static void reply_pes_do_not_wrap_around(void)
{
    table words = table_open(1);
    peal_handler handler = handler_of(ignore_call, 0, NULL);
    peal_place place = peal_at(words.array, me, 0);
    for (int bit = 10; bit < 32; bit++) {
        peal_place reply = peal_at(words.array, (int)(me + (1U << bit)), 0);
        CHECK_OK(peal_fetch(0, place, PEAL_GET, NULL, place));
        CHECK_EQUAL(peal_fetch(0, place, PEAL_GET, NULL, reply), PEAL_ERR_PE);
        CHECK_OK(peal_invoke(0, place, handler, NULL, 0, &place));
        CHECK_EQUAL(peal_invoke(0, place, handler, NULL, 0, &reply), PEAL_ERR_PE);
    }
    CHECK_OK(peal_handler_unregister(handler));
    table_close(words);
}

const test_case limit_cases[] = {
    {"arrays_run_out_and_come_back", arrays_run_out_and_come_back},
    {"handlers_run_out_and_come_back", handlers_run_out_and_come_back},
    {0},
};

const test_case handle_cases[] = {
    {"reply_pes_do_not_wrap_around", reply_pes_do_not_wrap_around},
    {"recycled_handles_forget_their_past", recycled_handles_forget_their_past},
    {"collective_calls_complete_pending_operations", collective_calls_complete_pending_operations},
    {0},
};
