#include "progress/message.h"

#include "am/am.h"
#include "base/log.h"
#include "base/resources.h"
#include "base/wait.h"
#include "launch/launch.h"
#include "launch/mpi.h"
#include "progress/thread.h"
#include "rma/session.h"
#include "transport/topology.h"

typedef void message_handler(struct buffer *message);
static message_handler *_Atomic handlers[MESSAGE_KINDS];

static bool (*_Atomic program_hook)(bool may_block);

static struct progress_thread shm_thread, network_thread;
static THREAD_LOCAL bool has_disconnected;
static atomic_bool connected; /* to other hosts */

void message_handle(enum message_kind kind, message_handler *handler)
{
    atomic_store_explicit(&handlers[kind], handler, memory_order_release);
}

void message_hook(bool (*hook)(bool may_block))
{
    atomic_store_explicit(&program_hook, hook, memory_order_release);
}

void message_reject(const struct buffer *message, const char *what)
{
    log_fatal("rejected a malformed %s from PE %d", what, message->pe);
}

#ifdef __SANITIZE_THREAD__
void message_show_order(void)
{
    static atomic_uint order;
    order++;
}
#endif

static void deliver(struct buffer *message)
{
    message_handler *handler = NULL;
    if (message->kind < MESSAGE_KINDS)
        handler = atomic_load_explicit(&handlers[message->kind], memory_order_acquire);
    if (!handler)
        message_reject(message, "message");
    handler(message);
}

static const struct transport *transport_to(int pe)
{
    return topology()->local_rank_of[pe] >= 0 ? &shm_transport : &ucx_transport;
}

void message_send(int pe, enum message_kind kind, struct buffer *message)
{
    if (UNLIKELY(topology()->local_rank_of[pe] < 0 && !connected)) {
        if (has_disconnected)
            log_fatal("cannot reach PE %d: this PE has left the job and is exiting", pe);
        buffer_put(message); /* another thread is ending the process */
        return;
    }
    message->pe = pe;
    message->kind = kind;
    transport_to(pe)->send(message);
}

void message_send_with_tail(int pe, enum message_kind kind, struct buffer *message,
                            const void *tail, size_t size)
{
    message->pe = pe;
    message->kind = kind;
    ucx_transport.send_with_tail(message, tail, size);
}

bool message_held_back(int pe)
{
    return transport_to(pe)->holds_back(pe);
}

bool message_any_held_back(void)
{
    for (int place = 0; place < topology()->n_local; place++)
        if (shm_transport.holds_back(topology()->local_pes[place]))
            return true;
    return false;
}

bool message_progress(bool may_block)
{
    sessions_drain();
    progress_thread_stand_by(&shm_thread);
    bool moved = shm_transport.progress(may_block);
    if (connected) {
        progress_thread_stand_by(&network_thread);
        moved |= ucx_transport.progress(may_block);
    }
    if (moved)
        wait_notify(); /* we may have handled what another thread sleeps for */
    bool (*hook)(bool) = atomic_load_explicit(&program_hook, memory_order_acquire);
    if (!hook || !hook(may_block))
        return moved;
    wait_note_work();
    return true;
}

static void before_sleep(void)
{
    mpi_check();
    progress_thread_take_over(&network_thread); /* it will ring for what the network brings */
}

void messages_serve_local(void)
{
    progress_thread_start(&shm_thread, &shm_transport);
}

/* UCX does not survive running short while it starts. Its thread gets a stack of the default size.
 */
static void require_room_for_network(void)
{
    static const char purpose[] = "reach other hosts";
    size_t stack = 0;
    pthread_attr_t defaults;
    if (pthread_getattr_default_np(&defaults) == 0) {
        pthread_attr_getstacksize(&defaults, &stack);
        pthread_attr_destroy(&defaults);
    }
    resources_require_descriptors(24, purpose);
    resources_require_addresses(stack + ((size_t)64 << 20), purpose);
}

void messages_open(void)
{
    shm_transport.open(deliver);
    am_open();
    wait_attach(&(struct wait_hooks){message_progress, before_sleep, launch_require,
                                     shm_event_count(), topology()->oversubscribed,
                                     (unsigned)topology()->n_local});
    if (topology()->n_hosts > 1) {
        require_room_for_network();
        ucx_transport.open(deliver);
        connected = true;
        progress_thread_start(&network_thread, &ucx_transport);
    }
}

bool messages_stop_serving(uint64_t patience_ns)
{
    /* In this order, since a handler on the first thread may start the second. */
    return progress_thread_stop(&network_thread, patience_ns) &&
           progress_thread_stop(&shm_thread, patience_ns);
}

void messages_disconnect(void)
{
    has_disconnected = true;
    messages_stop_serving(UINT64_MAX);
    if (atomic_exchange(&connected, false))
        ucx_transport.close();
}

void messages_close(void)
{
    am_close();
    shm_transport.close();
}
