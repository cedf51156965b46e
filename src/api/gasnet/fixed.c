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
    active_host_commit(mate, true, length);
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
        record_write(active_host_stage_reply(token->mate, length), &message);
        active_host_commit(token->mate, false, length);
    } else {
        send_far(token->pe, false, message);
    }
    tally_operation(TALLY_AM_REPLY, token->pe, size);
    return 0;
}

static NOINLINE int ring_after_request(struct active_mate *mate)
{
    active_host_ring(mate);
    return 0;
}

static NOINLINE int ring_and_poll(struct active_mate *mate, bool watched)
{
    if (!watched)
        active_host_ring(mate);
    return poll_for_sender();
}

/* The short path of a request to a host-mate, with nothing wrong and room at hand. It has no calls
 * but those that end it. NULL sends the caller the long way. */
ALWAYS_INLINE struct active_record *stage_quickly(gex_TM_t team, gex_Rank_t rank, size_t length,
                                                  struct active_mate **mate)
{
    if (UNLIKELY(!team || rank >= (gex_Rank_t)team->core.all.size || !active_may_run()))
        return NULL;
    *mate = team->mates[rank];
    if (UNLIKELY(!*mate) || (active_client.threaded && !lock_try(&(*mate)->requesting)))
        return NULL;
    struct active_record *record = ring_stage_quickly(&(*mate)->requests_out, length);
    if (UNLIKELY(!record))
        active_host_abandon_request(*mate);
    return record;
}

/* The ring's position says when to poll, which saves a counter. */
ALWAYS_INLINE int commit_quickly(struct active_mate *mate, const struct active_record *record,
                                 size_t length, gex_Flags_t flags)
{
    bool watched = active_host_publish(mate, true, length);
    if (UNLIKELY((uintptr_t)record % POLL_BYTES + ring_span(length) >= POLL_BYTES) &&
        !(flags & GEX_FLAG_IMMEDIATE))
        return ring_and_poll(mate, watched);
    return watched ? 0 : ring_after_request(mate);
}

static NOINLINE int request_short(gex_TM_t team, gex_Rank_t rank, gex_impl_call call)
{
    return request("gex_AM_RequestShort", ACTIVE_SHORT, team, rank, call, NULL, 0, NULL,
                   GEX_EVENT_NOW);
}

int gex_impl_RequestShort(gex_TM_t team, gex_Rank_t rank, gex_impl_call call)
{
    struct active_mate *mate;
    size_t length = record_length(ACTIVE_SHORT, call.gex_count, 0);
    struct active_record *record = stage_quickly(team, rank, length, &mate);
    if (UNLIKELY(!record))
        return request_short(team, rank, call);
    record_write(record, &(struct active_message){ACTIVE_SHORT, call.gex_handler, call.gex_count,
                                                  .args = call.gex_args});
    return commit_quickly(mate, record, length, call.gex_flags);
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
    struct active_mate *mate;
    struct active_record *record = NULL;
    size_t length = record_length(ACTIVE_MEDIUM, call.gex_count, size);
    if (LIKELY(size <= ACTIVE_MAX_MEDIUM && payload &&
               (completion == GEX_EVENT_NOW || completion == GEX_EVENT_GROUP)))
        record = stage_quickly(team, rank, length, &mate);
    if (UNLIKELY(!record))
        return request_medium(team, rank, call, payload, size, completion);
    record_write(record, &(struct active_message){ACTIVE_MEDIUM, call.gex_handler, call.gex_count,
                                                  (uint32_t)size, call.gex_args, .payload = payload});
    return commit_quickly(mate, record, length, call.gex_flags);
}

int gex_impl_RequestLong(gex_TM_t team, gex_Rank_t rank, gex_impl_call call, const void *payload,
                         size_t size, void *target, gex_Event_t *completion)
{
    return request("gex_AM_RequestLong", ACTIVE_LONG, team, rank, call, payload, size, target,
                   completion);
}

int gex_impl_ReplyShort(gex_Token_t token, gex_impl_call call)
{
    return reply("gex_AM_ReplyShort", ACTIVE_SHORT, token, call, NULL, 0, NULL, GEX_EVENT_NOW);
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
#define LIMIT_FOR_PEER(name, kind)                                                           \
    size_t name(gex_TM_t team, gex_Rank_t rank, const gex_Event_t *completion, gex_Flags_t flags, \
                unsigned n_args)                                                             \
    {                                                                                        \
        (void)completion, (void)flags;                                                       \
        require_rank(__func__, team, rank == GEX_RANK_INVALID ? 0 : rank);                   \
        return limit_for(__func__, kind, n_args);                                            \
    }
#define LIMIT_FOR_TOKEN(name, kind)                                                          \
    size_t name(gex_Token_t token, const gex_Event_t *completion, gex_Flags_t flags,         \
                unsigned n_args)                                                             \
    {                                                                                        \
        (void)token, (void)completion, (void)flags;                                          \
        return limit_for(__func__, kind, n_args);                                            \
    }

LIMIT_FOR_PEER(gex_AM_MaxRequestMedium, ACTIVE_MEDIUM)
LIMIT_FOR_PEER(gex_AM_MaxReplyMedium, ACTIVE_MEDIUM)
LIMIT_FOR_PEER(gex_AM_MaxRequestLong, ACTIVE_LONG)
LIMIT_FOR_PEER(gex_AM_MaxReplyLong, ACTIVE_LONG)
LIMIT_FOR_TOKEN(gex_Token_MaxReplyMedium, ACTIVE_MEDIUM)
LIMIT_FOR_TOKEN(gex_Token_MaxReplyLong, ACTIVE_LONG)
