/* Active messages with fixed payloads, and the limits on them. */
#include "api/gasnet/send.h"
#include "api/gasnet/teams.h"

#define POLL_BYTES 2048

static NOINLINE bool request_far(const char *routine, int pe, struct active_message message,
                                 bool immediate)
{
    while (!active_far_send(pe, true, &message, true)) {
        if (immediate)
            return false;
        wait_for_window(routine, pe);
    }
    return true;
}

ALWAYS_INLINE bool request_near(const char *routine, struct active_mate *mate,
                                const struct active_message *message, bool immediate)
{
    size_t length = record_length(message->kind, message->n_args, message->size);
    if (!immediate) /* now, so that other threads need not wait for the ring meanwhile */
        place_long(message);
    struct active_record *record = stage_request(routine, mate, length, immediate);
    if (UNLIKELY(!record))
        return false;
    if (immediate)
        place_long(message);
    record_write(record, message);
    active_host_commit(mate, true, record, length);
    return true;
}

ALWAYS_INLINE int request(const char *routine, enum active_kind kind, gex_TM_t team,
                          gex_Rank_t rank, gex_impl_call call, const void *payload, size_t size,
                          void *target, gex_Event_t *completion)
{
    int pe = require_rank(routine, team, rank);
    require_unrestricted(routine);
    struct active_message message = message_for(routine, kind, pe, call, payload, size, target);
    complete_locally(routine, completion, true);
    bool immediate = call.gex_flags & GEX_FLAG_IMMEDIATE;
    struct active_mate *mate = active_mate_of(pe);
    if (!(LIKELY(mate) ? request_near(routine, mate, &message, immediate)
                       : request_far(routine, pe, message, immediate)))
        return 1;
    tally_operation(TALLY_AM_REQUEST, pe, size);
    if (!immediate)
        poll_now_and_then();
    return 0;
}

ALWAYS_INLINE int reply(const char *routine, enum active_kind kind, gex_Token_t handle,
                        gex_impl_call call, const void *payload, size_t size, void *target,
                        gex_Event_t *completion)
{
    struct active_token *token = require_may_reply(routine, handle);
    struct active_message message =
        message_for(routine, kind, token->pe, call, payload, size, target);
    complete_locally(routine, completion, false);
    token->replied = true;
    if (LIKELY(token->mate)) {
        size_t length = record_length(kind, message.n_args, size);
        place_long(&message);
        struct active_record *record = active_host_stage_reply(token->mate, length);
        record_write(record, &message);
        active_host_commit(token->mate, false, record, length);
    } else {
        send_far(token->pe, false, message);
    }
    tally_operation(TALLY_AM_REPLY, token->pe, size);
    return 0;
}

/* Below are the short paths, to a host-mate, with nothing wrong and room at hand. They make no
 * calls but those that end them, and whatever they cannot do goes the long way. */

static NOINLINE int ring(struct active_mate *mate)
{
    active_host_ring(mate);
    return 0;
}

static NOINLINE int ring_and_poll(struct active_mate *mate, const struct active_record *record)
{
    if (!active_host_is_watching(mate, record))
        active_host_ring(mate);
    return poll_for_sender();
}

/* The mate, whose ring of requests is now this thread's; or NULL. */
ALWAYS_INLINE struct active_mate *begin_request(gex_TM_t team, gex_Rank_t rank)
{
    if (UNLIKELY(!team || rank >= (gex_Rank_t)team->core.all.size || !active_may_run()))
        return NULL;
    struct active_mate *mate = team->mates[rank];
    return LIKELY(mate) && (!active_client.threaded || lock_try(&mate->requesting)) ? mate : NULL;
}

/* The record's address says when to poll, which saves a counter. */
ALWAYS_INLINE int end_request(struct active_mate *mate, const struct active_record *record,
                              size_t span, gex_Flags_t flags)
{
    lock_release(&mate->requesting); /* cheaper than asking whether it was taken */
    if (UNLIKELY((uintptr_t)record % POLL_BYTES + span >= POLL_BYTES) &&
        !(flags & GEX_FLAG_IMMEDIATE))
        return ring_and_poll(mate, record);
    return active_host_is_watching(mate, record) ? 0 : ring(mate);
}

ALWAYS_INLINE void send_short_line(struct ring_end *writer, struct active_record *record,
                                   gex_impl_call call)
{
    record_write(record, &(struct active_message){ACTIVE_SHORT, call.gex_handler, call.gex_count,
                                                  .args = call.gex_args});
    ring_publish_line(writer, record, SHORT_LINE);
}

static NOINLINE int request_short(gex_TM_t team, gex_Rank_t rank, gex_impl_call call)
{
    return request("gex_AM_RequestShort", ACTIVE_SHORT, team, rank, call, NULL, 0, NULL,
                   GEX_EVENT_NOW);
}

int gex_impl_RequestShort(gex_TM_t team, gex_Rank_t rank, gex_impl_call call)
{
    struct active_mate *mate =
        LIKELY(call.gex_count <= SHORT_LINE_ARGS) ? begin_request(team, rank) : NULL;
    if (UNLIKELY(!mate))
        return request_short(team, rank, call);
    struct active_record *record = ring_stage_line(&mate->requests_out);
    if (UNLIKELY(!record)) {
        active_host_abandon_request(mate);
        return request_short(team, rank, call);
    }
    send_short_line(&mate->requests_out, record, call);
    return end_request(mate, record, CACHE_LINE, call.gex_flags);
}

