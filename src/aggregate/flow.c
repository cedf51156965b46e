#include "aggregate/flow.h"

#include <stdio.h>

#include "aggregate/batch_stats.h"
#include "base/stats.h"
#include "progress/message.h"
#include "progress/progress.h"

/* Messages between PEs, for deadlock detection. Sequentially consistent, so that its check cannot
 * see a message counted as handled and miss the batch in the inbox. */
static _Atomic uint64_t messages_sent, messages_handled;

void batch_queue_by_depth(struct buffer_queue *queue, struct buffer *batch)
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
    atomic_fetch_add_explicit(&messages_handled, 1, memory_order_seq_cst);
}

static void count_messages(uint64_t *sent, uint64_t *handled)
{
    *sent = atomic_load_explicit(&messages_sent, memory_order_seq_cst);
    *handled = atomic_load_explicit(&messages_handled, memory_order_seq_cst);
}

void flow_open(void)
{
    static const struct progress_source source = {.handlers = {[MESSAGE_AGGREGATE] = handle_batch},
                                                  .count_messages = count_messages};
    atomic_store_explicit(&messages_sent, 0, memory_order_seq_cst);
    atomic_store_explicit(&messages_handled, 0, memory_order_seq_cst);
    progress_add_source(&source);
}

static void transmit(struct context *context, uint32_t endpoint, struct buffer *batch)
{
    struct batch_header *header = header_of(batch);
    int pe = endpoint_pe(endpoint);
    header->to_context = endpoint % (uint32_t)engine.n_contexts;
    header->from_endpoint = context->endpoint;
    header->phase = context->phase;
    header->collectives = atomic_load_explicit(&engine.collectives, memory_order_relaxed);
    wait_note_work();
    if (pe != topology()->pe) {
        atomic_fetch_add_explicit(&messages_sent, 1, memory_order_seq_cst);
        message_send(pe, MESSAGE_AGGREGATE, batch);
        return;
    }
    batch->pe = pe;
    post(&engine.contexts[header->to_context], batch);
    if (endpoint != context->endpoint)
        wait_notify();
}

/* Takes a credit, or else the extra place of the batch's depth. False if neither is free. */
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
    /* Batches of one depth run in order, so the last of a group can ask for the whole group's
     * credits. */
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
    bool direct = hop >= engine.relay_hops;
    struct buffer *batch = batch_finish(&sendbuf->writer);
    sendbuf->bound = 0;
    if (stats_enabled())
        batch_stats_sent(batch, context->hops[hop].endpoint, !direct);
    *header_of(batch) = (struct batch_header){
        .hop = hop, .depth = depth, .kind = direct ? BATCH_DIRECT : BATCH_RELAYED};
    batch_queue_by_depth(&context->hops[hop].backlog, batch);
    context->sent++;
    context->backlog++;
    spend_credits(context, &context->hops[hop]);
}

void flow_return_credit(struct context *context, const struct batch_header *header)
{
    struct buffer *credit = buffer_get(sizeof *header);
    *header_of(credit) = *header;
    header_of(credit)->kind = BATCH_CREDIT;
    context->sent++;
    transmit(context, header->from_endpoint, credit);
}

void flow_take_credit(struct context *context, struct buffer *credit)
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

bool flow_flush(struct context *context, uint16_t depth, bool without_credit)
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

/* If no batch is waiting to run here, depth does not matter, and depth 0 needs the fewest credit
 * messages. */
bool context_flush(struct context *context)
{
    return flow_flush(context, context->n_ready ? context->depth : 0, false);
}

void context_note_slow_receivers(const struct context *context,
                                 struct wait_description *description)
{
    for (const struct next_hop *hop = context->hops; hop < context->hops + engine.n_hops; hop++)
        if (!hop->credits)
            wait_description_add_pe(description, endpoint_pe(hop->endpoint));
}

void context_describe_wait(const void *context, struct wait_description *description)
{
    context_note_slow_receivers(context, description);
    (void)snprintf(
        description->state, sizeof description->state,
        "its earlier operations run only in their owner's aggregation or collective calls");
}

bool flow_wait_step(struct wait *wait, bool worked)
{
    if (!worked)
        return wait_poll(wait);
    wait_restart(wait);
    progress_poll(false);
    return false;
}
