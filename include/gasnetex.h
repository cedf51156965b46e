/* The GASNet-EX interface, version 0.19 of its specification; docs/gasnet.md lists what is absent.
 * Names that start with gex_impl or GEX_IMPL serve the macros here, and are not for programs. */
#ifndef PEAL_GASNETEX_H
#define PEAL_GASNETEX_H

/* A program may have defined its choice as nothing, and test it with #if. */
#if defined(GASNET_SEQ) + defined(GASNET_PARSYNC) + defined(GASNET_PAR) > 1
#error "Define at most one of GASNET_SEQ, GASNET_PARSYNC and GASNET_PAR"
#elif defined(GASNET_SEQ)
#undef GASNET_SEQ
#define GASNET_SEQ 1
#define GEX_IMPL_THREADS "SEQ"
#elif defined(GASNET_PARSYNC)
#undef GASNET_PARSYNC
#define GASNET_PARSYNC 1
#define GEX_IMPL_THREADS "PARSYNC"
#else
#undef GASNET_PAR
#define GASNET_PAR 1
#define GEX_IMPL_THREADS "PAR"
#endif

#include <gasnet_fwd.h>
#include <gasnet_tools.h>

#define GEX_SPEC_VERSION_MAJOR 0
#define GEX_SPEC_VERSION_MINOR 19
#define GASNET_SPEC_VERSION_MAJOR 1
#define GASNET_SPEC_VERSION_MINOR 8
#define GASNET_RELEASE_VERSION_MAJOR GASNETT_RELEASE_VERSION_MAJOR
#define GASNET_RELEASE_VERSION_MINOR GASNETT_RELEASE_VERSION_MINOR
#define GASNET_RELEASE_VERSION_PATCH GASNETT_RELEASE_VERSION_PATCH

#define GASNET_CONDUIT_PEAL 1
#define GASNET_CONDUIT_NAME PEAL
#define GASNET_CONDUIT_NAME_STR "PEAL"
#define GASNET_CORE_NAME PEAL
#define GASNET_CORE_NAME_STR "PEAL"
#define GASNET_CORE_VERSION 1.0
#define GASNET_CORE_VERSION_STR "1.0"
#define GASNET_CONFIG_STRING "SPEC=0.19,CONDUIT=PEAL,THREADMODEL=" GEX_IMPL_THREADS ",SEGMENT=FAST"
#define GASNET_SEGMENT_FAST 1
#define GASNET_ALIGNED_SEGMENTS 0
#define GASNET_PSHM 1
#define GASNET_PAGESIZE GASNETT_PAGESIZE
#define GASNET_MAXNODES 0x7fffffffU
#define GASNET_MAXEPS 1
#define GASNET_HIDDEN_AM_CONCURRENCY_LEVEL 0

#define GASNET_OK 0
#define GASNET_ERR_NOT_INIT 10001
#define GASNET_ERR_RESOURCE 10002
#define GASNET_ERR_BAD_ARG 10003
#define GASNET_ERR_NOT_READY 10004
#define GASNET_ERR_BARRIER_MISMATCH 10005

/* Peal finds a thread's state by itself. */
typedef void *gasnet_threadinfo_t;
#define GASNET_GET_THREADINFO() ((gasnet_threadinfo_t)0)
#define GASNET_POST_THREADINFO(info) ((void)(info))
#define GASNET_BEGIN_FUNCTION() ((void)0)

GASNETT_BEGIN_EXTERNC

typedef struct gex_impl_client *gex_Client_t;
typedef struct gex_impl_endpoint *gex_EP_t;
typedef struct gex_impl_team *gex_TM_t;
typedef struct gex_impl_segment *gex_Segment_t;
#define GEX_CLIENT_INVALID ((gex_Client_t)0)
#define GEX_EP_INVALID ((gex_EP_t)0)
#define GEX_TM_INVALID ((gex_TM_t)0)
#define GEX_SEGMENT_INVALID ((gex_Segment_t)0)

typedef struct {
    void *gex_addr;
    size_t gex_len;
} gex_Memvec_t;

/* ---- The client and the system ---- */

int gex_impl_init(gex_Client_t *, gex_EP_t *, gex_TM_t *, const char *, gex_Flags_t, int);

static inline int gex_Client_Init(gex_Client_t *gex_client, gex_EP_t *gex_ep, gex_TM_t *gex_tm,
                                  const char *gex_name, int *gex_argc, char ***gex_argv,
                                  gex_Flags_t gex_flags)
{
    (void)gex_argc;
    (void)gex_argv;
#ifdef GASNET_SEQ
    return gex_impl_init(gex_client, gex_ep, gex_tm, gex_name, gex_flags, 0);
#else
    return gex_impl_init(gex_client, gex_ep, gex_tm, gex_name, gex_flags, 1);
#endif
}

