/* A progress thread: it serves one transport while the program computes or sleeps.
 *
 * If it slept on the transport's events while the program polls, each message would wake it to
 * compete with the program. So during that time it only wakes on a timer. */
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
    /* The program has polled since the thread last woke. Relaxed: a stale value costs one tick. */
    atomic_bool application_polling;
    /* Whoever moves it to STARTING or STOPPING owns `transport` and `id` until it moves it on.
     * Stores release and loads acquire, which hands those two to the next owner. */
    _Atomic enum progress_thread_state state;
    struct event_count timer;
    const struct transport *transport;
    pthread_t id;
};

/* Any threads may call these at once. A start does nothing unless the thread is stopped, and never
 * waits, so the thread's own handlers may call it. A stop is false if it timed out. */
void progress_thread_start(struct progress_thread *thread, const struct transport *transport);
bool progress_thread_stop(struct progress_thread *thread, uint64_t timeout_ns);

/* The program is polling. The test keeps the cache line shared. */
static inline void progress_thread_stand_by(struct progress_thread *thread)
{
    if (!atomic_load_explicit(&thread->application_polling, memory_order_relaxed))
        atomic_store_explicit(&thread->application_polling, true, memory_order_relaxed);
}

/* The program is about to sleep. */
void progress_thread_take_over(struct progress_thread *thread);

#endif
