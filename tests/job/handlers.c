/* User-defined operations: what a handler is given, and its replies. */
#include "arrays.h"
#include "suites.h"

#include <stdlib.h>
#include <string.h>

enum {
    WORDS = 53,
    CALLS = 150
};

static int64_t digest(const void *payload, size_t size)
{
    const unsigned char *bytes = payload;
    uint32_t sum = (uint32_t)size + 1;
    for (size_t i = 0; i < size; i++)
        sum = sum * 31 + bytes[i];
    return sum;
}

/* Adds the payload's digest to the element, and answers with it if asked. */
static void add_digest(const peal_call *call)
{
    const table *sums = call->user;
    CHECK_EQUAL(call->context, 0);
    CHECK_EQUAL(call->target.array, sums->array);
    CHECK_EQUAL(call->target.pe, me);
    CHECK(call->target.index < WORDS && call->element == &sums->words[call->target.index]);
    CHECK_EQUAL((uintptr_t)call->payload % 8, 0);
    int64_t answer = digest(call->payload, call->payload_size);
    *(int64_t *)call->element += answer;
    if (call->reply.array)
        CHECK_OK(peal_reply(call, &answer));
}

static size_t size_of_call(size_t declared, uint64_t call)
{
    static const size_t edges[] = {0, 1, 7, 8, 9, 255, 256, PEAL_MAX_PAYLOAD - 1, PEAL_MAX_PAYLOAD};
    if (declared != PEAL_VARIABLE_SIZE)
        return declared;
    return call % CALLS < COUNT_OF(edges) ? edges[call % CALLS] : random_at(5, call) % 700;
}

/* Two calls in three want a reply, which goes to the next PE: neither the caller nor, mostly, the
 * owner. */
static void exchange_payloads(size_t declared)
{
    describe("payloads of %zd bytes", declared);
    table sums = table_open(WORDS);
    table answers = table_open(CALLS);
    peal_handler handler = handler_of(add_digest, declared, &sums);
    char *buffer = zeroed(PEAL_MAX_PAYLOAD + 1, 1);
    char *payload = buffer + 1; /* a caller's payload need not be aligned */
    int64_t expected_sums[WORDS] = {0};
    int64_t expected_answers[CALLS] = {0};

    for (uint64_t call = 0; call < CALLS * (uint64_t)n_pes; call++) {
        int caller = (int)(call / CALLS);
        uint64_t index = random_at(6, call) % (WORDS * (uint64_t)n_pes);
        bool mine = index % (uint64_t)n_pes == (uint64_t)me;
        peal_place reply = peal_at(answers.array, pe_after(caller, 1), call % CALLS);
        size_t size = size_of_call(declared, call);
        if (!mine && caller != me && reply.pe != me)
            continue;
        pattern_fill(payload, size, call, 0);
        if (mine)
            expected_sums[index / (uint64_t)n_pes] += digest(payload, size);
        if (call % 3 && reply.pe == me)
            expected_answers[reply.index] = digest(payload, size);
        if (caller == me)
            CHECK_OK(peal_invoke(0, peal_at(sums.array, PEAL_GLOBAL, index), handler,
                                 size ? payload : NULL, size, call % 3 ? &reply : NULL));
    }
    CHECK_OK(peal_context_barrier(0));
    for (size_t i = 0; i < WORDS; i++)
        CHECK_EQUAL(sums.words[i], expected_sums[i]);
    for (size_t i = 0; i < CALLS; i++)
        CHECK_EQUAL(answers.words[i], expected_answers[i]);
    free(buffer);
    CHECK_OK(peal_handler_unregister(handler));
    table_close(answers);
    table_close(sums);
}

static void fixed_payloads(void)
{
    static const size_t sizes[] = {0, 1, 4, 8, 13, 64, 1001, PEAL_MAX_PAYLOAD};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        exchange_payloads(sizes[i]);
}

static void variable_payloads(void)
{
    exchange_payloads(PEAL_VARIABLE_SIZE);
}

static void reply_with_element(const peal_call *call)
{
    CHECK_OK(peal_reply(call, call->element));
}

