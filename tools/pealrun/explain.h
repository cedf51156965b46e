/* Puts snapshots of a job into words, with one line for each group of threads in the same state. */
#ifndef PEALRUN_EXPLAIN_H
#define PEALRUN_EXPLAIN_H

#include "snapshot.h"

/* Lines of text, which the caller frees. Reorders the snapshots. */
char *explain(struct snapshot *snapshots, size_t count, int n_pes, uint64_t job_ns);

#endif
