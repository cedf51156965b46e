/* Handing a run of items to its container, or passing the items on at a relay. */
#ifndef PEAL_AGGREGATE_EXECUTE_ITEMS_H
#define PEAL_AGGREGATE_EXECUTE_ITEMS_H

#include "aggregate/items.h"

/* These take a run that has passed items_check, and return false if it is malformed. */
bool items_execute(struct context *context, const struct records *run);
bool items_relay(struct context *context, const struct records *run);

/* Call as a visit begins. */
void items_begin_keeping(void);

/* Hands over the oldest run that a visit has kept; false if there is none. */
bool items_execute_kept(struct context *context);

#endif
