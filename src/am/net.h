/* Active messages between hosts. They batch themselves.
 *
 * With no request to a PE still to be run, a request leaves at once. Behind one, requests gather,
 * and leave when the batch fills or word comes that the earlier ones have run. Replies leave when
 * the batch that caused them has been run. */
#ifndef PEAL_AM_NET_H
#define PEAL_AM_NET_H

#include "am/am.h"

void am_net_open(void);
void am_net_close(void);
bool am_net_progress(bool may_block);
void am_net_hurry(void);

/* Whether a request to `pe` would be within its window. */
bool am_net_has_room(int pe);

/* Copies the message, and never waits. With `if_room`, returns false instead of passing the
 * window. */
bool am_net_send(int pe, bool is_request, const struct am_message *message, bool if_room);

#endif