static NOINLINE int request_medium(gex_TM_t team, gex_Rank_t rank, gex_impl_call call,
                                   const void *payload, size_t size, gex_Event_t *completion)
{
    return request("gex_AM_RequestMedium", ACTIVE_MEDIUM, team, rank, call, payload, size, NULL,
                   completion);
}

int gex_impl_RequestMedium(gex_TM_t team, gex_Rank_t rank, gex_impl_call call, const void *payload,
                           size_t size, gex_Event_t *completion)
{
    bool usual = size <= ACTIVE_MAX_MEDIUM && payload &&
                 (completion == GEX_EVENT_NOW || completion == GEX_EVENT_GROUP);
    struct active_mate *mate = LIKELY(usual) ? begin_request(team, rank) : NULL;
    size_t length = record_length(ACTIVE_MEDIUM, call.gex_count, size);
    struct active_record *record = mate ? ring_stage_quickly(&mate->requests_out, length) : NULL;
    if (UNLIKELY(!record)) {
        if (mate)
            active_host_abandon_request(mate);
        return request_medium(team, rank, call, payload, size, completion);
    }
    record_write(record,
                 &(struct active_message){ACTIVE_MEDIUM, call.gex_handler, call.gex_count,
                                          (uint32_t)size, call.gex_args, .payload = payload});
    ring_publish(&mate->requests_out, length, ANY_RECORD);
    return end_request(mate, record, ring_span(length), call.gex_flags);
}

int gex_impl_RequestLong(gex_TM_t team, gex_Rank_t rank, gex_impl_call call, const void *payload,
                         size_t size, void *target, gex_Event_t *completion)
{
    return request("gex_AM_RequestLong", ACTIVE_LONG, team, rank, call, payload, size, target,
                   completion);
}

static NOINLINE int reply_short(gex_Token_t token, gex_impl_call call)
{
    return reply("gex_AM_ReplyShort", ACTIVE_SHORT, token, call, NULL, 0, NULL, GEX_EVENT_NOW);
}

int gex_impl_ReplyShort(gex_Token_t handle, gex_impl_call call)
{
    struct active_token *token = active_thread.token;
    if (UNLIKELY(!may_reply(handle) || !token->mate || call.gex_count > SHORT_LINE_ARGS ||
                 tally_on))
        return reply_short(handle, call);
    struct active_mate *mate = token->mate;
    struct active_record *record = ring_stage_line(&mate->replies_out);
    if (UNLIKELY(!record))
        return reply_short(handle, call);
    send_short_line(&mate->replies_out, record, call);
    token->replied = true;
    return active_host_is_watching(mate, record) ? 0 : ring(mate);
}

int gex_impl_ReplyMedium(gex_Token_t token, gex_impl_call call, const void *payload, size_t size,
                         gex_Event_t *completion)
{
    return reply("gex_AM_ReplyMedium", ACTIVE_MEDIUM, token, call, payload, size, NULL, completion);
}

int gex_impl_ReplyLong(gex_Token_t token, gex_impl_call call, const void *payload, size_t size,
                       void *target, gex_Event_t *completion)
{
    return reply("gex_AM_ReplyLong", ACTIVE_LONG, token, call, payload, size, target, completion);
}

static size_t limit_for(const char *routine, enum active_kind kind, unsigned n_args)
{
    if (n_args > ACTIVE_MAX_ARGS)
        log_fatal("%s: %u arguments are over the limit of %d", routine, n_args, ACTIVE_MAX_ARGS);
    return payload_limit(kind);
}

/* gex_AM_Max{Request,Reply}{Medium,Long}, gex_Token_MaxReply{Medium,Long} */
#define LIMIT_FOR_PEER(name, kind)                                                                \
    size_t name(gex_TM_t team, gex_Rank_t rank, const gex_Event_t *completion, gex_Flags_t flags, \
                unsigned n_args)                                                                  \
    {                                                                                             \
        (void)completion, (void)flags;                                                            \
        require_rank(__func__, team, rank == GEX_RANK_INVALID ? 0 : rank);                        \
        return limit_for(__func__, kind, n_args);                                                 \
    }
#define LIMIT_FOR_TOKEN(name, kind)                                                  \
    size_t name(gex_Token_t token, const gex_Event_t *completion, gex_Flags_t flags, \
                unsigned n_args)                                                     \
    {                                                                                \
        (void)token, (void)completion, (void)flags;                                  \
        return limit_for(__func__, kind, n_args);                                    \
    }

LIMIT_FOR_PEER(gex_AM_MaxRequestMedium, ACTIVE_MEDIUM)
LIMIT_FOR_PEER(gex_AM_MaxReplyMedium, ACTIVE_MEDIUM)
LIMIT_FOR_PEER(gex_AM_MaxRequestLong, ACTIVE_LONG)
LIMIT_FOR_PEER(gex_AM_MaxReplyLong, ACTIVE_LONG)
LIMIT_FOR_TOKEN(gex_Token_MaxReplyMedium, ACTIVE_MEDIUM)
LIMIT_FOR_TOKEN(gex_Token_MaxReplyLong, ACTIVE_LONG)
