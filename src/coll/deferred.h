/* Hooks for an upper layer that defers operations. A collective over all PEs, and finalizing,
 * complete those operations first, and the heap reports what it frees. */
#ifndef PEAL_COLL_DEFERRED_H
#define PEAL_COLL_DEFERRED_H

#include "coll/team.h"
#include "transport/topology.h"

enum completion_cause {
    BEFORE_COLLECTIVE,
    BEFORE_FINALIZING,
    BEFORE_EXIT /* the program's memory may have gone, so nothing may run any more */
};

struct deferred_hooks {
    /* Collective on `team`, which is the whole job. */
    void (*complete)(const char *routine, struct team *team, enum completion_cause cause);
    /* This part of the heap is no longer allocated. */
    void (*freed)(const void *start, size_t size);
};

/* Collective. From now on the hooks are called. */
void deferred_open(const char *routine, const struct deferred_hooks *hooks);
void deferred_close(void);

/* These do nothing while no hooks are set. */
void deferred_complete(const char *routine, struct team *team, enum completion_cause cause);
void deferred_note_freed(const void *start, size_t size);

/* The first step of each blocking collective call of the program's. Returns `team`, which may be
 * NULL. */
static inline struct team *deferred_before_collective(const char *routine, struct team *team)
{
    if (team && team->all.size == topology()->n_pes)
        deferred_complete(routine, team, BEFORE_COLLECTIVE);
    return team;
}

#endif
