/* Messages between PEs, over whichever transport reaches them. The promises of
 * transport/transport.h hold. To receive messages, add a source (progress/progress.h). */
#ifndef PEAL_PROGRESS_MESSAGE_H
#define PEAL_PROGRESS_MESSAGE_H

#include "transport/transport.h"

/* These numbers travel between PEs, which open their protocols at different times. So they are
 * assigned here, in one list, rather than on registration. */
enum message_kind {
    MESSAGE_COLLECTIVE,
    MESSAGE_AGGREGATE,
    MESSAGE_REQUESTS,
    MESSAGE_RESULTS,
    MESSAGE_KEY_REQUEST,
    MESSAGE_KEY,
    MESSAGE_EXIT_FLUSH,
    MESSAGE_FLUSHED,
    MESSAGE_AM_REQUESTS,
    MESSAGE_AM_REPLIES,
    MESSAGE_AM_FRAGMENT,
    MESSAGE_DEADLOCK_TOKEN,
    MESSAGE_PEER_STATE,
    MESSAGE_KINDS
};

/* Takes over a message of at most MESSAGE_MAX bytes, or NET_MESSAGE_MAX to another host. Never
 * waits. */
void message_send(int pe, enum message_kind kind, struct buffer *message);

/* As the transport's send_with_tail, to another host. */
void message_send_with_tail(int pe, enum message_kind kind, struct buffer *message,
                            const void *tail, size_t size);

/* Whether messages to `pe` would stay here if the program stopped calling. */
bool message_held_back(int pe);
bool message_any_held_back(void);

/* For a handler that finds a message too short or inconsistent. Ends the job. */
_Noreturn void message_reject(const struct buffer *message, const char *what);

/* A collective orders the program's accesses against those that a progress thread makes for other
 * PEs, but by way of other processes, which ThreadSanitizer cannot follow. Both sides call this
 * before and after. In any other build it is nothing. */
#ifdef __SANITIZE_THREAD__
void message_show_order(void);
#else
static inline void message_show_order(void)
{
}
#endif

#endif
