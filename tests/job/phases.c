/* When aggregated operations run, and on which thread: barriers, polling and ownership. */
#include "arrays.h"
#include "suites.h"

#include <sched.h>
#include <stdatomic.h>

static void relay_increment(const peal_call *call)
{
    peal_place next = call->target;
    next.pe = pe_after(me, 1);
    CHECK_OK(peal_update(call->context, next, PEAL_INC, NULL));
}

/* Nothing but the context barrier separates the phases, and a different PE is slow in each. */
static void back_to_back_phases(void)
{
    enum {
        PHASES = 60
    };
    table count = table_open(1);
    peal_handler relay = handler_of(relay_increment, 0, NULL);
    int64_t expected = 0;
    for (uint64_t phase = 0; phase < PHASES; phase++) {
        int rounds = phase % 10 == 9 ? 2000 : (int)(random_at(1, phase) % 4);
        for (int i = 0; i < rounds * n_pes; i++) {
            peal_place target = peal_at(count.array, i % n_pes, 0);
            CHECK_OK(peal_update(0, target, PEAL_INC, NULL));
            CHECK_OK(peal_invoke(0, target, relay, NULL, 0, NULL));
        }
        CHECK_OK(peal_context_barrier(0));
        if (random_at(2, phase) % (uint64_t)n_pes == (uint64_t)me)
            sleep_microseconds(500);
        expected += (int64_t)2 * rounds * n_pes;
        CHECK_EQUAL(count.words[0], expected);
    }
    CHECK_OK(peal_handler_unregister(relay));
    table_close(count);
}

static void poll_once(void)
{
    peal_status status = peal_context_poll(0);
    CHECK(status == PEAL_OK || status == PEAL_PENDING);
    if (status == PEAL_OK)
        sched_yield();
}

static void polling_instead_of_the_barrier(void)
{
    enum {
        ROUNDS = 5000
    };
    static int64_t finished;
    table count = table_open(1);
    table answer = table_open(2);
    answer.words[0] = 100 + me;
    peal_handler relay = handler_of(relay_increment, 0, NULL);
    for (int i = 0; i < ROUNDS; i++)
        CHECK_OK(peal_invoke(0, peal_at(count.array, pe_after(me, i), 0), relay, NULL, 0, NULL));
    CHECK_OK(peal_fetch(0, peal_at(answer.array, pe_after(me, 1), 0), PEAL_GET, NULL,
                        peal_at(answer.array, me, 1)));
    while (count.words[0] < ROUNDS || answer.words[1] == 0)
        poll_once();

    /* Others may still need this PE to answer or to forward, so it polls until all have finished.
     */
    for (int pe = 0; pe < n_pes; pe++)
        CHECK_OK(peal_atomic(pe, &finished, PEAL_INT64, PEAL_INC, NULL, NULL));
    for (int64_t seen = 0; seen < n_pes; poll_once())
        CHECK_OK(peal_atomic(me, &finished, PEAL_INT64, PEAL_GET, NULL, &seen));
    while (peal_context_poll(0) != PEAL_OK)
        sched_yield();

    CHECK_EQUAL(count.words[0], ROUNDS);
    CHECK_EQUAL(answer.words[1], 100 + pe_after(me, 1));
    CHECK_OK(peal_context_barrier(0));
    CHECK_EQUAL(count.words[0], ROUNDS);
    CHECK_OK(peal_handler_unregister(relay));
    table_close(answer);
    table_close(count);
}

static void count_call(const peal_call *call)
{
    ++*(int64_t *)call->element;
}

/* PE 0 sends; the others make one-sided calls meanwhile, and must see nothing yet. */
static void nothing_runs_in_one_sided_calls(void)
{
    table count = table_open(2);
    peal_handler handler = handler_of(count_call, 0, NULL);
    for (int pe = 1; me == 0 && pe < n_pes; pe++) {
        CHECK_OK(peal_invoke(0, peal_at(count.array, pe, 0), handler, NULL, 0, NULL));
        CHECK_OK(peal_update(0, peal_at(count.array, pe, 1), PEAL_INC, NULL));
    }
    for (int i = 0; me == 0 && i < 10; i++) {
        poll_once();
        sleep_microseconds(1000);
    }
    meet_without_a_collective();
    CHECK_OK(peal_flush_all());
    CHECK(count.words[0] == 0 && count.words[1] == 0);

    CHECK_OK(peal_context_barrier(0));
    CHECK(count.words[0] == (me != 0) && count.words[1] == (me != 0));
    CHECK_OK(peal_handler_unregister(handler));
    table_close(count);
}

