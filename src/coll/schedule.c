/* Running schedules: the eager and rendezvous protocols, and matching messages to steps. */
#include "coll/schedule.h"

#include <stdlib.h>
#include <string.h>

#include "base/lock.h"
#include "base/log.h"
#include "base/stats.h"
#include "memory/bounds.h"
#include "memory/symmetric.h"
#include "progress/progress.h"
#include "rma/session.h"

/* Bytes that a receiver lets its sender have in flight. */
#define WINDOW ((size_t)32 * SCHEDULE_FRAGMENT)
/* In one collective of this many, eager sends wait for their receiver too, so that a root cannot
 * run far ahead. Under PEAL_CHECK all do, so that no PE leaves a call that others do not make. */
#define SYNCHRONOUS_EVERY 64

enum header_kind {
    EAGER,             /* the data follows */
    EAGER_SYNCHRONOUS, /* the same, and the sender waits for RECEIVED */
    REQUEST_TO_SEND,   /* opens a rendezvous, which RECEIVED closes */
    CLEAR_TO_SEND,     /* asks for fragments, up to this many bytes in all */
    FRAGMENT,
    RECEIVED,
    PROBE /* only the signature, from a PE that has waited long */
};

struct header {
    uint64_t team, signature;
    uint32_t sequence, kind : 8, routine : SIGNATURE_ROUTINE_BITS;
    uint32_t send_step, receive_step;
};

struct request_to_send {
    uint64_t size;
    struct location at; /* SEGMENT_COUNT if the receiver cannot map it */
};

_Static_assert(sizeof(struct header) + SCHEDULE_FRAGMENT <= MESSAGE_MAX,
               "a fragment is one message");
_Static_assert(sizeof(struct header) + 2 * SCHEDULE_FRAGMENT <= NET_MESSAGE_MAX,
               "between hosts, two are");

static struct {
    struct lock lock;
    struct collective *active;
    struct buffer_queue early; /* messages for a collective or a round that has not started */
    struct header recent[64];  /* finished collectives, to check late messages against */
    uint64_t sent, handled;
} state;

static const struct header *header_of(const struct buffer *message)
{
    return (const struct header *)message->data;
}

static struct named_signature signature_in(const struct header *header)
{
    return (struct named_signature){header->signature, header->routine};
}

static struct header header_for(const struct collective *collective, enum header_kind kind)
{
    return (struct header){.team = collective->team,
                           .signature = collective->signature,
                           .sequence = collective->sequence,
                           .kind = kind & 0xffU,
                           .routine = signature_routine(collective->routine) & 0xffffffU};
}

static bool is_about(const struct header *header, const struct collective *collective)
{
    return header->team == collective->team && header->sequence == collective->sequence;
}

static struct header *recent_slot(uint64_t team, uint32_t sequence)
{
    return &state.recent[(team + sequence) % COUNT_OF(state.recent)];
}

static void check_signature(struct named_signature mine, const struct buffer *message)
{
    if (UNLIKELY(header_of(message)->signature != mine.signature))
        signature_mismatch(mine, message->pe, signature_in(header_of(message)));
}

static void send_message(const struct collective *collective, int pe, enum header_kind kind,
                         uint32_t send_step, uint32_t receive_step, const void *body, size_t size)
{
    /* The network may send from the source itself: symmetric memory is writable, as registering it
     * requires, and the source does not change before RECEIVED. */
    bool in_place = kind == FRAGMENT && topology()->local_rank_of[pe] < 0 &&
                    symmetric_map(topology()->pe, body, size);
    struct buffer *message = buffer_get(sizeof(struct header) + (in_place ? 0 : size));
    struct header header = header_for(collective, kind);
    header.send_step = send_step;
    header.receive_step = receive_step;
    *(struct header *)message->data = header;
    state.sent++;
    if (in_place) {
        message_send_with_tail(pe, MESSAGE_COLLECTIVE, message, body, size);
        return;
    }
    if (size)
        memcpy(message->data + sizeof(struct header), body, size);
    message_send(pe, MESSAGE_COLLECTIVE, message);
}

static void finish(struct collective *collective, struct step *step)
{
    step->finished = true;
    collective->unfinished--;
}

