/* Where aggregation meets the other calls: collectives with operations in flight, handlers that
 * run inside an issuing call, and more contexts than direct routes serve. */
#include "arrays.h"
#include "suites.h"

/* Far more than a link's credits cover. */
#define FLOOD 200000

static table words;

static void do_nothing(const peal_call *call)
{
    (void)call;
}

/* PE 0 is still issuing when the others enter each collective call. */
static void collectives_meet_an_issuing_pe(void)
{
    const int64_t step = 3;
    int64_t spare = 0;
    peal_handler handler = 0;
    peal_array other = 0;
    words = table_open(1);
    for (int call = 0; call < 5; call++) {
        describe("collective call %d", call);
        for (int i = 0; me == 0 && i < FLOOD; i++)
            CHECK_OK(peal_update(0, peal_at(words.array, n_pes - 1, 0), PEAL_ADD, &step));
        if (call == 0)
            handler = handler_of(do_nothing, 0, NULL);
        else if (call == 1)
            other = array_of(&spare, 1, PEAL_INT64, PEAL_BLOCK, 0);
        else if (call == 2)
            CHECK_OK(peal_contexts_set(1));
        else if (call == 3)
            CHECK_OK(peal_handler_unregister(handler));
        else
            CHECK_OK(peal_array_unregister(other));
        int64_t seen = words.words[0];
        CHECK_OK(peal_barrier());
        CHECK_EQUAL(seen, me == n_pes - 1 ? (call + 1) * step * FLOOD : 0);
    }
    table_close(words);
}

static int64_t scratch;

static void add_and_spoil_scratch(const peal_call *call)
{
    *(int64_t *)call->element += *(const int64_t *)call->payload;
    scratch = -1;
}

static void payload_is_read_before_handlers_run(void)
{
    words = table_open(1);
    peal_handler handler = handler_of(add_and_spoil_scratch, sizeof scratch, NULL);
    for (int i = 0; i < FLOOD; i++) {
        peal_place target = peal_at(words.array, i % n_pes, 0);
        scratch = 1;
        if (random_at(1, i / 1000) % 2)
            CHECK_OK(peal_invoke(0, target, handler, &scratch, sizeof scratch, NULL));
        else
            CHECK_OK(peal_update(0, target, PEAL_ADD, &scratch));
    }
    CHECK_OK(peal_context_barrier(0));
    CHECK_EQUAL(sum_over_pes(words.words[0]), (int64_t)n_pes * FLOOD);
    CHECK_OK(peal_handler_unregister(handler));
    table_close(words);
}

static void try_collectives(const peal_call *call)
{
    void *memory = NULL;
    CHECK_EQUAL(peal_barrier(), PEAL_ERR_STATE);
    CHECK_EQUAL(peal_alloc(8, &memory), PEAL_ERR_STATE);
    CHECK_EQUAL(peal_free(call->user), PEAL_ERR_STATE);
    CHECK_EQUAL(peal_finalize(), PEAL_ERR_STATE);
    ++*(int64_t *)call->element;
}

static void handlers_are_refused_the_cores_collectives(void)
{
    void *memory = symmetric(8);
    words = table_open(1);
    peal_handler handler = handler_of(try_collectives, 0, memory);
    CHECK_OK(peal_invoke(0, peal_at(words.array, 0, 0), handler, NULL, 0, NULL));
    CHECK_OK(peal_context_barrier(0));
    CHECK_EQUAL(words.words[0], me == 0 ? n_pes : 0);
    CHECK_OK(peal_handler_unregister(handler));
    table_close(words);
    CHECK_OK(peal_free(memory));
}

enum {
    JOB_CONTEXTS = 72,
    WORDS = 256,
    HOPS = 3
};

static table tickets;
static peal_handler hop;

static void count_and_hop(const peal_call *call)
{
    int64_t left = *(const int64_t *)call->payload - 1;
    ++*(int64_t *)call->element;
    peal_place next = peal_at(words.array, pe_after(me, 1), (call->target.index + 77) % WORDS);
    if (left > 0)
        CHECK_OK(peal_invoke(call->context, next, hop, &left, sizeof left, NULL));
}

