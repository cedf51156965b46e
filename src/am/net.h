/* Active messages between hosts. They batch themselves.
 *
 * With no request to a PE still to be run, a request leaves at once. Behind one, requests gather,
 * and leave when the batch fills or word comes that the earlier ones have run. Replies leave when
 * the batch that caused them has been run. */
#ifndef PEAL_AM_NET_H
#define PEAL_AM_NET_H

#include "am/am.h"

void active_far_open(void);
void active_far_close(void);
bool active_far_progress(bool thorough);
void active_far_hurry(void);

/* Whether a request to `pe` would be within its window. */
bool active_far_has_room(int pe);

/* Copies the message, and never waits. With `if_room`, returns false instead of passing the
 * window. */
bool active_far_send(int pe, bool is_request, const struct active_message *message, bool if_room);

#endif
