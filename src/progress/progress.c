/* The registry of progress sources, the progress loop, and the sending and delivery of messages. */
#include "progress/progress.h"

#include "base/lock.h"
#include "base/log.h"
#include "base/preflight.h"
#include "base/wait_table.h"
#include "launch/mpi.h"
#include "progress/thread.h"
#include "transport/topology.h"

#define MAX_SOURCES 32

typedef void message_handler(struct buffer *message);

/* Changed under the lock, and read without it. Stores release and loads acquire, so a thread that
 * finds a source or a handler also sees the state that its protocol set up before adding it. */
static struct {
    struct lock lock;
    atomic_uint active, polled; /* a bit for each slot of `list` */
    atomic_bool runs_handlers;
    const struct progress_source *list[MAX_SOURCES]; /* a slot is written only once */
    message_handler *_Atomic handlers[MESSAGE_KINDS];
} sources;

static struct progress_thread shm_thread, network_thread;

/* Stored with release and loaded with acquire, so whoever sees it true sees the open transport. */
static atomic_bool network_is_open;
static THREAD_LOCAL bool network_closed_here; /* by this thread */

THREAD_LOCAL bool progress_thread_in_handler;

/* The source's bit. The first call gives it a slot for good. */
static unsigned bit_of(const struct progress_source *source)
{
    size_t slot = 0;
    lock_acquire(&sources.lock);
    while (slot < MAX_SOURCES && sources.list[slot] && sources.list[slot] != source)
        slot++;
    if (slot == MAX_SOURCES)
        log_fatal("too many progress sources");
    if (!sources.list[slot])
        sources.list[slot] = source;
    lock_release(&sources.lock);
    return 1u << slot;
}

void progress_add_source(const struct progress_source *source)
{
    unsigned bit = bit_of(source);
    for (size_t kind = 0; kind < MESSAGE_KINDS; kind++)
        if (source->handlers[kind])
            atomic_store_explicit(&sources.handlers[kind], source->handlers[kind],
                                  memory_order_release);
    if (source->runs_handlers)
        atomic_store_explicit(&sources.runs_handlers, true, memory_order_release);
    atomic_fetch_or_explicit(&sources.active, bit, memory_order_release);
    if (source->poll)
        atomic_fetch_or_explicit(&sources.polled, bit, memory_order_release);
}

static void remove_sources(unsigned bits)
{
    atomic_fetch_and_explicit(&sources.polled, ~bits, memory_order_release);
    atomic_fetch_and_explicit(&sources.active, ~bits, memory_order_release);
}

void progress_remove_source(const struct progress_source *source)
{
    remove_sources(bit_of(source));
}

static unsigned active_sources(void)
{
    return atomic_load_explicit(&sources.active, memory_order_acquire);
}

/* Takes the first source out of a set that is not empty. */
static const struct progress_source *take(unsigned *set)
{
    const struct progress_source *source = sources.list[__builtin_ctz(*set)];
    *set &= *set - 1;
    return source;
}

void progress_note_idle(void)
{
    for (unsigned set = active_sources(); set;) {
        const struct progress_source *source = take(&set);
        if (source->on_idle)
            source->on_idle();
    }
}

struct progress_summary progress_summarize(void)
{
    struct progress_summary summary = {
        .is_idle = true,
        .runs_handlers = atomic_load_explicit(&sources.runs_handlers, memory_order_acquire)};
    for (unsigned set = active_sources(); set;) {
        const struct progress_source *source = take(&set);
        uint64_t sent = 0, handled = 0;
        if (source->count_messages)
            source->count_messages(&sent, &handled);
        summary.sent += sent;
        summary.handled += handled;
        summary.is_idle &= !source->is_idle || source->is_idle();
    }
    return summary;
}

void progress_complete(const char *routine)
{
    for (unsigned set = active_sources(); set;) {
        const struct progress_source *source = take(&set);
        if (source->complete)
            source->complete(routine);
    }
}

