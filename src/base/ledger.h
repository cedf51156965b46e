/* Where a PE keeps the counters of base/stats.h. Under pealrun it is memory that the two share, so
 * that pealrun can write the report of a job that fails, however its PEs died. */
#ifndef PEAL_BASE_LEDGER_H
#define PEAL_BASE_LEDGER_H

#include <stdatomic.h>

#include "base/stats.h"

#define LEDGER_SHEETS                                                           \
    128 /* the counts of further threads are missing from a failed job's report \
         */
#define LEDGER_SIZE round_up(sizeof(struct ledger), 65536)

/* One thread's. When that exits, the next new thread counts on in it. */
struct sheet {
    struct sheet *next;
    bool taken;
    struct stats_totals totals;
    uint64_t waited_ns;
    const char *keys[STATS_ROUTINES]; /* the addresses of the routines' names, in the PE */
    struct stats_routine routines[STATS_ROUTINES];
    struct traffic row[STATS_MAX_COLUMNS];
};

struct ledger {
    atomic_bool counting;
    atomic_bool settled; /* nothing has been counted since PE 0 last tried to write the report */
    atomic_int host;
    atomic_uint n_sheets;
    struct sheet sheets[LEDGER_SHEETS];
};

/* Before stats_start. NULL is none. */
void stats_use_ledger(struct ledger *ledger);

/* Adds a sheet's counts to the sums. It may come from another process, and is not trusted. */
void sheet_add(const struct sheet *sheet, int columns, struct stats_sums *sums);

/* After a PE's last sheet: puts the routines longest first, and drops negative counts. */
void sheets_conclude(int columns, struct stats_sums *sums);

#endif