GASNETT_NORETURN void gasnet_exit(int);
const char *gasnet_ErrorName(int);
const char *gasnet_ErrorDesc(int);
#define gasnet_getenv gasnett_getenv

gex_Flags_t gex_Client_QueryFlags(gex_Client_t);
const char *gex_Client_QueryName(gex_Client_t);
void gex_Client_SetCData(gex_Client_t, const void *);
void *gex_Client_QueryCData(gex_Client_t);

typedef const struct gex_impl_rank_info {
    gex_Rank_t gex_jobrank;
} gex_RankInfo_t;

typedef struct {
    const char *gex_device_list;
    unsigned gex_thread_roles;
    void *(*gex_progress_fn)(void *);
    void *gex_progress_arg;
} gex_ProgressThreadInfo_t;
#define GEX_THREAD_ROLE_RCV 1U
#define GEX_THREAD_ROLE_SND 2U

gex_Rank_t gex_System_QueryJobRank(void);
gex_Rank_t gex_System_QueryJobSize(void);
void gex_System_QueryNbrhdInfo(gex_RankInfo_t **, gex_Rank_t *, gex_Rank_t *);
void gex_System_QueryHostInfo(gex_RankInfo_t **, gex_Rank_t *, gex_Rank_t *);
void gex_System_QueryMyPosition(gex_Rank_t *, gex_Rank_t *, gex_Rank_t *, gex_Rank_t *);
uint64_t gex_System_QueryMaxThreads(void);
int gex_System_QueryHiddenAMConcurrencyLevel(void);
int gex_System_QueryProgressThreads(gex_Client_t, unsigned *, const gex_ProgressThreadInfo_t **,
                                    gex_Flags_t);
int gex_System_GetVerboseErrors(void);
void gex_System_SetVerboseErrors(int);

/* ---- The endpoint and its segment ---- */

typedef struct {
    void *addr;
    uintptr_t size;
} gasnet_seginfo_t;

gex_Client_t gex_EP_QueryClient(gex_EP_t);
gex_Flags_t gex_EP_QueryFlags(gex_EP_t);
gex_Segment_t gex_EP_QuerySegment(gex_EP_t);
gex_EP_Index_t gex_EP_QueryIndex(gex_EP_t);
void gex_EP_SetCData(gex_EP_t, const void *);
void *gex_EP_QueryCData(gex_EP_t);

uintptr_t gasnet_getMaxLocalSegmentSize(void);
uintptr_t gasnet_getMaxGlobalSegmentSize(void);
int gex_Segment_Attach(gex_Segment_t *, gex_TM_t, uintptr_t);
gex_Client_t gex_Segment_QueryClient(gex_Segment_t);
gex_Flags_t gex_Segment_QueryFlags(gex_Segment_t);
void *gex_Segment_QueryAddr(gex_Segment_t);
uintptr_t gex_Segment_QuerySize(gex_Segment_t);
void gex_Segment_SetCData(gex_Segment_t, const void *);
void *gex_Segment_QueryCData(gex_Segment_t);
gex_Event_t gex_EP_QueryBoundSegmentNB(gex_TM_t, gex_Rank_t, void **, void **, uintptr_t *,
                                       gex_Flags_t);
int gex_Segment_QueryBound(gex_TM_t, gex_Rank_t, void **, void **, uintptr_t *);

/* ---- Teams ---- */

gex_Client_t gex_TM_QueryClient(gex_TM_t);
gex_EP_t gex_TM_QueryEP(gex_TM_t);
gex_Flags_t gex_TM_QueryFlags(gex_TM_t);
gex_Rank_t gex_TM_QueryRank(gex_TM_t);
gex_Rank_t gex_TM_QuerySize(gex_TM_t);
void gex_TM_SetCData(gex_TM_t, const void *);
void *gex_TM_QueryCData(gex_TM_t);
gex_Rank_t gex_TM_TranslateRankToJobrank(gex_TM_t, gex_Rank_t);
gex_Rank_t gex_TM_TranslateJobrankToRank(gex_TM_t, gex_Rank_t);
gex_EP_Location_t gex_TM_TranslateRankToEP(gex_TM_t, gex_Rank_t, gex_Flags_t);
gex_TM_t gex_TM_Pair(gex_EP_t, gex_EP_Index_t);
size_t gex_TM_Split(gex_TM_t *, gex_TM_t, int, int, void *, size_t, gex_Flags_t);
size_t gex_TM_Create(gex_TM_t *, size_t, gex_TM_t, gex_EP_Location_t *, size_t, gex_Addr_t *,
                     size_t, gex_Flags_t);
int gex_TM_Destroy(gex_TM_t, gex_Memvec_t *, gex_Flags_t);

