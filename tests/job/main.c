/* job-suites SUITE [CASE]: runs a suite's cases, or one of them, in a single job. */
#include "suites.h"

#include <habu.h>
#include <shmem.h>
#include <shmemx.h>

static void start_native(void)
{
    CHECK_OK(peal_init());
}

static void end_native(void)
{
    CHECK_OK(peal_finalize());
}

static void start_shmem(void)
{
    int provided = -1;
    CHECK_EQUAL(shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided), 0);
    CHECK_EQUAL(provided, SHMEM_THREAD_MULTIPLE);
}

static void start_habu(void)
{
    shmemx_init_thread(SHMEM_THREAD_MULTIPLE);
    habu_init(MAX_THREADS);
    CHECK_EQUAL(habu_get_max_contexts(), MAX_THREADS);
    habu_set_num_contexts(1);
}

static const test_suite suites[] = {
    {"aggregate",
     start_native,
     end_native,
     {builtin_cases, block_cases, handler_cases, recursion_cases, phase_cases, crossing_cases}},
    {"aggregate_threads",
     start_native,
     end_native,
     {builtin_thread_cases, block_thread_cases, recursion_thread_cases, phase_thread_cases}},
    {"many_contexts", start_native, end_native, {many_context_cases}},
    {"limits", start_native, end_native, {limit_cases}},
    {"statuses", start_native, end_native, {handle_cases, bad_access_cases, bad_aggregation_cases}},
    {"buffers", start_native, end_native, {buffer_cases}},
    {"habu", start_habu, shmem_finalize, {habu_cases, habu_handler_cases}},
    {"habu_threads", start_habu, shmem_finalize, {habu_thread_cases}},
    {"core", start_shmem, shmem_finalize, {heap_cases, access_cases, shmem_cases}},
    {"core_threads", start_shmem, shmem_finalize, {shmem_thread_cases}},
    {"regions", start_native, end_native, {region_cases, bad_region_cases}},
    {"regions_threads", start_native, end_native, {region_thread_cases}},
    {"passive", start_shmem, shmem_finalize, {passive_cases}},
    {"ordering", start_shmem, shmem_finalize, {ordering_cases}},
    {"ordering_threads", start_shmem, shmem_finalize, {ordering_thread_cases}},
    {"heap_growth", start_shmem, shmem_finalize, {heap_growth_cases}},
};

static void meet(void)
{
    CHECK_OK(peal_barrier());
}

int main(int argc, char **argv)
{
    return run_suite(suites, COUNT_OF(suites), meet, argc, argv);
}
