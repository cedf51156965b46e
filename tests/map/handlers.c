/* Maps that are used from handlers and visits, and updates that an owner has put off. */
#include "suites.h"

#include <stdlib.h>

#define KEYS 30000

static peal_map map, other;
static int64_t *results;

static void fill(void)
{
    map = counter_of(8);
    other = counter_of(8);
    results = zeroed(KEYS, sizeof *results);
    for (uint64_t key = (uint64_t)me; key < KEYS; key += (uint64_t)n_pes)
        CHECK_OK(peal_map_update(0, map, PEAL_MAP_PUT, &key, 8, &key));
}

static void finish(void)
{
    CHECK_OK(peal_map_destroy(map));
    CHECK_OK(peal_map_destroy(other));
    free(results);
}

static void handle_keys(const peal_items *items)
{
    uint64_t size;
    CHECK_EQUAL(peal_map_size(map, &size), PEAL_ERR_STATE);
    const uint64_t *keys = items->items;
    CHECK_OK(
        peal_map_update_many(items->context, other, PEAL_MAP_INC, keys, NULL, items->count, NULL));
    for (size_t i = 0; i < items->count; i++) {
        CHECK_OK(peal_map_update(items->context, other, PEAL_MAP_ADD, &keys[i], 8, &keys[i]));
        CHECK_OK(peal_map_find(items->context, map, &keys[i], 8, &results[keys[i]], NULL));
    }
}

static void handlers_update_and_find(void)
{
    fill();
    peal_stream stream;
    peal_stream_options options = {sizeof options, sizeof(uint64_t), .handler = handle_keys};
    CHECK_OK(peal_stream_create(&options, &stream));
    for (uint64_t key = 0; key < KEYS; key++)
        CHECK_OK(peal_stream_send(0, stream, pe_after(me, 1), &key, sizeof key));
    CHECK_OK(peal_stream_destroy(stream));
    for (int64_t key = 0; key < KEYS; key++)
        CHECK_EQUAL(results[key], key);
    CHECK_EQUAL(size_of(other), KEYS);
    CHECK_EQUAL(count_of(other, 777), 778 * n_pes);
    finish();
}

static void visit_and_issue(const peal_map_entry *entry, void *user)
{
    uint64_t key = *(const uint64_t *)entry->key, later = key + KEYS;
    CHECK(key < KEYS); /* the keys that visits add are not visited */
    CHECK_EQUAL(*(int64_t *)entry->value, key);
    *(int64_t *)entry->value *= 2;
    if (!(*(int64_t *)user)++)
        CHECK_EQUAL(peal_map_clear(map), PEAL_ERR_STATE);
    CHECK_OK(peal_map_update(0, other, PEAL_MAP_PUT, &key, 8, entry->value));
    CHECK_OK(peal_map_update(0, map, PEAL_MAP_INC, &later, 8, NULL));
    if (key % 2)
        CHECK_OK(peal_map_update(0, map, PEAL_MAP_ERASE, &key, 8, NULL));
    else
        CHECK_OK(peal_map_find(0, map, &(uint64_t){KEYS - 2 - key}, 8, &results[key], NULL));
}

static void visits_issue_operations(void)
{
    for (int contexts = 1; contexts <= 2; contexts++) {
        fill();
        CHECK_OK(peal_contexts_set(contexts));
        int64_t visited = 0, sum = 0;
        CHECK_OK(peal_map_for_each(map, visit_and_issue, &visited));
        for (size_t key = 0; key < KEYS; key++)
            sum += results[key];
        CHECK_OK(peal_contexts_set(1));
        CHECK_EQUAL(sum_over_pes(visited), KEYS);
        CHECK_EQUAL(sum_over_pes(sum), (KEYS - 2) * (KEYS / 2));
        CHECK_EQUAL(size_of(map), KEYS + KEYS / 2);
        CHECK_EQUAL(size_of(other), KEYS);
        CHECK_EQUAL(count_of(map, 100), 200);
        CHECK_EQUAL(count_of(map, 101), -1);
        CHECK_EQUAL(count_of(other, 101), 202);
        finish();
    }
}

/* The hint makes the table large enough for bins, which hold the updates at each call below. The
 * last map is left to finalizing. */
static void calls_find_updates_in_bins(void)
{
    static uint64_t keys[30000];
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        keys[i] = i;
    for (int call = 0; call < 4; call++) {
        map = map_of(
            (peal_map_options){.value_type = PEAL_INT64, .expected = 1300000 * (uint64_t)n_pes});
        for (int i = 0; i < 10; i++)
            CHECK_OK(peal_map_update_many(0, map, PEAL_MAP_ADD, keys, NULL, COUNT_OF(keys), keys));
        if (call == 0) {
            CHECK_OK(peal_map_clear(map));
            CHECK_EQUAL(size_of(map), 0);
        } else if (call == 1) {
            CHECK_OK(peal_contexts_set(2));
            CHECK_OK(peal_contexts_set(1));
            CHECK_EQUAL(count_of(map, 12345), 123450 * n_pes);
        }
        if (call < 3)
            CHECK_OK(peal_map_destroy(map));
    }
}

const test_case bin_cases[] = {{"calls_find_updates_in_bins", calls_find_updates_in_bins}, {0}};

const test_case handler_cases[] = {
    {"handlers_update_and_find", handlers_update_and_find},
    {"visits_issue_operations", visits_issue_operations},
    {0},
};
