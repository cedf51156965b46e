#include "progress/thread.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/resources.h"
#include "base/signals.h"

#define TICK MILLISECOND
/* The default follows ulimit -s, which may be much of what ulimit -v allows. */
#define STACK_SIZE ((size_t)8 << 20)

static enum progress_thread_state state_of(const struct progress_thread *thread)
{
    return atomic_load_explicit(&thread->state, memory_order_acquire);
}

static bool move(struct progress_thread *thread, enum progress_thread_state from,
                 enum progress_thread_state to)
{
    return atomic_compare_exchange_strong_explicit(&thread->state, &from, to, memory_order_acq_rel,
                                                   memory_order_acquire);
}

static void *serve(void *argument)
{
    struct progress_thread *thread = argument;
    const struct transport *transport = thread->transport;
    while (state_of(thread) != PROGRESS_THREAD_STOPPING) {
        if (atomic_exchange_explicit(&thread->application_polling, false, memory_order_relaxed))
            event_count_wait(&thread->timer, event_count_prepare_wait(&thread->timer), TICK);
        else if (transport->sleep()) /* it may have handled what the program sleeps for */
            event_count_notify(shm_event_count());
        if (transport->check_peers)
            transport->check_peers();
    }
    return NULL;
}

void progress_thread_start(struct progress_thread *thread, const struct transport *transport)
{
    if (state_of(thread) != PROGRESS_THREAD_STOPPED ||
        !move(thread, PROGRESS_THREAD_STOPPED, PROGRESS_THREAD_STARTING))
        return;
    thread->transport = transport;
    /* A signal handler that exits would try to stop the thread, and wait for us. */
    sigset_t signals = signals_block();
    int error = thread_start_masked(&thread->id, STACK_SIZE, serve, thread);
    if (error)
        log_fatal("cannot start the progress thread: %s", resources_cause(error).chars);
    pthread_setname_np(thread->id, "peal-progress");
    atomic_store_explicit(&thread->state, PROGRESS_THREAD_RUNNING, memory_order_release);
    signals_restore(&signals);
}

bool progress_thread_stop(struct progress_thread *thread, uint64_t timeout_ns)
{
    bool owns = false;
    for (uint64_t start = clock_now(); state_of(thread) != PROGRESS_THREAD_STOPPED; usleep(50)) {
        if (clock_now() - start >= timeout_ns)
            return false;
        owns = owns || move(thread, PROGRESS_THREAD_RUNNING, PROGRESS_THREAD_STOPPING);
        if (!owns)
            continue; /* another thread is starting or stopping it */
        /* Wake it each time, since one wake-up could come just before it goes to sleep. */
        event_count_notify(&thread->timer);
        thread->transport->wake();
        if (pthread_tryjoin_np(thread->id, NULL) == 0) {
            atomic_store_explicit(&thread->state, PROGRESS_THREAD_STOPPED, memory_order_release);
            break;
        }
    }
    return true;
}

void progress_thread_take_over(struct progress_thread *thread)
{
    atomic_store_explicit(&thread->application_polling, false, memory_order_relaxed);
    event_count_notify(&thread->timer);
}
