/* Helpers for tests that run as a job. */
#ifndef PEAL_TESTS_HARNESS_JOB_H
#define PEAL_TESTS_HARNESS_JOB_H

#include <peal.h>

#include "check.h"

#define MAX_PES 64
#define MAX_THREADS 4

/* Lists of cases that share one job, which `start` and `end` initialize and finalize. */
typedef struct test_suite {
    const char *name;
    void (*start)(void);
    void (*end)(void);
    const test_case *lists[12];
} test_suite;

/* The whole of main, for a program whose arguments are SUITE [CASE]. */
int run_suite(const test_suite *suites, size_t count, void (*after_each)(void), int argc,
              char **argv);

/* A case that is a whole job, and ends in its own way. mistakes/cases.sh runs these, and expects
 * `pattern` on standard error. */
typedef struct test_ending {
    const char *group, *name;
    void (*run)(void);
    const char *pattern;
} test_ending;

/* The whole of main. With the argument GROUP it lists that group, and with GROUP CASE it starts
 * OpenSHMEM and runs the case. */
int run_ending(const test_ending *endings, size_t count, int argc, char **argv);

/* Set by note_job, once Peal is running. */
extern int me, n_pes;
void note_job(void);

/* The PE `steps` further round the ring; steps may be negative. */
int pe_after(int pe, int steps);

/* Collective. */
int64_t sum_over_pes(int64_t value);
void *symmetric(size_t size);

/* A barrier made of atomics, which completes no aggregated operation. */
void meet_without_a_collective(void);

/* Ends a sanitized program as skipped. Collective. */
void skip_if_sanitized(const char *reason);

#endif
