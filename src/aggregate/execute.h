/* Running a batch at its owner, or passing its records on at a relay. */
#ifndef PEAL_AGGREGATE_EXECUTE_H
#define PEAL_AGGREGATE_EXECUTE_H

#include "aggregate/context.h"

/* Returns false, with nothing applied, if the batch is malformed. A local PE can write this PE's
 * heap anyway, so its indices are checked only as they are used. A container that rejects its items
 * does so only when their turn comes. */
bool batch_execute(struct context *context, struct buffer *batch, bool relayed, bool from_local);

#endif
