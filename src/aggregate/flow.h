/* Sending batches, with credit-based flow control that bounds memory and cannot deadlock.
 *
 * Sending a batch to a next hop costs a credit, which returns when the batch has run. A batch
 * without a credit joins the hop's backlog, so a handler never waits. A context with a long backlog
 * makes the program's next operation wait, and runs no batch that is less deep than the backlog's
 * deepest. Deeper batches go first everywhere, so a tree of handlers is walked depth first. Each
 * depth but 0 may have one extra batch in flight without a credit, so the job's deepest batch can
 * always leave, and can always run. */
#ifndef PEAL_AGGREGATE_FLOW_H
#define PEAL_AGGREGATE_FLOW_H

#include "aggregate/context.h"
#include "progress/wait.h"

void flow_open(void);

/* Turns a send buffer's records into a batch, and sends it or adds it to the backlog. */
void flow_send(struct context *context, struct send_buffer *sendbuf, uint16_t depth);

/* Sends the open send buffers, and returns whether it sent any. Unless `without_credit`, one whose
 * hop has no credit keeps filling, so that the backlog does not grow with nearly empty batches. */
bool flow_flush(struct context *context, uint16_t depth, bool without_credit);
bool context_flush(struct context *context);

/* The receiver calls the first when it has run a batch, and the sender the second for the reply. */
void flow_return_credit(struct context *context, const struct batch_header *header);
void flow_take_credit(struct context *context, struct buffer *credit);

/* Inserts the batch behind all that are at least as deep. */
void batch_queue_by_depth(struct buffer_queue *queue, struct buffer *batch);

/* These describe a wait by the PEs that owe this context credits. */
void context_note_slow_receivers(const struct context *context,
                                 struct wait_description *description);
void context_describe_wait(const void *context, struct wait_description *description);

/* One step of a wait in which the context may have had work of its own. Returns as wait_poll. */
bool flow_wait_step(struct wait *wait, bool worked);

/* Whether the program must wait before it issues more operations. */
static inline bool context_is_throttled(const struct context *context)
{
    return context->backlog > 4;
}

/* Whether a waiting context should flush though it has other work. That work may be handlers that
 * resend themselves until something in a send buffer has run. */
static inline bool context_flush_is_due(struct context *context)
{
    return ++context->steps % 32 == 0;
}

#endif
