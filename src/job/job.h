/* Starting and ending the job. All interfaces share one job, however a program mixes them. */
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

extern HIDDEN THREAD_LOCAL bool job_thread_in_collective;

/* For a collective call that runs the program's code, which may then make no other. */
static inline void job_set_in_collective(bool in_collective)
{
    job_thread_in_collective = in_collective;
}

static inline bool job_allows_collective(void)
{
    return job_running() && !progress_in_handler() && !job_thread_in_collective;
}

/* Collective, as peal_init and peal_finalize. They nest: only the first start and the last stop
 * open and close the job. If a program exits with status 0 without stopping, an exit handler stops
 * it. `routine` names the caller in messages. */
peal_status job_start(void);
peal_status job_stop(const char *routine);

/* Registers `release` to be called once by the last job_stop, after messages have ceased. Any
 * thread may call this, and repeating it does nothing. */
void job_at_stop(void (*release)(void));

/* Completes this PE's one-sided operations, then waits for every PE. */
void job_barrier(const char *routine);

/* For an interface that lets a program exit with collective calls unmatched. */
void job_abandon_collectives(void);

/* Ends every PE, and the job with `status`. */
_Noreturn void job_exit(const char *routine, int status);

#endif
