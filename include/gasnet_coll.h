/* GASNet-EX's broadcast and reductions. */
#ifndef PEAL_GASNET_COLL_H
#define PEAL_GASNET_COLL_H

#include <gasnetex.h>

GASNETT_BEGIN_EXTERNC

/* Takes the left operands, the right ones which it replaces, their count and the client's data. */
typedef void (*gex_Coll_ReduceFn_t)(const void *, void *, size_t, const void *);

gex_Event_t gex_Coll_BroadcastNB(gex_TM_t, gex_Rank_t, void *, const void *, size_t, gex_Flags_t);
gex_Event_t gex_Coll_ReduceToOneNB(gex_TM_t, gex_Rank_t, void *, const void *, gex_DT_t, size_t,
                                   size_t, gex_OP_t, gex_Coll_ReduceFn_t, void *, gex_Flags_t);
gex_Event_t gex_Coll_ReduceToAllNB(gex_TM_t, void *, const void *, gex_DT_t, size_t, size_t,
                                   gex_OP_t, gex_Coll_ReduceFn_t, void *, gex_Flags_t);

GASNETT_END_EXTERNC

#endif
