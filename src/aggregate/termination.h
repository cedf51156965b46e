/* Finding out that every aggregated operation in the job has run. */
#ifndef PEAL_AGGREGATE_TERMINATION_H
#define PEAL_AGGREGATE_TERMINATION_H

#include "aggregate/context.h"
#include "coll/deferred.h"

void barrier_open(void);
void barrier_close(void);

/* The barrier, for `count` contexts that the calling thread drives. */
void contexts_barrier(const char *routine, int first, int count);

/* As in struct deferred_hooks. */
void contexts_complete(const char *routine, struct team *team, enum completion_cause cause);

/* The operations that the context holds, in any form. */
uint64_t context_count_operations(struct context *context);

/* Ends the job, because so many operations will never run. */
_Noreturn COLD void operations_lost(const char *routine, uint64_t count);

#endif
