/* What PE 0 has gathered for the report, and its two written forms. */
#ifndef PEAL_REPORT_DATA_H
#define PEAL_REPORT_DATA_H

#include <stdio.h>
#include <time.h>

#include "base/stats.h"

#define REPORT_ROUTINES 6

struct report_pe {
    char host_name[64];
    uint64_t host;
    uint64_t run_ns, waited_ns, threads;
    struct traffic sent;
    struct stats_routine routines[REPORT_ROUTINES]; /* those it waited in longest */
};

enum report_extent {
    REPORT_WHOLE,
    REPORT_CUT_SHORT, /* the job did not come to its end */
    REPORT_OF_PE_0,   /* the same, and only PE 0's counts are known */
};

struct report {
    enum report_extent extent;
    const char *command; /* the program and its arguments, each with a terminator */
    size_t command_size;
    const char *launcher;
    time_t started;
    int n_pes, n_hosts;
    const struct stats_totals *totals;
    const struct report_pe *pes;
    const struct traffic *map; /* a row for each source, of stats_columns targets */
};

static inline struct traffic report_sum(const struct traffic *cells, size_t count)
{
    struct traffic sum = {0};
    for (size_t i = 0; i < count; i++)
        sum = (struct traffic){sum.count + cells[i].count, sum.bytes + cells[i].bytes};
    return sum;
}

struct report_hints {
    size_t count;
    struct {
        char finding[256];
        const char *advice;
    } list[12];
};

/* What stands out in the data, in plain words. */
struct report_hints report_hints(const struct report *report);

/* Fills in a PE's counts and this host's name, and adds the counts to the job's. */
void report_add_pe(const struct stats_sums *sums, int n_pes, struct report_pe *pe,
                   struct stats_totals *totals, struct traffic *row);

/* As JSON or as a page, by the path's ending. False, with errno set, if it cannot. */
bool report_save(const char *path, const struct report *report);

/* The caller checks the stream for errors. */
void report_print_json(FILE *out, const struct report *report);
void report_print_page(FILE *out, const struct report *report);

#endif
