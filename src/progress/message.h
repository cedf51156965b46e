/* Messages between PEs, over whichever transport reaches them, and the one progress loop.
 * The promises of transport/transport.h hold. */
#ifndef PEAL_PROGRESS_MESSAGE_H
#define PEAL_PROGRESS_MESSAGE_H

#include "transport/transport.h"

enum message_kind {
    MESSAGE_COLLECTIVE,
    MESSAGE_AGGREGATE,
    MESSAGE_REQUESTS,
    MESSAGE_RESULTS,
    MESSAGE_KEY_WANTED,
    MESSAGE_KEY,
    MESSAGE_EXIT_FLUSH,
    MESSAGE_FLUSHED,
    MESSAGE_AM_REQUESTS,
    MESSAGE_AM_REPLIES,
    MESSAGE_AM_PIECE,
    MESSAGE_DEADLOCK,
    MESSAGE_LEAVING,
    MESSAGE_KINDS
};

void messages_open(void);
void messages_close(void);

/* The steps before closing, and all that a process takes when it exits: to end the progress
 * threads, false if they would not, and then, collectively, to leave the network. */
bool messages_stop_serving(uint64_t patience_ns);
void messages_disconnect(void);

/* From now on a thread serves local PEs' messages while the program computes, as one always does
 * for other hosts'. */
void messages_serve_local(void);

/* The handler takes over each message of its kind. It runs inside the progress loop, on any
 * thread, so it may send but must neither wait nor run the program's code. Register it before
 * any PE can send one. */
void message_handle(enum message_kind kind, void (*handler)(struct buffer *message));

/* Has the progress loop call `hook` on the program's own threads, where it may run the program's
 * code. It is as `progress` in struct wait_hooks, and rings for what it does. NULL removes it. */
void message_hook(bool (*hook)(bool may_block));

/* Takes over a message of at most MESSAGE_MAX bytes, or FAR_MESSAGE_MAX to another host. Never
 * waits. */
void message_send(int pe, enum message_kind kind, struct buffer *message);

/* As the transport's send_with_tail, to another host. */
void message_send_with_tail(int pe, enum message_kind kind, struct buffer *message,
                            const void *tail, size_t size);

/* Whether messages to `pe` would stay here if the program stopped calling. */
bool message_held_back(int pe);
bool message_any_held_back(void);

/* As in struct wait_hooks. */
bool message_progress(bool may_block);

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

/* For a handler that finds a message too short or inconsistent. */
_Noreturn void message_reject(const struct buffer *message, const char *what);

#endif