/* Each context visits every word of the job, and draws a ticket from one of them. */
static void visit_every_word(int context, void *argument)
{
    const int64_t hops = HOPS, one = 1;
    const table *counter = argument;
    for (uint64_t i = 0; i < (uint64_t)n_pes * WORDS; i++) {
        peal_place target = peal_at(words.array, PEAL_GLOBAL, i);
        CHECK_OK(peal_invoke(context, target, hop, &hops, sizeof hops, NULL));
        CHECK_OK(peal_update(context, target, PEAL_INC, NULL));
    }
    CHECK_OK(peal_fetch(context, peal_at(counter->array, n_pes - 1, 0), PEAL_ADD, &one,
                        peal_at(tickets.array, 0, (uint64_t)context * n_pes + me)));
    CHECK_OK(peal_context_barrier(context));
}

/* Past 64 contexts in the job, routes take two hops without being told to. */
static void many_contexts(void)
{
    int contexts = (JOB_CONTEXTS + n_pes - 1) / n_pes, total = contexts * n_pes;
    table counter = table_open(1);
    words = table_open(WORDS);
    tickets = table_open(total);
    hop = handler_of(count_and_hop, sizeof(int64_t), NULL);
    CHECK_OK(peal_contexts_set(contexts));
    run_threads(contexts, visit_every_word, &counter);
    CHECK_OK(peal_contexts_set(1));

    for (size_t i = 0; i < WORDS; i++)
        CHECK_EQUAL(words.words[i], total * (HOPS + 1));
    bool drawn[JOB_CONTEXTS + MAX_PES] = {0};
    for (int i = 0; me == 0 && i < total; i++) {
        int64_t ticket = tickets.words[i];
        CHECK(ticket >= 0 && ticket < total && !drawn[ticket]);
        drawn[ticket] = true;
    }
    CHECK_OK(peal_handler_unregister(hop));
    table_close(tickets);
    table_close(words);
    table_close(counter);
}

/* Addends that fit 32 bits share a word with their index, until the first that does not. */
static int64_t addend_at(int pe, size_t i, size_t count, int64_t odd_one)
{
    static const int64_t edges[] = {INT32_MAX, INT32_MIN, -1, 0, 1};
    return i == count / 2 + (size_t)pe ? odd_one
                                       : edges[random_at((uint64_t)pe, i) % COUNT_OF(edges)];
}

static void bulk_addends_around_32_bits(void)
{
    enum {
        COUNT = 20000,
        SIZE = 64
    };
    static const int64_t odd_ones[] = {7, INT32_MAX + INT64_C(1), INT32_MIN - INT64_C(1),
                                       INT64_C(1) << 50};
    static uint64_t indices[COUNT];
    static int64_t addends[COUNT];
    uint64_t total = (uint64_t)SIZE * (uint64_t)n_pes;
    for (size_t round = 0; round < 2 * COUNT_OF(odd_ones); round++) {
        int64_t words[SIZE] = {0}, expected[SIZE] = {0}, odd_one = odd_ones[round / 2];
        bool cyclic = round % 2;
        peal_array array = array_of(words, SIZE, PEAL_INT64, cyclic ? PEAL_CYCLIC : PEAL_BLOCK, 0);
        for (int pe = 0; pe < n_pes; pe++) {
            for (size_t i = 0; i < COUNT; i++) {
                uint64_t index = random_at(99 + (uint64_t)pe, i) % total;
                int64_t addend = addend_at(pe, i, COUNT, odd_one);
                if ((cyclic ? index % (uint64_t)n_pes : index / SIZE) == (uint64_t)me)
                    expected[cyclic ? index / (uint64_t)n_pes : index % SIZE] += addend;
                if (pe == me) {
                    indices[i] = index;
                    addends[i] = addend;
                }
            }
        }
        CHECK_OK(peal_update_many(0, array, indices, COUNT, PEAL_ADD, addends));
        CHECK_OK(peal_array_unregister(array));
        for (size_t i = 0; i < SIZE; i++)
            CHECK_EQUAL(words[i], expected[i]);
    }
}

const test_case crossing_cases[] = {
    {"bulk_addends_around_32_bits", bulk_addends_around_32_bits},
    {"collectives_meet_an_issuing_pe", collectives_meet_an_issuing_pe},
    {"payload_is_read_before_handlers_run", payload_is_read_before_handlers_run},
    {"handlers_are_refused_the_cores_collectives", handlers_are_refused_the_cores_collectives},
    {0},
};

const test_case many_context_cases[] = {
    {"many_contexts", many_contexts},
    {0},
};
