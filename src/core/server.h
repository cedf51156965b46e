/* A progress thread: it serves one transport while the program computes or sleeps.
 *
 * Asleep on a transport's events, it would be woken for each message and compete with a program
 * that polls for the same one. So while the program makes progress it only looks in on a timer. */
#ifndef PEAL_CORE_SERVER_H
#define PEAL_CORE_SERVER_H

#include <pthread.h>

#include "base/lock.h"
#include "transport/transport.h"

/* Stopped when zeroed. */
struct server {
    atomic_bool attended; /* the program has made progress since the thread last looked */
    atomic_bool running;
    struct bell timer;
    struct lock starting;
    const struct transport *transport;
    pthread_t thread;
};

/* Each does nothing if it has been done. */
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
