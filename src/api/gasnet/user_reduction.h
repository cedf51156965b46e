/* Reductions by the client's own function. The core's progress thread runs none of the program's
 * code, so these go in steps: the core moves the operands, and the program's threads combine them.
 */
#ifndef PEAL_API_GASNET_USER_REDUCTION_H
#define PEAL_API_GASNET_USER_REDUCTION_H

#include <gasnet_coll.h>

#include "coll/team.h"

#define TO_ALL (-1)

struct user_operation {
    gex_Coll_ReduceFn_t function;
    const void *cdata;
    size_t item_size, count;
};

/* Operands are combined in the order of their ranks. `root` may be TO_ALL. */
gex_Event_t user_reduction_start(const char *routine, struct team *team, int root, void *target,
                                 const void *source, struct user_operation operation);

/* Takes every step that is due. True if there was any. */
bool user_reductions_advance(void);

#endif
