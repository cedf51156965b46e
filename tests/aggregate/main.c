/* aggregate-suites SUITE [CASE]: runs a suite's cases, or one of them, in a single job. */
#include "suites.h"

#include <habu.h>
#include <shmem.h>
#include <stdio.h>
#include <string.h>

static const struct suite {
    const char *name;
    const test_case *lists[4];
} suites[] = {
    {"paths", {path_cases}},
    {"paths_threads", {path_thread_cases}},
    {"large", {large_cases, blocking_cases}},
    {"large_sample", {large_sample_cases}},
    {"large_threads", {large_thread_cases}},
    {"huge", {huge_cases}},
    {"statuses", {status_cases, location_cases, freeing_cases}},
    {"owners", {owner_cases, owner_thread_cases}},
    {"collectives", {collective_cases}},
    {"holders", {holder_thread_cases}},
    {"fairness", {fairness_cases}},
    {"memory", {memory_cases}},
};

static void keep_one_context(void)
{
    CHECK_OK(peal_contexts_set(1));
}

int main(int argc, char **argv)
{
    int ran = 0, provided;
    for (size_t i = 0; argc > 1 && i < COUNT_OF(suites); i++) {
        if (strcmp(argv[1], suites[i].name) != 0)
            continue;
        CHECK_EQUAL(shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided), 0);
        note_job();
        habu_init(MAX_THREADS);
        habu_set_num_contexts(1);
        for (const test_case *const *list = suites[i].lists; *list; list++)
            ran += run_cases(*list, argv[2], keep_one_context);
        shmem_finalize();
    }
    if (ran == 0)
        (void)fprintf(stderr, "usage: %s SUITE [CASE]\n", argv[0]);
    return ran == 0;
}
