#include "coll/schedule.h"

#include <stdlib.h>
#include <string.h>

#include "base/lock.h"
#include "base/log.h"
#include "base/stats.h"
#include "memory/bounds.h"
#include "memory/symmetric.h"
#include "progress/message.h"
#include "rma/session.h"

/* Bytes that a receiver lets its sender have in flight. */
#define WINDOW ((size_t)32 * SCHEDULE_PIECE)
/* Every so many collectives each send waits for its receiver, so a root cannot run far ahead.
 * Under PEAL_CHECK each does, so that no PE leaves a call that others do not make. */
#define PACE 64

enum note_kind {
    NOTE_DATA,       /* all of a small send */
    NOTE_PACED_DATA, /* the same, to be answered with DONE */
    NOTE_OFFER,      /* a large send, read in place or else in pieces, then answered with DONE */
    NOTE_GRANT,      /* send pieces up to this many bytes */
    NOTE_PIECE,
    NOTE_DONE,
    NOTE_PROBE /* only the signature, from a PE that has waited long */
};

struct note {
    uint64_t team, signature;
    uint32_t sequence, kind : 8, routine : CALL_ROUTINE_BITS;
    uint32_t send_step, receive_step;
};

struct offer {
    uint64_t size;
    struct location at; /* SEGMENT_COUNT if the receiver cannot map it */
};

_Static_assert(sizeof(struct note) + SCHEDULE_PIECE <= MESSAGE_MAX, "a piece is one message");
_Static_assert(sizeof(struct note) + 2 * SCHEDULE_PIECE <= FAR_MESSAGE_MAX,
               "between hosts, two are");

static struct {
    struct lock lock;
    struct collective *active;
    struct buffer_queue early; /* notes for a collective or a round that has not started */
    struct note recent[64];
    uint64_t sent, handled;
} state;

static const struct note *note_of(const struct buffer *message)
{
    return (const struct note *)message->data;
}

static struct call call_in(const struct note *note)
{
    return (struct call){note->signature, note->routine};
}

static struct note note_about(const struct collective *collective, enum note_kind kind)
{
    return (struct note){.team = collective->team,
                         .signature = collective->signature,
                         .sequence = collective->sequence,
                         .kind = kind & 0xffU,
                         .routine = call_routine(collective->routine) & 0xffffffU};
}

static bool is_about(const struct note *note, const struct collective *collective)
{
    return note->team == collective->team && note->sequence == collective->sequence;
}

static struct note *recent_slot(uint64_t team, uint32_t sequence)
{
    return &state.recent[(team + sequence) % COUNT_OF(state.recent)];
}

static void check_signature(struct call mine, const struct buffer *message)
{
    if (UNLIKELY(note_of(message)->signature != mine.signature))
        call_mismatch(mine, message->pe, call_in(note_of(message)));
}

static void send_note(const struct collective *collective, int pe, enum note_kind kind,
                      uint32_t send_step, uint32_t receive_step, const void *body, size_t size)
{
    /* Symmetric memory is writable, as the network needs, and a piece is kept until DONE. */
    bool in_place = kind == NOTE_PIECE && topology()->local_rank_of[pe] < 0 &&
                    symmetric_map(topology()->pe, body, size);
    struct buffer *message = buffer_get(sizeof(struct note) + (in_place ? 0 : size));
    struct note note = note_about(collective, kind);
    note.send_step = send_step;
    note.receive_step = receive_step;
    *(struct note *)message->data = note;
    state.sent++;
    if (in_place) {
        message_send_with_tail(pe, MESSAGE_COLLECTIVE, message, body, size);
        return;
    }
    if (size)
        memcpy(message->data + sizeof(struct note), body, size);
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
        step->size > SCHEDULE_COPIED && symmetric_map(step->pe, step->source, step->size);
    if (in_place || step->size > SCHEDULE_PIECE) {
        struct offer offer = {step->size, symmetric_locate(step->source)};
        if (!in_place)
            offer.at.segment = SEGMENT_COUNT;
        send_note(collective, step->pe, NOTE_OFFER, index, 0, &offer, sizeof offer);
        return;
    }
    bool paced = (collective->sequence % PACE == PACE - 1 || bounds_checked) && step->size > 0;
    send_note(collective, step->pe, paced ? NOTE_PACED_DATA : NOTE_DATA, index, 0, step->source,
              step->size);
    if (!paced)
        finish(collective, step);
}

