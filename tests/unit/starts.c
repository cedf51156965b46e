/* Parts that any thread may be the first to start, while another stops them. */
#include <peal.h>
#include <sched.h>

#include "job/job.h"
#include "progress/thread.h"
#include "unit.h"

#define ROUNDS 300

static struct progress_thread server;
static atomic_int serving, most_serving;
static const struct transport transport;

/* As a handler on the progress thread may, it asks for the server that is running it. */
static bool serve_briefly(void)
{
    int count = ++serving;
    if (count > most_serving)
        most_serving = count;
    progress_thread_start(&server, &transport);
    sched_yield();
    serving--;
    return false;
}

static void wake(void)
{
}

static const struct transport transport = {.sleep = serve_briefly, .wake = wake};

static void *start_or_stop(void *number)
{
    for (int round = 0; round < ROUNDS; round++) {
        if ((round + (uintptr_t)number) % 2)
            progress_thread_start(&server, &transport);
        else if (!progress_thread_stop(&server, UINT64_C(20) * 1000 * 1000 * 1000))
            return "the server did not stop";
    }
    return NULL;
}

TEST(a_server_has_one_thread_whoever_starts_and_stops_it)
{
    run_threads(start_or_stop);
    assert_true(progress_thread_stop(&server, UINT64_MAX));
    assert_int_equal(serving, 0);
    assert_in_range(most_serving, 0, 1);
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

static void *ask_for_releases(void *number)
{
    static void (*const releases[THREADS])(void) = {release_0, release_1, release_2, release_3};
    for (ready++; ready < THREADS;)
        sched_yield();
    for (size_t i = 0; i < THREADS; i++)
        job_at_stop(releases[((uintptr_t)number + i) % THREADS]);
    return NULL;
}

TEST(each_release_runs_once_whoever_asks)
{
    for (int round = 1; round <= ROUNDS; round++) {
        assert_int_equal(peal_init(), PEAL_OK);
        ready = 0;
        run_threads(ask_for_releases);
        assert_int_equal(peal_finalize(), PEAL_OK);
        for (size_t i = 0; i < THREADS; i++)
            assert_int_equal(released[i], round);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_server_has_one_thread_whoever_starts_and_stops_it),
        cmocka_unit_test(each_release_runs_once_whoever_asks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
