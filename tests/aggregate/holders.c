/* Collective calls beside other threads. One completes the contexts that no other living thread
 * holds. It never runs the operations of a context that one does, and never waits for them. */
#include "suites.h"

#include <pthread.h>
#include <semaphore.h>
#include <shmem.h>

/* Word c belongs to context c. */
#define CONTEXTS 3

static table counters;
static peal_handler counter;
static _Thread_local int own_context = -1;

static void count_on_every_word(int context)
{
    for (int pe = 0; pe < n_pes; pe++)
        for (uint64_t word = 0; word < CONTEXTS; word++)
            CHECK_OK(
                peal_invoke(context, peal_at(counters.array, pe, word), counter, NULL, 0, NULL));
}

static void check_counts(int64_t expected)
{
    for (size_t word = 0; word < CONTEXTS; word++)
        CHECK_EQUAL(counters.words[word], expected);
}

static void count_anywhere(const peal_call *call)
{
    ++*(int64_t *)call->element;
}

static void count_on_the_holder(const peal_call *call)
{
    CHECK_EQUAL(call->context, own_context);
    ++*(int64_t *)call->element;
}

static void open_counters(int contexts, void (*count)(const peal_call *call))
{
    CHECK_OK(peal_contexts_set(contexts));
    counters = table_open(CONTEXTS);
    counter = handler_of(count, 0, NULL);
    collective_calls_open();
}

static void close_counters(void)
{
    collective_calls_close();
    CHECK_OK(peal_handler_unregister(counter));
    table_close(counters);
}

static void count_and_exit(int context, void *unused)
{
    (void)unused;
    count_on_every_word(context);
}

static void threads_have_exited(void)
{
    open_counters(CONTEXTS, count_anywhere);
    for (const collective_call *call = collective_calls; call->name; call++) {
        describe("%s", call->name);
        run_threads(CONTEXTS, count_and_exit, NULL);
        call->run();
        check_counts((call - collective_calls + 1) * CONTEXTS * n_pes);
    }
    close_counters();
}

static sem_t holding, released;

/* The last PE's worker holds its context throughout. The others' start only after the calls. */
static void *hold_then_finish(void *unused)
{
    own_context = 1;
    if (me == n_pes - 1) {
        count_on_every_word(1);
        CHECK(sem_post(&holding) == 0 && sem_wait(&released) == 0);
    }
    CHECK_OK(peal_context_barrier(1));
    return unused;
}

static void count_unless_held(const peal_call *call)
{
    if (me == n_pes - 1)
        CHECK_EQUAL(call->context, own_context);
    ++*(int64_t *)call->element;
}

static void a_living_thread_holds_a_context(void)
{
    pthread_t worker;
    bool holds = me == n_pes - 1;
    open_counters(2, count_unless_held);
    own_context = 0;
    CHECK(sem_init(&holding, 0, 0) == 0 && sem_init(&released, 0, 0) == 0);
    if (holds)
        CHECK(pthread_create(&worker, NULL, hold_then_finish, NULL) == 0 &&
              sem_wait(&holding) == 0);
    int64_t rounds = 0;
    for (const collective_call *call = collective_calls; call->name; call++, rounds++) {
        describe("%s", call->name);
        count_on_every_word(0);
        CHECK(peal_context_poll(0) >= 0);
        call->run();
        CHECK(!holds || counters.words[CONTEXTS - 1] == 0);
    }
    CHECK_EQUAL(holds ? sem_post(&released) : pthread_create(&worker, NULL, hold_then_finish, NULL),
                0);
    CHECK_OK(peal_context_barrier(0));
    CHECK_EQUAL(pthread_join(worker, NULL), 0);
    check_counts(rounds * n_pes + 1);
    close_counters();
}

static void run_a_phase(void)
{
    own_context = 0;
    count_on_every_word(0);
    CHECK_OK(peal_context_barrier(0));
    own_context = -1;
}

/* The others join the call only after this phase, so it cannot end before. The first poll takes
 * the context from the main thread, and only then may the others send anything. */
static void *run_a_phase_late(void *delay)
{
    sleep_microseconds(*(const long *)delay);
    CHECK(peal_context_poll(0) >= 0);
    meet_without_a_collective();
    run_a_phase();
    return NULL;
}

static void a_worker_starts_during_the_call(void)
{
    CHECK(n_pes > 1);
    open_counters(1, count_on_the_holder);
    for (const collective_call *call = collective_calls; call->name; call++) {
        describe("%s", call->name);
        ptrdiff_t round = call - collective_calls;
        long delay = round % 4 * 1000;
        pthread_t worker;
        if (me == round % n_pes) {
            CHECK_EQUAL(pthread_create(&worker, NULL, run_a_phase_late, &delay), 0);
            call->run();
            CHECK_EQUAL(pthread_join(worker, NULL), 0);
        } else {
            meet_without_a_collective();
            run_a_phase();
            call->run();
        }
        check_counts((round + 1) * n_pes);
    }
    close_counters();
}

/* Workers run whole phases, past the windows, while the main thread makes call after call. */
static void phases_or_calls(int thread, void *unused)
{
    (void)unused;
    for (const collective_call *call = collective_calls; !thread && call->name; call++)
        call->run();
    for (int phase = 1; thread && phase <= 3; phase++) {
        peal_place target = peal_at(counters.array, pe_after(me, phase), CONTEXTS - 1);
        for (int i = 0; i < PAST_THE_WINDOWS; i++)
            CHECK_OK(peal_update(thread - 1, target, PEAL_INC, NULL));
        CHECK_OK(peal_context_barrier(thread - 1));
    }
}

static void phases_beside_calls(void)
{
    open_counters(2, count_anywhere);
    run_threads(3, phases_or_calls, NULL);
    CHECK_EQUAL(counters.words[CONTEXTS - 1], 2 * 3 * PAST_THE_WINDOWS);
    close_counters();
}

const test_case holder_thread_cases[] = {
    {"threads_have_exited", threads_have_exited},
    {"a_living_thread_holds_a_context", a_living_thread_holds_a_context},
    {"a_worker_starts_during_the_call", a_worker_starts_during_the_call},
    {"phases_beside_calls", phases_beside_calls},
    {0},
};
