/* GASNet-EX's simple types and constants, for a client's own headers. Clients assert the values. */
#ifndef PEAL_GASNET_FWD_H
#define PEAL_GASNET_FWD_H

#include <stdint.h>

typedef uint32_t gex_Rank_t;
#define GEX_RANK_INVALID (~(gex_Rank_t)0)

typedef uint16_t gex_EP_Index_t;
typedef void *gex_Addr_t;

typedef struct {
    gex_Rank_t gex_rank;
    gex_EP_Index_t gex_ep_index;
} gex_EP_Location_t;

typedef struct gex_impl_event *gex_Event_t;
#define GEX_EVENT_INVALID ((gex_Event_t)(uintptr_t)0)
#define GEX_EVENT_NO_OP ((gex_Event_t)(uintptr_t)1)
#define GEX_EVENT_NOW ((gex_Event_t *)(uintptr_t)1)
#define GEX_EVENT_DEFER ((gex_Event_t *)(uintptr_t)2)
#define GEX_EVENT_GROUP ((gex_Event_t *)(uintptr_t)3)

typedef uint32_t gex_DT_t;
#define GEX_DT_I32 0x01U
#define GEX_DT_U32 0x02U
#define GEX_DT_I64 0x04U
#define GEX_DT_U64 0x08U
#define GEX_DT_FLT 0x10U
#define GEX_DT_DBL 0x20U
#define GEX_DT_USER 0x40U

typedef uint32_t gex_OP_t;
#define GEX_OP_TO_FETCHING(op) ((op) << 15)
#define GEX_OP_TO_NONFETCHING(op) ((op) >> 15)
#define GEX_OP_AND 0x001U
#define GEX_OP_OR 0x002U
#define GEX_OP_XOR 0x004U
#define GEX_OP_ADD 0x008U
#define GEX_OP_SUB 0x010U
#define GEX_OP_MULT 0x020U
#define GEX_OP_MIN 0x040U
#define GEX_OP_MAX 0x080U
#define GEX_OP_INC 0x100U
#define GEX_OP_DEC 0x200U
#define GEX_OP_SET 0x400U
#define GEX_OP_CAS 0x800U
#define GEX_OP_FAND GEX_OP_TO_FETCHING(GEX_OP_AND)
#define GEX_OP_FOR GEX_OP_TO_FETCHING(GEX_OP_OR)
#define GEX_OP_FXOR GEX_OP_TO_FETCHING(GEX_OP_XOR)
#define GEX_OP_FADD GEX_OP_TO_FETCHING(GEX_OP_ADD)
#define GEX_OP_FSUB GEX_OP_TO_FETCHING(GEX_OP_SUB)
#define GEX_OP_FMULT GEX_OP_TO_FETCHING(GEX_OP_MULT)
#define GEX_OP_FMIN GEX_OP_TO_FETCHING(GEX_OP_MIN)
#define GEX_OP_FMAX GEX_OP_TO_FETCHING(GEX_OP_MAX)
#define GEX_OP_FINC GEX_OP_TO_FETCHING(GEX_OP_INC)
#define GEX_OP_FDEC GEX_OP_TO_FETCHING(GEX_OP_DEC)
#define GEX_OP_SWAP GEX_OP_TO_FETCHING(GEX_OP_SET)
#define GEX_OP_FCAS GEX_OP_TO_FETCHING(GEX_OP_CAS)
#define GEX_OP_CSWAP GEX_OP_FCAS
#define GEX_OP_GET 0x08000000U
#define GEX_OP_USER 0x40000000U
#define GEX_OP_USER_NC 0x80000000U

/* Flags of unrelated calls share bits. */
typedef uint32_t gex_Flags_t;

/* Communication */
#define GEX_FLAG_IMMEDIATE 0x0001U
#define GEX_FLAG_SELF_SEG_UNKNOWN 0x0008U
#define GEX_FLAG_SELF_SEG_SOME 0x0010U
#define GEX_FLAG_SELF_SEG_BOUND 0x0020U
#define GEX_FLAG_PEER_SEG_UNKNOWN 0x0080U
#define GEX_FLAG_PEER_SEG_SOME 0x0100U
#define GEX_FLAG_PEER_SEG_BOUND 0x0200U
#define GEX_FLAG_AM_PREPARE_LEAST_CLIENT 0x0800U
#define GEX_FLAG_AM_PREPARE_LEAST_ALLOC 0x1000U
#define GEX_FLAG_PEER_NEVER_NBRHD 0x4000U
#define GEX_FLAG_PEER_NEVER_SELF 0x8000U

/* Atomic operations, and their domains */
#define GEX_FLAG_AD_REL 0x0002U
#define GEX_FLAG_AD_ACQ 0x0004U
#define GEX_FLAG_AD_MY_RANK 0x0800U
#define GEX_FLAG_AD_MY_NBRHD 0x1000U
#define GEX_FLAG_RANK_IS_JOBRANK 0x2000U
#define GEX_FLAG_AD_FAVOR_MY_RANK 0x0001U
#define GEX_FLAG_AD_FAVOR_MY_NBRHD 0x0002U
#define GEX_FLAG_AD_FAVOR_REMOTE 0x0004U

/* Handlers */
#define GEX_FLAG_AM_SHORT 0x0001U
#define GEX_FLAG_AM_MEDIUM 0x0002U
#define GEX_FLAG_AM_LONG 0x0004U
#define GEX_FLAG_AM_MEDLONG (GEX_FLAG_AM_MEDIUM | GEX_FLAG_AM_LONG)
#define GEX_FLAG_AM_REQUEST 0x0008U
#define GEX_FLAG_AM_REPLY 0x0010U
#define GEX_FLAG_AM_REQREP (GEX_FLAG_AM_REQUEST | GEX_FLAG_AM_REPLY)

/* Clients */
#define GEX_FLAG_USES_GASNET1 0x0001U
#define GEX_FLAG_DEFER_THREADS 0x0002U

/* Teams */
#define GEX_FLAG_TM_SCRATCH_SIZE_MIN 0x0001U
#define GEX_FLAG_TM_SCRATCH_SIZE_RECOMMENDED 0x0002U
#define GEX_FLAG_TM_GLOBAL_SCRATCH 0x0004U
#define GEX_FLAG_TM_LOCAL_SCRATCH 0x0008U
#define GEX_FLAG_TM_SYMMETRIC_SCRATCH 0x0010U
#define GEX_FLAG_TM_NO_SCRATCH 0x0020U
#define GEX_FLAG_GLOBALLY_QUIESCED 0x2000U

#endif
