/* Active messages with fixed payloads, and the limits on them. */
#include "api/gasnet/send.h"
#include "api/gasnet/teams.h"

#define POLL_BYTES 2048 /* of requests on the fast path, between polls */
#define NO_PAYLOAD ((struct payload){.lc_opt = GEX_EVENT_NOW})

static NOINLINE bool request_net(const char *routine, int pe, struct am_message message,
                                 bool immediate)
{
    while (!am_net_try_request(pe, &message)) {
        if (immediate)
            return false;
        wait_for_window(routine, pe);
    }
    return true;
}

ALWAYS_INLINE bool request_local(const char *routine, struct am_local_pe *local_pe,
                                 const struct am_message *message, bool immediate)
{
    size_t length = am_record_length(message->kind, message->n_args, message->size);
    if (!immediate) /* copy first, so that other threads need not wait for the ring meanwhile */
        copy_long(message);
    struct am_record *record = stage_request(routine, local_pe, length, immediate);
    if (UNLIKELY(!record))
        return false;
    if (immediate)
        copy_long(message);
    am_record_write(record, message);
    am_shm_commit(local_pe, AM_REQUEST, record, length);
    return true;
}

ALWAYS_INLINE int request(const char *routine, enum am_kind kind, gex_TM_t team, gex_Rank_t rank,
                          gex_impl_call call, struct payload payload)
{
    int pe = require_rank(routine, team, rank);
    require_unrestricted(routine);
    struct am_message message = message_for(routine, kind, pe, call, payload);
    complete_locally(routine, payload.lc_opt, AM_REQUEST);
    bool immediate = call.gex_flags & GEX_FLAG_IMMEDIATE;
    struct am_local_pe *local_pe = am_local_pe_of(pe);
    if (!(LIKELY(local_pe) ? request_local(routine, local_pe, &message, immediate)
                           : request_net(routine, pe, message, immediate)))
        return 1;
    stats_operation(STATS_AM_REQUEST, pe, payload.size);
    if (!immediate)
        poll_periodically();
    return 0;
}

ALWAYS_INLINE int reply(const char *routine, enum am_kind kind, gex_Token_t handle,
                        gex_impl_call call, struct payload payload)
{
    struct am_token *token = require_may_reply(routine, handle);
    struct am_message message = message_for(routine, kind, token->pe, call, payload);
    complete_locally(routine, payload.lc_opt, AM_REPLY);
    token->replied = true;
    if (LIKELY(token->local_pe)) {
        size_t length = am_record_length(kind, message.n_args, payload.size);
        copy_long(&message);
        struct am_record *record = am_shm_stage_reply(token->local_pe, length);
        am_record_write(record, &message);
        am_shm_commit(token->local_pe, AM_REPLY, record, length);
    } else {
        send_net(token->pe, AM_REPLY, message);
    }
    stats_operation(STATS_AM_REPLY, token->pe, payload.size);
    return 0;
}

/* Below are the fast paths: a valid message to a local PE whose ring has room. They make only tail
 * calls, and leave every other case to `request` and `reply`. By callgrind, a Short request takes
 * 82 instructions and not 111, a Short reply 73 and not 97, and a small Medium request 137 and not
 * 142. */

static NOINLINE int ring_doorbell(struct am_local_pe *local_pe)
{
    am_shm_ring(local_pe);
    return 0;
}

static NOINLINE int ring_and_poll(struct am_local_pe *local_pe, const struct am_record *record)
{
    if (!am_shm_is_suppressed(local_pe, record))
        am_shm_ring(local_pe);
    return poll_for_sender();
}

/* Locks the ring of requests to a local PE, and returns that PE; or NULL to take the slow path. */
ALWAYS_INLINE struct am_local_pe *begin_request(gex_TM_t team, gex_Rank_t rank)
{
    if (UNLIKELY(!team || rank >= (gex_Rank_t)team->core.all.size || !am_may_run()))
        return NULL;
    struct am_local_pe *local_pe = team->local_pes[rank];
    return LIKELY(local_pe) && (!am_is_threaded() || lock_try(&local_pe->requesting)) ? local_pe
                                                                                      : NULL;
}

/* The record's address says when to poll, which saves a counter. */
ALWAYS_INLINE int end_request(struct am_local_pe *local_pe, const struct am_record *record,
                              size_t span, gex_Flags_t flags)
{
    lock_release(&local_pe->requesting); /* cheaper than asking whether it was taken */
    if (UNLIKELY((uintptr_t)record % POLL_BYTES + span >= POLL_BYTES) &&
        !(flags & GEX_FLAG_IMMEDIATE))
        return ring_and_poll(local_pe, record);
    return am_shm_is_suppressed(local_pe, record) ? 0 : ring_doorbell(local_pe);
}

ALWAYS_INLINE void send_short_line(struct ring_end *writer, struct am_record *record,
                                   gex_impl_call call)
{
    am_record_write(record, &(struct am_message){.kind = AM_SHORT,
                                                 .handler = call.gex_handler,
                                                 .n_args = call.gex_count,
                                                 .args = call.gex_args});
    ring_publish_line(writer, record, AM_SHORT_LINE);
}

static NOINLINE int request_short(gex_TM_t team, gex_Rank_t rank, gex_impl_call call)
{
    return request("gex_AM_RequestShort", AM_SHORT, team, rank, call, NO_PAYLOAD);
}

int gex_impl_RequestShort(gex_TM_t team, gex_Rank_t rank, gex_impl_call call)
{
    struct am_local_pe *local_pe =
        LIKELY(call.gex_count <= AM_SHORT_LINE_ARGS) ? begin_request(team, rank) : NULL;
    if (UNLIKELY(!local_pe))
        return request_short(team, rank, call);
    struct am_record *record = ring_stage_line(&local_pe->requests_out);
    if (UNLIKELY(!record)) {
        am_shm_unlock_requests(local_pe);
        return request_short(team, rank, call);
    }
    send_short_line(&local_pe->requests_out, record, call);
    return end_request(local_pe, record, CACHE_LINE, call.gex_flags);
}

