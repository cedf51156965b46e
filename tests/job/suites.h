/* The lists of cases that main.c makes its suites from. */
#ifndef PEAL_TESTS_SUITES_H
#define PEAL_TESTS_SUITES_H

#include "harness/job.h"

extern const test_case builtin_cases[], builtin_thread_cases[];
extern const test_case block_cases[], block_thread_cases[];
extern const test_case handler_cases[];
extern const test_case recursion_cases[], recursion_thread_cases[];
extern const test_case phase_cases[], phase_thread_cases[];
extern const test_case handle_cases[];
extern const test_case limit_cases[];
extern const test_case bad_access_cases[], bad_aggregation_cases[];
extern const test_case buffer_cases[];
extern const test_case habu_cases[], habu_handler_cases[], habu_thread_cases[];
extern const test_case access_cases[], shmem_cases[], shmem_thread_cases[];
extern const test_case heap_cases[], heap_growth_cases[];
extern const test_case region_cases[], region_thread_cases[], bad_region_cases[];
extern const test_case passive_cases[], ordering_cases[], ordering_thread_cases[];
extern const test_case crossing_cases[], many_context_cases[];

#endif
