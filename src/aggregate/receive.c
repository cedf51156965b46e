#include "aggregate/receive.h"

#include "aggregate/batch_stats.h"
#include "aggregate/context_thread.h"
#include "aggregate/execute.h"
#include "aggregate/flow.h"
#include "base/log.h"
#include "base/stats.h"
#include "progress/message.h"
#include "progress/progress.h"

/* With a longer backlog than this, less deep batches are not run. A poll allows more, because its
 * caller may need a batch to run before it can unblock the slow PE. */
#define BACKLOG_TO_DEFER 8
#define BACKLOG_TO_DEFER_IN_POLL (64 + engine.n_hops)
/* Send buffers that a gather waits for are flushed after about so many other batches. */
#define MAX_FLUSH_DELAY 32
/* Handlers may resend themselves until some other operation has run, and so use up every credit for
 * ever. So after every DEEP_RUNS_PER_FLUSH batches of depth DEEP or more, the send buffers are
 * flushed without credits, and a throttled program goes on. */
#define DEEP 64
#define DEEP_RUNS_PER_FLUSH 1024

static COLD void check_unregistering(struct buffer *batch)
{
    struct batch_reader reader = runs_of(batch);
    for (struct records run; batch_next(&reader, &run);) {
        struct key_parts key = key_parts(run.key);
        if (key.op == OP_ITEMS)
            continue;
        unsigned id = engine.unregistering.id;
        bool is_array = engine.unregistering.is_array;
        bool replies = key.replies && !key.gathers;
        if (is_array ? key.array == id || (replies && key.reply_array == id) : key.op == id)
            log_fatal("%s: %s %u is unregistered with operations in flight: %zu from PE %d ha%s "
                      "yet to run here; complete them with a barrier first",
                      engine.unregistering.routine, is_array ? "memory" : "operation", id,
                      run.count, batch->pe, run.count == 1 ? "s" : "ve");
    }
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
    if (stats_enabled())
        batch_stats_executed(batch, relayed);
    if (header->credits || header->is_extra)
        flow_return_credit(context, header);
    if (header->depth >= DEEP && ++context->deep_runs % DEEP_RUNS_PER_FLUSH == 0)
        flow_flush(context, context->depth, true);
    context->received++;
    buffer_put(batch);
}

/* A batch is set aside if it was sent after a barrier or collective call that we are still in. */
static void sort_arrivals(struct context *context, struct buffer_queue batches,
                          uint32_t collectives)
{
    for (struct buffer *batch; (batch = buffer_queue_pop(&batches));) {
        const struct batch_header *header = header_of(batch);
        if (header->phase != context->phase || (int32_t)(header->collectives - collectives) > 0) {
            buffer_queue_push(&context->early, batch);
        } else if (header->kind == BATCH_CREDIT) {
            flow_take_credit(context, batch);
        } else {
            batch_queue_by_depth(&context->ready, batch);
            context->n_ready++;
        }
    }
}

static void collect(struct context *context)
{
    uint32_t collectives = atomic_load_explicit(&engine.collectives, memory_order_relaxed);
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

/* Runs no more batches than had arrived at the start, so that busy senders cannot keep it here. */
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

bool contexts_serve_others(const char *routine, const struct context *own,
                           bool (*step)(struct context *context))
{
    bool any = false;
    for (int number = 0; UNLIKELY(engine.serves_all) && number < engine.n_contexts; number++) {
        struct context *other = &engine.contexts[number];
        if (other == own)
            continue;
        bool entered = context_enter(routine, other);
        any |= step(other);
        if (entered)
            context_leave(routine, other);
    }
    return any;
}

static bool receive_while_issuing(const char *routine, struct context *context)
{
    bool received = context_receive(context);
    return contexts_serve_others(routine, context, context_receive) || received;
}

void context_make_room(const char *routine, struct context *context)
{
    progress_poll(false);
    receive_while_issuing(routine, context);
    if (context->holds_gather_records && ++context->flush_delay > MAX_FLUSH_DELAY)
        context_flush(context);
    if (!context_is_throttled(context))
        return;
    struct wait wait = wait_begin_described(routine, WAIT_ON_PEER, context_describe_wait, context);
    uint32_t flushes = context->deep_runs / DEEP_RUNS_PER_FLUSH;
    do {
        wait_poll(&wait);
        if (receive_while_issuing(routine, context))
            wait_restart(&wait);
    } while (context_is_throttled(context) && context->deep_runs / DEEP_RUNS_PER_FLUSH == flushes);
    wait_end(&wait);
}
