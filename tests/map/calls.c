/* The calls' errors, and their edge cases. */
#include "suites.h"

#include <math.h>
#include <string.h>

static void ignore(const peal_map_entry *entry, void *user)
{
    (void)entry, (void)user;
}

static void combine_nothing(void *value, const void *operand, void *user)
{
    (void)value, (void)operand, (void)user;
}

static void check_refused(peal_map_options options, peal_status expected)
{
    peal_map map = 0;
    options.size = sizeof options;
    CHECK_EQUAL(peal_map_create(&options, &map), expected);
    /* One PE's mistake fails the call on all. */
    CHECK_EQUAL(peal_map_create(me ? &(peal_map_options){.size = sizeof options} : &options, &map),
                expected);
    CHECK_EQUAL(map, 0);
}

static void bad_options(void)
{
    peal_map map;
    peal_map_options options = {.size = sizeof options};
    CHECK_EQUAL(peal_map_create(NULL, &map), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_map_create(&options, me ? &map : NULL), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_map_create(&(peal_map_options){0}, &map), PEAL_ERR_ARGUMENT);
    check_refused((peal_map_options){.key_size = PEAL_MAX_KEY + 1}, PEAL_ERR_LIMIT);
    check_refused((peal_map_options){.value_size = PEAL_MAX_VALUE + 1}, PEAL_ERR_LIMIT);
    check_refused((peal_map_options){.value_type = PEAL_FLOAT + 1}, PEAL_ERR_ARGUMENT);
    check_refused((peal_map_options){.value_type = PEAL_FLOAT, .value_size = 8}, PEAL_ERR_ARGUMENT);
    check_refused((peal_map_options){.combine = combine_nothing}, PEAL_ERR_ARGUMENT);
    options.key_size = 1 + (size_t)me;
    if (n_pes > 1)
        CHECK_EQUAL(peal_map_create(&options, &map), PEAL_ERR_ARGUMENT);
}

