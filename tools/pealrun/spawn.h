/* Starting the PEs. */
#ifndef PEALRUN_SPAWN_H
#define PEALRUN_SPAWN_H

#include "job.h"
#include "options.h"

#include <signal.h>

/* Starts the command as each PE, with `mask` as its blocked signals. On failure the job is ending.
 * Call it from the main thread, before there is any other. */
void spawn_job(struct job *job, const struct options *options, const sigset_t *mask);

#endif