static void absorb(struct collective *collective, struct step *step, const void *in, size_t size)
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

static void grant(struct collective *collective, uint32_t send_step, uint32_t index)
{
    struct step *step = &collective->steps[index];
    if (step->granted == step->size || step->granted - step->moved > WINDOW / 2)
        return;
    uint64_t granted = step->granted = size_min(step->size, step->moved + WINDOW);
    send_note(collective, step->pe, NOTE_GRANT, send_step, index, &granted, sizeof granted);
}

/* Gives the first message of a send to its receive. False if that is in a later round. */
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
    step->answered = note_of(message)->kind != NOTE_DATA;

    const struct note *note = note_of(message);
    const void *data = note + 1;
    size_t size = message->size - sizeof *note;
    if (note->kind == NOTE_OFFER) {
        if (size != sizeof(struct offer))
            message_reject(message, "offer");
        const struct offer *offer = data;
        size = offer->size;
        data = symmetric_resolve(message->pe, offer->at, size);
    }
    if (size != step->size)
        log_fatal("%s: PE %d gives %zu bytes where %zu are expected", collective->routine,
                  message->pe, size, step->size);
    if (!data) {
        grant(collective, note->send_step, index);
        return true;
    }
    absorb(collective, step, data, size);
    if (note->kind != NOTE_DATA)
        send_note(collective, step->pe, NOTE_DONE, note->send_step, index, NULL, 0);
    return true;
}

static struct step *step_named(struct collective *collective, const struct buffer *message)
{
    bool receives = note_of(message)->kind == NOTE_PIECE;
    uint32_t index = receives ? note_of(message)->receive_step : note_of(message)->send_step;
    if (index < collective->round || index >= collective->round_end)
        message_reject(message, "collective message");
    struct step *step = &collective->steps[index];
    if (step->finished || step->pe != message->pe || (step->kind >= STEP_RECEIVE) != receives)
        message_reject(message, "collective message");
    return step;
}

static void send_pieces(struct collective *collective, const struct buffer *message)
{
    const struct note *note = note_of(message);
    struct step *step = step_named(collective, message);
    if (message->size != sizeof *note + sizeof(uint64_t))
        message_reject(message, "grant");
    size_t granted = size_min(*(const uint64_t *)(note + 1), step->size);
    while (step->moved < granted) {
        size_t size =
            size_min(topology()->local_rank_of[step->pe] < 0 ? 2 * SCHEDULE_PIECE : SCHEDULE_PIECE,
                     granted - step->moved);
        send_note(collective, step->pe, NOTE_PIECE, note->send_step, note->receive_step,
                  (const char *)step->source + step->moved, size);
        step->moved += size;
    }
}

static void take_piece(struct collective *collective, const struct buffer *message)
{
    const struct note *note = note_of(message);
    struct step *step = step_named(collective, message);
    size_t size = message->size - sizeof *note;
    if (size > step->granted - step->moved)
        message_reject(message, "piece");
    absorb(collective, step, note + 1, size);
    if (step->finished)
        send_note(collective, step->pe, NOTE_DONE, note->send_step, 0, NULL, 0);
    else
        grant(collective, note->send_step, note->receive_step);
}

/* False if the message must wait for a later round. */
static bool take(struct collective *collective, const struct buffer *message)
{
    check_signature((struct call){collective->signature, call_routine(collective->routine)},
                    message);
    switch (note_of(message)->kind) {
    case NOTE_GRANT:
        send_pieces(collective, message);
        return true;
    case NOTE_PIECE:
        take_piece(collective, message);
        return true;
    case NOTE_DONE:
        finish(collective, step_named(collective, message));
        return true;
    case NOTE_PROBE:
        return true;
    default:
        return match(collective, message);
    }
}

