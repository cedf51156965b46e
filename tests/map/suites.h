/* What the map's job tests share. */
#ifndef PEAL_TESTS_MAP_SUITES_H
#define PEAL_TESTS_MAP_SUITES_H

#include "harness/job.h"

extern const test_case trial_cases[], trial_thread_cases[], large_cases[], call_cases[],
    handler_cases[], bin_cases[], memory_cases[];

/* Collective. They end the test if the call fails. `options.size` need not be set. */
peal_map map_of(peal_map_options options);
peal_map counter_of(size_t key_size);
uint64_t size_of(peal_map map);

/* A counter's value for an integer key, or -1. Collective. */
int64_t count_of(peal_map map, uint64_t key);

#endif
