/* Counts keys in a new map, and then looks each of them up. Both results are checked, and PE 0
 * prints one line of JSON. ../count.py runs it.
 *
 *   -n KEYS, -u UNIVERSE   so many keys, drawn from so many       -z   by Zipf's law
 *   -s LEAST -S MOST       strings of these lengths               -h   with a hint
 *   -d FILE                also writes the strings to a file      -1   one call for each key */
#include <inttypes.h>
#include <peal.h>
#include <stdio.h>
#include <sys/resource.h>

#include "work.h"

static void require(peal_status status)
{
    if (status != PEAL_OK)
        work_fail(peal_status_string(status));
}

static const void *key_at(struct keys keys, size_t i, size_t *size)
{
    *size = keys.offsets ? keys.offsets[i + 1] - keys.offsets[i] : sizeof(uint64_t);
    return (const char *)keys.bytes + (keys.offsets ? keys.offsets[i] : i * sizeof(uint64_t));
}

static peal_map count(const struct work *work, struct keys keys)
{
    peal_map map;
    peal_map_options options = {.size = sizeof options,
                                .key_size = keys.offsets ? PEAL_VARIABLE_SIZE : 0,
                                .value_type = PEAL_UINT64,
                                .expected = work->has_hint ? work->universe : 0};
    require(peal_map_create(&options, &map));
    if (!work->is_singly)
        require(
            peal_map_update_many(0, map, PEAL_MAP_INC, keys.bytes, keys.offsets, keys.count, NULL));
    for (size_t i = 0, size; work->is_singly && i < keys.count; i++) {
        const void *key = key_at(keys, i, &size);
        require(peal_map_update(0, map, PEAL_MAP_INC, key, size, NULL));
    }
    require(peal_barrier());
    return map;
}

static void look_up(const struct work *work, struct keys keys, peal_map map, uint64_t *counts)
{
    if (!work->is_singly)
        require(peal_map_find_many(0, map, keys.bytes, keys.offsets, keys.count, counts, NULL));
    for (size_t i = 0, size; work->is_singly && i < keys.count; i++) {
        const void *key = key_at(keys, i, &size);
        require(peal_map_find(0, map, key, size, &counts[i], NULL));
    }
    require(peal_barrier());
}

static void count_entry(const peal_map_entry *entry, void *totals)
{
    work_count_entry(totals, entry->key, entry->key_size, *(const uint64_t *)entry->value);
}

static uint64_t peak_bytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (uint64_t)usage.ru_maxrss << 10;
}

int main(int argc, char **argv)
{
    struct work work = work_parse(argc, argv);
    require(peal_init());
    struct keys keys = work_draw(&work, peal_my_pe(), peal_n_pes());
    uint64_t *counts = work_allocate(keys.count * sizeof *counts), before = peak_bytes();
    /* A virtual machine's first use of its memory is several times slower than later ones. */
    require(peal_map_destroy(count(&work, keys)));
    double start = work_seconds();
    peal_map map = count(&work, keys);
    double counted = work_seconds();
    look_up(&work, keys, map, counts);
    double found = work_seconds();

    struct {
        struct totals totals;
        uint64_t peak, found;
    } sums = {.peak = peak_bytes() - before};
    for (size_t i = 0; i < keys.count; i++)
        sums.found += counts[i];
    require(peal_map_for_each(map, count_entry, &sums.totals));
    require(peal_allreduce(&sums, sizeof sums / sizeof(uint64_t), PEAL_UINT64, PEAL_ADD));
    if (peal_my_pe() == 0) {
        work_check(&work, sums.totals);
        if (sums.found != sums.totals.squares)
            work_fail("the look-ups are wrong");
        printf("{\"count\": %f, \"look-up\": %f, \"memory\": %f, \"squares\": %" PRIu64 "}\n",
               counted - start, found - counted, (double)sums.peak / (double)sums.totals.bytes,
               sums.found);
    }
    require(peal_finalize());
    return 0;
}
