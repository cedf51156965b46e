/* Programs that need a job of their own, most since they end with operations not yet run, for
 * mistakes/cases.sh. Each has 3 PEs.
 *
 *   aggregate-endings GROUP        lists the cases, each with the pattern of its line
 *   aggregate-endings GROUP CASE   runs one, which finalizes only if it says so */
#include "suites.h"

#include <habu.h>
#include <pthread.h>
#include <semaphore.h>
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LAST (me == n_pes - 1)
#define CONTEXTS 3
#define FEW 7
#define BLOCKED 40000

static int64_t words[CONTEXTS];
static peal_array array;

static void begin(int contexts)
{
    CHECK_OK(peal_contexts_set(contexts));
    array = array_of(words, CONTEXTS, PEAL_INT64, PEAL_BLOCK, 0);
}

static void count_on(int pe, int context, int count)
{
    for (int i = 0; i < count; i++)
        CHECK_OK(peal_update(context, peal_at(array, pe, i % CONTEXTS), PEAL_INC, NULL));
}

static void check_count(int64_t expected)
{
    CHECK_EQUAL(words[0] + words[1] + words[2], expected);
}

static sem_t idle;
static void (*task)(int context);

static void *work_then_idle(void *context)
{
    task((int)(intptr_t)context);
    CHECK_EQUAL(sem_post(&idle), 0);
    while (pause() == -1)
        continue;
    return NULL;
}

/* Gives each context a thread that does its task and then lives on. */
static void leave_threads_idle(void (*each)(int context))
{
    task = each;
    CHECK_EQUAL(sem_init(&idle, 0, 0), 0);
    for (intptr_t context = 0; context < CONTEXTS; context++) {
        pthread_t thread;
        CHECK(pthread_create(&thread, NULL, work_then_idle, (void *)context) == 0 &&
              pthread_detach(thread) == 0);
    }
    for (int context = 0; context < CONTEXTS; context++)
        CHECK_EQUAL(sem_wait(&idle), 0);
}

static void stage_few(int context)
{
    count_on(pe_after(me, 1), context, FEW);
}

static void send_few(int context)
{
    stage_few(context);
    CHECK(peal_context_poll(context) >= 0);
}

static void complete_few(int context)
{
    stage_few(context);
    CHECK_OK(peal_context_barrier(context));
}

static void stage_one_on_the_last_pe(int context)
{
    count_on(0, context, LAST && context == 1);
}

/* The last PE keeps updates to its own large part. Gives that part. */
static const int64_t *keep_updates(void)
{
    static uint64_t indices[BLOCKED];
    static table large;
    large = table_open(LAST ? LARGE_PART / sizeof(int64_t) : 0);
    for (uint64_t i = 0; LAST && i < BLOCKED; i++)
        CHECK_OK(peal_global_index(
            peal_at(large.array, me, i * 1000003 % (LARGE_PART / sizeof(int64_t))), &indices[i]));
    CHECK_OK(peal_update_many(0, large.array, indices, LAST ? BLOCKED : 0, PEAL_INC, NULL));
    return large.words;
}

static void finalize_runs_all_kinds(void)
{
    static const uint64_t indices[100];
    static int64_t answer, results[100];
    begin(1);
    answer = 42;
    peal_array answers = array_of(&answer, 1, PEAL_INT64, PEAL_BLOCK, 0);
    const int64_t *large = keep_updates();
    stage_few(0);
    CHECK_OK(peal_gather(0, answers, indices, COUNT_OF(indices), results));
    shmem_finalize();
    check_count(FEW);
    for (size_t i = 0; i < COUNT_OF(results); i++)
        CHECK_EQUAL(results[i], 42);
    for (uint64_t i = 0; LAST && i < BLOCKED; i++)
        CHECK_EQUAL(large[i * 1000003 % (LARGE_PART / sizeof(int64_t))], 1);
}

static void finalize_beside_idle_threads(void)
{
    begin(CONTEXTS);
    leave_threads_idle(me ? stage_few : send_few);
    shmem_finalize();
    check_count(CONTEXTS * FEW);
}

