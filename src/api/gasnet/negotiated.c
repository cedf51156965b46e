/* Active messages with negotiated payloads: prepare, then commit or cancel.
 * A prepare waits for room and reserves it, so a commit never waits. */
#include <stdlib.h>

#include "api/gasnet/send.h"
#include "api/gasnet/teams.h"
#include "base/threads.h"

/* What a gex_AM_SrcDesc_t points to. A thread has at most one. */
struct gex_impl_descriptor {
    enum am_kind kind;
    enum am_direction direction;
    unsigned n_args;
    int pe;
    struct am_local_pe *local_pe;
    struct am_record *record; /* reserved in the ring, for a local PE */
    struct payload payload;
    bool in_ring; /* the client writes the payload straight into the record */
};

/* The arguments of a prepare. */
struct prepare {
    const void *buffer; /* NULL if we are to provide one */
    size_t min_size, max_size;
    void *target;
    gex_Event_t *lc_opt;
    unsigned n_args;
};

static THREAD_LOCAL struct gex_impl_descriptor descriptor;

/* For a payload that cannot be written in a ring. */
static THREAD_LOCAL struct {
    void *data;
    size_t size;
} staging;

static void free_staging(void *data)
{
    free(data);
    staging.data = NULL;
}

static void *staging_buffer(size_t size)
{
    static struct thread_exit exit_hook = {.release = free_staging};
    if (UNLIKELY(!staging.data || size > staging.size)) {
        free(staging.data);
        staging.size = round_up(size_max(size, 1), CACHE_LINE);
        staging.data = aligned_alloc(CACHE_LINE, staging.size);
        if (!staging.data)
            log_fatal("out of memory for a payload of %zu bytes", size);
        thread_at_exit(&exit_hook, staging.data);
    }
    return staging.data;
}

/* Returns the size of payload to offer. */
ALWAYS_INLINE size_t negotiate(const char *routine, enum am_kind kind, struct prepare asked)
{
    require_payload_size(routine, kind, asked.min_size);
    if (UNLIKELY(asked.min_size > asked.max_size))
        log_fatal("%s: least_payload %zu is more than most_payload %zu", routine, asked.min_size,
                  asked.max_size);
    if (UNLIKELY(asked.n_args > AM_MAX_ARGS))
        log_fatal("%s: %u arguments are over the limit of %d", routine, asked.n_args, AM_MAX_ARGS);
    return size_min(asked.max_size,
                    asked.buffer ? payload_limit(kind) : size_max(asked.min_size, AM_MAX_MEDIUM));
}

/* `reserved` has the kind, the direction, the destination and the size. This fills in the rest. */
ALWAYS_INLINE gex_AM_SrcDesc_t open_descriptor(const char *routine,
                                               struct gex_impl_descriptor reserved,
                                               struct prepare asked)
{
    if (UNLIKELY(!asked.buffer && asked.lc_opt))
        log_fatal("%s: lc_opt must be NULL when the library gives the buffer", routine);
    reserved.n_args = asked.n_args;
    reserved.in_ring = !asked.buffer && reserved.record && reserved.kind == AM_MEDIUM;
    if (asked.buffer)
        reserved.payload.source = asked.buffer;
    else if (reserved.in_ring)
        reserved.payload.source =
            (char *)reserved.record + am_record_payload_offset(reserved.kind, asked.n_args);
    else
        reserved.payload.source = staging_buffer(reserved.payload.size);
    reserved.payload.target = asked.target;
    reserved.payload.lc_opt = asked.buffer ? asked.lc_opt : GEX_EVENT_NOW;
    descriptor = reserved;
    client_has_descriptor = true;
    am_disable_handlers();
    return &descriptor;
}