static void start_send(struct collective *collective, uint32_t index)
{
    struct step *step = &collective->steps[index];
    stats_operation(STATS_COLLECTIVE, step->pe, step->size);
    bool in_place =
        step->size > SCHEDULE_EAGER_LOCAL && symmetric_map(step->pe, step->source, step->size);
    if (in_place || step->size > SCHEDULE_FRAGMENT) {
        struct request_to_send request = {step->size, symmetric_locate(step->source)};
        if (!in_place)
            request.at.segment = SEGMENT_COUNT;
        send_message(collective, step->pe, REQUEST_TO_SEND, index, 0, &request, sizeof request);
        return;
    }
    bool synchronous =
        (collective->sequence % SYNCHRONOUS_EVERY == SYNCHRONOUS_EVERY - 1 || bounds_enabled()) &&
        step->size > 0;
    send_message(collective, step->pe, synchronous ? EAGER_SYNCHRONOUS : EAGER, index, 0,
                 step->source, step->size);
    if (!synchronous)
        finish(collective, step);
}

static void deliver(struct collective *collective, struct step *step, const void *in, size_t size)
{
    const struct reduction *reduction = &collective->reduction;
    if (size) {
        char *target = (char *)step->target + step->moved;
        if (step->kind == STEP_RECEIVE) {
            memcpy(target, in, size);
        } else {
            const void *own = (const char *)step->source + step->moved;
            bool left = step->kind == STEP_REDUCE_LEFT;
            reduction->combine(target, left ? in : own, left ? own : in,
                               size / reduction->item_size);
        }
    }
    step->moved += size;
    if (step->moved == step->size)
        finish(collective, step);
}

static void clear_to_send(struct collective *collective, uint32_t send_step, uint32_t index)
{
    struct step *step = &collective->steps[index];
    if (step->cleared == step->size || step->cleared - step->moved > WINDOW / 2)
        return;
    uint64_t cleared = step->cleared = size_min(step->size, step->moved + WINDOW);
    send_message(collective, step->pe, CLEAR_TO_SEND, send_step, index, &cleared, sizeof cleared);
}

/* Matches an eager message or a request to send with its receive. False if that is in a later
 * round. */
static bool match(struct collective *collective, const struct buffer *message)
{
    uint32_t index = collective->round;
    struct step *step = &collective->steps[index];
    while (index < collective->round_end &&
           (step->kind < STEP_RECEIVE || step->matched || step->pe != message->pe))
        index++, step++;
    if (index == collective->round_end)
        return false;
    step->matched = true;
    step->replied = header_of(message)->kind != EAGER;

    const struct header *header = header_of(message);
    const void *data = header + 1;
    size_t size = message->size - sizeof *header;
    if (header->kind == REQUEST_TO_SEND) {
        if (size != sizeof(struct request_to_send))
            message_reject(message, "request to send");
        const struct request_to_send *request = data;
        size = request->size;
        data = symmetric_resolve(message->pe, request->at, size);
    }
    if (size != step->size)
        log_fatal("%s: PE %d gives %zu bytes where %zu are expected", collective->routine,
                  message->pe, size, step->size);
    if (!data) {
        clear_to_send(collective, header->send_step, index);
        return true;
    }
    deliver(collective, step, data, size);
    if (header->kind != EAGER)
        send_message(collective, step->pe, RECEIVED, header->send_step, index, NULL, 0);
    return true;
}

static struct step *step_named(struct collective *collective, const struct buffer *message)
{
    bool receives = header_of(message)->kind == FRAGMENT;
    uint32_t index = receives ? header_of(message)->receive_step : header_of(message)->send_step;
    if (index < collective->round || index >= collective->round_end)
        message_reject(message, "collective message");
    struct step *step = &collective->steps[index];
    if (step->finished || step->pe != message->pe || (step->kind >= STEP_RECEIVE) != receives)
        message_reject(message, "collective message");
    return step;
}

static void send_fragments(struct collective *collective, const struct buffer *message)
{
    const struct header *header = header_of(message);
    struct step *step = step_named(collective, message);
    if (message->size != sizeof *header + sizeof(uint64_t))
        message_reject(message, "clear to send");
    size_t cleared = size_min(*(const uint64_t *)(header + 1), step->size);
    while (step->moved < cleared) {
        size_t size = size_min(topology()->local_rank_of[step->pe] < 0 ? 2 * SCHEDULE_FRAGMENT
                                                                       : SCHEDULE_FRAGMENT,
                               cleared - step->moved);
        send_message(collective, step->pe, FRAGMENT, header->send_step, header->receive_step,
                     (const char *)step->source + step->moved, size);
        step->moved += size;
    }
}

