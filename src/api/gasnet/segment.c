#include "api/gasnet/segment.h"

#include <stdlib.h>

#include "api/gasnet/teams.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/settings.h"
#include "coll/collective.h"
#include "job/heap.h"
#include "memory/symmetric.h"

struct gex_impl_segment the_segment;
static size_t offered; /* the size that a client is told it may have */

void segment_agree_on_limit(const char *routine)
{
    the_segment.parts = must_calloc((size_t)topology()->n_pes, sizeof *the_segment.parts);

    /* Clients attach all that they are offered, and the heap commits it, so offer a share. */
    const struct segment *heap = segment_get(SEGMENT_HEAP);
    size_t limit = heap->reserved, share = memory_available() / 4 / (size_t)topology()->machine_pes;
    if (setting_given(SETTING_HEAP_SIZE)) {
        limit = size_min(limit, setting_number(SETTING_HEAP_SIZE));
        share *= 3;
    }
    size_t size = size_min(share, limit - size_min(limit, segment_size(heap)));
    offered = coll_min_max_of(routine, size).min / GASNET_PAGESIZE * GASNET_PAGESIZE;
}

void fail_outside_segment(const char *routine, int pe, const void *address, size_t size)
{
    const struct segment_part *part = &the_segment.parts[pe];
    if (!part->size)
        log_fatal("%s: PE %d has no segment; call gex_Segment_Attach first", routine, pe);
    log_fatal("%s: %zu bytes at %p lie outside PE %d's segment of %zu bytes at %p", routine, size,
              address, pe, part->size, (void *)part->base);
}

uintptr_t gasnet_getMaxLocalSegmentSize(void)
{
    require_running(__func__);
    return offered;
}

uintptr_t gasnet_getMaxGlobalSegmentSize(void)
{
    require_running(__func__);
    return offered;
}

static void exchange_parts(const char *routine, char *own, size_t size)
{
    struct segment_part part = {own, size, NULL};
    struct segment_part *all = must_calloc((size_t)topology()->n_pes, sizeof *all);
    struct collective gather;
    am_net_expose(own, size);
    coll_allgather_start(&gather, routine, team_world(), all, &part, sizeof part);
    schedule_wait(&gather);
    for (int pe = 0; pe < topology()->n_pes; pe++) {
        the_segment.parts[pe] = all[pe];
        the_segment.parts[pe].mapped = symmetric_resolve(pe, symmetric_locate(own), all[pe].size);
    }
    free(all);
    the_segment.own = own;
}

int gex_Segment_Attach(gex_Segment_t *segment, gex_TM_t team, uintptr_t size)
{
    require_team(__func__, team);
    require_unrestricted(__func__);
    if (team != &primordial_team)
        return report_error(GASNET_ERR_BAD_ARG, "%s: takes the primordial team only", __func__);
    if (the_segment.own)
        return report_error(GASNET_ERR_RESOURCE, "%s: a process has only one segment", __func__);

    /* Sizes may differ, and a bad one must fail everywhere. */
    bool valid = segment && size && size % GASNET_PAGESIZE == 0;
    struct min_max all = coll_min_max_of(__func__, valid ? size : 0);
    if (!all.min)
        return report_error(GASNET_ERR_BAD_ARG,
                            "%s: every PE's size (%zu here) must be a multiple of %d above 0, "
                            "and its result not NULL",
                            __func__, (size_t)size, GASNET_PAGESIZE);
    void *own;
    if (heap_alloc(__func__, all.max, GASNET_PAGESIZE, false, &own) != PEAL_OK)
        return report_error(GASNET_ERR_RESOURCE, "%s: no memory for %zu bytes on each PE", __func__,
                            (size_t)all.max);
    exchange_parts(__func__, own, size);
    if (segment)
        *segment = &the_segment;
    job_barrier(__func__); /* or a handler could reply into a part that is not yet known here */
    return GASNET_OK;
}

static const struct segment_part *require_segment(const char *routine, gex_Segment_t segment)
{
    if (segment != &the_segment)
        log_fatal("%s: %p is not a segment", routine, (void *)segment);
    return &the_segment.parts[topology()->pe];
}

gex_Client_t gex_Segment_QueryClient(gex_Segment_t segment)
{
    require_segment(__func__, segment);
    return &the_client;
}

gex_Flags_t gex_Segment_QueryFlags(gex_Segment_t segment)
{
    require_segment(__func__, segment);
    return 0;
}

void *gex_Segment_QueryAddr(gex_Segment_t segment)
{
    return require_segment(__func__, segment)->base;
}

uintptr_t gex_Segment_QuerySize(gex_Segment_t segment)
{
    return require_segment(__func__, segment)->size;
}

/* gex_Segment_SetCData, gex_Segment_QueryCData */
DEFINE_CDATA(gex_Segment, require_segment)

gex_Segment_t gex_EP_QuerySegment(gex_EP_t endpoint)
{
    require_endpoint(__func__, endpoint);
    return the_segment.own ? &the_segment : GEX_SEGMENT_INVALID;
}

static void describe(const struct segment_part *part, void **base, void **mapped, uintptr_t *size)
{
    if (base)
        *base = part->base;
    if (mapped)
        *mapped = part->mapped;
    if (size)
        *size = part->size;
}

gex_Event_t gex_EP_QueryBoundSegmentNB(gex_TM_t team, gex_Rank_t rank, void **base, void **mapped,
                                       uintptr_t *size, gex_Flags_t flags)
{
    (void)flags;
    int pe = require_rank(__func__, team, rank);
    describe(&the_segment.parts[pe], base, mapped, size);
    return GEX_EVENT_INVALID;
}

int gex_Segment_QueryBound(gex_TM_t team, gex_Rank_t rank, void **base, void **mapped,
                           uintptr_t *size)
{
    int pe = require_rank(__func__, team, rank);
    if (!the_segment.parts[pe].size)
        return GASNET_ERR_RESOURCE;
    describe(&the_segment.parts[pe], base, mapped, size);
    return GASNET_OK;
}
