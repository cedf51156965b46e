/* The lock for short sections. */
#include "base/lock.h"

#include <sched.h>

#include "harness/unit.h"

#define ROUNDS 20000
#define THREADS 4

static struct lock lock;
static uint64_t counter;

TEST(try_fails_only_while_held)
{
    assert_true(lock_try(&lock));
    assert_false(lock_try(&lock));
    lock_release(&lock);
    assert_true(lock_try(&lock));
    lock_release(&lock);
}

static void count(int thread, void *unused)
{
    (void)thread, (void)unused;
    for (int round = 0; round < ROUNDS; round++) {
        lock_acquire(&lock);
        uint64_t seen = counter;
        if (round % 256 == 0)
            sched_yield(); /* forces contention, even on one core */
        counter = seen + 1;
        lock_release(&lock);
    }
}

TEST(holders_exclude_each_other)
{
    run_threads(THREADS, count, NULL);
    assert_int_equal(counter, THREADS * ROUNDS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(try_fails_only_while_held),
        cmocka_unit_test(holders_exclude_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