static void take_fragment(struct collective *collective, const struct buffer *message)
{
    const struct header *header = header_of(message);
    struct step *step = step_named(collective, message);
    size_t size = message->size - sizeof *header;
    if (size > step->cleared - step->moved)
        message_reject(message, "fragment");
    deliver(collective, step, header + 1, size);
    if (step->finished)
        send_message(collective, step->pe, RECEIVED, header->send_step, 0, NULL, 0);
    else
        clear_to_send(collective, header->send_step, header->receive_step);
}

/* False if the message must wait for a later round. */
static bool take(struct collective *collective, const struct buffer *message)
{
    check_signature(
        (struct named_signature){collective->signature, signature_routine(collective->routine)},
        message);
    switch (header_of(message)->kind) {
    case CLEAR_TO_SEND:
        send_fragments(collective, message);
        return true;
    case FRAGMENT:
        take_fragment(collective, message);
        return true;
    case RECEIVED:
        finish(collective, step_named(collective, message));
        return true;
    case PROBE:
        return true;
    default:
        return match(collective, message);
    }
}

static void take_early(struct collective *collective)
{
    struct buffer_queue early = buffer_queue_take(&state.early);
    for (struct buffer *message; (message = buffer_queue_pop(&early));) {
        const struct header *header = header_of(message);
        /* Drop a probe for a past call, or it would match another when the sequence wraps. */
        bool stale = header->kind == PROBE && header->team == collective->team &&
                     (int32_t)(header->sequence - collective->sequence) < 0;
        if (stale || (is_about(header, collective) && take(collective, message)))
            buffer_put(message);
        else
            buffer_queue_push(&state.early, message);
    }
}

static void start_round(struct collective *collective)
{
    uint32_t first = collective->round = collective->round_end;
    while (!collective->steps[collective->round_end++].ends_round)
        continue;
    collective->unfinished = collective->round_end - first;
    for (uint32_t index = first; index < collective->round_end; index++)
        if (collective->steps[index].kind == STEP_SEND)
            start_send(collective, index);
    for (uint32_t index = first; index < collective->round_end; index++) {
        struct step *step = &collective->steps[index];
        if (step->kind == STEP_COPY) {
            memmove(step->target, step->source, step->size);
            finish(collective, step);
        } else if (step->kind == STEP_PROGRAM) {
            atomic_store_explicit(&collective->program_step, step, memory_order_release);
        }
    }
    take_early(collective);
}

static void advance(struct collective *collective)
{
    while (!collective->unfinished && collective->round_end < collective->n_steps)
        start_round(collective);
    if (collective->unfinished)
        return;
    struct collective **link = &state.active;
    while (*link != collective)
        link = &(*link)->next;
    *link = collective->next;
    *recent_slot(collective->team, collective->sequence) = header_for(collective, RECEIVED);
    atomic_store_explicit(&collective->done, true, memory_order_release);
}

/* If this PE was merely late for the shared-memory barrier, no schedule ever takes the probe. So
 * that these do not pile up, only the latest from each PE and team is kept. */
static bool replaces_probe(const struct buffer *message)
{
    const struct header *header = header_of(message);
    for (struct buffer *old = state.early.first; old && header->kind == PROBE; old = old->next) {
        if (old->pe == message->pe && header_of(old)->kind == PROBE &&
            header_of(old)->team == header->team) {
            *(struct header *)old->data = *header;
            return true;
        }
    }
    return false;
}

static void handle_message(struct buffer *message)
{
    const struct header *header = header_of(message);
    if (message->size < sizeof *header || header->kind > PROBE)
        message_reject(message, "collective message");

    lock_acquire(&state.lock);
    struct collective *collective = state.active;
    while (collective && !is_about(header, collective))
        collective = collective->next;
    bool taken = collective && take(collective, message);
    const struct header *past = recent_slot(header->team, header->sequence);
    if (taken) {
        advance(collective);
    } else if (past->team == header->team && past->sequence == header->sequence) {
        check_signature(signature_in(past), message);
        taken = true;
    }
    taken = taken || replaces_probe(message);
    if (!taken)
        buffer_queue_push(&state.early, message);
    state.handled++;
    lock_release(&state.lock);
    if (taken)
        buffer_put(message);
}

