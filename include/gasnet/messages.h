/* GASNet-EX's active messages; a part of gasnetex.h. */
#ifndef PEAL_GASNET_MESSAGES_H
#define PEAL_GASNET_MESSAGES_H

#include <gasnetex.h>

GASNETT_BEGIN_EXTERNC

typedef struct gex_impl_token *gex_Token_t;
typedef struct gex_impl_descriptor *gex_AM_SrcDesc_t;
typedef uint8_t gex_AM_Index_t;
typedef int32_t gex_AM_Arg_t;
#define GEX_AM_SRCDESC_NO_OP ((gex_AM_SrcDesc_t)0)
#define GEX_AM_INDEX_BASE 128

/* No prototype, so that C before C23 takes any handler without a cast. */
#pragma GCC diagnostic push
#ifndef __cplusplus
#pragma GCC diagnostic ignored "-Wstrict-prototypes"
#endif
typedef void (*gex_AM_Fn_t)();
#pragma GCC diagnostic pop

typedef struct {
    gex_AM_Index_t gex_index;
    gex_AM_Fn_t gex_fnptr;
    gex_Flags_t gex_flags;
    unsigned gex_nargs;
    const void *gex_cdata;
    const char *gex_name;
} gex_AM_Entry_t;

int gex_EP_RegisterHandlers(gex_EP_t, gex_AM_Entry_t *, size_t);

typedef struct {
    gex_Rank_t gex_srcrank;
    gex_EP_t gex_ep;
    const gex_AM_Entry_t *gex_entry;
    int gex_is_req;
    int gex_is_long;
} gex_Token_Info_t;

typedef unsigned gex_TI_t;
#define GEX_TI_SRCRANK 0x01U
#define GEX_TI_ENTRY 0x02U
#define GEX_TI_IS_REQ 0x04U
#define GEX_TI_IS_LONG 0x08U
#define GEX_TI_EP 0x10U
#define GEX_TI_ALL 0x1fU
#define GASNET_SUPPORTS_TI_SRCRANK 1
#define GASNET_SUPPORTS_TI_ENTRY 1
#define GASNET_SUPPORTS_TI_IS_REQ 1
#define GASNET_SUPPORTS_TI_IS_LONG 1
#define GASNET_SUPPORTS_TI_EP 1

gex_TI_t gex_Token_Info(gex_Token_t, gex_Token_Info_t *, gex_TI_t);

/* ---- Limits: the same for every peer, flag and count of arguments ---- */

#define gex_AM_MaxArgs() 16U
#define gex_AM_LUBRequestMedium() ((size_t)65408)
#define gex_AM_LUBReplyMedium() gex_AM_LUBRequestMedium()
#define gex_AM_LUBRequestLong() ((size_t)4 << 20)
#define gex_AM_LUBReplyLong() gex_AM_LUBRequestLong()

size_t gex_AM_MaxRequestMedium(gex_TM_t, gex_Rank_t, const gex_Event_t *, gex_Flags_t, unsigned);
size_t gex_AM_MaxReplyMedium(gex_TM_t, gex_Rank_t, const gex_Event_t *, gex_Flags_t, unsigned);
size_t gex_AM_MaxRequestLong(gex_TM_t, gex_Rank_t, const gex_Event_t *, gex_Flags_t, unsigned);
size_t gex_AM_MaxReplyLong(gex_TM_t, gex_Rank_t, const gex_Event_t *, gex_Flags_t, unsigned);
size_t gex_Token_MaxReplyMedium(gex_Token_t, const gex_Event_t *, gex_Flags_t, unsigned);
size_t gex_Token_MaxReplyLong(gex_Token_t, const gex_Event_t *, gex_Flags_t, unsigned);

/* ---- Negotiated payloads ---- */

#define GASNET_SUPPORTS_AM_CANCEL 20240418L
#define GASNET_SUPPORTS_AM_COMMIT_V2 20240906L