static void exit_after_the_barrier(void)
{
    begin(1);
    count_on(pe_after(me, 1), 0, PAST_THE_WINDOWS);
    CHECK_OK(peal_context_barrier(0));
    check_count(PAST_THE_WINDOWS);
}

static void exit_after_a_collective(void)
{
    begin(1);
    keep_updates();
    count_on(pe_after(me, 1), 0, PAST_THE_WINDOWS);
    shmem_sync_all();
    check_count(PAST_THE_WINDOWS);
}

/* Credits may still be on their way, but no operation is. */
static void exit_after_polling(void)
{
    begin(1);
    count_on(pe_after(me, 1), 0, PAST_THE_WINDOWS);
    while (peal_context_poll(0) != PEAL_OK || words[0] + words[1] + words[2] < PAST_THE_WINDOWS)
        continue;
    check_count(PAST_THE_WINDOWS);
}

static void exit_beside_idle_threads(void)
{
    begin(CONTEXTS);
    leave_threads_idle(complete_few);
    check_count(CONTEXTS * FEW);
}

/* The last PE has sent all of its own, and none is for it. */
static void exit_while_others_finalize(void)
{
    begin(1);
    count_on(me == 0, 0, FEW);
    while (LAST && peal_context_poll(0) != PEAL_OK)
        continue;
    if (LAST)
        return;
    shmem_finalize();
    check_count(me == 0 ? 2 * FEW : FEW);
}

static void exit_with_staged(void)
{
    begin(1);
    count_on(0, 0, LAST ? FEW : 0);
}

/* They leave only when their owner is well on its way out. */
static void exit_with_some_in_flight(void)
{
    begin(1);
    if (LAST) {
        sleep_microseconds(50000);
        send_few(0);
    }
}

static void exit_with_blocked(void)
{
    keep_updates();
}

static void exit_with_a_gather(void)
{
    static const uint64_t indices[200];
    static int64_t results[200];
    begin(1);
    CHECK_OK(peal_gather(0, array, indices, LAST ? COUNT_OF(indices) : 0, results));
}

static void exit_with_some_held(void)
{
    begin(CONTEXTS);
    leave_threads_idle(stage_one_on_the_last_pe);
}

static void hold(int context)
{
    CHECK(peal_context_poll(context) >= 0);
}

static void exit_with_some_on_their_way_to_a_holder(void)
{
    begin(CONTEXTS);
    if (me == 0)
        leave_threads_idle(hold);
    meet_without_a_collective();
    if (LAST) {
        sleep_microseconds(50000);
        send_few(0);
    }
}

static void exit_as_the_owner_while_others_finalize(void)
{
    begin(1);
    count_on(n_pes - 1, 0, me == 0 ? FEW : 0);
    if (!LAST)
        shmem_finalize();
}

static void exit_with_staged_while_others_finalize(void)
{
    exit_with_staged();
    if (!LAST)
        shmem_finalize();
}

/* Freeing cannot complete what other threads hold, so those operations must never run. */
static void free_under_held_operations(void)
{
    CHECK_OK(peal_contexts_set(CONTEXTS));
    void *block = symmetric(sizeof words);
    array = array_of(block, CONTEXTS, PEAL_INT64, PEAL_BLOCK, 0);
    leave_threads_idle(stage_one_on_the_last_pe);
    shmem_free(block);
    symmetric(sizeof words);
    shmem_finalize();
}

static void habu_uses_freed_memory(void)
{
    habu_init(1);
    void *block = symmetric(64);
    habu_mem_t memory = habu_register_memory(block, 8, 0);
    habu_op(memory, 0, 0, HABU_INC, NULL, 0);
    shmem_free(block);
    if (LAST)
        habu_op(memory, 0, 0, HABU_INC, NULL, 0);
    shmem_finalize();
}

