#include "base/handle_table.h"

#include "harness/unit.h"

static struct handle_table table, other;
static char items[HANDLE_SLOTS];

static void mark_released(void *item)
{
    ++*(char *)item;
}

TEST(only_a_live_handle_of_this_table_is_found)
{
    assert_null(handle_table_find(&table, 0));
    uint64_t stale = handle_table_add(&table, &items[0]);
    uint64_t foreign = handle_table_add(&other, &items[1]);
    assert_ptr_equal(handle_table_find(&table, stale), &items[0]);
    handle_table_remove(&table, stale);
    uint64_t live = handle_table_add(&table, &items[2]);
    assert_int_equal(handle_slot(live), handle_slot(stale));
    assert_ptr_equal(handle_table_find(&table, live), &items[2]);
    assert_null(handle_table_find(&table, stale));
    assert_null(handle_table_find(&table, foreign));
    assert_null(handle_table_find(&table, 0));
    handle_table_remove(&table, live);
    assert_int_equal(table.end, 0);
}

TEST(the_lowest_free_slot_is_taken_until_none_is_left)
{
    static uint64_t handles[HANDLE_SLOTS];
    for (size_t slot = 0; slot < HANDLE_SLOTS; slot++) {
        handles[slot] = handle_table_add(&table, &items[slot]);
        assert_int_equal(handle_slot(handles[slot]), slot);
    }
    assert_int_equal(handle_table_add(&table, items), 0);
    handle_table_remove(&table, handles[7]);
    handle_table_remove(&table, handles[900]);
    handle_table_remove(&table, handles[901]);
    assert_int_equal(handle_slot(handle_table_add(&table, &items[7])), 7);
    assert_int_equal(handle_slot(handle_table_add(&table, &items[900])), 900);

    handle_table_clear(&table, mark_released);
    assert_int_equal(table.count, 0);
    for (size_t slot = 0; slot < HANDLE_SLOTS; slot++) {
        assert_int_equal(items[slot], slot != 901);
        assert_null(handle_table_find(&table, handles[slot]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_live_handle_of_this_table_is_found),
        cmocka_unit_test(the_lowest_free_slot_is_taken_until_none_is_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
