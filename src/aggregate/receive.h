/* Taking batches from a context's inbox and running them, in the order that flow.h describes. */
#ifndef PEAL_AGGREGATE_RECEIVE_H
#define PEAL_AGGREGATE_RECEIVE_H

#include "aggregate/context.h"

/* Runs batches that have arrived, and returns whether there were any. */
bool context_receive(struct context *context);

/* Every wait and poll on one context calls this. If engine.serves_all, it takes the step in each of
 * the other contexts, and returns whether any had work. */
bool contexts_serve_others(const char *routine, const struct context *own,
                           bool (*step)(struct context *context));

/* Runs batches that have arrived, and waits while the context is throttled. Not for handlers. */
void context_make_room(const char *routine, struct context *context);

#endif
