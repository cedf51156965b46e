/* Programs that would wait for ever. */
#include <semaphore.h>
#include <signal.h>

#include "cases.h"

#define MANY 100000000

static long flag, lock, other_lock;

static void exit_before_barrier(void)
{
    if (ODD)
        exit(0);
    if (me == 1)
        stay_away();
    shmem_barrier_all();
}

static void exit_before_team_sync(void)
{
    shmem_team_t team = outer_pair();
    if (ODD)
        exit(0);
    if (me == 1)
        stay_away();
    shmem_team_sync(team);
}

static void finalize_with_the_lock(void)
{
    if (ODD)
        shmem_set_lock(&lock);
    shmem_barrier_all();
    if (me == 1)
        stay_away();
    if (me == 0)
        shmem_set_lock(&lock);
}

static void exit_before_signal(void)
{
    if (ODD)
        exit(0);
    shmem_long_wait_until(&flag, SHMEM_CMP_GE, 4);
}

static void exit_before_habu_barrier(void)
{
    habu_table(1);
    if (ODD)
        exit(0);
    habu_barrier(0);
}

static void exit_under_updates(void)
{
    peal_array table = native_table();
    if (ODD)
        exit(0);
    if (me == 1)
        stay_away();
    for (int i = 0; i < MANY; i++)
        peal_update(0, peal_at(table, 2, 0), PEAL_INC, NULL);
}

static void flood_pe_0(habu_mem_t table)
{
    for (int i = 0; ODD && i < MANY; i++)
        habu_op(table, 0, 0, HABU_INC, NULL, 0);
}

static void wait_under_updates(void)
{
    flood_pe_0(habu_table(1));
    shmem_long_wait_until(&flag, SHMEM_CMP_EQ, 1);
}

/* Only a collective call over the whole job runs operations. */
static void team_sync_under_updates(void)
{
    shmem_team_t team = outer_pair();
    flood_pe_0(habu_table(1));
    if (me != 1)
        shmem_team_sync(team);
    shmem_barrier_all();
}

static void hold_or_meet(int thread, void *held)
{
    if (thread == 1) {
        habu_poll(0);
        sem_post(held);
        shmem_long_wait_until(&flag, SHMEM_CMP_EQ, 1);
    } else {
        CHECK(sem_wait(held) == 0);
        meet_without_a_collective();
        shmem_barrier_all();
    }
}

/* The barrier may not run the operations of a context that another thread holds. */
static void barrier_under_held_updates(void)
{
    habu_mem_t table = habu_table(1);
    sem_t held;
    CHECK(sem_init(&held, 0, 0) == 0);
    if (me == 0)
        run_threads(2, hold_or_meet, &held);
    meet_without_a_collective();
    flood_pe_0(table);
    shmem_barrier_all();
}

static sem_t in_handler;

static void wait_in_handler(habu_mem_t memory, int64_t index, void *payload, void *arguments,
                            int context)
{
    (void)memory, (void)index, (void)payload, (void)arguments, (void)context;
    sem_post(&in_handler);
    shmem_long_wait_until(&flag, SHMEM_CMP_EQ, 1);
}

static void meet_or_poll(int thread, void *unused)
{
    (void)unused;
    if (thread == 0) {
        shmem_barrier_all();
    } else if (ODD) {
        CHECK(sem_wait(&in_handler) == 0);
        habu_poll(0);
    }
}

/* The barrier would hand the context over, but its handler never returns. */
static void context_never_given_back(void)
{
    habu_mem_t table = habu_table(1);
    habu_op_t op = habu_register_op(wait_in_handler, 0, NULL);
    CHECK(sem_init(&in_handler, 0, 0) == 0);
    if (ODD)
        habu_op(table, 0, 2, op, NULL, 0);
    run_threads(2, meet_or_poll, NULL);
}

static void two_kinds_of_barrier(void)
{
    native_table();
    CHECK_OK(ODD ? peal_context_barrier(0) : peal_barrier());
}

static void register_or_malloc(void)
{
    habu_table(1);
    if (ODD)
        habu_register_memory(&flag, 8, 1);
    else
        shmem_malloc(8);
}

static void different_teams(void)
{
    shmem_team_t team = outer_pair();
    shmem_team_sync(ODD ? team : WORLD);
}

static void different_active_sets(void)
{
    static long psync[SHMEM_BARRIER_SYNC_SIZE];
    shmem_barrier(0, ODD, ODD ? 2 : 3, psync);
}