static void take_early(struct collective *collective)
{
    struct buffer_queue early = buffer_queue_take(&state.early);
    for (struct buffer *message; (message = buffer_queue_pop(&early));) {
        const struct note *note = note_of(message);
        /* Or it would meet another call when the sequence wraps. */
        bool stale = note->kind == NOTE_PROBE && note->team == collective->team &&
                     (int32_t)(note->sequence - collective->sequence) < 0;
        if (stale || (is_about(note, collective) && take(collective, message)))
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
    *recent_slot(collective->team, collective->sequence) = note_about(collective, NOTE_DONE);
    atomic_store_explicit(&collective->done, true, memory_order_release);
}

/* A probe from the gate meets no schedule if this PE was merely late, so only the last is kept. */
static bool replaces_probe(const struct buffer *message)
{
    const struct note *note = note_of(message);
    for (struct buffer *old = state.early.first; old && note->kind == NOTE_PROBE; old = old->next) {
        if (old->pe == message->pe && note_of(old)->kind == NOTE_PROBE &&
            note_of(old)->team == note->team) {
            *(struct note *)old->data = *note;
            return true;
        }
    }
    return false;
}

static void handle_note(struct buffer *message)
{
    const struct note *note = note_of(message);
    if (message->size < sizeof *note || note->kind > NOTE_PROBE)
        message_reject(message, "collective message");

    lock_acquire(&state.lock);
    struct collective *collective = state.active;
    while (collective && !is_about(note, collective))
        collective = collective->next;
    bool taken = collective && take(collective, message);
    const struct note *past = recent_slot(note->team, note->sequence);
    if (taken) {
        advance(collective);
    } else if (past->team == note->team && past->sequence == note->sequence) {
        check_signature(call_in(past), message);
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

void schedules_open(void)
{
    message_handle(MESSAGE_COLLECTIVE, handle_note);
}

void schedules_close(void)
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

void schedule_probe(struct collective *collective)
{
    lock_acquire(&state.lock);
    for (uint32_t index = collective->round; index < collective->round_end; index++)
        if (!collective->steps[index].finished)
            send_note(collective, collective->steps[index].pe, NOTE_PROBE, 0, 0, NULL, 0);
    lock_release(&state.lock);
}

void schedule_probe_barrier(const struct team *team, uint32_t sequence, struct call call, int pe)
{
    struct buffer *probe = buffer_get(sizeof(struct note));
    *(struct note *)probe->data = (struct note){
        team->id, call.signature, sequence, NOTE_PROBE, call.routine & 0xffffffU, 0, 0};
    lock_acquire(&state.lock);
    /* A broadcast's root may have gone on, and hears nothing while it computes. */
    for (const struct buffer *early = state.early.first; early; early = early->next)
        if (note_of(early)->team == team->id && note_of(early)->sequence == sequence)
            check_signature(call, early);
    state.sent++;
    message_send(pe, MESSAGE_COLLECTIVE, probe);
    lock_release(&state.lock);
}

void schedule_explain(const void *subject, struct wait_note *note)
{
    const struct collective *collective = subject;
    team_describe_call(note->object, sizeof note->object, collective->team, collective->team_name,
                       collective->sequence);
    lock_acquire(&state.lock);
    for (uint32_t index = collective->round; index < collective->round_end; index++)
        if (!collective->steps[index].finished)
            wait_note_pe(note, collective->steps[index].pe);
    lock_release(&state.lock);
}

void schedules_check_leftovers(const char *routine)
{
    lock_acquire(&state.lock);
    for (const struct buffer *message = state.early.first; message; message = message->next) {
        const struct note *note = note_of(message);
        bool is_to_come = note->team == team_world()->id &&
                          (int32_t)(note->sequence - team_world()->sequence) >= 0;
        if (note->kind == NOTE_PROBE || is_to_come)
            continue;
        struct text call = {0};
        call_describe(&call, call_in(note));
        log_fatal("%s: PE %d has called %s, a collective call that PE %d never matched", routine,
                  message->pe, call.chars, topology()->pe);
    }
    lock_release(&state.lock);
}

void schedule_count_messages(uint64_t *sent, uint64_t *handled)
{
    lock_acquire(&state.lock);
    *sent = state.sent;
    *handled = state.handled;
    lock_release(&state.lock);
}

bool schedule_release(struct collective *collective)
{
    /* Acquire pairs with the release in advance, by the thread that ran the last step. */
    if (!atomic_load_explicit(&collective->done, memory_order_acquire))
        return false;
    for (uint32_t index = 0; index < collective->n_steps; index++) {
        const struct step *step = &collective->steps[index];
        if ((step->kind == STEP_SEND || step->answered) && message_held_back(step->pe))
            return false;
    }
    if (collective->steps != collective->first_steps)
        free(collective->steps);
    free(collective->scratch);
    message_show_order();
    return true;
}
