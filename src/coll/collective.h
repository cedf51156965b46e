/* Collective operations on a team. They work on any memory, and the caller has checked that sizes
 * do not overflow. `routine` names the caller in messages.
 * A `_start` call returns at once; schedule_test or schedule_wait completes it. The others wait. */
#ifndef PEAL_COLL_COLLECTIVE_H
#define PEAL_COLL_COLLECTIVE_H

#include "coll/reduce_ops.h"
#include "coll/schedule.h"
#include "rma/strided.h"

#define COLL_TO_ALL (-1) /* in place of a root */

void coll_open(void);
void coll_close(void);

/* Every member gets the same bits. `target` is `source`, or does not overlap it. */
void coll_allreduce_start(struct collective *collective, const char *routine, struct team *team,
                          void *target, const void *source, size_t count,
                          const struct reduction *reduction);

/* A reduction by the program's own function, in the order of the ranks, to `root` or COLL_TO_ALL.
 * It ends only if the caller runs the steps that schedule_program_step returns. */
void coll_user_reduce_start(struct collective *collective, const char *routine, struct team *team,
                            int root, void *target, const void *source, size_t count,
                            size_t item_size);

/* Every member but the root gets the root's `source`; with `root_too`, the root does as well. */
void coll_broadcast_start(struct collective *collective, const char *routine, struct team *team,
                          int root, void *target, const void *source, size_t size, bool root_too);

/* Every member gets each member's `size` bytes, in the order of their ranks. */
void coll_allgather_start(struct collective *collective, const char *routine, struct team *team,
                          void *target, const void *source, size_t size);

/* An allgather whose members give different sizes has two calls. The first returns the offset of
 * each rank's block, and then the total size. The second frees that array. */
size_t *coll_allgatherv_offsets(const char *routine, struct team *team, size_t size);
void coll_allgatherv_start(struct collective *collective, const char *routine, struct team *team,
                           void *target, const void *source, size_t *offsets);

/* The reduction over the lower ranks, and with `inclusive` this one. An empty one is zero bytes. */
void coll_scan_start(struct collective *collective, const char *routine, struct team *team,
                     void *target, const void *source, size_t count,
                     const struct reduction *reduction, bool inclusive);

/* Part j of member i's `source` becomes part i of member j's `target`. The layout covers all the
 * parts, which have equal numbers of blocks. */
void coll_alltoall(const char *routine, struct team *team, void *target, const void *source,
                   const struct strided *layout);

void coll_barrier(const char *routine, struct team *team);

/* The world's barrier, as one step of a call with this signature, from signature_of. */
void coll_barrier_checked(const char *routine, uint64_t signature);

/* The barrier that ends the job. It matches no other call. */
void coll_last_barrier(const char *routine);

/* The sum of one value over the job. */
uint64_t coll_sum(const char *routine, uint64_t value);

/* An allreduce in place, as one step of a call with this signature. */
void coll_allreduce_checked(const char *routine, struct team *team, uint64_t signature,
                            void *values, size_t count, const struct reduction *reduction);

/* Replaces each value with the least `min` and the greatest `max` that any member gave. The job
 * ends if members give different signatures. */
void coll_min_max(const char *routine, struct team *team, uint64_t signature,
                  struct min_max *values, size_t count);

/* The same for one value, over the whole job. */
struct min_max coll_min_max_of(const char *routine, uint64_t value);

/* Collective, for a value whose `all` shows that PEs differ in it. Adds a phrase such as "the root
 * is 0 on PE 0 and 1 on PE 2". */
COLD void coll_describe_mismatch(const char *routine, struct text *text, const char *name,
                                 uint64_t value, struct min_max all);

#endif