static void replies_of_any_item_size(void)
{
    static const size_t sizes[] = {1, 5, 40, PEAL_MAX_PAYLOAD};
    enum {
        ITEMS = 9
    };
    peal_handler handler = handler_of(reply_with_element, 0, NULL);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        describe("replies of %zu bytes", sizes[i]);
        char *items = zeroed(ITEMS, sizes[i]);
        char *copies = zeroed(ITEMS + 1, sizes[i]);
        pattern_fill(items, ITEMS * sizes[i], (uint64_t)me, 0);
        peal_array from = array_of(items, ITEMS, PEAL_BYTES, PEAL_BLOCK, sizes[i]);
        peal_array to = array_of(copies, ITEMS + 1, PEAL_BYTES, PEAL_BLOCK, sizes[i]);
        for (uint64_t item = 0; item < ITEMS; item++) {
            uint64_t start = (uint64_t)pe_after(me, 2) * (ITEMS + 1);
            peal_place reply = peal_at(to, PEAL_GLOBAL, start + item);
            CHECK_OK(
                peal_invoke(0, peal_at(from, pe_after(me, 1), item), handler, NULL, 0, &reply));
        }
        CHECK_OK(peal_context_barrier(0));
        CHECK(pattern_matches(copies, ITEMS * sizes[i], (uint64_t)pe_after(me, -1), 0));
        CHECK(all_zero(copies + ITEMS * sizes[i], sizes[i]));
        CHECK_OK(peal_array_unregister(to));
        CHECK_OK(peal_array_unregister(from));
        free(copies);
        free(items);
    }
    CHECK_OK(peal_handler_unregister(handler));
}

enum {
    ADDED,
    BULK_ADDED,
    FETCHED,
    BULK_FETCHED,
    PUT_BLOCK,
    GOT_BLOCK,
    CONSTANT,
    SLOTS
};

static void issue_every_kind(const peal_call *call)
{
    peal_array array = call->target.array;
    int next = pe_after(me, 1);
    uint64_t sum = BULK_ADDED * (uint64_t)n_pes + (uint64_t)next;
    uint64_t constant = CONSTANT * (uint64_t)n_pes + (uint64_t)next;
    int context = call->context;
    CHECK_OK(peal_update(context, peal_at(array, next, ADDED), PEAL_ADD, call->payload));
    CHECK_OK(peal_update_many(context, array, &sum, 1, PEAL_ADD, call->payload));
    CHECK_OK(peal_fetch(context, peal_at(array, next, CONSTANT), PEAL_GET, NULL,
                        peal_at(array, me, FETCHED)));
    CHECK_OK(peal_fetch_many(context, array, &constant, 1, PEAL_GET, NULL,
                             peal_at(array, me, BULK_FETCHED)));
    CHECK_OK(peal_put_block(context, peal_at(array, next, PUT_BLOCK), call->payload, 1));
    CHECK_OK(
        peal_get_block(context, peal_at(array, next, CONSTANT), 1, peal_at(array, me, GOT_BLOCK)));
}

static void handlers_issue_every_kind_of_operation(void)
{
    enum {
        ROUNDS = 3000
    };
    const int64_t amount = 7;
    table slots = table_open(SLOTS);
    slots.words[CONSTANT] = 100 + me;
    peal_handler handler = handler_of(issue_every_kind, sizeof amount, NULL);
    for (int i = 0; i < ROUNDS; i++)
        CHECK_OK(peal_invoke(0, peal_at(slots.array, pe_after(me, i), CONSTANT), handler, &amount,
                             sizeof amount, NULL));
    CHECK_OK(peal_context_barrier(0));
    CHECK_EQUAL(slots.words[ADDED], ROUNDS * amount);
    CHECK_EQUAL(slots.words[BULK_ADDED], ROUNDS * amount);
    CHECK_EQUAL(slots.words[PUT_BLOCK], amount);
    CHECK_EQUAL(slots.words[FETCHED], 100 + pe_after(me, 1));
    CHECK_EQUAL(slots.words[BULK_FETCHED], 100 + pe_after(me, 1));
    CHECK_EQUAL(slots.words[GOT_BLOCK], 100 + pe_after(me, 1));
    CHECK_OK(peal_handler_unregister(handler));
    table_close(slots);
}

const test_case handler_cases[] = {
    {"fixed_payloads", fixed_payloads},
    {"variable_payloads", variable_payloads},
    {"replies_of_any_item_size", replies_of_any_item_size},
    {"handlers_issue_every_kind_of_operation", handlers_issue_every_kind_of_operation},
    {0},
};
