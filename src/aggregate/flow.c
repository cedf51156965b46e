/* Moving batches between contexts, with back-pressure that bounds memory and cannot deadlock.
 *
 * A link has a window of credits. A batch without one joins the link's backlog, so a handler
 * never waits. What waits is the program's next new operation: while its own context has a
 * backlog, or while any context in the job, swamped by its handlers, has asked for a pause. */
#include <stdio.h>

#include "aggregate/engine.h"
#include "base/tally.h"
#include "core/deadlock.h"
#include "core/message.h"
#include "core/vigil.h"
#include "transport/hosts.h"

#define BACKLOG_TO_WAIT 4
#define BACKLOG_TO_PAUSE 64

static struct batch_header *header_of(struct buffer *batch)
{
    return (struct batch_header *)batch->data;
}

static void post(struct context *context, struct buffer *batch)
{
    lock_acquire(&context->inbox_lock);
    queue_push(&context->inbox, batch);
    atomic_store_explicit(&context->has_mail, true, memory_order_relaxed);
    lock_release(&context->inbox_lock);
}

static void handle_batch(struct buffer *batch)
{
    const struct batch_header *header = header_of(batch);
    if (batch->size < sizeof *header || header->to_context >= (uint32_t)engine.n_contexts ||
        header->from_endpoint / (uint32_t)engine.n_contexts != (uint32_t)batch->pe)
        message_reject(batch, "batch");
    post(&engine.contexts[header->to_context], batch);
    deadlock_count_handled();
}

void flow_open(void)
{
    message_handle(MESSAGE_AGGREGATE, handle_batch);
}

static void transmit(struct context *context, uint32_t endpoint, struct buffer *batch)
{
    struct batch_header *header = header_of(batch);
    int pe = (int)(endpoint / (uint32_t)engine.n_contexts);
    header->to_context = endpoint % (uint32_t)engine.n_contexts;
    header->from_endpoint = context->endpoint;
    header->phase = context->phase;
    if (pe != hosts.pe) {
        deadlock_count_sent();
        message_send(pe, MESSAGE_AGGREGATE, batch);
        return;
    }
    batch->pe = pe;
    post(&engine.contexts[header->to_context], batch);
    if (endpoint != context->endpoint)
        wait_notify();
}

static void send_control(struct context *context, uint32_t endpoint, enum batch_kind kind,
                         uint32_t link)
{
    struct buffer *batch = buffer_get(sizeof(struct batch_header));
    *header_of(batch) = (struct batch_header){.link = link, .kind = (uint8_t)kind};
    context->sent++;
    transmit(context, endpoint, batch);
}

static void set_pausing(struct context *context, bool pausing)
{
    if (context->pausing == pausing)
        return;
    context->pausing = pausing;
    for (uint32_t endpoint = 0; endpoint < engine.n_endpoints; endpoint++)
        send_control(context, endpoint, pausing ? BATCH_PAUSE : BATCH_RESUME, 0);
}

static void spend_credits(struct context *context, uint32_t index)
{
    struct link *link = &context->links[index];
    for (; link->credits && link->backlog.first; link->credits--) {
        struct buffer *batch = queue_pop(&link->backlog);
        /* One credit message returns half the window. */
        header_of(batch)->wants_credit = ++link->sent % (engine.window / 2) == 0;
        context->backlog--;
        context->direct_backlog -= index >= engine.relay_links;
        transmit(context, link->endpoint, batch);
    }
    if (context->backlog > BACKLOG_TO_PAUSE + engine.n_links)
        set_pausing(context, true);
    else if (context->backlog <= BACKLOG_TO_WAIT)
        set_pausing(context, false);
}

void lane_send(struct context *context, struct lane *lane)
{
    uint32_t link = (uint32_t)(lane - context->lanes) >> engine.way_bits;
    bool direct = link >= engine.relay_links;
    struct buffer *batch = batch_finish(&lane->writer);
    lane->bound = 0;
    if (UNLIKELY(tally_on))
        count_sent(batch, context->links[link].endpoint, !direct);
    *header_of(batch) =
        (struct batch_header){.link = link, .kind = direct ? BATCH_DIRECT : BATCH_RELAYED};
    queue_push(&context->links[link].backlog, batch);
    context->sent++;
    context->backlog++;
    context->direct_backlog += direct;
    spend_credits(context, link);
}

