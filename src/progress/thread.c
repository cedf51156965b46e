#include "progress/thread.h"

#include <errno.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/resources.h"
#include "base/signals.h"

#define LOOK_IN_EVERY MILLISECOND
/* The default follows ulimit -s, which may be much of what ulimit -v allows. */
#define STACK_SIZE ((size_t)8 << 20)

static void *serve(void *argument)
{
    struct progress_thread *server = argument;
    const struct transport *transport = server->transport;
    while (server->state != PROGRESS_THREAD_STOPPING) {
        if (atomic_exchange_explicit(&server->application_polling, false, memory_order_relaxed))
            event_count_wait(&server->timer, event_count_prepare_wait(&server->timer),
                             LOOK_IN_EVERY);
        else if (transport->sleep())
            event_count_notify(shm_event_count());
        if (transport->watch)
            transport->watch();
    }
    return NULL;
}

static bool move(struct progress_thread *server, enum progress_thread_state from,
                 enum progress_thread_state to)
{
    return atomic_compare_exchange_strong(&server->state, &from, to);
}

void progress_thread_start(struct progress_thread *server, const struct transport *transport)
{
    if (atomic_load_explicit(&server->state, memory_order_relaxed) != PROGRESS_THREAD_STOPPED ||
        !move(server, PROGRESS_THREAD_STOPPED, PROGRESS_THREAD_STARTING))
        return;
    server->transport = transport;
    sigset_t signals = signals_block();
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, STACK_SIZE);
    int error = pthread_create(&server->thread, &small, serve, server);
    pthread_attr_destroy(&small);
    if (error == EINVAL) /* the program's thread-local variables do not fit in it */
        error = pthread_create(&server->thread, NULL, serve, server);
    if (error)
        log_fatal("cannot start the progress thread: %s", resources_cause(error).chars);
    pthread_setname_np(server->thread, "peal-progress");
    server->state = PROGRESS_THREAD_RUNNING;
    signals_restore(&signals); /* only now, since a handler may exit and so stop the server */
}

bool progress_thread_stop(struct progress_thread *server, uint64_t patience_ns)
{
    bool owns = false;
    for (uint64_t start = clock_now(); server->state != PROGRESS_THREAD_STOPPED; usleep(50)) {
        if (clock_now() - start >= patience_ns)
            return false;
        owns = owns || move(server, PROGRESS_THREAD_RUNNING, PROGRESS_THREAD_STOPPING);
        if (!owns)
            continue; /* another thread is starting or stopping it */
        /* One wake could fall between the thread's last look and its sleep. */
        event_count_notify(&server->timer);
        server->transport->wake();
        if (pthread_tryjoin_np(server->thread, NULL) == 0) {
            server->state = PROGRESS_THREAD_STOPPED;
            break;
        }
    }
    return true;
}

void progress_thread_take_over(struct progress_thread *server)
{
    atomic_store_explicit(&server->application_polling, false, memory_order_relaxed);
    event_count_notify(&server->timer);
}
