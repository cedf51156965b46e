/* GASNet-EX's remote atomic operations. */
#ifndef PEAL_GASNET_RATOMIC_H
#define PEAL_GASNET_RATOMIC_H

#include <gasnetex.h>

GASNETT_BEGIN_EXTERNC

typedef struct gex_impl_domain *gex_AD_t;
#define GEX_AD_INVALID ((gex_AD_t)0)

void gex_AD_Create(gex_AD_t *, gex_TM_t, gex_DT_t, gex_OP_t, gex_Flags_t);
void gex_AD_Destroy(gex_AD_t);
gex_Flags_t gex_AD_QueryFlags(gex_AD_t);
gex_TM_t gex_AD_QueryTM(gex_AD_t);
gex_DT_t gex_AD_QueryDT(gex_AD_t);
gex_OP_t gex_AD_QueryOps(gex_AD_t);
void gex_AD_SetCData(gex_AD_t, const void *);
void *gex_AD_QueryCData(gex_AD_t);

#define GEX_IMPL_EACH_TYPE(X) \
    X(I32, int32_t) X(U32, uint32_t) X(I64, int64_t) X(U64, uint64_t) X(FLT, float) X(DBL, double)

/* gex_AD_OpNB_[DATATYPE], gex_AD_OpNBI_[DATATYPE] */
#define GEX_IMPL_ATOMICS(NAME, T)                                                     \
    gex_Event_t gex_AD_OpNB_##NAME(gex_AD_t, T *, gex_Rank_t, void *, gex_OP_t, T, T, \
                                   gex_Flags_t);                                      \
    int gex_AD_OpNBI_##NAME(gex_AD_t, T *, gex_Rank_t, void *, gex_OP_t, T, T, gex_Flags_t);
GEX_IMPL_EACH_TYPE(GEX_IMPL_ATOMICS)

GASNETT_END_EXTERNC

#endif
