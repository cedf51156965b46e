/* The bell. A lost ring shows as a sleep that outlasts the test's time-out. */
#include "base/event_count.h"

#include "base/clock.h"
#include "unit.h"

#define FOREVER (3600 * SECOND)
#define ROUNDS 2000

static struct bell bell;
static atomic_size_t turn;

TEST(a_ring_after_arming_prevents_the_sleep)
{
    uint32_t ticket = bell_arm(&bell);
    bell_ring(&bell);
    uint32_t next_ticket = bell_arm(&bell); /* another sleeper must not revive the old ticket */
    assert_int_not_equal(next_ticket, ticket);
    bell_sleep(&bell, ticket, FOREVER);
}

TEST(a_ticket_is_never_zero)
{
    struct bell wrapping = {UINT32_MAX - 1};
    for (int round = 0; round < 3; round++) {
        assert_int_not_equal(bell_arm(&wrapping), 0);
        bell_ring(&wrapping);
    }
}

TEST(an_unrung_sleep_lasts_its_time)
{
    bell_ring(&bell); /* before arming, so it does not count */
    uint64_t start = clock_now();
    bell_sleep(&bell, bell_arm(&bell), 20 * MILLISECOND);
    assert_true(clock_now() - start >= 20 * MILLISECOND);
}

static void *take_turns(void *number)
{
    for (size_t mine = (uintptr_t)number; mine < THREADS * ROUNDS; mine += THREADS) {
        while (atomic_load_explicit(&turn, memory_order_relaxed) != mine) {
            uint32_t ticket = bell_arm(&bell);
            if (atomic_load_explicit(&turn, memory_order_relaxed) != mine)
                bell_sleep(&bell, ticket, FOREVER);
        }
        atomic_store_explicit(&turn, mine + 1, memory_order_relaxed);
        bell_ring(&bell);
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
