/* As in coll/algorithms.h, but for a whole team. Where the team has two levels, the members on each
 * host work among themselves, and only one of them, the leader, talks to other hosts. */
#ifndef PEAL_COLL_HIERARCHY_H
#define PEAL_COLL_HIERARCHY_H

#include "coll/algorithms.h"

void hierarchy_allreduce(struct collective *collective, const struct team *team, void *target,
                         const void *source, size_t size);
void hierarchy_broadcast(struct collective *collective, const struct team *team, int root,
                         void *target, const void *source, size_t size);
void hierarchy_allgather(struct collective *collective, const struct team *team, char *target,
                         struct blocks blocks);

#endif
