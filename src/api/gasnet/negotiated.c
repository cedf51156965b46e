/* Active messages with negotiated payloads: prepare, then commit or cancel.
 * A prepare waits for room and holds it, so a commit never waits. */
#include <stdlib.h>

#include "api/gasnet/send.h"
#include "api/gasnet/teams.h"
#include "api/gasnet/thread.h"

struct gex_impl_draft {
    bool open, is_request, in_ring;
    enum am_kind kind;
    unsigned n_args;
    int pe;
    struct am_local_pe *local_pe;
    struct am_record *record; /* staged, for a local PE */
    void *payload, *target;
    size_t size;
    gex_Event_t *completion;
};

static THREAD_LOCAL struct gex_impl_draft draft;

bool draft_is_open(void)
{
    return draft.open;
}

static void *staging_buffer(size_t size)
{
    struct client_thread *thread = client_thread();
    if (UNLIKELY(!thread->staging || size > thread->staging_size)) {
        free(thread->staging);
        thread->staging_size = round_up(size_max(size, 1), CACHE_LINE);
        thread->staging = aligned_alloc(CACHE_LINE, thread->staging_size);
        if (!thread->staging)
            log_fatal("out of memory for a payload of %zu bytes", size);
    }
    return thread->staging;
}

/* The size to offer. */
ALWAYS_INLINE size_t negotiate(const char *routine, enum am_kind kind, const void *buffer,
                               size_t least, size_t most, unsigned n_args)
{
    require_payload_size(routine, kind, least);
    if (UNLIKELY(least > most))
        log_fatal("%s: least_payload %zu is more than most_payload %zu", routine, least, most);
    if (UNLIKELY(n_args > AM_MAX_ARGS))
        log_fatal("%s: %u arguments are over the limit of %d", routine, n_args, AM_MAX_ARGS);
    return size_min(most, buffer ? payload_limit(kind) : size_max(least, AM_MAX_MEDIUM));
}

ALWAYS_INLINE gex_AM_SrcDesc_t open_draft(const char *routine, enum am_kind kind, bool is_request,
                                          int pe, struct am_local_pe *local_pe,
                                          struct am_record *record, const void *buffer, size_t size,
                                          void *target, gex_Event_t *completion, unsigned n_args)
{
    if (UNLIKELY(!buffer && completion))
        log_fatal("%s: lc_opt must be NULL when the library gives the buffer", routine);
    bool in_ring = !buffer && record && kind == AM_MEDIUM;
    void *payload = buffer    ? (void *)buffer
                    : in_ring ? (char *)record + record_payload_offset(kind, n_args)
                              : staging_buffer(size);
    draft = (struct gex_impl_draft){
        true,     is_request, in_ring, kind,   n_args, pe,
        local_pe, record,     payload, target, size,   buffer ? completion : GEX_EVENT_NOW};
    am_thread.holds++;
    return &draft;
}

ALWAYS_INLINE gex_AM_SrcDesc_t prepare_request(const char *routine, enum am_kind kind,
                                               gex_TM_t team, gex_Rank_t rank, const void *buffer,
                                               size_t least, size_t most, void *target,
                                               gex_Event_t *completion, gex_Flags_t flags,
                                               unsigned n_args)
{
    int pe = require_rank(routine, team, rank);
    require_unrestricted(routine);
    size_t size = negotiate(routine, kind, buffer, least, most, n_args);
    bool immediate = flags & GEX_FLAG_IMMEDIATE;
    struct am_local_pe *local_pe = am_local_pe_of(pe);
    struct am_record *record = NULL;
    if (!immediate)
        poll_now_and_then();
    if (LIKELY(local_pe)) {
        record = stage_request(routine, local_pe, record_length(kind, n_args, size), immediate);
        if (!record)
            return GEX_AM_SRCDESC_NO_OP;
    } else if (!am_net_has_room(pe)) {
        if (immediate)
            return GEX_AM_SRCDESC_NO_OP;
        wait_for_window(routine, pe);
    }
    return open_draft(routine, kind, true, pe, local_pe, record, buffer, size, target, completion,
                      n_args);
}

ALWAYS_INLINE gex_AM_SrcDesc_t prepare_reply(const char *routine, enum am_kind kind,
                                             gex_Token_t handle, const void *buffer, size_t least,
                                             size_t most, void *target, gex_Event_t *completion,
                                             unsigned n_args)
{
    const struct am_token *token = require_may_reply(routine, handle);
    size_t size = negotiate(routine, kind, buffer, least, most, n_args);
    struct am_record *record = NULL;
    if (LIKELY(token->local_pe))
        record = am_shm_stage_reply(token->local_pe, record_length(kind, n_args, size));
    return open_draft(routine, kind, false, token->pe, token->local_pe, record, buffer, size,
                      target, completion, n_args);
}

ALWAYS_INLINE void require_draft(const char *routine, gex_AM_SrcDesc_t given)
{
    if (UNLIKELY(given != &draft || !draft.open))
        log_fatal("%s: the descriptor is not one that this thread has prepared and still holds",
                  routine);
}

ALWAYS_INLINE void close_draft(const char *routine, enum am_kind kind, bool is_request,
                               gex_AM_SrcDesc_t given)
{
    require_draft(routine, given);
    if (UNLIKELY(draft.kind != kind || draft.is_request != is_request))
        log_fatal("%s: the descriptor was prepared for a %s %s", routine,
                  draft.kind == AM_LONG ? "Long" : "Medium",
                  draft.is_request ? "request" : "reply");
    draft.open = false;
    am_thread.holds--;
}

