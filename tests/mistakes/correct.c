/* Correct programs in which every PE waits for longer than any check does, and some that get only
 * a warning. */
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/time.h>
#include <sys/wait.h>

#include "cases.h"

#define LONG_WAIT 1200000
/* More operations than may be in flight to one PE. */
#define FLOOD 1000000

static long flag, lock;

static void release_all(void)
{
    for (int pe = 0; pe < n_pes; pe++)
        shmem_long_atomic_set(&flag, 1, pe);
}

static void await_release(void)
{
    shmem_long_wait_until(&flag, SHMEM_CMP_EQ, 1);
}

static void slow_pe(void)
{
    if (ODD)
        sleep_microseconds(LONG_WAIT);
    shmem_barrier_all();
}

/* PE 1 has finalized, and nobody needs it. */
static void one_leaves_early(void)
{
    shmem_team_t team = outer_pair();
    if (ODD)
        shmem_set_lock(&lock);
    shmem_barrier_all();
    if (ODD) {
        sleep_microseconds(LONG_WAIT);
        shmem_clear_lock(&lock);
    } else if (me == 0) {
        shmem_set_lock(&lock);
        shmem_clear_lock(&lock);
    }
    if (me != 1)
        shmem_team_sync(team);
}

/* PE 0 has asked after PE 2, which answers that it has left while PE 0 waits for PE 1. */
static void awaited_then_gone(void)
{
    shmem_team_t outer = outer_pair(), first;
    shmem_team_split_strided(WORLD, 0, 1, 2, NULL, 0, &first);
    sleep_microseconds(me == 1 ? LONG_WAIT : ODD ? LONG_WAIT / 3 : 0);
    if (me != 1)
        shmem_team_sync(outer);
    if (!ODD)
        shmem_team_sync(first);
}

static void sleep_or_wait(int thread, void *unused)
{
    (void)unused;
    if (thread == 1 && ODD) {
        sleep_microseconds(LONG_WAIT);
        release_all();
    }
    await_release();
}

static void sleeping_thread(void)
{
    run_threads(2, sleep_or_wait, NULL);
}

static sem_t rung;

static void time_out_or_wait(int thread, void *unused)
{
    (void)unused;
    if (thread == 1 && ODD) {
        struct timespec deadline;
        clock_gettime(CLOCK_REALTIME, &deadline);
        deadline.tv_sec++;
        CHECK(sem_init(&rung, 0, 0) == 0 && sem_timedwait(&rung, &deadline) != 0);
        release_all();
    }
    await_release();
}

static void thread_with_a_deadline(void)
{
    run_threads(2, time_out_or_wait, NULL);
}

static void ring(int signal)
{
    (void)signal;
    sem_post(&rung);
}

static void await_the_timer(int thread, void *unused)
{
    (void)unused;
    if (thread == 1 && ODD) {
        while (sem_wait(&rung) != 0)
            continue;
        release_all();
    }
    await_release();
}

static void thread_woken_by_a_signal(void)
{
    CHECK(sem_init(&rung, 0, 0) == 0 && signal(SIGALRM, ring) != SIG_ERR);
    if (ODD)
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {1, 200000}}, NULL);
    run_threads(2, await_the_timer, NULL);
}

static long *heap_flag;

static void raise_flag(int signal)
{
    (void)signal;
    __atomic_store_n(heap_flag, 1, __ATOMIC_RELEASE);
}

static void await_flag_then_release(void)
{
    if (ODD) {
        shmem_long_wait_until(heap_flag, SHMEM_CMP_EQ, 1);
        release_all();
    }
    await_release();
}

static void store_by_a_signal_handler(void)
{
    heap_flag = shmem_calloc(1, sizeof *heap_flag);
    if (ODD) {
        CHECK(signal(SIGALRM, raise_flag) != SIG_ERR);
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {1, 200000}}, NULL);
    }
    await_flag_then_release();
}

static void store_by_a_child(void)
{
    heap_flag = shmem_calloc(1, sizeof *heap_flag);
    if (ODD && fork() == 0) {
        sleep_microseconds(LONG_WAIT);
        raise_flag(0);
        _exit(0);
    }
    await_flag_then_release();
    CHECK(!ODD || wait(NULL) > 0);
}

static sem_t initialized;

static void *release_later(void *unused)
{
    sleep_microseconds(LONG_WAIT);
    CHECK(sem_wait(&initialized) == 0);
    release_all();
    return unused;
}

static void *start_worker_later(void *worker)
{
    sleep_microseconds(LONG_WAIT / 8);
    CHECK(pthread_create(worker, NULL, release_later, NULL) == 0);
    return NULL;
}

