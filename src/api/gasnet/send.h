/* What fixed and negotiated payloads share: the checks, waiting for room, and the sending. */
#ifndef PEAL_API_GASNET_SEND_H
#define PEAL_API_GASNET_SEND_H

#include "am/shm.h"
#include "api/gasnet/handlers.h"
#include "api/gasnet/segment.h"
#include "base/log.h"
#include "base/stats.h"

_Static_assert(gex_AM_MaxArgs() == AM_MAX_ARGS && gex_AM_LUBRequestMedium() == AM_MAX_MEDIUM &&
                   gex_AM_LUBRequestLong() == AM_MAX_LONG,
               "the header states the limits of am/");

ALWAYS_INLINE size_t payload_limit(enum am_kind kind)
{
    return kind == AM_MEDIUM ? AM_MAX_MEDIUM : AM_MAX_LONG;
}

ALWAYS_INLINE void require_payload_size(const char *routine, enum am_kind kind, size_t size)
{
    if (UNLIKELY(size > payload_limit(kind)))
        log_fatal("%s: a payload of %zu bytes is over the limit of %zu", routine, size,
                  payload_limit(kind));
}

/* Payloads are copied before a call returns, so any form of local completion is met at once. */
ALWAYS_INLINE void complete_locally(const char *routine, gex_Event_t *lc_opt,
                                    enum am_direction direction)
{
    bool is_request = direction == AM_REQUEST;
    if (LIKELY(lc_opt == GEX_EVENT_NOW) || (lc_opt == GEX_EVENT_GROUP && is_request))
        return;
    if (!lc_opt || lc_opt == GEX_EVENT_DEFER || lc_opt == GEX_EVENT_GROUP)
        log_fatal("%s: lc_opt must be GEX_EVENT_NOW%s or an event's address", routine,
                  is_request ? ", GEX_EVENT_GROUP" : "");
    *lc_opt = GEX_EVENT_INVALID;
}

struct payload {
    const void *source;
    size_t size;
    void *target; /* a Long's */
    gex_Event_t *lc_opt;
};

/* Checks the arguments. */
ALWAYS_INLINE struct am_message message_for(const char *routine, enum am_kind kind, int pe,
                                            gex_impl_call call, struct payload payload)
{
    size_t size = payload.size;
    require_payload_size(routine, kind, size);
    if (UNLIKELY(size && !payload.source))
        log_fatal("%s: the payload of %zu bytes is at NULL", routine, size);
    void *mapped = NULL;
    if (kind == AM_LONG && size) {
        size_t offset = require_in_segment(routine, pe, payload.target, size);
        mapped = the_segment.parts[pe].mapped ? the_segment.parts[pe].mapped + offset : NULL;
    }
    return (struct am_message){.kind = kind,
                               .handler = call.gex_handler,
                               .n_args = call.gex_count,
                               .size = (uint32_t)size,
                               .args = call.gex_args,
                               .payload = payload.source,
                               .target = payload.target,
                               .mapped = mapped};
}

/* These wait, running handlers meanwhile. */
struct am_record *wait_for_ring(const char *routine, struct am_local_pe *local_pe, size_t length);
void wait_for_window(const char *routine, int pe);

ALWAYS_INLINE struct am_record *stage_request(const char *routine, struct am_local_pe *local_pe,
                                              size_t length, bool immediate)
{
    struct am_record *record = am_shm_stage_request(local_pe, length, !immediate);
    return LIKELY(record) || immediate ? record : wait_for_ring(routine, local_pe, length);
}

ALWAYS_INLINE void copy_long(const struct am_message *message)
{
    if (message->kind == AM_LONG && message->mapped)
        memmove(message->mapped, message->payload, message->size);
}

/* By value, so that the fast path's message stays in registers. */
ALWAYS_INLINE void send_net(int pe, enum am_direction direction, struct am_message message)
{
    am_net_send(pe, direction, &message);
}

/* Programs rely on requests to poll. Returns 0, so that a request can end in a tail call. */
int poll_for_sender(void);

ALWAYS_INLINE void poll_periodically(void)
{
    static THREAD_LOCAL unsigned requests;
    if (UNLIKELY(++requests % 32 == 0))
        poll_for_sender();
}

#endif