gex_AM_SrcDesc_t gex_AM_PrepareRequestMedium(gex_TM_t, gex_Rank_t, const void *, size_t, size_t,
                                             gex_Event_t *, gex_Flags_t, unsigned);
gex_AM_SrcDesc_t gex_AM_PrepareRequestLong(gex_TM_t, gex_Rank_t, const void *, size_t, size_t,
                                           void *, gex_Event_t *, gex_Flags_t, unsigned);
gex_AM_SrcDesc_t gex_AM_PrepareReplyMedium(gex_Token_t, const void *, size_t, size_t, gex_Event_t *,
                                           gex_Flags_t, unsigned);
gex_AM_SrcDesc_t gex_AM_PrepareReplyLong(gex_Token_t, const void *, size_t, size_t, void *,
                                         gex_Event_t *, gex_Flags_t, unsigned);
void *gex_AM_SrcDescAddr(gex_AM_SrcDesc_t);
size_t gex_AM_SrcDescSize(gex_AM_SrcDesc_t);
int gex_AM_CancelRequestMedium(gex_AM_SrcDesc_t, gex_Flags_t);
int gex_AM_CancelRequestLong(gex_AM_SrcDesc_t, gex_Flags_t);
int gex_AM_CancelReplyMedium(gex_AM_SrcDesc_t, gex_Flags_t);
int gex_AM_CancelReplyLong(gex_AM_SrcDesc_t, gex_Flags_t);

/* ---- The calls that take 0 to 16 arguments ---- */

/* What each of them hands to the library. */
typedef struct {
    gex_Flags_t gex_flags;
    gex_AM_Index_t gex_handler;
    uint8_t gex_count;
    const gex_AM_Arg_t *gex_args;
} gex_impl_call;

int gex_impl_RequestShort(gex_TM_t, gex_Rank_t, gex_impl_call);
int gex_impl_RequestMedium(gex_TM_t, gex_Rank_t, gex_impl_call, const void *, size_t,
                           gex_Event_t *);
int gex_impl_RequestLong(gex_TM_t, gex_Rank_t, gex_impl_call, const void *, size_t, void *,
                         gex_Event_t *);
int gex_impl_ReplyShort(gex_Token_t, gex_impl_call);
int gex_impl_ReplyMedium(gex_Token_t, gex_impl_call, const void *, size_t, gex_Event_t *);
int gex_impl_ReplyLong(gex_Token_t, gex_impl_call, const void *, size_t, void *, gex_Event_t *);
int gex_impl_CommitRequestMedium(gex_AM_SrcDesc_t, gex_impl_call, size_t);
int gex_impl_CommitRequestLong(gex_AM_SrcDesc_t, gex_impl_call, size_t, void *);
int gex_impl_CommitReplyMedium(gex_AM_SrcDesc_t, gex_impl_call, size_t);
int gex_impl_CommitReplyLong(gex_AM_SrcDesc_t, gex_impl_call, size_t, void *);

GASNETT_END_EXTERNC

/* clang-format off */