static void bad_updates(void)
{
    peal_map map = counter_of(8), set = map_of((peal_map_options){0});
    uint64_t key = 1, one = 1, offsets[] = {0, 8};
    /* Opens a run, so that the short path must refuse the rest too. */
    CHECK_OK(peal_map_update(0, map, PEAL_MAP_ADD, &key, 8, &one));
    CHECK_EQUAL(peal_map_update(1, map, PEAL_MAP_ADD, &key, 8, &one), PEAL_ERR_HANDLE);
    CHECK_EQUAL(peal_map_update(-1, map, PEAL_MAP_ADD, &key, 8, &one), PEAL_ERR_HANDLE);
    CHECK_EQUAL(peal_map_update(0, 0, PEAL_MAP_ADD, &key, 8, &one), PEAL_ERR_HANDLE);
    CHECK_EQUAL(peal_map_update(0, map, PEAL_MAP_ADD, NULL, 8, &one), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_map_update(0, map, PEAL_MAP_ADD, &key, 4, &one), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_map_update(0, map, PEAL_MAP_ADD, &key, 8, NULL), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_map_update(0, map, PEAL_MAP_COMBINE, &key, 8, &one), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_map_update(0, map, PEAL_MAP_ERASE + 1, &key, 8, &one), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_map_update(0, map, (peal_map_op)PEAL_OR, &key, 8, &one), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_map_update(0, set, PEAL_MAP_PUT, &key, 8, &one), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_map_update_many(0, set, PEAL_MAP_PUT, &key, NULL, 1, &one), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_map_find(0, set, &key, 8, &one, NULL), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_map_find_many(0, set, &key, NULL, 1, &one, NULL), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_map_update(0, set, PEAL_MAP_INC, &key, 8, NULL), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_map_update_many(0, map, PEAL_MAP_ADD, &key, NULL, 1, NULL), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_map_update_many(0, map, PEAL_MAP_INC, NULL, NULL, 1, NULL), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_map_update_many(0, map, PEAL_MAP_INC, &key, offsets, 1, NULL),
                PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_map_update_many(0, map, PEAL_MAP_INC, &key, NULL, SIZE_MAX / 4, NULL),
                PEAL_ERR_OVERFLOW);
    CHECK_OK(peal_map_update_many(0, map, PEAL_MAP_ADD, NULL, NULL, 0, NULL));
    CHECK_EQUAL(peal_map_find(0, map, &key, 7, &one, NULL), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_map_find_many(1, map, &key, NULL, 1, &one, NULL), PEAL_ERR_HANDLE);
    CHECK_EQUAL(peal_map_owner(map, &key, 8, NULL), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(size_of(map) + size_of(set), 1);
    CHECK_EQUAL(count_of(map, key), n_pes);
    CHECK_OK(peal_map_destroy(map));
    CHECK_OK(peal_map_destroy(set));
    CHECK_EQUAL(peal_map_update(0, map, PEAL_MAP_ADD, &key, 8, &one), PEAL_ERR_HANDLE);
}

static void bad_strings(void)
{
    static const char text[PEAL_MAX_KEY + 3];
    peal_map map = counter_of(PEAL_VARIABLE_SIZE);
    const uint64_t backwards[] = {0, 5, 4, 6}, too_long[] = {0, 1, 2, sizeof text}, empty[4] = {0};
    CHECK_EQUAL(peal_map_update(0, map, PEAL_MAP_INC, text, PEAL_MAX_KEY + 1, NULL),
                PEAL_ERR_LIMIT);
    CHECK_EQUAL(peal_map_update_many(0, map, PEAL_MAP_INC, text, too_long, 3, NULL),
                PEAL_ERR_LIMIT);
    CHECK_EQUAL(peal_map_update_many(0, map, PEAL_MAP_INC, text, backwards, 3, NULL),
                PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_map_update_many(0, map, PEAL_MAP_INC, text, NULL, 3, NULL), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_map_update_many(0, map, PEAL_MAP_INC, NULL, backwards, 1, NULL),
                PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_map_find_many(0, map, text, too_long, 3, NULL, NULL), PEAL_ERR_LIMIT);
    CHECK_EQUAL(size_of(map), 0);

    /* Empty strings need no pointer. */
    int64_t count = 0;
    CHECK_OK(peal_map_update(0, map, PEAL_MAP_INC, NULL, 0, NULL));
    CHECK_OK(peal_map_update_many(0, map, PEAL_MAP_INC, NULL, empty, 3, NULL));
    CHECK_EQUAL(size_of(map), 1);
    CHECK_OK(peal_map_find(0, map, NULL, 0, &count, NULL));
    CHECK_OK(peal_map_destroy(map));
    CHECK_EQUAL(count, 4 * n_pes);
}

static void bad_collective_calls(void)
{
    peal_map map = counter_of(8), set = map_of((peal_map_options){0});
    uint64_t size;
    CHECK_EQUAL(peal_map_size(map, me ? &size : NULL), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_map_for_each(map, me ? ignore : NULL, NULL), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_map_top(map, 1, me ? ignore : NULL, NULL), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_map_top(set, 1, ignore, NULL), PEAL_ERR_ARGUMENT);
    if (n_pes > 1) {
        CHECK_EQUAL(peal_map_top(map, 1 + (size_t)me, ignore, NULL), PEAL_ERR_ARGUMENT);
        CHECK_EQUAL(peal_map_clear(me ? map : set), PEAL_ERR_ARGUMENT);
    }
    CHECK_OK(peal_map_destroy(map));
    CHECK_EQUAL(peal_map_size(map, &size), PEAL_ERR_HANDLE);
    CHECK_EQUAL(peal_map_for_each(map, ignore, NULL), PEAL_ERR_HANDLE);
    CHECK_EQUAL(peal_map_top(map, 1, ignore, NULL), PEAL_ERR_HANDLE);
    CHECK_EQUAL(peal_map_clear(map), PEAL_ERR_HANDLE);
    CHECK_EQUAL(peal_map_destroy(map), PEAL_ERR_HANDLE);
    CHECK_EQUAL(peal_stream_destroy(set), PEAL_ERR_HANDLE);
    CHECK_OK(peal_map_destroy(set));
}

static void either_result_may_be_null(void)
{
    peal_map map = counter_of(8);
    const uint64_t keys[] = {0, 5, UINT64_MAX};
    int64_t values[] = {-1, -1, -1};
    uint8_t found[] = {9, 9, 9};
    CHECK_OK(peal_map_update(0, map, PEAL_MAP_INC, &keys[0], 8, NULL));
    CHECK_OK(peal_map_update(0, map, PEAL_MAP_INC, &keys[2], 8, NULL));
    CHECK_OK(peal_barrier());
    CHECK_OK(peal_map_find_many(0, map, keys, NULL, 3, values, NULL));
    CHECK_OK(peal_map_find_many(0, map, keys, NULL, 3, NULL, found));
    CHECK_OK(peal_map_find_many(0, map, keys, NULL, 3, NULL, NULL));
    CHECK_OK(peal_map_destroy(map));
    CHECK(values[0] == n_pes && values[1] == -1 && values[2] == n_pes);
    CHECK(found[0] == 1 && found[1] == 0 && found[2] == 1);
}

static void a_vast_hint_is_harmless(void)
{
    const uint64_t hints[] = {UINT64_C(1) << 44, UINT64_MAX};
    for (size_t i = 0; i < COUNT_OF(hints); i++) {
        peal_map map = map_of((peal_map_options){.expected = hints[i]});
        CHECK_OK(peal_map_update_many(0, map, PEAL_MAP_PUT, hints, NULL, 2, NULL));
        CHECK_EQUAL(size_of(map), 2);
        CHECK_OK(peal_map_destroy(map));
    }
}

static void note_key(const peal_map_entry *entry, void *user)
{
    uint64_t *digits = user;
    *digits = 10 * *digits + *(const uint64_t *)entry->key;
}

static void check_as_in_an_array(peal_map_op op, double first, double second)
{
    peal_array array;
    double word = first, value = 1;
    uint64_t key = (uint64_t)me;
    peal_map map = map_of((peal_map_options){.value_type = PEAL_DOUBLE});
    CHECK_OK(peal_map_update(0, map, op, &key, 8, &first));
    peal_array_options options = {sizeof options, .type = PEAL_DOUBLE};
    CHECK_OK(peal_array_register(&word, 1, &options, &array));

    CHECK_OK(peal_update(0, peal_at(array, me, 0), (peal_op)op, &second));
    CHECK_OK(peal_map_update(0, map, op, &key, 8, &second));
    CHECK_OK(peal_array_unregister(array));
    CHECK_OK(peal_map_find(0, map, &key, 8, &value, NULL));
    CHECK_OK(peal_map_destroy(map));
    CHECK(isnan(word) ? isnan(value) : value == word && !signbit(value) == !signbit(word));
}

static void floating_values(void)
{
    const peal_map_op ops[] = {PEAL_MAP_MIN, PEAL_MAP_MAX, PEAL_MAP_ADD};
    for (size_t i = 0; i < COUNT_OF(ops); i++) {
        check_as_in_an_array(ops[i], NAN, 2);
        check_as_in_an_array(ops[i], 2, NAN);
        check_as_in_an_array(ops[i], -0.0, -0.0);
    }
    peal_map map = map_of((peal_map_options){.value_type = PEAL_FLOAT});
    const uint64_t keys[] = {1, 2, 3, 4, 5, 6, 7};
    const float values[] = {NAN, -0.0F, -INFINITY, 0, -NAN, INFINITY, -1.5F};
    CHECK_OK(peal_map_update_many(0, map, PEAL_MAP_PUT, keys, NULL, COUNT_OF(keys), values));
    uint64_t order = 0;
    CHECK_OK(peal_map_top(map, 10, note_key, &order));
    CHECK_EQUAL(order, 6247315);
    CHECK_OK(peal_map_destroy(map));
}

/* A long call combines updates, but must still insert a key whose operands change nothing. */
static void long_calls_of_identities(void)
{
    static uint64_t zeros[600000];
    const size_t key_sizes[] = {8, 4, PEAL_VARIABLE_SIZE};
    for (size_t i = 0; i < COUNT_OF(key_sizes); i++) {
        peal_map map = counter_of(key_sizes[i]);
        CHECK_OK(peal_map_update_many(0, map, PEAL_MAP_ADD, zeros, i == 2 ? zeros : NULL,
                                      COUNT_OF(zeros) - 1, zeros));
        CHECK_EQUAL(size_of(map), 1);
        CHECK_OK(peal_map_destroy(map));
    }
}

static void expect_next(const peal_map_entry *entry, void *user)
{
    CHECK_EQUAL(*(const uint64_t *)entry->key, (*(uint64_t *)user)++);
}

/* With 3 PEs or more, they have too many candidates to gather. */
static void top_of_equal_values(void)
{
    peal_map map = counter_of(8);
    for (uint64_t key = (uint64_t)me; key < 20000; key += (uint64_t)n_pes)
        CHECK_OK(peal_map_update(0, map, PEAL_MAP_INC, &key, 8, NULL));
    for (size_t k = 0; k < 3000; k += 977) {
        uint64_t next = 0;
        CHECK_OK(peal_map_top(map, k, expect_next, &next));
        CHECK_EQUAL(next, k);
    }
    CHECK_OK(peal_map_destroy(map));
}

const test_case call_cases[] = {
    {"bad_options", bad_options},
    {"bad_updates", bad_updates},
    {"bad_strings", bad_strings},
    {"bad_collective_calls", bad_collective_calls},
    {"either_result_may_be_null", either_result_may_be_null},
    {"a_vast_hint_is_harmless", a_vast_hint_is_harmless},
    {"floating_values", floating_values},
    {"long_calls_of_identities", long_calls_of_identities},
    {"top_of_equal_values", top_of_equal_values},
    {0},
};
