/* The lists of cases that main.c groups into suites, and sizes that several of them rely on. */
#ifndef PEAL_TESTS_AGGREGATE_SUITES_H
#define PEAL_TESTS_AGGREGATE_SUITES_H

#include "job/arrays.h"

/* A context's part of an array that is well past the size from which its updates are blocked. */
#define LARGE_PART (13 * MIB)

/* More single operations than may be in flight to one context. */
#define PAST_THE_WINDOWS 80000

/* The cases in the lists named "thread" start threads; the others start none. */
extern const test_case path_cases[], path_thread_cases[], large_cases[], large_sample_cases[],
    large_thread_cases[], blocking_cases[], huge_cases[], status_cases[], location_cases[],
    owner_cases[], owner_thread_cases[], collective_cases[], holder_thread_cases[], freeing_cases[],
    fairness_cases[], memory_cases[];

/* A collective call over the whole job. */
typedef struct collective_call {
    const char *name;
    void (*run)(void);
} collective_call;

/* Every kind of them; the list ends with an empty one. They may be called between these two. */
extern const collective_call collective_calls[];
void collective_calls_open(void);
void collective_calls_close(void);

#endif
