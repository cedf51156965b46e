/* Moving batches between contexts, with back-pressure that bounds memory and cannot deadlock.
 *
 * A link has a window of credits. A batch without one joins the link's backlog, so a handler never
 * waits. While a context has a backlog, the program's next operation waits, and so do batches that
 * are less deep than the backlog's deepest. Deeper batches go first everywhere, so a tree is walked
 * depth first. Each depth may have one batch in flight beyond the window, so the job's deepest
 * batch can always leave, and can always run. */
#include <stdio.h>

#include "aggregate/engine.h"
#include "base/stats.h"
#include "progress/deadlock.h"
#include "progress/message.h"
#include "progress/peer_wait.h"
#include "transport/topology.h"

/* A poll allows more, since its caller may be waiting for a batch to run before it lets the PE that
 * is behind come. */
#define BACKLOG_TO_DEFER 8
#define BACKLOG_TO_DEFER_IN_POLL (64 + engine.n_hops)
/* Lanes that a gather waits for leave unfilled after about so many other batches. */
#define MAX_FLUSH_DELAY 32
/* Handlers may resend themselves until some other operation has run, and keep the links full for
 * ever. So each time that many batches this deep have run, what waits for room goes without it. */
#define DEEP 64
#define DEEP_RUNS_PER_FLUSH 1024

/* Behind all batches that are at least as deep. */
static void queue_by_depth(struct buffer_queue *queue, struct buffer *batch)
{
    uint16_t depth = header_of(batch)->depth;
    if (!queue->first || header_of(queue->last)->depth >= depth) {
        buffer_queue_push(queue, batch);
        return;
    }
    struct buffer **next = &queue->first;
    while (header_of(*next)->depth >= depth)
        next = &(*next)->next;
    batch->next = *next;
    *next = batch;
}

static void post(struct context *context, struct buffer *batch)
{
    lock_acquire(&context->inbox_lock);
    buffer_queue_push(&context->inbox, batch);
    atomic_store_explicit(&context->inbox_is_filled, true, memory_order_relaxed);
    lock_release(&context->inbox_lock);
}

static void handle_batch(struct buffer *batch)
{
    const struct batch_header *header = header_of(batch);
    if (batch->size < sizeof *header || header->to_context >= (uint32_t)engine.n_contexts ||
        header->from_endpoint / (uint32_t)engine.n_contexts != (uint32_t)batch->pe ||
        header->depth >= DEPTHS || header->kind > BATCH_CREDIT)
        message_reject(batch, "batch");
    post(&engine.contexts[header->to_context], batch);
    deadlock_count_handled();
}

void flow_open(void)
{
    message_handle(MESSAGE_AGGREGATE, handle_batch);
}

/* Relaxed: a thread that reads an old count only puts a batch aside until it looks again. */
static uint32_t collectives_passed(void)
{
    return atomic_load_explicit(&engine.collectives, memory_order_relaxed);
}

static void transmit(struct context *context, uint32_t endpoint, struct buffer *batch)
{
    struct batch_header *header = header_of(batch);
    int pe = (int)(endpoint / (uint32_t)engine.n_contexts);
    header->to_context = endpoint % (uint32_t)engine.n_contexts;
    header->from_endpoint = context->endpoint;
    header->phase = context->phase;
    header->collectives = collectives_passed();
    wait_note_work();
    if (pe != topology()->pe) {
        deadlock_count_sent();
        message_send(pe, MESSAGE_AGGREGATE, batch);
        return;
    }
    batch->pe = pe;
    post(&engine.contexts[header->to_context], batch);
    if (endpoint != context->endpoint)
        wait_notify();
}

