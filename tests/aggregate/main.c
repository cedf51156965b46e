/* aggregate-suites SUITE [CASE]: runs a suite's cases, or one of them, in a single job. */
#include "suites.h"

#include <habu.h>
#include <shmem.h>

static void start(void)
{
    int provided;
    CHECK_EQUAL(shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided), 0);
    habu_init(MAX_THREADS);
    habu_set_num_contexts(1);
}

static const test_suite suites[] = {
    {"paths", start, shmem_finalize, {path_cases}},
    {"paths_threads", start, shmem_finalize, {path_thread_cases}},
    {"large", start, shmem_finalize, {large_cases, blocking_cases}},
    {"large_sample", start, shmem_finalize, {large_sample_cases}},
    {"large_threads", start, shmem_finalize, {large_thread_cases}},
    {"huge", start, shmem_finalize, {huge_cases}},
    {"statuses", start, shmem_finalize, {status_cases, location_cases, freeing_cases}},
    {"owners", start, shmem_finalize, {owner_cases, owner_thread_cases}},
    {"collectives", start, shmem_finalize, {collective_cases}},
    {"holders", start, shmem_finalize, {holder_thread_cases}},
    {"fairness", start, shmem_finalize, {fairness_cases}},
    {"memory", start, shmem_finalize, {memory_cases}},
};

static void keep_one_context(void)
{
    CHECK_OK(peal_contexts_set(1));
}

int main(int argc, char **argv)
{
    return run_suite(suites, COUNT_OF(suites), keep_one_context, argc, argv);
}