static void unknown_length_runs_into_another(void)
{
    habu_init(2);
    habu_mem_t memory = habu_register_memory(words, 8, 0);
    habu_register_memory(words + 2, 8, 0);
    habu_op(memory, LAST ? 2 : 1, me, HABU_INC, NULL, 0);
    shmem_finalize();
}

static void reduce_or_start(int thread, void *team)
{
    static long one = 1, sum;
    for (int i = 0; thread == 1 && i < 300; i++)
        CHECK(shmem_long_sum_reduce(team, &sum, &one, 1) == 0 && sum == n_pes);
    if (thread == 0) {
        sleep_microseconds(1000);
        begin(1);
    }
}

/* The PEs must still agree on whether each of that thread's calls completes operations. */
static void start_beside_a_thread_in_collectives(void)
{
    shmem_team_t team;
    CHECK_EQUAL(shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, n_pes, NULL, 0, &team), 0);
    run_threads(2, reduce_or_start, team);
    stage_few(0);
    shmem_barrier_all();
    check_count(FEW);
}

static void pass_to_pe_1(const peal_call *call)
{
    ++*(int64_t *)call->element;
    count_on(1, call->context, 4);
}

/* PE 0's handlers build a backlog for PE 1, which comes only when all of them have run. */
static void poll_ahead_of_an_absent_pe(void)
{
    enum {
        CALLS = 25000
    };
    static long go;
    begin(1);
    peal_handler pass = handler_of(pass_to_pe_1, 0, NULL);
    for (int i = 0; LAST && i < CALLS; i++)
        CHECK_OK(peal_invoke(0, peal_at(array, 0, 0), pass, NULL, 0, NULL));
    while (me == 0 && words[0] < CALLS)
        CHECK(peal_context_poll(0) >= 0);
    if (me == 0)
        shmem_long_p(&go, 1, 1);
    if (me == 1)
        shmem_long_wait_until(&go, SHMEM_CMP_EQ, 1);
    shmem_finalize();
    check_count(LAST ? 0 : me == 0 ? CALLS : 4 * CALLS);
}

#define CORRECT(name)              \
    {                              \
        "correct", #name, name, "" \
    }
#define FAILING(name, pattern)          \
    {                                   \
        "failing", #name, name, pattern \
    }
#define NEVER_RAN " aggregated operations? never ran"

static const test_ending endings[] = {
    CORRECT(finalize_runs_all_kinds),
    CORRECT(finalize_beside_idle_threads),
    CORRECT(exit_after_the_barrier),
    CORRECT(exit_after_a_collective),
    CORRECT(exit_after_polling),
    CORRECT(exit_beside_idle_threads),
    CORRECT(exit_while_others_finalize),
    CORRECT(start_beside_a_thread_in_collectives),
    CORRECT(poll_ahead_of_an_absent_pe),
    FAILING(unknown_length_runs_into_another,
            "PE 2: index 2 of memory 0, .* lies in other registered"),
    FAILING(exit_with_staged, "PE 2: exit: 7" NEVER_RAN),
    FAILING(exit_with_some_in_flight, "PE 0: exit: 7" NEVER_RAN),
    FAILING(exit_with_blocked, "PE 2: exit: [0-9]+" NEVER_RAN),
    FAILING(exit_with_a_gather, "PE 2: exit: 200" NEVER_RAN),
    FAILING(exit_with_some_held, "PE 2: exit: 1" NEVER_RAN),
    FAILING(exit_with_some_on_their_way_to_a_holder, "PE 0: exit: [1-7]" NEVER_RAN),
    FAILING(exit_as_the_owner_while_others_finalize, "PE 2: exit: 7" NEVER_RAN),
    FAILING(exit_with_staged_while_others_finalize, "PE 2: exit: 7" NEVER_RAN),
    FAILING(free_under_held_operations, "PE 0: .*array at 0x.* whose memory has been freed"),
    FAILING(habu_uses_freed_memory, "PE 2: habu_op: target memory 0 has been freed"),
};

int main(int argc, char **argv)
{
    return run_ending(endings, COUNT_OF(endings), argc, argv);
}