/* GEX_IMPL_ARGS_3(F) is F(0) F(1) F(2). */
#define GEX_IMPL_ARGS_0(F)
#define GEX_IMPL_ARGS_1(F) GEX_IMPL_ARGS_0(F) F(0)
#define GEX_IMPL_ARGS_2(F) GEX_IMPL_ARGS_1(F) F(1)
#define GEX_IMPL_ARGS_3(F) GEX_IMPL_ARGS_2(F) F(2)
#define GEX_IMPL_ARGS_4(F) GEX_IMPL_ARGS_3(F) F(3)
#define GEX_IMPL_ARGS_5(F) GEX_IMPL_ARGS_4(F) F(4)
#define GEX_IMPL_ARGS_6(F) GEX_IMPL_ARGS_5(F) F(5)
#define GEX_IMPL_ARGS_7(F) GEX_IMPL_ARGS_6(F) F(6)
#define GEX_IMPL_ARGS_8(F) GEX_IMPL_ARGS_7(F) F(7)
#define GEX_IMPL_ARGS_9(F) GEX_IMPL_ARGS_8(F) F(8)
#define GEX_IMPL_ARGS_10(F) GEX_IMPL_ARGS_9(F) F(9)
#define GEX_IMPL_ARGS_11(F) GEX_IMPL_ARGS_10(F) F(10)
#define GEX_IMPL_ARGS_12(F) GEX_IMPL_ARGS_11(F) F(11)
#define GEX_IMPL_ARGS_13(F) GEX_IMPL_ARGS_12(F) F(12)
#define GEX_IMPL_ARGS_14(F) GEX_IMPL_ARGS_13(F) F(13)
#define GEX_IMPL_ARGS_15(F) GEX_IMPL_ARGS_14(F) F(14)
#define GEX_IMPL_ARGS_16(F) GEX_IMPL_ARGS_15(F) F(15)
#define GEX_IMPL_EACH_COUNT(X) \
    X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16)

