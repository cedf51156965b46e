/* The event count. A lost notification shows as a sleep that outlasts the test's time-out. */
#include "base/event_count.h"

#include "base/clock.h"
#include "harness/unit.h"

#define FOREVER (3600 * SECOND)
#define ROUNDS 2000
#define THREADS 4

static struct event_count event;
static atomic_size_t turn;

TEST(a_notification_after_preparing_prevents_the_sleep)
{
    uint32_t key = event_count_prepare_wait(&event);
    event_count_notify(&event);
    uint32_t next_key =
        event_count_prepare_wait(&event); /* another sleeper must not revive the old key */
    assert_int_not_equal(next_key, key);
    event_count_wait(&event, key, FOREVER);
}

TEST(a_key_is_never_zero)
{
    struct event_count wrapping = {UINT32_MAX - 1};
    for (int round = 0; round < 3; round++) {
        assert_int_not_equal(event_count_prepare_wait(&wrapping), 0);
        event_count_notify(&wrapping);
    }
}

TEST(a_sleep_without_a_notification_lasts_its_time)
{
    event_count_notify(&event); /* before preparing, so it does not count */
    uint64_t start = clock_now();
    event_count_wait(&event, event_count_prepare_wait(&event), 20 * MILLISECOND);
    assert_true(clock_now() - start >= 20 * MILLISECOND);
}

static void take_turns(int thread, void *unused)
{
    (void)unused;
    for (size_t mine = thread; mine < THREADS * ROUNDS; mine += THREADS) {
        while (atomic_load_explicit(&turn, memory_order_relaxed) != mine) {
            uint32_t key = event_count_prepare_wait(&event);
            if (atomic_load_explicit(&turn, memory_order_relaxed) != mine)
                event_count_wait(&event, key, FOREVER);
        }
        atomic_store_explicit(&turn, mine + 1, memory_order_relaxed);
        event_count_notify(&event);
    }
}

TEST(no_notification_is_lost_among_many_sleepers)
{
    run_threads(THREADS, take_turns, NULL);
    assert_int_equal(turn, THREADS * ROUNDS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_notification_after_preparing_prevents_the_sleep),
        cmocka_unit_test(a_key_is_never_zero),
        cmocka_unit_test(a_sleep_without_a_notification_lasts_its_time),
        cmocka_unit_test(no_notification_is_lost_among_many_sleepers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
