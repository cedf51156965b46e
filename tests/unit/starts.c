/* Parts that any thread may be the first to start, while another stops them. */
#include <peal.h>
#include <sched.h>

#include "base/clock.h"
#include "harness/unit.h"
#include "job/job.h"
#include "progress/thread.h"

#define ROUNDS 300
#define THREADS 4

static struct progress_thread thread;
static atomic_int serving, max_serving;
static const struct transport transport;

/* As a handler on the progress thread may, it tries to start the thread that is running it. */
static bool serve_briefly(void)
{
    int count = ++serving;
    if (count > max_serving)
        max_serving = count;
    progress_thread_start(&thread, &transport);
    sched_yield();
    serving--;
    return false;
}

static void wake(void)
{
}

static const struct transport transport = {.sleep = serve_briefly, .wake = wake};

static void start_or_stop(int number, void *unused)
{
    (void)unused;
    for (int round = 0; round < ROUNDS; round++) {
        if ((round + number) % 2)
            progress_thread_start(&thread, &transport);
        else
            CHECK(progress_thread_stop(&thread, 20 * SECOND));
    }
}

TEST(there_is_one_progress_thread_whoever_starts_and_stops_it)
{
    run_threads(THREADS, start_or_stop, NULL);
    assert_true(progress_thread_stop(&thread, UINT64_MAX));
    assert_int_equal(serving, 0);
    assert_in_range(max_serving, 0, 1);
}

static int released[THREADS];
static atomic_int ready;

#define RELEASE(number)                \
    static void release_##number(void) \
    {                                  \
        released[number]++;            \
    }
RELEASE(0)
RELEASE(1)
RELEASE(2)
RELEASE(3)

static void ask_for_releases(int number, void *unused)
{
    (void)unused;
    static void (*const releases[THREADS])(void) = {release_0, release_1, release_2, release_3};
    for (ready++; ready < THREADS;)
        sched_yield();
    for (size_t i = 0; i < THREADS; i++)
        job_at_stop(releases[(number + i) % THREADS]);
}

TEST(each_release_runs_once_whoever_asks)
{
    for (int round = 1; round <= ROUNDS; round++) {
        assert_int_equal(peal_init(), PEAL_OK);
        ready = 0;
        run_threads(THREADS, ask_for_releases, NULL);
        assert_int_equal(peal_finalize(), PEAL_OK);
        for (size_t i = 0; i < THREADS; i++)
            assert_int_equal(released[i], round);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(there_is_one_progress_thread_whoever_starts_and_stops_it),
        cmocka_unit_test(each_release_runs_once_whoever_asks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
