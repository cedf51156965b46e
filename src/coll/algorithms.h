/* The communication patterns that collectives are made of. Each adds rounds to a schedule. */
#ifndef PEAL_COLL_ALGORITHMS_H
#define PEAL_COLL_ALGORITHMS_H

#include "coll/schedule.h"

/* A buffer cut in one block for each rank: at `offsets`, or else every `each` bytes. */
struct blocks {
    size_t total, each;
    const size_t *offsets;
};

/* Where one of `count` blocks starts; `count` itself gives the end. */
size_t blocks_offset(const struct blocks *blocks, int block, int count);

/* All members get the reduction of `size` bytes. With a size of 0 it is a barrier. */
void algorithm_allreduce(struct collective *collective, const struct group *group, void *target,
                         const void *source, size_t size);

/* Rank 0 gets the reduction; other targets are overwritten. */
void algorithm_reduce(struct collective *collective, const struct group *group, void *target,
                      const void *source, size_t size);

/* All members but the root get the root's `source` in `target`. Leaves its last round open. */
void algorithm_broadcast(struct collective *collective, const struct group *group, int root,
                         void *target, const void *source, size_t size);

/* Each member has its own block in `target`, and gets the others. */
void algorithm_allgather(struct collective *collective, const struct group *group, void *target,
                         struct blocks blocks);

/* These two, in shuffle.c, are as in coll/collective.h, and use the schedule's scratch memory. */
void algorithm_alltoall(struct collective *collective, const struct group *group, char *target,
                        const char *source, size_t size);
void algorithm_scan(struct collective *collective, const struct group *group, void *target,
                    const void *source, size_t size, bool inclusive);

#endif
