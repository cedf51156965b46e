/* The bell. A lost ring shows as a sleep that outlasts the test's time-out. */
#include "base/event_count.h"

#include "base/clock.h"
#include "unit.h"

#define FOREVER (3600 * SECOND)
#define ROUNDS 2000

static struct event_count event;
static atomic_size_t turn;

TEST(a_ring_after_arming_prevents_the_sleep)
{
    uint32_t ticket = event_count_prepare_wait(&event);
    event_count_notify(&event);
    uint32_t next_ticket =
        event_count_prepare_wait(&event); /* another sleeper must not revive the old ticket */
    assert_int_not_equal(next_ticket, ticket);
    event_count_wait(&event, ticket, FOREVER);
}

TEST(a_ticket_is_never_zero)
{
    struct event_count wrapping = {UINT32_MAX - 1};
    for (int round = 0; round < 3; round++) {
        assert_int_not_equal(event_count_prepare_wait(&wrapping), 0);
        event_count_notify(&wrapping);
    }
}

TEST(an_unrung_sleep_lasts_its_time)
{
    event_count_notify(&event); /* before arming, so it does not count */
    uint64_t start = clock_now();
    event_count_wait(&event, event_count_prepare_wait(&event), 20 * MILLISECOND);
    assert_true(clock_now() - start >= 20 * MILLISECOND);
}

static void *take_turns(void *number)
{
    for (size_t mine = (uintptr_t)number; mine < THREADS * ROUNDS; mine += THREADS) {
        while (atomic_load_explicit(&turn, memory_order_relaxed) != mine) {
            uint32_t ticket = event_count_prepare_wait(&event);
            if (atomic_load_explicit(&turn, memory_order_relaxed) != mine)
                event_count_wait(&event, ticket, FOREVER);
        }
        atomic_store_explicit(&turn, mine + 1, memory_order_relaxed);
        event_count_notify(&event);
    }
    return NULL;
}

TEST(no_ring_is_lost_among_many_sleepers)
{
    run_threads(take_turns);
    assert_int_equal(turn, THREADS * ROUNDS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ring_after_arming_prevents_the_sleep),
        cmocka_unit_test(a_ticket_is_never_zero),
        cmocka_unit_test(an_unrung_sleep_lasts_its_time),
        cmocka_unit_test(no_ring_is_lost_among_many_sleepers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
