/* Four-counter termination detection (Mattern, 1987). In each wave, every context adds up the
 * batches that it has sent and those that it has run. If the job has sent no more by one wave than
 * it had run by the wave before, nothing was in flight between the two. One wave is enough if
 * nothing has been sent since the last detection. */
#ifndef PEAL_AGGREGATE_TERMINATION_H
#define PEAL_AGGREGATE_TERMINATION_H

#include "aggregate/context.h"
#include "coll/deferred.h"

void barrier_open(void);
void barrier_close(void);

/* The barrier, for `count` contexts that the calling thread drives. */
void contexts_barrier(const char *routine, int first, int count);

/* Completes operations before a collective call, finalizing or exit. It uses the call's own team,
 * and gives up after one wave if another thread holds a context anywhere in the job. */
void contexts_complete(const char *routine, struct team *team, enum completion_cause cause);

/* Ends the job if a context that no thread has entered holds an operation, in any form. */
void contexts_require_empty(const char *routine);

#endif