enum {
    OWNED_WORDS = 11,
    OWNED_ROUNDS = 200,
    OWNED_PHASES = 5
};

typedef struct ownership {
    table counts;
    peal_handler handler;
    atomic_int owners[OWNED_WORDS]; /* the context that ran a word's handlers, plus one */
    int64_t before;                 /* every word's value when the threads start */
    int threads;
} ownership;

static _Thread_local int own_context;

/* Loses counts unless one thread at a time has the word. */
static void count_slowly(const peal_call *call)
{
    ownership *self = call->user;
    CHECK_EQUAL(call->context, own_context);
    int owner = atomic_exchange_explicit(&self->owners[call->target.index], call->context + 1,
                                         memory_order_relaxed);
    CHECK(owner == 0 || owner == call->context + 1);
    int64_t count = *(int64_t *)call->element;
    if (count % 500 == 0)
        sched_yield();
    *(int64_t *)call->element = count + 1;
}

static void count_in_phases(int context, void *argument)
{
    ownership *self = argument;
    own_context = context;
    for (int phase = 1; phase <= OWNED_PHASES; phase++) {
        for (uint64_t i = 0; i < (uint64_t)n_pes * OWNED_ROUNDS * OWNED_WORDS; i++) {
            peal_place target =
                peal_at(self->counts.array, PEAL_GLOBAL, i % (OWNED_WORDS * (uint64_t)n_pes));
            CHECK_OK(peal_invoke(context, target, self->handler, NULL, 0, NULL));
            CHECK_OK(peal_update(context, target, PEAL_INC, NULL));
        }
        CHECK_OK(peal_context_barrier(context));
        /* Other threads have moved on, so only this context's own words are still. */
        int64_t added = (int64_t)2 * phase * OWNED_ROUNDS * n_pes * self->threads;
        for (size_t i = 0; i < OWNED_WORDS; i++)
            if (atomic_load_explicit(&self->owners[i], memory_order_relaxed) == context + 1)
                CHECK_EQUAL(self->counts.words[i], self->before + added);
    }
}

/* The array and the handler outlive each change of the context count. */
static void owners_apply_whatever_the_context_count(void)
{
    static const int counts[] = {2, 4, 1, 3};
    ownership self = {.counts = table_open(OWNED_WORDS)};
    self.handler = handler_of(count_slowly, 0, &self);
    for (size_t round = 0; round < COUNT_OF(counts); round++) {
        self.threads = counts[round];
        describe("%d threads", self.threads);
        CHECK_OK(peal_contexts_set(self.threads));
        CHECK_EQUAL(peal_context_poll(self.threads), PEAL_ERR_HANDLE);
        run_threads(self.threads, count_in_phases, &self);
        self.before += (int64_t)2 * OWNED_PHASES * OWNED_ROUNDS * n_pes * self.threads;
        for (size_t i = 0; i < OWNED_WORDS; i++) {
            CHECK_EQUAL(self.counts.words[i], self.before);
            atomic_store(&self.owners[i], 0);
        }
    }
    CHECK_OK(peal_contexts_set(1));
    CHECK_OK(peal_handler_unregister(self.handler));
    table_close(self.counts);
}

const test_case phase_cases[] = {
    {"back_to_back_phases", back_to_back_phases},
    {"polling_instead_of_the_barrier", polling_instead_of_the_barrier},
    {"nothing_runs_in_one_sided_calls", nothing_runs_in_one_sided_calls},
    {0},
};

const test_case phase_thread_cases[] = {
    {"owners_apply_whatever_the_context_count", owners_apply_whatever_the_context_count},
    {0},
};
