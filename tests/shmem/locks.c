/* Distributed locks. */
#include "suites.h"

enum {
    LOCKS = 3
};

typedef struct guarded {
    long locks[LOCKS];
    long counts[LOCKS]; /* count i is kept on PE i % n_pes */
    int rounds;
} guarded;

/* Only the lock makes the get and the put one step, and only its release completes the put. */
static void count_under_locks(int thread, void *argument)
{
    guarded *shared = argument;
    for (int round = 0; round < shared->rounds; round++) {
        int i = (round + thread) % LOCKS;
        if (random_at((uint64_t)me * MAX_THREADS + thread, (uint64_t)round) % 2 ||
            shmem_test_lock(&shared->locks[i]) != 0)
            shmem_set_lock(&shared->locks[i]);
        long count = shmem_long_g(&shared->counts[i], i % n_pes);
        if (round % 16 == 0)
            sleep_microseconds(50);
        shmem_long_p(&shared->counts[i], count + 1, i % n_pes);
        shmem_clear_lock(&shared->locks[i]);
    }
}

static void check_exclusion(int threads, long session_options)
{
    guarded *shared = shmem_calloc(1, sizeof *shared);
    shared->rounds = LOCKS * 20;
    shmem_ctx_session_start(SHMEM_CTX_DEFAULT, session_options, NULL, 0);
    run_threads(threads, count_under_locks, shared);
    shmem_ctx_session_stop(SHMEM_CTX_DEFAULT);
    shmem_barrier_all();
    for (int i = 0; i < LOCKS; i++) {
        CHECK_EQUAL(shared->counts[i], me == i % n_pes ? 20 * threads * n_pes : 0);
        CHECK_EQUAL(shared->locks[i], 0);
    }
    shmem_free(shared);
}

static void locks_exclude(void)
{
    check_exclusion(1, 0);
    check_exclusion(1, SHMEM_CTX_SESSION_BATCH);
}

static void locks_exclude_threads(void)
{
    check_exclusion(MAX_THREADS, 0);
}

static void test_lock_never_waits(void)
{
    static long lock;
    for (int holder = 0; holder < n_pes; holder++) {
        if (me == holder)
            CHECK_EQUAL(shmem_test_lock(&lock), 0);
        shmem_sync_all();
        CHECK_EQUAL(shmem_test_lock(&lock), 1);
        shmem_sync_all();
        if (me == holder)
            shmem_clear_lock(&lock);
        shmem_barrier_all();
    }
}

/* The first PE holds the lock and lets the others ask for it one at a time. It knows that one has
 * joined the queue when the lock's word changes on the PE before it. */
static void check_order(long *lock, int first, int direction)
{
    static long go, served;
    go = served = 0;
    shmem_barrier_all();
    if (me != first)
        shmem_long_wait_until(&go, SHMEM_CMP_EQ, 1);
    shmem_set_lock(lock);
    for (int place = 1; me == first && place < n_pes; place++) {
        int before = pe_after(first, (place - 1) * direction);
        long word = shmem_long_atomic_fetch(lock, before);
        shmem_long_atomic_set(&go, 1, pe_after(before, direction));
        while (shmem_long_atomic_fetch(lock, before) == word)
            sleep_microseconds(100);
    }
    CHECK_EQUAL(me, pe_after(first, (int)shmem_long_atomic_fetch_inc(&served, 0) * direction));
    shmem_clear_lock(lock);
    shmem_barrier_all();
}

static void locks_are_first_come_first_served(void)
{
    static long locks[4];
    for (int i = 0; i < 4; i++)
        check_order(&locks[i], i % n_pes, i % 2 ? -1 : 1);
}

const test_case lock_cases[] = {
    {"locks_exclude", locks_exclude},
    {"test_lock_never_waits", test_lock_never_waits},
    {"locks_are_first_come_first_served", locks_are_first_come_first_served},
    {0},
};

const test_case lock_thread_cases[] = {{"locks_exclude_threads", locks_exclude_threads}, {0}};
