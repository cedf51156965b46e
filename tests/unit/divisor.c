/* Division by multiplication, against the processor's. */
#include "base/divisor.h"

#include "harness/unit.h"

static uint64_t seed = 1;

static uint64_t of_any_length(void)
{
    uint64_t number = random_next(&seed) >> 1;
    return number >> random_next(&seed) % 63;
}

/* A multiplier that is slightly off shows first beside the largest multiples. */
static void check(uint64_t value)
{
    struct divisor divisor = divisor_of(value);
    assert_int_equal(divisor.value, value);
    uint64_t last = INT64_MAX / value * value, any = of_any_length();
    const uint64_t around[] = {0, value, last, last - value, any / value * value, any, INT64_MAX};
    for (size_t i = 0; i < 3 * COUNT_OF(around); i++) {
        uint64_t number = around[i / 3] + i % 3 - 1;
        if (number <= INT64_MAX)
            assert_int_equal(divide(number, divisor), number / value);
    }
}

TEST(small_divisors)
{
    for (uint64_t value = 1; value < 70000; value++)
        check(value);
}

TEST(powers_of_two_and_their_neighbours)
{
    for (unsigned shift = 1; shift <= 63; shift++) {
        check((UINT64_C(1) << shift) - 1);
        check(UINT64_C(1) << shift);
        if (shift < 63)
            check((UINT64_C(1) << shift) + 1);
    }
}

TEST(divisors_of_any_length)
{
    for (int i = 0; i < 100000; i++)
        check(of_any_length() + 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_divisors),
        cmocka_unit_test(powers_of_two_and_their_neighbours),
        cmocka_unit_test(divisors_of_any_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