static NOINLINE int request_medium(gex_TM_t team, gex_Rank_t rank, gex_impl_call call,
                                   const void *payload, size_t size, gex_Event_t *lc_opt)
{
    return request("gex_AM_RequestMedium", AM_MEDIUM, team, rank, call,
                   (struct payload){.source = payload, .size = size, .lc_opt = lc_opt});
}

int gex_impl_RequestMedium(gex_TM_t team, gex_Rank_t rank, gex_impl_call call, const void *payload,
                           size_t size, gex_Event_t *lc_opt)
{
    bool usual =
        size <= AM_MAX_MEDIUM && payload && (lc_opt == GEX_EVENT_NOW || lc_opt == GEX_EVENT_GROUP);
    struct am_local_pe *local_pe = LIKELY(usual) ? begin_request(team, rank) : NULL;
    size_t length = am_record_length(AM_MEDIUM, call.gex_count, size);
    struct am_record *record = local_pe ? ring_stage_cached(&local_pe->requests_out, length) : NULL;
    if (UNLIKELY(!record)) {
        if (local_pe)
            am_shm_unlock_requests(local_pe);
        return request_medium(team, rank, call, payload, size, lc_opt);
    }
    am_record_write(record, &(struct am_message){.kind = AM_MEDIUM,
                                                 .handler = call.gex_handler,
                                                 .n_args = call.gex_count,
                                                 .size = (uint32_t)size,
                                                 .args = call.gex_args,
                                                 .payload = payload});
    ring_publish(&local_pe->requests_out, length, AM_ANY_RECORD);
    return end_request(local_pe, record, ring_span(length), call.gex_flags);
}

int gex_impl_RequestLong(gex_TM_t team, gex_Rank_t rank, gex_impl_call call, const void *payload,
                         size_t size, void *target, gex_Event_t *lc_opt)
{
    return request(
        "gex_AM_RequestLong", AM_LONG, team, rank, call,
        (struct payload){.source = payload, .size = size, .target = target, .lc_opt = lc_opt});
}

static NOINLINE int reply_short(gex_Token_t token, gex_impl_call call)
{
    return reply("gex_AM_ReplyShort", AM_SHORT, token, call, NO_PAYLOAD);
}

int gex_impl_ReplyShort(gex_Token_t handle, gex_impl_call call)
{
    struct am_token *token = am_current_token();
    if (UNLIKELY(!may_reply(handle) || !token->local_pe || call.gex_count > AM_SHORT_LINE_ARGS ||
                 stats_enabled()))
        return reply_short(handle, call);
    struct am_local_pe *local_pe = token->local_pe;
    struct am_record *record = ring_stage_line(&local_pe->replies_out);
    if (UNLIKELY(!record))
        return reply_short(handle, call);
    send_short_line(&local_pe->replies_out, record, call);
    token->replied = true;
    return am_shm_is_suppressed(local_pe, record) ? 0 : ring_doorbell(local_pe);
}

int gex_impl_ReplyMedium(gex_Token_t token, gex_impl_call call, const void *payload, size_t size,
                         gex_Event_t *lc_opt)
{
    return reply("gex_AM_ReplyMedium", AM_MEDIUM, token, call,
                 (struct payload){.source = payload, .size = size, .lc_opt = lc_opt});
}

int gex_impl_ReplyLong(gex_Token_t token, gex_impl_call call, const void *payload, size_t size,
                       void *target, gex_Event_t *lc_opt)
{
    return reply(
        "gex_AM_ReplyLong", AM_LONG, token, call,
        (struct payload){.source = payload, .size = size, .target = target, .lc_opt = lc_opt});
}

static size_t limit_for(const char *routine, enum am_kind kind, unsigned n_args)
{
    if (n_args > AM_MAX_ARGS)
        log_fatal("%s: %u arguments are over the limit of %d", routine, n_args, AM_MAX_ARGS);
    return payload_limit(kind);
}

/* gex_AM_Max{Request,Reply}{Medium,Long}, gex_Token_MaxReply{Medium,Long} */
#define LIMIT_FOR_PEER(name, kind)                                                            \
    size_t name(gex_TM_t team, gex_Rank_t rank, const gex_Event_t *lc_opt, gex_Flags_t flags, \
                unsigned n_args)                                                              \
    {                                                                                         \
        (void)lc_opt, (void)flags;                                                            \
        require_rank(__func__, team, rank == GEX_RANK_INVALID ? 0 : rank);                    \
        return limit_for(__func__, kind, n_args);                                             \
    }
#define LIMIT_FOR_TOKEN(name, kind)                                                               \
    size_t name(gex_Token_t token, const gex_Event_t *lc_opt, gex_Flags_t flags, unsigned n_args) \
    {                                                                                             \
        (void)token, (void)lc_opt, (void)flags;                                                   \
        return limit_for(__func__, kind, n_args);                                                 \
    }

LIMIT_FOR_PEER(gex_AM_MaxRequestMedium, AM_MEDIUM)
LIMIT_FOR_PEER(gex_AM_MaxReplyMedium, AM_MEDIUM)
LIMIT_FOR_PEER(gex_AM_MaxRequestLong, AM_LONG)
LIMIT_FOR_PEER(gex_AM_MaxReplyLong, AM_LONG)
LIMIT_FOR_TOKEN(gex_Token_MaxReplyMedium, AM_MEDIUM)
LIMIT_FOR_TOKEN(gex_Token_MaxReplyLong, AM_LONG)
