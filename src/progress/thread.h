/* A progress thread: it serves one transport while the program computes or sleeps.
 *
 * Asleep on a transport's events, it would be woken for each message and compete with a program
 * that polls for the same one. So while the program makes progress it only looks in on a timer. */
#ifndef PEAL_PROGRESS_THREAD_H
#define PEAL_PROGRESS_THREAD_H

#include <pthread.h>

#include "base/event_count.h"
#include "transport/transport.h"

enum server_state {
    SERVER_STOPPED,
    SERVER_STARTING,
    SERVER_RUNNING,
    SERVER_STOPPING
};

/* Stopped when zeroed. */
struct server {
    atomic_bool attended; /* the program has made progress since the thread last looked */
    /* Whoever moves it to STARTING or STOPPING owns `transport` and `thread` until it moves it
     * on. All its accesses are sequentially consistent but the first look in server_start. */
    _Atomic enum server_state state;
    struct bell timer;
    const struct transport *transport;
    pthread_t thread;
};

/* Any threads may call these at once. A start does nothing unless the server is stopped, and never
 * waits, so the server's own handlers may call it. A stop returns once the thread has gone. */
void server_start(struct server *server, const struct transport *transport);
bool server_stop(struct server *server, uint64_t patience_ns); /* false if it would not */

/* The program is making progress. */
static inline void server_stand_by(struct server *server)
{
    if (!atomic_load_explicit(&server->attended, memory_order_relaxed))
        atomic_store_explicit(&server->attended, true, memory_order_relaxed);
}

/* The program is about to sleep. */
void server_take_over(struct server *server);

#endif