static void lock_order(void)
{
    if (me != 1)
        shmem_set_lock(ODD ? &lock : &other_lock);
    shmem_barrier_all();
    if (me != 1)
        shmem_set_lock(ODD ? &other_lock : &lock);
}

static void ignore(int signal)
{
    (void)signal;
}

/* No handler could free a lock. */
static void lock_order_with_a_handler(void)
{
    CHECK(signal(SIGINT, ignore) != SIG_ERR);
    lock_order();
}

static void lock_twice(void)
{
    for (int i = 0; ODD && i < 2; i++)
        shmem_set_lock(&lock);
}

static void wrong_value(void)
{
    static char large[100000];
    int *flags = shmem_calloc(4, sizeof *flags);
    shmem_putmem_nbi(large, large, sizeof large, pe_after(me, 1));
    shmem_int_atomic_set(flags, -3, pe_after(me, 1));
    shmem_int_wait_until_any(flags, 4, NULL, SHMEM_CMP_EQ, 3);
}

static void context_stays_out(int thread, void *unused)
{
    (void)unused;
    if (!ODD || thread == 1)
        habu_barrier(thread);
}

/* On PE 2 the main thread waits to join the other. */
static void one_context_missing(void)
{
    habu_table(2);
    run_threads(2, context_stays_out, NULL);
}

const struct mistake hang_cases[] = {
    CASE(exit_before_barrier, "PE 2 calls exit where PE 0 calls shmem_barrier_all|PE 0 calls "
                              "shmem_barrier_all where PE 2 calls exit|PE 2 is exiting while PE 0"),
    CASE(exit_before_team_sync, "PE 2 is exiting while PE 0 waits for it in shmem_team_sync"),
    CASE(finalize_with_the_lock,
         "PE 2 has called finalize while PE 0 waits for it in shmem_set_lock .the lock at lock"),
    CASE(exit_before_signal, "deadlock: PEs 0-1 wait in shmem_long_wait_until .the word at flag: "
                             "it holds 0, and must be >= 4.; PE 2 waits .*in exit"),
    CASE(exit_before_habu_barrier,
         "PE 2 is exiting while PE [01] waits for it in habu_barrier|deadlock: PEs 0-1 .*in "
         "habu_barrier; PE 2 .*in exit"),
    CASE(exit_under_updates, "PE 2: exit: [0-9]+ aggregated operations never ran"),
    CASE(wait_under_updates,
         "deadlock: PEs 0-1 wait in shmem_long_wait_until.*; PE 2 waits for PE 0 in habu_op"),
    CASE(team_sync_under_updates,
         "deadlock: PE 0 waits for PE 2 in shmem_team_sync.*; PE 2 waits for PE 0 in habu_op"),
    CASE(barrier_under_held_updates,
         "deadlock: .*in shmem_barrier_all.*; PE 2 waits for PE 0 in habu_op"),
    CASE(context_never_given_back, "deadlock: .*PE 2 waits .*another thread uses context 0"),
    CASE(two_kinds_of_barrier,
         "deadlock: PEs 0-1 wait .*in peal_barrier.*; PE 2 waits .*in peal_context_barrier"),
    CASE(register_or_malloc,
         "deadlock: PEs 0-1 wait .*in shmem_malloc.*; PE 2 waits .*in habu_register_memory"),
    CASE(different_teams, "deadlock: .*world team.*PE 2 waits for PE 0 in shmem_team_sync .call 1 "
                          "of the team of 2 PEs from PE 0, counting Peal's internal calls"),
    CASE(different_active_sets,
         "deadlock: .*shmem_barrier .*team of 3 PEs.*shmem_barrier .*team of 2 PEs"),
    CASE(lock_order, "deadlock: PE 0 waits for PE 2 in shmem_set_lock .the lock at lock.*PE 2 "
                     "waits for PE 0 in shmem_set_lock .the lock at other_lock"),
    CASE(lock_order_with_a_handler, "deadlock: PE 0 waits for PE 2 in shmem_set_lock"),
    CASE(lock_twice, "deadlock: .*PE 2 waits in shmem_set_lock .*already holds it"),
    CASE(wrong_value, "deadlock: PEs 0-2 wait in shmem_int_wait_until_any .4 words from "
                      "heap.*holds -3, and must be == 3"),
    CASE(one_context_missing,
         "deadlock: .*PE 2 waits in habu_barrier .1 of the 2 contexts here has come"),
    {0},
};
