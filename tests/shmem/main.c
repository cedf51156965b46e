/* shmem-suites SUITE [CASE]: runs a suite's cases, or one of them, in a single job. */
#include "suites.h"

static void start(void)
{
    int provided = -1;
    CHECK_EQUAL(shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided), 0);
    CHECK_EQUAL(provided, SHMEM_THREAD_MULTIPLE);
}

static const test_suite suites[] = {
    {"calls",
     start,
     shmem_finalize,
     {team_cases, context_cases, session_cases, transfer_cases, atomic_cases, signal_cases,
      wait_cases, lock_cases, pointer_cases, empty_cases, deprecated_cases}},
    {"collectives",
     start,
     shmem_finalize,
     {collective_cases, typed_collective_cases, reduction_cases}},
    {"threads",
     start,
     shmem_finalize,
     {context_thread_cases, session_thread_cases, wait_thread_cases, lock_thread_cases,
      collective_thread_cases}},
};

int main(int argc, char **argv)
{
    return run_suite(suites, COUNT_OF(suites), shmem_barrier_all, argc, argv);
}
