/* shmem-suites SUITE [CASE]: runs a suite's cases, or one of them, in a single job. */
#include "suites.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    const test_case *lists[12];
} suites[] = {
    {"calls",
     {team_cases, context_cases, session_cases, transfer_cases, atomic_cases, signal_cases,
      wait_cases, lock_cases, pointer_cases, empty_cases, deprecated_cases}},
    {"collectives", {collective_cases, typed_collective_cases, reduction_cases}},
    {"threads",
     {context_thread_cases, session_thread_cases, wait_thread_cases, lock_thread_cases,
      collective_thread_cases}},
};

static int run_list(const test_case *list, const char *only)
{
    int ran = 0;
    for (const test_case *next = list; next->name; next++) {
        if (only && strcmp(only, next->name) != 0)
            continue;
        if (me == 0)
            printf("%s\n", next->name);
        describe("%s", next->name);
        next->run();
        shmem_barrier_all();
        ran++;
    }
    return ran;
}

int main(int argc, char **argv)
{
    int provided = -1, ran = 0;
    CHECK_EQUAL(shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided), 0);
    CHECK_EQUAL(provided, SHMEM_THREAD_MULTIPLE);
    note_job();
    for (size_t i = 0; argc > 1 && i < COUNT_OF(suites); i++)
        if (strcmp(argv[1], suites[i].name) == 0)
            for (const test_case *const *list = suites[i].lists; *list; list++)
                ran += run_list(*list, argv[2]);
    shmem_finalize();
    if (ran == 0)
        (void)fprintf(stderr, "usage: %s SUITE [CASE]\n", argv[0]);
    return ran == 0;
}