/* Takes a place in the window, or the extra one of the batch's depth. False if neither is free. */
static bool admit(struct next_hop *hop, struct batch_header *header)
{
    unsigned depth = header->depth;
    if (!hop->credits) {
        uint64_t bit = UINT64_C(1) << depth % 64;
        if (!depth || hop->extras[depth / 64] & bit)
            return false;
        hop->extras[depth / 64] |= bit;
        header->is_extra = true;
        return true;
    }
    hop->credits--;
    /* Batches of one depth run in order, so the last of a group can ask for all its credits. */
    if (depth >= GROUPED_DEPTHS) {
        header->credits = 1;
    } else if (++hop->uncredited[depth] == engine.credits_per_hop / 2) {
        header->credits = (uint8_t)hop->uncredited[depth];
        hop->uncredited[depth] = 0;
    }
    return true;
}

static void spend_credits(struct context *context, struct next_hop *hop)
{
    while (hop->backlog.first && admit(hop, header_of(hop->backlog.first))) {
        context->backlog--;
        transmit(context, hop->endpoint, buffer_queue_pop(&hop->backlog));
    }
}

void flow_send(struct context *context, struct send_buffer *sendbuf, uint16_t depth)
{
    uint32_t hop = (uint32_t)(sendbuf - context->send_buffers) >> engine.buffer_bits;
    bool direct = hop >= engine.relay_links;
    struct buffer *batch = batch_finish(&sendbuf->writer);
    sendbuf->bound = 0;
    if (UNLIKELY(stats_on))
        batch_stats_sent(batch, context->hops[hop].endpoint, !direct);
    *header_of(batch) = (struct batch_header){
        .hop = hop, .depth = depth, .kind = direct ? BATCH_DIRECT : BATCH_RELAYED};
    queue_by_depth(&context->hops[hop].backlog, batch);
    context->sent++;
    context->backlog++;
    spend_credits(context, &context->hops[hop]);
}

static void return_credit(struct context *context, const struct batch_header *header)
{
    struct buffer *credit = buffer_get(sizeof *header);
    *header_of(credit) = *header;
    header_of(credit)->kind = BATCH_CREDIT;
    context->sent++;
    transmit(context, header->from_endpoint, credit);
}

static void take_credit(struct context *context, struct buffer *credit)
{
    const struct batch_header *header = header_of(credit);
    if (header->hop >= engine.n_hops)
        message_reject(credit, "batch");
    struct next_hop *hop = &context->hops[header->hop];
    hop->credits += header->credits;
    hop->extras[header->depth / 64] &= ~((uint64_t) !!header->is_extra << header->depth % 64);
    spend_credits(context, hop);
    context->received++;
    buffer_put(credit);
}

/* A lane without a credit ordinarily stays open and keeps filling, or a backlog of near-empty
 * batches would grow. */
static bool flow_flush(struct context *context, uint16_t depth, bool without_credit)
{
    uint32_t kept = 0, open = context->n_open_buffers;
    for (uint32_t i = 0; i < open; i++) {
        uint32_t sendbuf = context->open_buffers[i];
        if (without_credit || context->hops[sendbuf >> engine.buffer_bits].credits)
            flow_send(context, &context->send_buffers[sendbuf], depth);
        else
            context->open_buffers[kept++] = sendbuf;
    }
    context->n_open_buffers = kept;
    context->holds_gather_records = context->holds_gather_records && kept;
    context->flush_delay = 0;
    return kept != open;
}

/* With no batch waiting here, depth makes no difference, and depth 0 takes the fewest credit
 * messages. */
bool context_flush(struct context *context)
{
    return flow_flush(context, context->n_ready ? context->depth : 0, false);
}

static void run(struct context *context, struct buffer *batch)
{
    const struct batch_header *header = header_of(batch);
    bool relayed = header->kind == BATCH_RELAYED;
    if (UNLIKELY(engine.unregistering.routine))
        check_unregistering(batch);
    context->depth = (uint16_t)((header->depth + 1) % DEPTHS);
    if (!batch_execute(context, batch, relayed, topology()->local_rank_of[batch->pe] >= 0))
        message_reject(batch, "batch");
    if (UNLIKELY(stats_on))
        batch_stats_executed(batch, relayed);
    if (header->credits || header->is_extra)
        return_credit(context, header);
    if (header->depth >= DEEP && ++context->deep_runs % DEEP_RUNS_PER_FLUSH == 0)
        flow_flush(context, context->depth, true);
    context->received++;
    buffer_put(batch);
}

