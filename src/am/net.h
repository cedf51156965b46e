/* Active messages between hosts. Requests are coalesced as rma/coalescer.h describes, and a batch
 * is acknowledged once its handlers have run. Replies are sent when the batch of requests that
 * caused them has been run. */
#ifndef PEAL_AM_NET_H
#define PEAL_AM_NET_H

#include "am/record.h"

void am_net_open(void);
void am_net_close(void);
bool am_net_progress(bool may_block);

/* Sends the open batches now, for a caller that is about to wait. */
void am_net_flush(void);

/* Names the memory that Longs from other hosts may be written to. */
void am_net_expose(void *base, size_t size);

/* Whether the window for requests to `pe` is open. */
bool am_net_has_room(int pe);

/* Each copies the message, and never waits. The first ignores the window; the second sends
 * nothing and returns false if it is closed. */
void am_net_send(int pe, enum am_direction direction, const struct am_message *message);
bool am_net_try_request(int pe, const struct am_message *message);

#endif