/* PE 2's worker starts during initialization with signals blocked, as Peal's own threads do. */
static void before_init_starts_a_thread(void)
{
    const char *rank = getenv("PMI_RANK");
    pthread_t starter, worker;
    bool has_worker = rank && *rank == '2';
    CHECK(sem_init(&initialized, 0, 0) == 0);
    if (has_worker) {
        sigset_t all, before;
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &before);
        CHECK(pthread_create(&starter, NULL, start_worker_later, &worker) == 0);
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    } else {
        sleep_microseconds(LONG_WAIT / 4);
    }
    shmem_init();
    note_job();
    sem_post(&initialized);
    await_release();
    CHECK(!has_worker || (pthread_join(starter, NULL) == 0 && pthread_join(worker, NULL) == 0));
}

/* At any moment all PEs but one have waited long, and that one has only just stopped. */
static void relay(void)
{
    for (long turn = me; turn < 6; turn += n_pes) {
        shmem_long_wait_until(&flag, SHMEM_CMP_EQ, turn);
        sleep_microseconds(LONG_WAIT / 5);
        shmem_long_atomic_set(&flag, turn + 1, pe_after(me, 1));
    }
}

static void dawdle(habu_mem_t memory, int64_t index, void *payload, void *arguments, int context)
{
    (void)memory, (void)index, (void)payload, (void)arguments, (void)context;
    sleep_microseconds(LONG_WAIT);
}

static void slow_handler(void)
{
    habu_mem_t table = habu_table(1);
    habu_op_t op = habu_register_op(dawdle, 0, NULL);
    if (ODD) {
        sleep_microseconds(LONG_WAIT / 4);
        habu_op(table, 0, 0, op, NULL, 0);
    }
    habu_barrier(0);
    habu_unregister_op(op);
}

static void barrier_is_quiet_and_sync(void)
{
    if (ODD)
        shmem_barrier_all();
    else
        shmem_team_sync(WORLD);
}

/* Gives the count that PE 0 must end with. */
static int64_t count_on_pe_0(int64_t *counter, int count)
{
    habu_init(1);
    habu_mem_t table = habu_register_memory(counter, sizeof *counter, 1);
    for (int i = 0; ODD && i < count; i++)
        habu_op(table, 0, 0, HABU_INC, NULL, 0);
    return me == 0 ? count : 0;
}

static void barrier_after_updates(void)
{
    static int64_t counter;
    int64_t expected = count_on_pe_0(&counter, 7);
    shmem_barrier_all();
    CHECK_EQUAL(counter, expected);
}

static void barrier_under_updates(void)
{
    static int64_t counter;
    int64_t expected = count_on_pe_0(&counter, FLOOD);
    shmem_barrier_all();
    CHECK_EQUAL(counter, expected);
}

static void finalize_under_updates(void)
{
    static int64_t counter;
    int64_t expected = count_on_pe_0(&counter, FLOOD);
    shmem_finalize();
    CHECK_EQUAL(counter, expected);
    exit(0);
}

static void out_of_handles(void)
{
    habu_table(1);
    for (int i = 1; i <= 255; i++)
        CHECK_EQUAL(habu_register_memory(&flag, 8, 1), i);
}

static void alignment_too_large(void)
{
    CHECK(!shmem_align(512 * MIB, 8));
}

static void native_counts_differ(void)
{
    CHECK_EQUAL(peal_contexts_set(ODD ? 3 : 2), PEAL_ERR_ARGUMENT);
}

const struct mistake correct_cases[] = {
    CASE(slow_pe, ""),
    CASE(one_leaves_early, ""),
    CASE(awaited_then_gone, ""),
    CASE(sleeping_thread, ""),
    CASE(thread_with_a_deadline, ""),
    CASE(thread_woken_by_a_signal, ""),
    CASE(store_by_a_signal_handler, PERHAPS "warning: only a signal handler"),
    CASE(store_by_a_child, PERHAPS "warning: only .* a child process"),
    CASE(before_init_starts_a_thread, ""),
    CASE(relay, ""),
    CASE(slow_handler, ""),
    CASE(barrier_is_quiet_and_sync, ""),
    CASE(barrier_after_updates, ""),
    CASE(barrier_under_updates, ""),
    CASE(finalize_under_updates, ""),
    CASE(native_counts_differ, "peal_contexts_set: .* is 2 on PE 0 and 3 on PE 2"),
    CASE(out_of_handles, "habu_register_memory: all 255 handles are in use"),
    CASE(alignment_too_large, "shmem_align: .* alignment 536870912 is over the limit of 256 MiB"),
    {0},
};