/* A batch waits if it was issued after a barrier or a collective that this side is still in. */
static void sort_arrivals(struct context *context, struct buffer_queue batches,
                          uint32_t collectives)
{
    for (struct buffer *batch; (batch = buffer_queue_pop(&batches));) {
        const struct batch_header *header = header_of(batch);
        if (header->phase != context->phase || (int32_t)(header->collectives - collectives) > 0) {
            buffer_queue_push(&context->early, batch);
        } else if (header->kind == BATCH_CREDIT) {
            take_credit(context, batch);
        } else {
            queue_by_depth(&context->ready, batch);
            context->n_ready++;
        }
    }
}

static void collect(struct context *context)
{
    uint32_t collectives = collectives_passed();
    uint64_t now = (uint64_t)context->phase << 32 | collectives;
    if (UNLIKELY(context->early_since != now)) {
        context->early_since = now;
        sort_arrivals(context, buffer_queue_take(&context->early), collectives);
    }
    if (atomic_load_explicit(&context->inbox_is_filled, memory_order_relaxed)) {
        lock_acquire(&context->inbox_lock);
        struct buffer_queue arrived = buffer_queue_take(&context->inbox);
        atomic_store_explicit(&context->inbox_is_filled, false, memory_order_relaxed);
        lock_release(&context->inbox_lock);
        sort_arrivals(context, arrived, collectives);
    }
}

static bool may_run(const struct context *context, struct buffer *batch)
{
    if (context->backlog <= (context->is_polling ? BACKLOG_TO_DEFER_IN_POLL : BACKLOG_TO_DEFER))
        return true;
    for (const struct next_hop *hop = context->hops; hop < context->hops + engine.n_hops; hop++)
        if (hop->backlog.first && header_of(hop->backlog.first)->depth > header_of(batch)->depth)
            return false;
    return true;
}

/* Runs no more batches than had arrived, so that busy senders cannot hold the thread. */
bool context_receive(struct context *context)
{
    uint64_t received = context->received;
    collect(context);
    for (uint32_t left = context->n_ready; left && may_run(context, context->ready.first); left--) {
        context->n_ready--;
        run(context, buffer_queue_pop(&context->ready));
        collect(context);
    }
    return context->received != received;
}

void context_note_slow_receivers(const struct context *context, struct wait_note *note)
{
    for (const struct next_hop *hop = context->hops; hop < context->hops + engine.n_hops; hop++)
        if (!hop->credits)
            wait_note_pe(note, (int)(hop->endpoint / (uint32_t)engine.n_contexts));
}

void context_explain_wait(const void *context, struct wait_note *note)
{
    context_note_slow_receivers(context, note);
    (void)snprintf(
        note->state, sizeof note->state,
        "its earlier operations run only in their owner's aggregation or collective calls");
}

void context_make_room(const char *routine, struct context *context)
{
    message_progress(false);
    context_receive(context);
    if (context->holds_gather_records && ++context->flush_delay > MAX_FLUSH_DELAY)
        context_flush(context);
    if (!context_is_throttled(context))
        return;
    struct vigil vigil = {
        .waiter = {.what = routine, .explain = context_explain_wait, .subject = context}};
    uint32_t turn = context->deep_runs / DEEP_RUNS_PER_FLUSH;
    do {
        vigil_step(&vigil);
        if (context_receive(context))
            vigil_restart(&vigil);
    } while (context_is_throttled(context) && context->deep_runs / DEEP_RUNS_PER_FLUSH == turn);
    vigil_end(&vigil);
}
