/* The job's life: one start and one end, whichever interfaces a program mixes. */
#ifndef PEAL_JOB_JOB_H
#define PEAL_JOB_JOB_H

#include <peal.h>
#include <stdbool.h>

#include "progress/progress.h"
#include "transport/topology.h"

/* topology()->pe and topology()->n_pes name this PE and the job's size while this is true. */
static inline bool job_running(void)
{
    return topology()->n_pes > 0;
}

/* Whether this process has ever started a job. */
bool job_has_run(void);

static inline bool job_allows_collective(void)
{
    return job_running() && !progress_in_handler();
}

/* Counted and collective, as peal_init and peal_finalize. A program that exits with status 0
 * while the job runs is stopped on its way out. `routine` names the caller in messages. */
peal_status job_start(void);
peal_status job_stop(const char *routine);

/* Has the job's last stop call `release`, once, when messages have ceased. Any thread may. */
void job_at_stop(void (*release)(void));

/* Completes this PE's one-sided operations, then waits for every PE. */
void job_barrier(const char *routine);

/* For an interface that lets a program exit with collective calls unmatched. */
void job_abandon_collectives(void);

/* Ends every PE, and the job with `status`. */
_Noreturn void job_exit(const char *routine, int status);

#endif
