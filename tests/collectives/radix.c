/* The local radix sort, on inputs that a job's trials are too small or too random to give it. */
#include "harness/unit.h"

#include "base/hash.h"
#include "container/radix.h"

#define COUNT 100003

static uint64_t keys[COUNT];

/* A wide record's payload is its origin, so stability shows. The sum shows a lost key. */
static void check_sort(size_t width)
{
    char *records = zeroed(COUNT, width);
    size_t key_size = size_min(width, sizeof *keys);
    uint64_t sum = 0;
    for (size_t i = 0; i < COUNT; i++) {
        word_store(records + i * width, key_size, keys[i]);
        if (width == WIDE_RECORD)
            word_store(records + record_payload_offset(i), sizeof i, i);
        sum += random_at(1, record_key(records, i, width));
    }
    struct work_array spare = {zeroed(COUNT, width), COUNT * width};
    assert_true(radix_sort(records, COUNT, width, &spare));
    uint64_t last_key = 0, next_origin = 0;
    for (size_t i = 0; i < COUNT; i++) {
        uint64_t key = record_key(records, i, width);
        assert_true(key >= last_key);
        if (width == WIDE_RECORD) {
            uint64_t origin = word_load(records + record_payload_offset(i), sizeof origin);
            assert_true(origin < COUNT && keys[origin] == key);
            assert_true(key > last_key || origin >= next_origin);
            next_origin = origin + 1;
        }
        last_key = key;
        sum -= random_at(1, key);
    }
    assert_int_equal(sum, 0);
    free(spare.memory);
    free(records);
}

static void check_every_width(void)
{
    for (size_t width = 4; width <= WIDE_RECORD; width *= 2)
        check_sort(width);
}

TEST(long_tails_on_both_sides)
{
    for (size_t i = 0; i < COUNT; i++) {
        uint64_t bits = random_at(2, i), distance = INT64_MAX / (bits % COUNT + 1) >> bits % 61;
        keys[i] = (uint64_t)INT64_MAX + (bits >> 63 ? distance : -distance);
    }
    check_every_width();
}

/* The keys that the sample reads are all the least or all the greatest. */
TEST(a_misleading_sample)
{
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < COUNT; i++)
            keys[i] = random_at(3, i);
        for (size_t i = 0; i < 1000; i++)
            keys[hash_mix(COUNT, i) % COUNT] = side ? UINT64_MAX : 0;
        check_every_width();
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_tails_on_both_sides),
        cmocka_unit_test(a_misleading_sample),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
