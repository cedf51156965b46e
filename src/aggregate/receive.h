/* Taking batches from a context's inbox and running them, in the order that flow.h describes. */
#ifndef PEAL_AGGREGATE_RECEIVE_H
#define PEAL_AGGREGATE_RECEIVE_H

#include "aggregate/context.h"

/* Runs batches that have arrived, and returns whether there were any. */
bool context_receive(struct context *context);

/* Runs batches that have arrived, and waits while the context is throttled. Not for handlers. */
void context_make_room(const char *routine, struct context *context);

#endif
