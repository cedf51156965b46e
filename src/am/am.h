/* Active messages: requests that run the program's code on their target, and replies to them.
 *
 * Requests and replies have separate channels. A request waits for room, and is run only when its
 * reply would find room. So a handler never waits, floods cannot deadlock, and memory is bounded.
 * Handlers run in the program's own waits and polls, one at a time for each sender. */
#ifndef PEAL_AM_AM_H
#define PEAL_AM_AM_H

#include "am/handler.h"
#include "am/net.h"

/* Collective on the host. */
void am_open(void);
void am_close(void);

/* Handlers run only between these two. Messages that arrive earlier are kept. */
void am_start(const struct am_client *client);
void am_stop(void);

/* The one thread that runs the handlers of a client that is not threaded. Relaxed: it changes
 * under a lock, and a thread only asks whether it is the owner itself. */
extern HIDDEN const void *_Atomic am_owner;

static inline bool am_is_owner(void)
{
    return atomic_load_explicit(&am_owner, memory_order_relaxed) == am_thread_id();
}

void am_become_owner(void);

/* Begins any call of the client's that may run handlers. Such a client may move from one thread to
 * another, so the caller becomes the owner. */
static inline void am_enter(void)
{
    if (!am_is_threaded() && UNLIKELY(!am_is_owner()))
        am_become_owner();
}

/* Runs the handlers of messages that have arrived. True if there were any. The caller has checked
 * am_may_run and called am_enter. */
bool am_progress(bool may_block);

#endif
