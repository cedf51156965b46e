/* Put and get. On a host they are complete when the call returns. */
#include "rma/rma.h"

#include "api/gasnet/events.h"
#include "api/gasnet/segment.h"
#include "api/gasnet/teams.h"
#include "base/log.h"
#include "base/stats.h"
#include "rma/zero_copy.h"

enum style {
    BLOCKING,
    EXPLICIT,
    IMPLICIT
};

static NOINLINE gex_Event_t copy_far(const char *routine, bool put, enum style style, int pe,
                                     char *remote, void *local, size_t size, bool deferred)
{
    if (style == BLOCKING && !put) {
        rma_get(pe, local, remote, size, RMA_NOW);
        return GEX_EVENT_INVALID;
    }
    struct accesses *accesses =
        style == IMPLICIT ? accesses_implicit(put ? PUTS : GETS) : accesses_explicit();
    struct location at = symmetric_locate(remote);
    struct remote target = {pe, at.segment, at.offset};
    if (size >= TRANSFER_MIN) {
        if (put)
            rma_put_far(pe, remote, local, size, deferred ? RMA_AT_QUIET : RMA_NOW);
        else
            rma_get_far(pe, local, remote, size, RMA_AT_QUIET);
        accesses_add_large(accesses, pe);
    } else {
        if (put)
            remote_put(target, local, size, accesses_add(accesses, pe));
        else
            remote_get(target, local, size, accesses_add(accesses, pe));
        stats_operation(put ? STATS_PUT : STATS_GET_NBI, pe, size);
    }
    if (style == BLOCKING)
        event_wait(routine, &accesses->event);
    return style == EXPLICIT ? &accesses->event : GEX_EVENT_INVALID;
}

ALWAYS_INLINE gex_Event_t copy(const char *routine, bool put, enum style style, gex_TM_t team,
                               gex_Rank_t rank, void *remote, const void *local, size_t size,
                               bool deferred)
{
    int pe = require_rank(routine, team, rank);
    require_unrestricted(routine);
    if (UNLIKELY(!size))
        return GEX_EVENT_INVALID;
    if (UNLIKELY(!local))
        log_fatal("%s: the local buffer of %zu bytes is at NULL", routine, size);
    size_t offset = require_in_segment(routine, pe, remote, size);
    char *symmetric = the_segment.own + offset;
    if (UNLIKELY(!the_segment.parts[pe].mapped))
        return copy_far(routine, put, style, pe, symmetric, (void *)local, size, deferred);
    if (put)
        rma_put(pe, symmetric, local, size, RMA_NOW);
    else
        rma_get(pe, (void *)local, symmetric, size, RMA_NOW);
    atomic_thread_fence(memory_order_acq_rel);
    return GEX_EVENT_INVALID;
}

/* Unless it may be deferred, local completion comes before the call returns. */
ALWAYS_INLINE bool is_deferred(const char *routine, gex_Event_t *completion, enum style style)
{
    if (completion == GEX_EVENT_NOW || completion == GEX_EVENT_DEFER)
        return completion == GEX_EVENT_DEFER;
    if (UNLIKELY(!completion || (completion == GEX_EVENT_GROUP) != (style == IMPLICIT)))
        log_fatal("%s: lc_opt must be GEX_EVENT_NOW, GEX_EVENT_DEFER or %s", routine,
                  style == IMPLICIT ? "GEX_EVENT_GROUP" : "an event's address");
    if (style == EXPLICIT)
        *completion = GEX_EVENT_INVALID;
    return false;
}

ALWAYS_INLINE size_t require_value_size(const char *routine, size_t size)
{
    if (UNLIKELY(size - 1 >= sizeof(gex_RMA_Value_t)))
        log_fatal("%s: a value has 1 to %d bytes, not %zu", routine, SIZEOF_GEX_RMA_VALUE_T, size);
    return size;
}

/* The flags are hints, and GEX_FLAG_IMMEDIATE permits a refusal but does not demand one. */
#define FLAGS gex_Flags_t flags __attribute__((unused))

int gex_RMA_PutBlocking(gex_TM_t team, gex_Rank_t rank, void *target, const void *source,
                        size_t size, FLAGS)
{
    copy(__func__, true, BLOCKING, team, rank, target, source, size, true);
    return 0;
}

int gex_RMA_PutNBI(gex_TM_t team, gex_Rank_t rank, void *target, const void *source, size_t size,
                   gex_Event_t *completion, FLAGS)
{
    copy(__func__, true, IMPLICIT, team, rank, target, source, size,
         is_deferred(__func__, completion, IMPLICIT));
    return 0;
}

gex_Event_t gex_RMA_PutNB(gex_TM_t team, gex_Rank_t rank, void *target, const void *source,
                          size_t size, gex_Event_t *completion, FLAGS)
{
    return copy(__func__, true, EXPLICIT, team, rank, target, source, size,
                is_deferred(__func__, completion, EXPLICIT));
}

int gex_RMA_GetBlocking(gex_TM_t team, void *target, gex_Rank_t rank, void *source, size_t size,
                        FLAGS)
{
    copy(__func__, false, BLOCKING, team, rank, source, target, size, false);
    return 0;
}

int gex_RMA_GetNBI(gex_TM_t team, void *target, gex_Rank_t rank, void *source, size_t size, FLAGS)
{
    copy(__func__, false, IMPLICIT, team, rank, source, target, size, false);
    return 0;
}

gex_Event_t gex_RMA_GetNB(gex_TM_t team, void *target, gex_Rank_t rank, void *source, size_t size,
                          FLAGS)
{
    return copy(__func__, false, EXPLICIT, team, rank, source, target, size, false);
}

gex_RMA_Value_t gex_RMA_GetBlockingVal(gex_TM_t team, gex_Rank_t rank, void *source, size_t size,
                                       FLAGS)
{
    gex_RMA_Value_t value = 0;
    copy(__func__, false, BLOCKING, team, rank, source, &value, require_value_size(__func__, size),
         false);
    return value;
}

int gex_RMA_PutBlockingVal(gex_TM_t team, gex_Rank_t rank, void *target, gex_RMA_Value_t value,
                           size_t size, FLAGS)
{
    copy(__func__, true, BLOCKING, team, rank, target, &value, require_value_size(__func__, size),
         false);
    return 0;
}

int gex_RMA_PutNBIVal(gex_TM_t team, gex_Rank_t rank, void *target, gex_RMA_Value_t value,
                      size_t size, FLAGS)
{
    copy(__func__, true, IMPLICIT, team, rank, target, &value, require_value_size(__func__, size),
         false);
    return 0;
}

gex_Event_t gex_RMA_PutNBVal(gex_TM_t team, gex_Rank_t rank, void *target, gex_RMA_Value_t value,
                             size_t size, FLAGS)
{
    return copy(__func__, true, EXPLICIT, team, rank, target, &value,
                require_value_size(__func__, size), false);
}
