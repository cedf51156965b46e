/* map-suites SUITE [CASE]: runs a suite's cases, or one of them, in a single job. */
#include "suites.h"

peal_map map_of(peal_map_options options)
{
    peal_map map = 0;
    options.size = sizeof options;
    CHECK_OK(peal_map_create(&options, &map));
    CHECK(map);
    return map;
}

peal_map counter_of(size_t key_size)
{
    return map_of((peal_map_options){.key_size = key_size, .value_type = PEAL_INT64});
}

uint64_t size_of(peal_map map)
{
    uint64_t size = UINT64_MAX;
    CHECK_OK(peal_map_size(map, &size));
    return size;
}

int64_t count_of(peal_map map, uint64_t key)
{
    int64_t count = -1;
    CHECK_OK(peal_barrier());
    CHECK_OK(peal_map_find(0, map, &key, sizeof key, &count, NULL));
    CHECK_OK(peal_barrier());
    return count;
}

static void start(void)
{
    CHECK_OK(peal_init());
}

static void end(void)
{
    CHECK_OK(peal_finalize());
}

static const test_suite suites[] = {
    {"plain", start, end, {call_cases, handler_cases, trial_cases}},
    {"threads", start, end, {trial_thread_cases}},
    {"large", start, end, {large_cases, bin_cases}},
    {"memory", start, end, {memory_cases}},
};

int main(int argc, char **argv)
{
    return run_suite(suites, COUNT_OF(suites), NULL, argc, argv);
}
