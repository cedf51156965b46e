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

/* What a barrier does if a container has dropped operations: see container_note_loss. */
enum on_losses {
    KEEP_LOSSES,
    REPORT_LOSSES /* return PEAL_ERR_MEMORY, once */
};

/* The barrier, for `count` contexts that the calling thread drives. */
peal_status contexts_barrier(const char *routine, int first, int count, enum on_losses on_losses);

/* Completes operations before a collective call, finalizing or exit. It uses the call's own team,
 * and gives up after one wave if another thread holds a context anywhere in the job. */
void contexts_complete(const char *routine, struct team *team, enum completion_cause cause);

/* What deferred_before_collective does on the world team, but with REPORT_LOSSES. */
peal_status contexts_complete_and_report(const char *routine);

/* As peal_context_phase. */
uint64_t context_phase(int number);

/* Ends the job if a context that no thread has entered holds an operation, in any form. */
void contexts_require_empty(const char *routine);

#endif