/* ---- Polling and locks ---- */

#define GASNET_WAIT_SPIN 0
#define GASNET_WAIT_BLOCK 1
#define GASNET_WAIT_SPINBLOCK 2

int gasnet_AMPoll(void);
int gasnet_set_waitmode(int);

void gex_impl_wait_begin(void);
void gex_impl_wait_step(void);

#define GASNET_BLOCKUNTIL(condition)  \
    do {                              \
        if (!(condition)) {           \
            gex_impl_wait_begin();    \
            do                        \
                gex_impl_wait_step(); \
            while (!(condition));     \
        }                             \
        gasnett_local_rmb();          \
    } while (0)

typedef struct {
    void *gex_impl_words[2];
} gex_HSL_t;
/* clang-format off */
#define GEX_HSL_INITIALIZER {{0, 0}}
/* clang-format on */

void gex_HSL_Init(gex_HSL_t *);
void gex_HSL_Destroy(gex_HSL_t *);
void gex_HSL_Lock(gex_HSL_t *);
void gex_HSL_Unlock(gex_HSL_t *);
int gex_HSL_Trylock(gex_HSL_t *);

/* ---- Events ---- */

typedef uint32_t gex_EC_t;
#define GEX_EC_PUT 0x01U
#define GEX_EC_GET 0x02U
#define GEX_EC_RMW 0x04U
#define GEX_EC_LC 0x08U
#define GEX_EC_AM 0x10U
#define GEX_EC_ALL (~(gex_EC_t)0)

int gex_Event_Test(gex_Event_t);
void gex_Event_Wait(gex_Event_t);
int gex_Event_TestSome(gex_Event_t *, size_t, gex_Flags_t);
void gex_Event_WaitSome(gex_Event_t *, size_t, gex_Flags_t);
int gex_Event_TestAll(gex_Event_t *, size_t, gex_Flags_t);
void gex_Event_WaitAll(gex_Event_t *, size_t, gex_Flags_t);
gex_Event_t gex_Event_QueryLeaf(gex_Event_t, gex_EC_t);
int gex_NBI_Test(gex_EC_t, gex_Flags_t);
void gex_NBI_Wait(gex_EC_t, gex_Flags_t);
void gex_NBI_BeginAccessRegion(gex_Flags_t);
gex_Event_t gex_NBI_EndAccessRegion(gex_Flags_t);

/* ---- Put and get ---- */

typedef uint64_t gex_RMA_Value_t;
#define SIZEOF_GEX_RMA_VALUE_T 8

int gex_RMA_PutBlocking(gex_TM_t, gex_Rank_t, void *, const void *, size_t, gex_Flags_t);
int gex_RMA_PutNBI(gex_TM_t, gex_Rank_t, void *, const void *, size_t, gex_Event_t *, gex_Flags_t);
gex_Event_t gex_RMA_PutNB(gex_TM_t, gex_Rank_t, void *, const void *, size_t, gex_Event_t *,
                          gex_Flags_t);
int gex_RMA_GetBlocking(gex_TM_t, void *, gex_Rank_t, void *, size_t, gex_Flags_t);
int gex_RMA_GetNBI(gex_TM_t, void *, gex_Rank_t, void *, size_t, gex_Flags_t);
gex_Event_t gex_RMA_GetNB(gex_TM_t, void *, gex_Rank_t, void *, size_t, gex_Flags_t);
gex_RMA_Value_t gex_RMA_GetBlockingVal(gex_TM_t, gex_Rank_t, void *, size_t, gex_Flags_t);
int gex_RMA_PutBlockingVal(gex_TM_t, gex_Rank_t, void *, gex_RMA_Value_t, size_t, gex_Flags_t);
int gex_RMA_PutNBIVal(gex_TM_t, gex_Rank_t, void *, gex_RMA_Value_t, size_t, gex_Flags_t);
gex_Event_t gex_RMA_PutNBVal(gex_TM_t, gex_Rank_t, void *, gex_RMA_Value_t, size_t, gex_Flags_t);

/* ---- Barriers ---- */

#define GASNET_BARRIERFLAG_ANONYMOUS 1
#define GASNET_BARRIERFLAG_MISMATCH 2
#define GASNET_BARRIERFLAG_UNNAMED 9

gex_Event_t gex_Coll_BarrierNB(gex_TM_t, gex_Flags_t);
#define gex_Coll_BarrierBlocking(tm, flags) gex_Event_Wait(gex_Coll_BarrierNB(tm, flags))
void gasnet_barrier_notify(int, int);
int gasnet_barrier_wait(int, int);
int gasnet_barrier_try(int, int);
int gasnet_barrier(int, int);
int gasnet_barrier_result(int *);

GASNETT_END_EXTERNC

#include <gasnet/messages.h>

#endif
