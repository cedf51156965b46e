/* What a suite gives peal-bench. To add one, define it here and list it in main.c.
 *
 * With BENCH_PORTABLE defined, the sources need only OpenSHMEM 1.4, so that bench/compare can
 * build them against another implementation. */
#ifndef BENCH_SUITE_H
#define BENCH_SUITE_H

#include "options.h"

enum {
    BENCH_EXIT_FAILED = 1,
    BENCH_EXIT_USAGE = 2
};

struct bench_suite {
    const char *name;
    const char *summary;
    const struct bench_option *options;
    /* The name of each case in turn, then NULL. */
    const char *(*case_name)(size_t number);
    /* What is wrong with the options taken together in this job, or NULL. */
    const char *(*objection)(void);
    /* Collective. Passes each selected case to bench_measure. */
    void (*run)(void);
};

extern const struct bench_suite bench_updates_suite, bench_latency_suite, bench_memory_suite,
    bench_collectives_suite;
/* Absent from a portable build. */
extern const struct bench_suite bench_messages_suite __attribute__((weak)),
    bench_mailbox_suite __attribute__((weak)), bench_queue_suite __attribute__((weak)),
    bench_streams_suite __attribute__((weak));

#endif