static bool take_credit(struct context *context, const struct batch_header *header)
{
    if (header->link >= engine.n_links)
        return false;
    context->links[header->link].credits += engine.window / 2;
    spend_credits(context, header->link);
    return true;
}

static bool execute(struct context *context, struct buffer *batch, bool relayed)
{
    if (UNLIKELY(engine.retiring.routine))
        batch_check_retiring(batch);
    bool valid = batch_execute(context, batch, relayed, hosts.mate_of[batch->pe] >= 0);
    if (UNLIKELY(tally_on) && valid)
        count_executed(batch, relayed);
    return valid;
}

static void run(struct context *context, struct buffer *batch)
{
    const struct batch_header *header = header_of(batch);
    bool valid = true;
    if (header->kind == BATCH_CREDIT)
        valid = take_credit(context, header);
    else if (header->kind == BATCH_PAUSE)
        context->pauses++;
    else if (header->kind == BATCH_RESUME)
        valid = context->pauses-- > 0;
    else
        valid =
            header->kind <= BATCH_RELAYED && execute(context, batch, header->kind == BATCH_RELAYED);
    if (!valid)
        message_reject(batch, "batch");
    if (header->wants_credit)
        send_control(context, header->from_endpoint, BATCH_CREDIT, header->link);
    context->received++;
    buffer_put(batch);
}

static void run_all(struct context *context, struct queue batches)
{
    for (struct buffer *batch; (batch = queue_pop(&batches));) {
        if (header_of(batch)->phase != context->phase)
            queue_push(&context->next_phase, batch);
        else if (header_of(batch)->kind == BATCH_RELAYED)
            queue_push(&context->to_relay, batch);
        else
            run(context, batch);
    }
}

/* Runs what has arrived so far, and no more, so that busy senders cannot hold the thread. */
bool context_receive(struct context *context)
{
    uint64_t received = context->received;
    if (context->next_phase.first && header_of(context->next_phase.first)->phase == context->phase)
        run_all(context, queue_take(&context->next_phase));
    if (atomic_load_explicit(&context->has_mail, memory_order_relaxed)) {
        lock_acquire(&context->inbox_lock);
        struct queue mail = queue_take(&context->inbox);
        atomic_store_explicit(&context->has_mail, false, memory_order_relaxed);
        lock_release(&context->inbox_lock);
        run_all(context, mail);
    }
    /* Relaying may wait, as direct batches never do: their backlog is sure to clear. */
    while (context->to_relay.first && context->direct_backlog <= BACKLOG_TO_WAIT)
        run(context, queue_pop(&context->to_relay));
    return context->received != received;
}

void context_note_laggards(const struct context *context, struct wait_note *note)
{
    for (const struct link *link = context->links; link < context->links + engine.n_links; link++)
        if (!link->credits)
            wait_note_pe(note, (int)(link->endpoint / (uint32_t)engine.n_contexts));
}

static void explain(const void *context, struct wait_note *note)
{
    context_note_laggards(context, note);
    (void)snprintf(note->state, sizeof note->state,
                   "its earlier operations run only inside their owner's aggregation calls");
}

static bool is_throttled(const struct context *context)
{
    return context->backlog > BACKLOG_TO_WAIT || context->pauses;
}

void context_make_room(const char *routine, struct context *context)
{
    message_progress(false);
    context_receive(context);
    if (!is_throttled(context))
        return;
    struct vigil vigil = {.waiter = {.what = routine, .explain = explain, .subject = context}};
    do {
        vigil_step(&vigil);
        if (context_receive(context))
            vigil_restart(&vigil);
    } while (is_throttled(context));
    vigil_end(&vigil);
}

/* A lane without a credit stays open and keeps filling, or a backlog of near-empty batches
 * would grow. */
static bool send_open_lanes(struct context *context)
{
    uint32_t kept = 0, open = context->n_open_lanes;
    for (uint32_t i = 0; i < open; i++) {
        uint32_t lane = context->open_lanes[i];
        if (context->links[lane >> engine.way_bits].credits)
            lane_send(context, &context->lanes[lane]);
        else
            context->open_lanes[kept++] = lane;
    }
    context->n_open_lanes = kept;
    return kept != open;
}

bool context_work(struct context *context)
{
    bool sent = send_open_lanes(context);
    return context_receive(context) || sent;
}
