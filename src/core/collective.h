/* Collective operations on a team. Each takes O(log P) rounds, and works on any memory.
 * A `_start` call returns at once; core/schedule.h tests and ends the collective.
 * `routine` names the caller in messages. */
#ifndef PEAL_CORE_COLLECTIVE_H
#define PEAL_CORE_COLLECTIVE_H

#include "core/schedule.h"

void collectives_open(void);
void collectives_close(void);

/* Every member gets the same bits. `target` is `source`, or does not overlap it. */
void collective_reduce_start(struct collective *collective, const char *routine, struct team *team,
                             void *target, const void *source, size_t count,
                             const struct reduction *reduction);

/* Each member's `size` bytes, in the order of their ranks. */
void collective_gather_start(struct collective *collective, const char *routine, struct team *team,
                             void *target, const void *source, size_t size);

/* These wait. The last barrier is the job's, and meets only its like. */
void collective_barrier(const char *routine, struct team *team);
void collective_last_barrier(const char *routine);

/* Replaces each value with the least that any PE of the job gave. */
void collective_least(const char *routine, uint64_t *values, size_t count);

extern const struct reduction reduction_sum_u64;

#endif
