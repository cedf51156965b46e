/* The set of intervals, against a plain list. */
#include "base/intervals.h"

#include "harness/unit.h"

#define NUMBERS 200
#define SPACE 3000

static struct intervals set;
static struct {
    size_t start, end;
    int visits;
} model[NUMBERS];

static bool count_visit(unsigned number, void *goes_on)
{
    model[number].visits++;
    return goes_on;
}

static void check_range(size_t start, size_t end)
{
    size_t lowest = SIZE_MAX, highest = 0;
    bool is_covered = false, any_overlaps = false;
    bool found_none = intervals_visit(&set, start, end, count_visit, NULL);
    for (int i = 0; i < NUMBERS; i++)
        model[i].visits = 0;
    assert_true(intervals_visit(&set, start, end, count_visit, &set));
    for (int i = 0; i < NUMBERS; i++) {
        bool exists = model[i].start < model[i].end;
        bool overlaps = exists && start < end && model[i].start < end && model[i].end > start;
        assert_int_equal(model[i].visits, overlaps);
        any_overlaps |= overlaps;
        is_covered |= start >= model[i].start && start < model[i].end;
        lowest = exists && model[i].start < lowest ? model[i].start : lowest;
        highest = exists && model[i].end > highest ? model[i].end : highest;
    }
    assert_int_equal(found_none, !any_overlaps);
    assert_int_equal(intervals_may_cover(&set, start), is_covered);
    assert_int_equal(intervals_lowest(&set), lowest);
    assert_int_equal(intervals_highest(&set), highest);
}

static void random_changes(void **state)
{
    (void)state;
    check_range(0, SIZE_MAX);
    for (uint64_t step = 0; step < 10000; step++) {
        unsigned number = random_at(step, 0) % NUMBERS;
        size_t start = random_at(step, 1) % SPACE / 10 * 10; /* so that some are equal */
        size_t length = random_at(step, 2) % 3 ? random_at(step, 3) % (step % 99 ? 20 : 500) : 0;
        model[number].start = start;
        model[number].end = start + length;
        intervals_set(&set, number, start, start + length);
        start = random_at(step, 4) % SPACE;
        check_range(start, start + random_at(step, 5) % 40);
    }
}

/* Sorted input is the worst case for a tree that does not balance itself. */
static void a_full_set_stays_shallow(void **state)
{
    (void)state;
    for (unsigned i = 0; i < MAX_INTERVALS; i++)
        intervals_set(&set, i, 2 * i, 2 * i + 1);
    for (unsigned i = 0; i < MAX_INTERVALS; i++) {
        int depth = 0;
        for (size_t node = set.root; node != i + 1; depth++)
            node = set.nodes[node].children[i + 1 > node];
        assert_in_range(depth, 0, 50);
        assert_true(intervals_may_cover(&set, 2 * i) && !intervals_may_cover(&set, 2 * i + 1));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_changes),
        cmocka_unit_test(a_full_set_stays_shallow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
