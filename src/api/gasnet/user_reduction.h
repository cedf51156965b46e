/* Reductions by the client's own function, which runs wherever its handlers may. */
#ifndef PEAL_API_GASNET_USER_REDUCTION_H
#define PEAL_API_GASNET_USER_REDUCTION_H

#include <gasnet_coll.h>

#include "coll/team.h"

struct user_operation {
    gex_Coll_ReduceFn_t function;
    const void *cdata;
    size_t item_size, count;
};

/* Operands are combined in the order of their ranks. `root` may be COLL_TO_ALL. */
gex_Event_t user_reduction_start(const char *routine, struct team *team, int root, void *target,
                                 const void *source, struct user_operation operation);

/* Runs the function for each reduction that waits for it. True if anything happened. */
bool user_reductions_advance(void);

#endif