#define GEX_IMPL_PARAMETER(i) , gex_AM_Arg_t gex_arg##i
#define GEX_IMPL_VALUE(i) gex_arg##i,
#define GEX_IMPL_CALL(M, flags)                                            \
    const gex_AM_Arg_t gex_args[] = {GEX_IMPL_ARGS_##M(GEX_IMPL_VALUE) 0}; \
    const gex_impl_call gex_call = {flags, gex_handler, M, gex_args}

/* gex_AM_RequestShort[M], gex_AM_RequestMedium[M], gex_AM_RequestLong[M] */
#define GEX_IMPL_REQUESTS(M)                                                                       \
    static inline int gex_AM_RequestShort##M(gex_TM_t gex_tm, gex_Rank_t gex_rank,                 \
        gex_AM_Index_t gex_handler, gex_Flags_t gex_flags GEX_IMPL_ARGS_##M(GEX_IMPL_PARAMETER))   \
    {                                                                                              \
        GEX_IMPL_CALL(M, gex_flags);                                                               \
        return gex_impl_RequestShort(gex_tm, gex_rank, gex_call);                                  \
    }                                                                                              \
    static inline int gex_AM_RequestMedium##M(gex_TM_t gex_tm, gex_Rank_t gex_rank,                \
        gex_AM_Index_t gex_handler, const void *gex_source, size_t gex_size, gex_Event_t *gex_lc,  \
        gex_Flags_t gex_flags GEX_IMPL_ARGS_##M(GEX_IMPL_PARAMETER))                               \
    {                                                                                              \
        GEX_IMPL_CALL(M, gex_flags);                                                               \
        return gex_impl_RequestMedium(gex_tm, gex_rank, gex_call, gex_source, gex_size, gex_lc);   \
    }                                                                                              \
    static inline int gex_AM_RequestLong##M(gex_TM_t gex_tm, gex_Rank_t gex_rank,                  \
        gex_AM_Index_t gex_handler, const void *gex_source, size_t gex_size, void *gex_target,     \
        gex_Event_t *gex_lc, gex_Flags_t gex_flags GEX_IMPL_ARGS_##M(GEX_IMPL_PARAMETER))          \
    {                                                                                              \
        GEX_IMPL_CALL(M, gex_flags);                                                               \
        return gex_impl_RequestLong(gex_tm, gex_rank, gex_call, gex_source, gex_size, gex_target,  \
                                    gex_lc);                                                       \
    }

/* gex_AM_ReplyShort[M], gex_AM_ReplyMedium[M], gex_AM_ReplyLong[M] */
#define GEX_IMPL_REPLIES(M)                                                                        \
    static inline int gex_AM_ReplyShort##M(gex_Token_t gex_token, gex_AM_Index_t gex_handler,      \
        gex_Flags_t gex_flags GEX_IMPL_ARGS_##M(GEX_IMPL_PARAMETER))                               \
    {                                                                                              \
        GEX_IMPL_CALL(M, gex_flags);                                                               \
        return gex_impl_ReplyShort(gex_token, gex_call);                                           \
    }                                                                                              \
    static inline int gex_AM_ReplyMedium##M(gex_Token_t gex_token, gex_AM_Index_t gex_handler,     \
        const void *gex_source, size_t gex_size, gex_Event_t *gex_lc,                              \
        gex_Flags_t gex_flags GEX_IMPL_ARGS_##M(GEX_IMPL_PARAMETER))                               \
    {                                                                                              \
        GEX_IMPL_CALL(M, gex_flags);                                                               \
        return gex_impl_ReplyMedium(gex_token, gex_call, gex_source, gex_size, gex_lc);            \
    }                                                                                              \
    static inline int gex_AM_ReplyLong##M(gex_Token_t gex_token, gex_AM_Index_t gex_handler,       \
        const void *gex_source, size_t gex_size, void *gex_target, gex_Event_t *gex_lc,            \
        gex_Flags_t gex_flags GEX_IMPL_ARGS_##M(GEX_IMPL_PARAMETER))                               \
    {                                                                                              \
        GEX_IMPL_CALL(M, gex_flags);                                                               \
        return gex_impl_ReplyLong(gex_token, gex_call, gex_source, gex_size, gex_target, gex_lc);  \
    }

/* gex_AM_CommitRequestMedium[M], gex_AM_CommitReplyLong[M]_v2 and the like */
#define GEX_IMPL_COMMITS_OF(WAY, M)                                                                \
    static inline int gex_AM_Commit##WAY##Medium##M##_v2(gex_AM_SrcDesc_t gex_desc,                \
        gex_AM_Index_t gex_handler, size_t gex_size,                                               \
        gex_Flags_t gex_flags GEX_IMPL_ARGS_##M(GEX_IMPL_PARAMETER))                               \
    {                                                                                              \
        GEX_IMPL_CALL(M, gex_flags);                                                               \
        return gex_impl_Commit##WAY##Medium(gex_desc, gex_call, gex_size);                         \
    }                                                                                              \
    static inline int gex_AM_Commit##WAY##Long##M##_v2(gex_AM_SrcDesc_t gex_desc,                  \
        gex_AM_Index_t gex_handler, size_t gex_size, void *gex_target,                             \
        gex_Flags_t gex_flags GEX_IMPL_ARGS_##M(GEX_IMPL_PARAMETER))                               \
    {                                                                                              \
        GEX_IMPL_CALL(M, gex_flags);                                                               \
        return gex_impl_Commit##WAY##Long(gex_desc, gex_call, gex_size, gex_target);               \
    }                                                                                              \
    static inline void gex_AM_Commit##WAY##Medium##M(gex_AM_SrcDesc_t gex_desc,                    \
        gex_AM_Index_t gex_handler, size_t gex_size GEX_IMPL_ARGS_##M(GEX_IMPL_PARAMETER))         \
    {                                                                                              \
        GEX_IMPL_CALL(M, 0);                                                                       \
        (void)gex_impl_Commit##WAY##Medium(gex_desc, gex_call, gex_size);                          \
    }                                                                                              \
    static inline void gex_AM_Commit##WAY##Long##M(gex_AM_SrcDesc_t gex_desc,                      \
        gex_AM_Index_t gex_handler, size_t gex_size,                                               \
        void *gex_target GEX_IMPL_ARGS_##M(GEX_IMPL_PARAMETER))                                    \
    {                                                                                              \
        GEX_IMPL_CALL(M, 0);                                                                       \
        (void)gex_impl_Commit##WAY##Long(gex_desc, gex_call, gex_size, gex_target);                \
    }
#define GEX_IMPL_COMMITS(M) GEX_IMPL_COMMITS_OF(Request, M) GEX_IMPL_COMMITS_OF(Reply, M)

GEX_IMPL_EACH_COUNT(GEX_IMPL_REQUESTS)
GEX_IMPL_EACH_COUNT(GEX_IMPL_REPLIES)
GEX_IMPL_EACH_COUNT(GEX_IMPL_COMMITS)

/* The same without the count: the name of the form for all but one of the arguments given. */
#define GEX_IMPL_NAME(stem, end, ...) \
    GEX_IMPL_PICK(stem, end, __VA_ARGS__, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, -)
#define GEX_IMPL_PICK(stem, end, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, count, ...) \
    stem##count##end

#define gex_AM_RequestShort(tm, rank, handler, ...) \
    GEX_IMPL_NAME(gex_AM_RequestShort, , __VA_ARGS__)(tm, rank, handler, __VA_ARGS__)
#define gex_AM_RequestMedium(tm, rank, handler, source, size, lc, ...) \
    GEX_IMPL_NAME(gex_AM_RequestMedium, , __VA_ARGS__)(tm, rank, handler, source, size, lc, __VA_ARGS__)
#define gex_AM_RequestLong(tm, rank, handler, source, size, target, lc, ...) \
    GEX_IMPL_NAME(gex_AM_RequestLong, , __VA_ARGS__)(tm, rank, handler, source, size, target, lc, __VA_ARGS__)
#define gex_AM_ReplyShort(token, handler, ...) \
    GEX_IMPL_NAME(gex_AM_ReplyShort, , __VA_ARGS__)(token, handler, __VA_ARGS__)
#define gex_AM_ReplyMedium(token, handler, source, size, lc, ...) \
    GEX_IMPL_NAME(gex_AM_ReplyMedium, , __VA_ARGS__)(token, handler, source, size, lc, __VA_ARGS__)
#define gex_AM_ReplyLong(token, handler, source, size, target, lc, ...) \
    GEX_IMPL_NAME(gex_AM_ReplyLong, , __VA_ARGS__)(token, handler, source, size, target, lc, __VA_ARGS__)
#define gex_AM_CommitRequestMedium(sd, handler, ...) \
    GEX_IMPL_NAME(gex_AM_CommitRequestMedium, , __VA_ARGS__)(sd, handler, __VA_ARGS__)
#define gex_AM_CommitRequestLong(sd, handler, size, ...) \
    GEX_IMPL_NAME(gex_AM_CommitRequestLong, , __VA_ARGS__)(sd, handler, size, __VA_ARGS__)
#define gex_AM_CommitRequestMedium_v2(sd, handler, size, ...) \
    GEX_IMPL_NAME(gex_AM_CommitRequestMedium, _v2, __VA_ARGS__)(sd, handler, size, __VA_ARGS__)
#define gex_AM_CommitRequestLong_v2(sd, handler, size, target, ...) \
    GEX_IMPL_NAME(gex_AM_CommitRequestLong, _v2, __VA_ARGS__)(sd, handler, size, target, __VA_ARGS__)
#define gex_AM_CommitReplyMedium(sd, handler, ...) \
    GEX_IMPL_NAME(gex_AM_CommitReplyMedium, , __VA_ARGS__)(sd, handler, __VA_ARGS__)
#define gex_AM_CommitReplyLong(sd, handler, size, ...) \
    GEX_IMPL_NAME(gex_AM_CommitReplyLong, , __VA_ARGS__)(sd, handler, size, __VA_ARGS__)
#define gex_AM_CommitReplyMedium_v2(sd, handler, size, ...) \
    GEX_IMPL_NAME(gex_AM_CommitReplyMedium, _v2, __VA_ARGS__)(sd, handler, size, __VA_ARGS__)
#define gex_AM_CommitReplyLong_v2(sd, handler, size, target, ...) \
    GEX_IMPL_NAME(gex_AM_CommitReplyLong, _v2, __VA_ARGS__)(sd, handler, size, target, __VA_ARGS__)

/* clang-format on */

#endif
