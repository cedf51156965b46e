#include "core/server.h"

#include <signal.h>
#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/wait.h"

#define LOOK_IN_EVERY MILLISECOND

static void *serve(void *argument)
{
    struct server *server = argument;
    const struct transport *transport = server->transport;
    while (server->running) {
        if (atomic_exchange_explicit(&server->attended, false, memory_order_relaxed))
            bell_sleep(&server->timer, bell_arm(&server->timer), LOOK_IN_EVERY);
        else if (transport->sleep())
            wait_notify();
        if (transport->watch)
            transport->watch();
    }
    return NULL;
}

void server_start(struct server *server, const struct transport *transport)
{
    if (atomic_load_explicit(&server->running, memory_order_relaxed))
        return;
    lock_acquire(&server->starting);
    if (!server->running) {
        server->transport = transport;
        server->running = true;
        sigset_t all, before; /* signals are the program's */
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &before);
        int error = pthread_create(&server->thread, NULL, serve, server);
        pthread_sigmask(SIG_SETMASK, &before, NULL);
        if (error)
            log_fatal("cannot start the progress thread: %s", strerror(error));
        pthread_setname_np(server->thread, "peal-progress");
    }
    lock_release(&server->starting);
}

void server_stop(struct server *server)
{
    if (!atomic_exchange(&server->running, false))
        return;
    /* One wake could fall between the thread's last look and its sleep. */
    struct timespec soon;
    do {
        bell_ring(&server->timer);
        server->transport->wake();
        clock_gettime(CLOCK_REALTIME, &soon);
        uint64_t nanoseconds = (uint64_t)soon.tv_nsec + MILLISECOND;
        soon = (struct timespec){soon.tv_sec + (time_t)(nanoseconds / SECOND),
                                 (long)(nanoseconds % SECOND)};
    } while (pthread_timedjoin_np(server->thread, NULL, &soon) != 0);
}

void server_take_over(struct server *server)
{
    atomic_store_explicit(&server->attended, false, memory_order_relaxed);
    bell_ring(&server->timer);
}