ALWAYS_INLINE gex_AM_SrcDesc_t prepare_request(const char *routine, enum am_kind kind,
                                               gex_TM_t team, gex_Rank_t rank, gex_Flags_t flags,
                                               struct prepare asked)
{
    int pe = require_rank(routine, team, rank);
    require_unrestricted(routine);
    size_t size = negotiate(routine, kind, asked);
    bool immediate = flags & GEX_FLAG_IMMEDIATE;
    if (!immediate)
        poll_periodically();
    struct gex_impl_descriptor reserved = {.kind = kind,
                                           .direction = AM_REQUEST,
                                           .pe = pe,
                                           .local_pe = am_local_pe_of(pe),
                                           .payload.size = size};
    if (LIKELY(reserved.local_pe)) {
        size_t length = am_record_length(kind, asked.n_args, size);
        reserved.record = stage_request(routine, reserved.local_pe, length, immediate);
        if (!reserved.record)
            return GEX_AM_SRCDESC_NO_OP;
    } else if (!am_net_has_room(pe)) {
        if (immediate)
            return GEX_AM_SRCDESC_NO_OP;
        wait_for_window(routine, pe);
    }
    return open_descriptor(routine, reserved, asked);
}

ALWAYS_INLINE gex_AM_SrcDesc_t prepare_reply(const char *routine, enum am_kind kind,
                                             gex_Token_t handle, struct prepare asked)
{
    const struct am_token *token = require_may_reply(routine, handle);
    size_t size = negotiate(routine, kind, asked);
    struct gex_impl_descriptor reserved = {.kind = kind,
                                           .direction = AM_REPLY,
                                           .pe = token->pe,
                                           .local_pe = token->local_pe,
                                           .payload.size = size};
    if (LIKELY(token->local_pe))
        reserved.record =
            am_shm_stage_reply(token->local_pe, am_record_length(kind, asked.n_args, size));
    return open_descriptor(routine, reserved, asked);
}

ALWAYS_INLINE void require_descriptor(const char *routine, gex_AM_SrcDesc_t given)
{
    if (UNLIKELY(given != &descriptor || !client_has_descriptor))
        log_fatal("%s: the descriptor is not one that this thread has prepared and still holds",
                  routine);
}

ALWAYS_INLINE void close_descriptor(const char *routine, enum am_kind kind,
                                    enum am_direction direction, gex_AM_SrcDesc_t given)
{
    require_descriptor(routine, given);
    if (UNLIKELY(descriptor.kind != kind || descriptor.direction != direction))
        log_fatal("%s: the descriptor was prepared for a %s %s", routine,
                  descriptor.kind == AM_LONG ? "Long" : "Medium",
                  descriptor.direction == AM_REQUEST ? "request" : "reply");
    client_has_descriptor = false;
    am_enable_handlers();
}

ALWAYS_INLINE int commit(const char *routine, enum am_kind kind, enum am_direction direction,
                         gex_AM_SrcDesc_t given, gex_impl_call call, size_t size, void *target)
{
    close_descriptor(routine, kind, direction, given);
    if (UNLIKELY(call.gex_count != descriptor.n_args))
        log_fatal("%s: %u arguments, but %u were prepared", routine, call.gex_count,
                  descriptor.n_args);
    if (UNLIKELY(size > descriptor.payload.size))
        log_fatal("%s: a payload of %zu bytes, but %zu were prepared", routine, size,
                  descriptor.payload.size);
    if (UNLIKELY(descriptor.payload.target && target != descriptor.payload.target))
        log_fatal("%s: the destination is %p, but %p was prepared", routine, target,
                  descriptor.payload.target);
    struct payload payload = {.source = descriptor.payload.source, .size = size, .target = target};
    struct am_message message = message_for(routine, kind, descriptor.pe, call, payload);
    complete_locally(routine, descriptor.payload.lc_opt, direction);
    if (LIKELY(descriptor.local_pe)) {
        copy_long(&message);
        if (descriptor.in_ring)
            am_record_write_head(descriptor.record, &message);
        else
            am_record_write(descriptor.record, &message);
        am_shm_commit(descriptor.local_pe, direction, descriptor.record,
                      am_record_length(kind, descriptor.n_args, size));
    } else {
        send_net(descriptor.pe, direction, message);
    }
    if (direction == AM_REPLY)
        am_current_token()->replied = true;
    stats_operation(direction == AM_REQUEST ? STATS_AM_REQUEST : STATS_AM_REPLY, descriptor.pe,
                    size);
    return 0;
}

