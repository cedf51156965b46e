/* Put and get. On a host they are complete when the call returns. */
#include "rma/rma.h"

#include "api/gasnet/events.h"
#include "api/gasnet/segment.h"
#include "api/gasnet/teams.h"
#include "base/log.h"
#include "base/stats.h"
#include "rma/zero_copy.h"

struct copy {
    bool is_put;
    bool defers_source; /* a put may go on reading its source after the call returns */
    enum access_style style;
};

static NOINLINE gex_Event_t copy_net(const char *routine, struct copy how, int pe, char *remote,
                                     void *local, size_t size)
{
    if (how.style == BLOCKING && !how.is_put) {
        rma_get(pe, local, remote, size, RMA_NOW);
        return GEX_EVENT_INVALID;
    }
    struct accesses *accesses = accesses_for(how.style, how.is_put ? PUTS : GETS);
    if (size >= ZERO_COPY_MIN) {
        if (how.is_put)
            rma_put_slow(pe, remote, local, size, how.defers_source ? RMA_AT_QUIET : RMA_NOW);
        else
            rma_get_slow(pe, local, remote, size, RMA_AT_QUIET);
        accesses_add_zero_copy(accesses, pe);
    } else {
        if (how.is_put)
            remote_put(remote_of(pe, remote), local, size, accesses_add(accesses, pe));
        else
            remote_get(remote_of(pe, remote), local, size, accesses_add(accesses, pe));
        stats_operation(how.is_put ? STATS_PUT : STATS_GET_NBI, pe, size);
    }
    if (how.style == BLOCKING)
        event_wait(routine, &accesses->event);
    return how.style == EXPLICIT ? &accesses->event : GEX_EVENT_INVALID;
}

ALWAYS_INLINE gex_Event_t copy(const char *routine, struct copy how, gex_TM_t team, gex_Rank_t rank,
                               void *remote, const void *local, size_t size)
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
        return copy_net(routine, how, pe, symmetric, (void *)local, size);
    if (how.is_put)
        rma_put(pe, symmetric, local, size, RMA_NOW);
    else
        rma_get(pe, (void *)local, symmetric, size, RMA_NOW);
    /* The operation is complete, so later accesses must follow it. This pairs with the same fence,
     * or an acquire, on a PE that reads a flag which we write next. */
    atomic_thread_fence(memory_order_acq_rel);
    return GEX_EVENT_INVALID;
}

/* Checks lc_opt. Unless it allows deferring, the source is free when the call returns. */
ALWAYS_INLINE struct copy put_with(const char *routine, enum access_style style,
                                   gex_Event_t *lc_opt)
{
    struct copy put = {.is_put = true, .defers_source = lc_opt == GEX_EVENT_DEFER, .style = style};
    if (lc_opt == GEX_EVENT_NOW || lc_opt == GEX_EVENT_DEFER)
        return put;
    if (UNLIKELY(!lc_opt || (lc_opt == GEX_EVENT_GROUP) != (style == IMPLICIT)))
        log_fatal("%s: lc_opt must be GEX_EVENT_NOW, GEX_EVENT_DEFER or %s", routine,
                  style == IMPLICIT ? "GEX_EVENT_GROUP" : "an event's address");
    if (style == EXPLICIT)
        *lc_opt = GEX_EVENT_INVALID;
    return put;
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
    copy(__func__, (struct copy){.is_put = true, .defers_source = true, .style = BLOCKING}, team,
         rank, target, source, size);
    return 0;
}

int gex_RMA_PutNBI(gex_TM_t team, gex_Rank_t rank, void *target, const void *source, size_t size,
                   gex_Event_t *lc_opt, FLAGS)
{
    struct copy put = put_with(__func__, IMPLICIT, lc_opt);
    copy(__func__, put, team, rank, target, source, size);
    return 0;
}

gex_Event_t gex_RMA_PutNB(gex_TM_t team, gex_Rank_t rank, void *target, const void *source,
                          size_t size, gex_Event_t *lc_opt, FLAGS)
{
    struct copy put = put_with(__func__, EXPLICIT, lc_opt);
    return copy(__func__, put, team, rank, target, source, size);
}

int gex_RMA_GetBlocking(gex_TM_t team, void *target, gex_Rank_t rank, void *source, size_t size,
                        FLAGS)
{
    copy(__func__, (struct copy){.style = BLOCKING}, team, rank, source, target, size);
    return 0;
}

int gex_RMA_GetNBI(gex_TM_t team, void *target, gex_Rank_t rank, void *source, size_t size, FLAGS)
{
    copy(__func__, (struct copy){.style = IMPLICIT}, team, rank, source, target, size);
    return 0;
}

gex_Event_t gex_RMA_GetNB(gex_TM_t team, void *target, gex_Rank_t rank, void *source, size_t size,
                          FLAGS)
{
    return copy(__func__, (struct copy){.style = EXPLICIT}, team, rank, source, target, size);
}

gex_RMA_Value_t gex_RMA_GetBlockingVal(gex_TM_t team, gex_Rank_t rank, void *source, size_t size,
                                       FLAGS)
{
    gex_RMA_Value_t value = 0;
    copy(__func__, (struct copy){.style = BLOCKING}, team, rank, source, &value,
         require_value_size(__func__, size));
    return value;
}

int gex_RMA_PutBlockingVal(gex_TM_t team, gex_Rank_t rank, void *target, gex_RMA_Value_t value,
                           size_t size, FLAGS)
{
    copy(__func__, (struct copy){.is_put = true, .style = BLOCKING}, team, rank, target, &value,
         require_value_size(__func__, size));
    return 0;
}

int gex_RMA_PutNBIVal(gex_TM_t team, gex_Rank_t rank, void *target, gex_RMA_Value_t value,
                      size_t size, FLAGS)
{
    copy(__func__, (struct copy){.is_put = true, .style = IMPLICIT}, team, rank, target, &value,
         require_value_size(__func__, size));
    return 0;
}

gex_Event_t gex_RMA_PutNBVal(gex_TM_t team, gex_Rank_t rank, void *target, gex_RMA_Value_t value,
                             size_t size, FLAGS)
{
    return copy(__func__, (struct copy){.is_put = true, .style = EXPLICIT}, team, rank, target,
                &value, require_value_size(__func__, size));
}
