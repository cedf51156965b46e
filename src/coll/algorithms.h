/* The algorithms that collectives are made of. Each only adds this member's steps to a schedule,
 * and takes O(log P) rounds unless it says otherwise. Sizes are in bytes. */
#ifndef PEAL_COLL_ALGORITHMS_H
#define PEAL_COLL_ALGORITHMS_H

#include "coll/schedule.h"

/* In a direct all-to-all, a round sends to this many members and receives from as many. */
#define PARTNERS_AT_ONCE 8

/* A buffer cut into one block for each rank: at `offsets`, or else every `each` bytes. */
struct blocks {
    size_t total, each;
    const size_t *offsets;
};

/* Where one of `count` blocks starts; `count` itself gives the end. */
size_t blocks_offset(const struct blocks *blocks, int block, int count);

/* How many ranks, from `rank` on, form its subtree in the binomial tree whose root is rank 0. Its
 * children are rank + 1, + 2, + 4 and so on, within that number. */
static inline int binomial_subtree(int rank, int size)
{
    return rank && (rank & -rank) < size - rank ? rank & -rank : size - rank;
}

/* All members get the reduction, with the same bits. With a size of 0 it is a barrier. */
void algorithm_allreduce(struct collective *collective, const struct group *group, void *target,
                         const void *source, size_t size);

/* Rank 0 gets the reduction; other targets are overwritten. */
void algorithm_reduce(struct collective *collective, const struct group *group, void *target,
                      const void *source, size_t size);

/* A reduction to rank 0 in the order of the ranks, made by STEP_PROGRAM steps. Returns where in the
 * schedule's scratch memory rank 0 has the result. */
const void *algorithm_reduce_by_program(struct collective *collective, const struct group *group,
                                        const void *source, size_t size);

/* Rank 0 gets one item for each `run` consecutive ranks, the reduction of theirs. `run` is a power
 * of two or the group's size. `items` has room for those of this member's subtree, and starts with
 * its own item followed by the operation's identity. */
void algorithm_reduce_runs(struct collective *collective, const struct group *group, void *items,
                           size_t item_size, int run);

/* All members but the root get the root's `source` in `target`. Leaves its last round open. */
void algorithm_broadcast(struct collective *collective, const struct group *group, int root,
                         void *target, const void *source, size_t size);

/* Each member has its own block in `target`, and gets the others. */
void algorithm_allgather(struct collective *collective, const struct group *group, void *target,
                         struct blocks blocks);

/* As coll_alltoall, with parts of `size` bytes, and as coll_scan_start. Both use the schedule's
 * scratch memory. */
void algorithm_alltoall(struct collective *collective, const struct group *group, char *target,
                        const char *source, size_t size);
void algorithm_scan(struct collective *collective, const struct group *group, void *target,
                    const void *source, size_t size, bool inclusive);

/* These choose among the above for a whole team. Where it has two levels, the members on each host
 * work among themselves, and only one of them, the leader, talks to other hosts. */
void hierarchy_allreduce(struct collective *collective, const struct team *team, void *target,
                         const void *source, size_t size);
void hierarchy_broadcast(struct collective *collective, const struct team *team, int root,
                         void *target, const void *source, size_t size);
void hierarchy_allgather(struct collective *collective, const struct team *team, char *target,
                         struct blocks blocks);

#endif