ALWAYS_INLINE int commit(const char *routine, enum am_kind kind, bool is_request,
                         gex_AM_SrcDesc_t given, gex_impl_call call, size_t size, void *target)
{
    close_draft(routine, kind, is_request, given);
    if (UNLIKELY(call.gex_count != draft.n_args))
        log_fatal("%s: %u arguments, but %u were prepared", routine, call.gex_count, draft.n_args);
    if (UNLIKELY(size > draft.size))
        log_fatal("%s: a payload of %zu bytes, but %zu were prepared", routine, size, draft.size);
    if (UNLIKELY(draft.target && target != draft.target))
        log_fatal("%s: the destination is %p, but %p was prepared", routine, target, draft.target);
    struct am_message message =
        message_for(routine, kind, draft.pe, call, draft.payload, size, target);
    complete_locally(routine, draft.completion, is_request);
    if (LIKELY(draft.local_pe)) {
        place_long(&message);
        if (draft.in_ring)
            record_write_head(draft.record, &message);
        else
            record_write(draft.record, &message);
        am_shm_commit(draft.local_pe, is_request, draft.record,
                      record_length(kind, draft.n_args, size));
    } else {
        send_far(draft.pe, is_request, message);
    }
    if (!is_request)
        am_thread.token->replied = true;
    stats_operation(is_request ? STATS_AM_REQUEST : STATS_AM_REPLY, draft.pe, size);
    return 0;
}

static int cancel(const char *routine, enum am_kind kind, bool is_request, gex_AM_SrcDesc_t given,
                  gex_Flags_t flags)
{
    if (flags)
        return report_error(GASNET_ERR_BAD_ARG, "%s: takes no flags", routine);
    close_draft(routine, kind, is_request, given);
    if (is_request && draft.local_pe)
        am_shm_abandon_request(draft.local_pe);
    return GASNET_OK;
}

gex_AM_SrcDesc_t gex_AM_PrepareRequestMedium(gex_TM_t team, gex_Rank_t rank, const void *buffer,
                                             size_t least, size_t most, gex_Event_t *completion,
                                             gex_Flags_t flags, unsigned n_args)
{
    return prepare_request(__func__, AM_MEDIUM, team, rank, buffer, least, most, NULL, completion,
                           flags, n_args);
}

gex_AM_SrcDesc_t gex_AM_PrepareRequestLong(gex_TM_t team, gex_Rank_t rank, const void *buffer,
                                           size_t least, size_t most, void *target,
                                           gex_Event_t *completion, gex_Flags_t flags,
                                           unsigned n_args)
{
    return prepare_request(__func__, AM_LONG, team, rank, buffer, least, most, target, completion,
                           flags, n_args);
}

gex_AM_SrcDesc_t gex_AM_PrepareReplyMedium(gex_Token_t token, const void *buffer, size_t least,
                                           size_t most, gex_Event_t *completion, gex_Flags_t flags,
                                           unsigned n_args)
{
    (void)flags;
    return prepare_reply(__func__, AM_MEDIUM, token, buffer, least, most, NULL, completion, n_args);
}

gex_AM_SrcDesc_t gex_AM_PrepareReplyLong(gex_Token_t token, const void *buffer, size_t least,
                                         size_t most, void *target, gex_Event_t *completion,
                                         gex_Flags_t flags, unsigned n_args)
{
    (void)flags;
    return prepare_reply(__func__, AM_LONG, token, buffer, least, most, target, completion, n_args);
}

void *gex_AM_SrcDescAddr(gex_AM_SrcDesc_t given)
{
    require_draft(__func__, given);
    return draft.payload;
}

size_t gex_AM_SrcDescSize(gex_AM_SrcDesc_t given)
{
    require_draft(__func__, given);
    return draft.size;
}

/* gex_AM_Commit{Request,Reply}{Medium,Long}, gex_AM_Cancel{Request,Reply}{Medium,Long} */
#define ENDINGS(WAY, is_request)                                                               \
    int gex_impl_Commit##WAY##Medium(gex_AM_SrcDesc_t given, gex_impl_call call, size_t size)  \
    {                                                                                          \
        return commit("gex_AM_Commit" #WAY "Medium", AM_MEDIUM, is_request, given, call, size, \
                      NULL);                                                                   \
    }                                                                                          \
    int gex_impl_Commit##WAY##Long(gex_AM_SrcDesc_t given, gex_impl_call call, size_t size,    \
                                   void *target)                                               \
    {                                                                                          \
        return commit("gex_AM_Commit" #WAY "Long", AM_LONG, is_request, given, call, size,     \
                      target);                                                                 \
    }                                                                                          \
    int gex_AM_Cancel##WAY##Medium(gex_AM_SrcDesc_t given, gex_Flags_t flags)                  \
    {                                                                                          \
        return cancel(__func__, AM_MEDIUM, is_request, given, flags);                          \
    }                                                                                          \
    int gex_AM_Cancel##WAY##Long(gex_AM_SrcDesc_t given, gex_Flags_t flags)                    \
    {                                                                                          \
        return cancel(__func__, AM_LONG, is_request, given, flags);                            \
    }

ENDINGS(Request, true)
ENDINGS(Reply, false)
