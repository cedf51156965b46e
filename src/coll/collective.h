/* Collective operations on a team. Each takes O(log P) rounds, and works on any memory.
 * The caller has checked that sizes do not overflow.
 * A `_start` call returns at once; coll/schedule.h tests and ends the collective.
 * `routine` names the caller in messages. */
#ifndef PEAL_COLL_COLLECTIVE_H
#define PEAL_COLL_COLLECTIVE_H

#include "coll/reduce_ops.h"
#include "coll/schedule.h"
#include "rma/strided.h"

void collectives_open(void);
void collectives_close(void);

/* Every member gets the same bits. `target` is `source`, or does not overlap it. */
void collective_reduce_start(struct collective *collective, const char *routine, struct team *team,
                             void *target, const void *source, size_t count,
                             const struct reduction *reduction);

/* Every member but the root gets the root's `source`; with `root_too`, the root does as well. */
void collective_broadcast_start(struct collective *collective, const char *routine,
                                struct team *team, int root, void *target, const void *source,
                                size_t size, bool root_too);

/* Each member's `size` bytes, in the order of their ranks. */
void collective_gather_start(struct collective *collective, const char *routine, struct team *team,
                             void *target, const void *source, size_t size);

/* Block j of member i's `source` becomes block i of member j's `target`; blocks of `size` bytes.
 * Large ones go straight to each member, in O(P) messages. */
void coll_alltoall_start(struct collective *collective, const char *routine, struct team *team,
                         void *target, const void *source, size_t size);

/* The reduction over the lower ranks, and with `inclusive` this one. An empty one is zero bytes. */
void coll_scan_start(struct collective *collective, const char *routine, struct team *team,
                     void *target, const void *source, size_t count,
                     const struct reduction *reduction, bool inclusive);

/* The first half of a gather whose members give different sizes: waits, and returns the running
 * totals, one for each rank and then the whole. The second half takes them over. */
size_t *coll_allgatherv_offsets(const char *routine, struct team *team, size_t size);
void coll_allgatherv_start(struct collective *collective, const char *routine, struct team *team,
                           void *target, const void *source, size_t *offsets);

/* These wait. The last barrier is the job's, and meets only its like. */
void collective_barrier(const char *routine, struct team *team);
void collective_last_barrier(const char *routine);

/* Replaces each value with the least that any PE of the job gave. */
void collective_least(const char *routine, uint64_t *values, size_t count);

/* The world's barrier, and that reduction on any team, as the first step of a call with a
 * signature of its own. */
void collective_meet(const char *routine, enum collective_kind kind, uint64_t detail);
void collective_agree(const char *routine, struct team *team, enum collective_kind kind,
                      uint64_t detail, uint64_t *values, size_t count);

/* The world's barrier, as one step of a call with this signature, from signature_of. */
void coll_barrier_checked(const char *routine, uint64_t signature);

/* Replaces each value with the least `min` and the greatest `max` that any member gave. The job
 * ends if members give different signatures. */
void coll_min_max(const char *routine, struct team *team, uint64_t signature,
                  struct min_max *values, size_t count);

/* An all-to-all that waits. The layout covers every member's share, each of as many blocks. */
void coll_alltoall_strided(const char *routine, struct team *team, void *target, const void *source,
                           const struct strided *layout);

#endif