static int cancel(const char *routine, enum am_kind kind, enum am_direction direction,
                  gex_AM_SrcDesc_t given, gex_Flags_t flags)
{
    if (flags)
        return report_error(GASNET_ERR_BAD_ARG, "%s: takes no flags", routine);
    close_descriptor(routine, kind, direction, given);
    if (direction == AM_REQUEST && descriptor.local_pe)
        am_shm_unlock_requests(descriptor.local_pe);
    return GASNET_OK;
}

gex_AM_SrcDesc_t gex_AM_PrepareRequestMedium(gex_TM_t team, gex_Rank_t rank, const void *buffer,
                                             size_t min_size, size_t max_size, gex_Event_t *lc_opt,
                                             gex_Flags_t flags, unsigned n_args)
{
    struct prepare asked = {buffer, min_size, max_size, .lc_opt = lc_opt, .n_args = n_args};
    return prepare_request(__func__, AM_MEDIUM, team, rank, flags, asked);
}

gex_AM_SrcDesc_t gex_AM_PrepareRequestLong(gex_TM_t team, gex_Rank_t rank, const void *buffer,
                                           size_t min_size, size_t max_size, void *target,
                                           gex_Event_t *lc_opt, gex_Flags_t flags, unsigned n_args)
{
    struct prepare asked = {buffer, min_size, max_size, target, lc_opt, n_args};
    return prepare_request(__func__, AM_LONG, team, rank, flags, asked);
}

gex_AM_SrcDesc_t gex_AM_PrepareReplyMedium(gex_Token_t token, const void *buffer, size_t min_size,
                                           size_t max_size, gex_Event_t *lc_opt, gex_Flags_t flags,
                                           unsigned n_args)
{
    (void)flags;
    struct prepare asked = {buffer, min_size, max_size, .lc_opt = lc_opt, .n_args = n_args};
    return prepare_reply(__func__, AM_MEDIUM, token, asked);
}

gex_AM_SrcDesc_t gex_AM_PrepareReplyLong(gex_Token_t token, const void *buffer, size_t min_size,
                                         size_t max_size, void *target, gex_Event_t *lc_opt,
                                         gex_Flags_t flags, unsigned n_args)
{
    (void)flags;
    struct prepare asked = {buffer, min_size, max_size, target, lc_opt, n_args};
    return prepare_reply(__func__, AM_LONG, token, asked);
}

void *gex_AM_SrcDescAddr(gex_AM_SrcDesc_t given)
{
    require_descriptor(__func__, given);
    return (void *)descriptor.payload.source;
}

size_t gex_AM_SrcDescSize(gex_AM_SrcDesc_t given)
{
    require_descriptor(__func__, given);
    return descriptor.payload.size;
}

/* gex_AM_Commit{Request,Reply}{Medium,Long}, gex_AM_Cancel{Request,Reply}{Medium,Long} */
#define ENDINGS(WAY, direction)                                                                    \
    int gex_impl_Commit##WAY##Medium(gex_AM_SrcDesc_t given, gex_impl_call call, size_t size)      \
    {                                                                                              \
        return commit("gex_AM_Commit" #WAY "Medium", AM_MEDIUM, direction, given, call, size,      \
                      NULL);                                                                       \
    }                                                                                              \
    int gex_impl_Commit##WAY##Long(gex_AM_SrcDesc_t given, gex_impl_call call, size_t size,        \
                                   void *target)                                                   \
    {                                                                                              \
        return commit("gex_AM_Commit" #WAY "Long", AM_LONG, direction, given, call, size, target); \
    }                                                                                              \
    int gex_AM_Cancel##WAY##Medium(gex_AM_SrcDesc_t given, gex_Flags_t flags)                      \
    {                                                                                              \
        return cancel(__func__, AM_MEDIUM, direction, given, flags);                               \
    }                                                                                              \
    int gex_AM_Cancel##WAY##Long(gex_AM_SrcDesc_t given, gex_Flags_t flags)                        \
    {                                                                                              \
        return cancel(__func__, AM_LONG, direction, given, flags);                                 \
    }

ENDINGS(Request, AM_REQUEST)
ENDINGS(Reply, AM_REPLY)
