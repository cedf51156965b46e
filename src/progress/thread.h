/* A progress thread: it serves one transport while the program computes or sleeps.
 *
 * Asleep on a transport's events, it would be woken for each message and compete with a program
 * that polls for the same one. So while the program makes progress it only looks in on a timer. */
#ifndef PEAL_PROGRESS_THREAD_H
#define PEAL_PROGRESS_THREAD_H

#include <pthread.h>

#include "base/event_count.h"
#include "transport/transport.h"

enum progress_thread_state {
    PROGRESS_THREAD_STOPPED,
    PROGRESS_THREAD_STARTING,
    PROGRESS_THREAD_RUNNING,
    PROGRESS_THREAD_STOPPING
};

/* Stopped when zeroed. */
struct progress_thread {
    atomic_bool
        application_polling; /* the program has made progress since the thread last looked */
    /* Whoever moves it to STARTING or STOPPING owns `transport` and `thread` until it moves it
     * on. All its accesses are sequentially consistent but the first look in progress_thread_start.
     */
    _Atomic enum progress_thread_state state;
    struct event_count timer;
    const struct transport *transport;
    pthread_t thread;
};

/* Any threads may call these at once. A start does nothing unless the server is stopped, and never
 * waits, so the server's own handlers may call it. A stop returns once the thread has gone. */
void progress_thread_start(struct progress_thread *server, const struct transport *transport);
bool progress_thread_stop(struct progress_thread *server,
                          uint64_t patience_ns); /* false if it would not */

/* The program is making progress. */
static inline void progress_thread_stand_by(struct progress_thread *server)
{
    if (!atomic_load_explicit(&server->application_polling, memory_order_relaxed))
        atomic_store_explicit(&server->application_polling, true, memory_order_relaxed);
}

/* The program is about to sleep. */
void progress_thread_take_over(struct progress_thread *server);

#endif