void message_send(int pe, enum message_kind kind, struct buffer *message)
{
    bool is_local = topology()->local_rank_of[pe] >= 0;
    if (UNLIKELY(!is_local && !atomic_load_explicit(&network_is_open, memory_order_acquire))) {
        if (network_closed_here)
            log_fatal("cannot reach PE %d: this PE has left the job and is exiting", pe);
        buffer_put(message); /* another thread is ending the process */
        return;
    }
    message->pe = pe;
    message->kind = kind;
    (is_local ? &shm_transport : &ucx_transport)->send(message);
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
    return topology()->local_rank_of[pe] >= 0 && shm_transport.holds_back(pe);
}

bool message_any_held_back(void)
{
    for (int rank = 0; rank < topology()->n_local; rank++)
        if (shm_transport.holds_back(topology()->local_pes[rank]))
            return true;
    return false;
}

void message_reject(const struct buffer *message, const char *what)
{
    log_fatal("rejected a malformed %s from PE %d", what, message->pe);
}

#ifdef __SANITIZE_THREAD__
void message_show_order(void)
{
    static atomic_uint order;
    atomic_fetch_add_explicit(&order, 1, memory_order_acq_rel); /* pairs with every other call */
}
#endif

static void deliver(struct buffer *message)
{
    message_handler *handler = NULL;
    if (message->kind < MESSAGE_KINDS)
        handler = atomic_load_explicit(&sources.handlers[message->kind], memory_order_acquire);
    if (!handler)
        message_reject(message, "message");
    handler(message);
}

bool progress_poll(bool may_block)
{
    progress_thread_stand_by(&shm_thread);
    bool moved = shm_transport.progress(may_block);
    if (atomic_load_explicit(&network_is_open, memory_order_acquire)) {
        progress_thread_stand_by(&network_thread);
        moved |= ucx_transport.progress(may_block);
    }
    if (moved) /* we may have handled what another thread sleeps for */
        event_count_notify(shm_event_count());
    for (unsigned set = atomic_load_explicit(&sources.polled, memory_order_acquire); set;) {
        if (take(&set)->poll(may_block)) {
            wait_note_work();
            moved = true;
        }
    }
    return moved;
}

void progress_before_sleep(void)
{
    mpi_check();
    progress_thread_take_over(&network_thread); /* it will wake us for what the network brings */
}

void progress_open(void)
{
    shm_transport.open(deliver);
}

/* UCX crashes if it runs out of descriptors or address space while it starts. It starts a thread,
 * whose stack has the default size. */
static void require_room_for_network(void)
{
    static const char purpose[] = "reach other hosts";
    size_t stack = 0;
    pthread_attr_t defaults;
    if (pthread_getattr_default_np(&defaults) == 0) {
        pthread_attr_getstacksize(&defaults, &stack);
        pthread_attr_destroy(&defaults);
    }
    preflight_descriptors(24, purpose);
    preflight_addresses(stack + ((size_t)64 << 20), purpose);
}

void progress_connect(void)
{
    wait_table_set_started(true);
    if (topology()->n_hosts == 1)
        return;
    require_room_for_network();
    ucx_transport.open(deliver);
    atomic_store_explicit(&network_is_open, true, memory_order_release);
    progress_thread_start(&network_thread, &ucx_transport);
}

void progress_serve_local(void)
{
    progress_thread_start(&shm_thread, &shm_transport);
}

bool progress_stop_threads(uint64_t timeout_ns)
{
    /* In this order, since a handler on the first thread may start the second. */
    return progress_thread_stop(&network_thread, timeout_ns) &&
           progress_thread_stop(&shm_thread, timeout_ns);
}

void progress_disconnect(void)
{
    network_closed_here = true;
    progress_stop_threads(UINT64_MAX);
    if (atomic_exchange_explicit(&network_is_open, false, memory_order_acq_rel))
        ucx_transport.close();
}

void progress_close(void)
{
    remove_sources(~0u);
    atomic_store_explicit(&sources.runs_handlers, false, memory_order_release);
    shm_transport.close();
}