static void count_messages(uint64_t *sent, uint64_t *handled)
{
    lock_acquire(&state.lock);
    *sent = state.sent;
    *handled = state.handled;
    lock_release(&state.lock);
}

void schedule_open(void)
{
    static const struct progress_source source = {
        .handlers = {[MESSAGE_COLLECTIVE] = handle_message}, .count_messages = count_messages};
    progress_add_source(&source);
}

void schedule_close(void)
{
    buffer_queue_discard(&state.early);
    memset(state.recent, 0, sizeof state.recent);
    state.sent = state.handled = 0;
}

void schedule_start(struct collective *collective)
{
    schedule_end_round(collective);
    sessions_drain();
    message_show_order();
    lock_acquire(&state.lock);
    collective->next = state.active;
    state.active = collective;
    advance(collective);
    lock_release(&state.lock);
}

void schedule_resume(struct collective *collective)
{
    lock_acquire(&state.lock);
    finish(collective,
           atomic_exchange_explicit(&collective->program_step, NULL, memory_order_relaxed));
    advance(collective);
    lock_release(&state.lock);
}

static bool awaits_message(const struct step *step)
{
    return !step->finished && step->kind != STEP_PROGRAM;
}

void schedule_probe(struct collective *collective)
{
    lock_acquire(&state.lock);
    for (uint32_t index = collective->round; index < collective->round_end; index++)
        if (awaits_message(&collective->steps[index]))
            send_message(collective, collective->steps[index].pe, PROBE, 0, 0, NULL, 0);
    lock_release(&state.lock);
}

void schedule_probe_barrier(const struct team *team, uint32_t sequence, struct named_signature call,
                            int pe)
{
    struct buffer *probe = buffer_get(sizeof(struct header));
    *(struct header *)probe->data = (struct header){.team = team->id,
                                                    .signature = call.signature,
                                                    .sequence = sequence,
                                                    .kind = PROBE,
                                                    .routine = call.routine & 0xffffffU};
    lock_acquire(&state.lock);
    /* The root of a broadcast may be computing by now, and will not read the probe. So check what
     * it has sent. */
    for (const struct buffer *early = state.early.first; early; early = early->next)
        if (header_of(early)->team == team->id && header_of(early)->sequence == sequence)
            check_signature(call, early);
    state.sent++;
    message_send(pe, MESSAGE_COLLECTIVE, probe);
    lock_release(&state.lock);
}

void schedule_explain(const void *subject, struct wait_description *description)
{
    const struct collective *collective = subject;
    team_describe_call(description->object, sizeof description->object, collective->team,
                       collective->team_name, collective->sequence);
    lock_acquire(&state.lock);
    for (uint32_t index = collective->round; index < collective->round_end; index++)
        if (awaits_message(&collective->steps[index]))
            wait_description_add_pe(description, collective->steps[index].pe);
    lock_release(&state.lock);
}

void schedules_check_leftovers(const char *routine)
{
    lock_acquire(&state.lock);
    for (const struct buffer *message = state.early.first; message; message = message->next) {
        const struct header *header = header_of(message);
        bool is_for_later_call = header->team == team_world()->id &&
                                 (int32_t)(header->sequence - team_world()->sequence) >= 0;
        if (header->kind == PROBE || is_for_later_call)
            continue;
        struct text call = {0};
        signature_describe(&call, signature_in(header));
        log_fatal("%s: PE %d has called %s, a collective call that PE %d never matched", routine,
                  message->pe, call.chars, topology()->pe);
    }
    lock_release(&state.lock);
}

bool schedule_release(struct collective *collective)
{
    if (!atomic_load_explicit(&collective->done, memory_order_acquire))
        return false;
    for (uint32_t index = 0; index < collective->n_steps; index++) {
        const struct step *step = &collective->steps[index];
        if ((step->kind == STEP_SEND || step->replied) && message_held_back(step->pe))
            return false;
    }
    if (collective->steps != collective->first_steps)
        free(collective->steps);
    free(collective->scratch);
    message_show_order();
    return true;
}
