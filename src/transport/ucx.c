/* The transport between hosts: the job's UCX worker, its connections, and what they carry.
 *
 * Messages are UCX active messages. UCX may reorder them, so each has a sequence number. A silent
 * peer is pinged, since TCP takes a quarter of an hour to notice a cut link. */
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/duration.h"
#include "base/environment.h"
#include "base/lock.h"
#include "base/log.h"
#include "base/preflight.h"
#include "base/settings.h"
#include "base/wait_outside.h"
#include "launch/launch.h"
#include "transport/topology.h"
#include "transport/transport.h"
#include "ucx/ucx.h"

/* Handlers reply, often at greater length, so none is run while this many bytes are unsent. */
#define MAX_UNSENT ((size_t)16 << 20)
/* A ping waits behind the copies in flight, so they must cross a slow link within its time-out. */
#define MAX_COPY_BYTES ((size_t)16 << 20)
#define MAX_COPIES 256
#define TICK (250 * MILLISECOND)
#define LAUNCHER_GRACE_SECONDS 3

enum {
    KIND_PING = 254,
    KIND_PONG
};

/* A message's header is the last three fields of its buffer, which outlives the send as UCX
 * requires. The high half of `note` is the receiver, and the low half is the sequence number. */
#define HEADER_SIZE (offsetof(struct buffer, data) - offsetof(struct buffer, pe))

struct send {
    struct ucx_request request;
    struct buffer *message;
    struct send *next_free;
};

/* A PE on another host. */
struct net_peer {
    struct ucx_endpoint endpoint; /* first, so that its handler can find the peer */
    struct net_peer *next;
    int pe;
    uint32_t sent, received;     /* the next sequence number in each direction */
    struct buffer *out_of_order; /* messages that overtook an earlier one, sorted */
    uint64_t silent_ticks;       /* since the peer last showed that it is alive */
    uint64_t copies, flushed;    /* how many copies have needed a flush, and how many have had it */
    bool is_listed;              /* in net.to_flush; it stays there until the next net_flush */
    struct net_peer *next_to_flush;
};

static struct {
    struct lock lock; /* guards the worker, the peers and the rest of this group */
    struct ucx_worker worker;
    struct net_peer **by_pe, *peers, *to_flush;
    struct buffer_queue pings;
    struct send *free_sends;
    bool transfer_completed; /* since the last poll, which then counts as progress */
    bool closing;            /* so a lost connection is no longer an error */

    /* Bytes that UCX holds. Relaxed, since they are only throttles. */
    atomic_size_t unsent, copying;

    struct lock delivering; /* taken before `lock`, and held whenever the worker is polled */
    struct buffer_queue arrived;
    void (*deliver)(struct buffer *message);

    uint64_t next_tick; /* the progress thread's */
} net;

atomic_uint net_unflushed_peers;

/* ---- Connections ---- */

/* Ends the job if there is an error. `step` follows "UCX cannot" in the message. */
static void require_success(const char *error, const char *step)
{
    if (!error)
        return;
    const char *devices = environment_get("UCX_NET_DEVICES"), *tls = environment_get("UCX_TLS");
    log_fatal("UCX cannot %s: %s (UCX_NET_DEVICES=%s, UCX_TLS=%s)", step, error,
              devices ? devices : "all", tls ? tls : "all");
}

static void require_connection(const char *error, int pe)
{
    if (LIKELY(!error) || net.closing)
        return;
    /* If the peer has ended the job or died, the launcher will end us with the real status. */
    sleep(LAUNCHER_GRACE_SECONDS);
    log_fatal("lost the connection to PE %d: %s", pe, error);
}

static void on_peer_error(struct ucx_endpoint *endpoint, const char *error)
{
    require_connection(error, ((struct net_peer *)endpoint)->pe);
}

/* Makes the peer's record on first use. */
static struct net_peer *peer_of(int pe)
{
    if (LIKELY(net.by_pe[pe]))
        return net.by_pe[pe];
    struct net_peer *peer = must_calloc(1, sizeof *peer);
    *peer = (struct net_peer){.endpoint.on_error = on_peer_error, .next = net.peers, .pe = pe};
    return net.peers = net.by_pe[pe] = peer;
}

static COLD void connect_to(struct net_peer *peer)
{
    preflight_descriptors(1, "connect to a PE on another host");
    size_t size;
    void *address = launch_get(peer->pe, topology_key("ucx").text, &size);
    char step[64];
    (void)snprintf(step, sizeof step, "find a network device that reaches PE %d", peer->pe);
    require_success(ucx.connect(&net.worker, &peer->endpoint, address), step);
    free(address);
}

static struct net_peer *connected_peer(int pe)
{
    struct net_peer *peer = peer_of(pe);
    if (UNLIKELY(!peer->endpoint.handle))
        connect_to(peer);
    return peer;
}

/* ---- Messages ---- */

static void on_sent(struct ucx_request *request, const char *error, bool immediate)
{
    (void)immediate;
    struct send *send = (struct send *)request;
    require_connection(error, (int)(send->message->note >> 32));
    atomic_fetch_sub_explicit(&net.unsent, send->message->capacity, memory_order_relaxed);
    buffer_put(send->message);
    send->next_free = net.free_sends;
    net.free_sends = send;
}

/* With a tail, the message's own bytes travel in the header. */
static void send_locked(struct buffer *message, const void *tail, size_t tail_size)
{
    struct net_peer *peer = connected_peer(message->pe);
    message->note = (uint64_t)peer->pe << 32 | peer->sent++;
    message->pe = topology()->pe;
    struct send *send = net.free_sends ? net.free_sends : must_calloc(1, sizeof *send);
    net.free_sends = send->next_free;
    *send = (struct send){.request.done = on_sent, .message = message};
    atomic_fetch_add_explicit(&net.unsent, message->capacity, memory_order_relaxed);
    struct ucx_message outgoing = {
        .header = &message->pe,
        .header_size = HEADER_SIZE + (tail ? message->size : 0),
        .data = tail ? (void *)tail : message->data,
        .size = tail ? tail_size : message->size,
    };
    ucx.send(&peer->endpoint, &outgoing, &send->request);
}

static void send_with_tail(struct buffer *message, const void *tail, size_t size)
{
    lock_acquire(&net.lock);
    send_locked(message, tail, size);
    lock_release(&net.lock);
}

static void send_message(struct buffer *message)
{
    send_with_tail(message, NULL, 0);
}

static void send_empty_locked(int pe, uint32_t kind)
{
    struct buffer *message = buffer_get(0);
    message->pe = pe;
    message->kind = kind;
    send_locked(message, NULL, 0);
}

/* Sorts the message in among those that came early, and queues all that are now in sequence. */
static void arrive_in_order(struct net_peer *peer, struct buffer *message)
{
    uint32_t distance = (uint32_t)message->note - peer->received;
    struct buffer **link = &peer->out_of_order;
    while (*link && (uint32_t)(*link)->note - peer->received < distance)
        link = &(*link)->next;
    message->next = *link;
    *link = message;
    while ((message = peer->out_of_order) && (uint32_t)message->note == peer->received) {
        peer->out_of_order = message->next;
        peer->received++;
        buffer_queue_push(message->kind >= KIND_PING ? &net.pings : &net.arrived, message);
    }
}

static void on_message(struct ucx_worker *worker, const struct ucx_message *in)
{
    (void)worker;
    size_t size = in->header_size - HEADER_SIZE + in->size;
    if (in->header_size < HEADER_SIZE || size > NET_MESSAGE_MAX || in->is_rendezvous)
        log_fatal("rejected a malformed message from the network");
    struct buffer *message = buffer_get(size);
    memcpy((char *)message + offsetof(struct buffer, pe), in->header, in->header_size);
    if (!topology_has_pe(message->pe) || topology_is_local(message->pe) ||
        message->note >> 32 != (uint64_t)topology()->pe)
        log_fatal("rejected a message from the network that is not for this PE of this job");
    if (in->size)
        memcpy(message->data + size - in->size, in->data, in->size);
    struct net_peer *peer = peer_of(message->pe);
    peer->silent_ticks = 0;
    arrive_in_order(peer, message);
}

/* ---- Copies ---- */

/* A copy or a flush that is in flight. */
struct transfer {
    struct ucx_request request;
    struct net_peer *peer;
    size_t cost;     /* against MAX_COPY_BYTES */
    uint64_t covers; /* for a flush, peer->copies when it began */
    atomic_size_t *pending;
};

const void *net_expose(void *base, size_t size, size_t *key_size)
{
    void *key = NULL;
    lock_acquire(&net.lock);
    require_success(ucx.expose(&net.worker, base, size, &key, key_size), "make a key");
    lock_release(&net.lock);
    return key;
}

const struct ucx_rkey *net_attach(int pe, const void *key)
{
    struct ucx_rkey *rkey;
    lock_acquire(&net.lock);
    require_success(ucx.attach(&connected_peer(pe)->endpoint, key, &rkey), "use a PE's key");
    lock_release(&net.lock);
    return rkey;
}

/* An immediate error is left to the function that started the transfer. */
static void on_transferred(struct ucx_request *request, const char *error, bool immediate)
{
    struct transfer *transfer = (struct transfer *)request;
    struct net_peer *peer = transfer->peer;
    if (!immediate) {
        require_connection(error, peer->pe);
        net.transfer_completed = true;
        peer->silent_ticks = 0;
    }
    /* A peer counts as flushed only now. Otherwise another thread's quiet could return too soon. */
    if (!error && transfer->covers > peer->flushed) {
        peer->flushed = transfer->covers;
        if (peer->flushed == peer->copies) /* release pairs with net_is_flushed */
            atomic_fetch_sub_explicit(&net_unflushed_peers, 1, memory_order_release);
    }
    atomic_fetch_sub_explicit(&net.copying, transfer->cost, memory_order_relaxed);
    /* Release pairs with the waiter's load of the counter: it may then use the local buffer. */
    if (transfer->pending)
        atomic_fetch_sub_explicit(transfer->pending, 1, memory_order_release);
    free(transfer);
}

static struct transfer *new_transfer(struct net_peer *peer, size_t size, atomic_size_t *pending)
{
    struct transfer *transfer = must_realloc(NULL, sizeof *transfer);
    *transfer = (struct transfer){.request.done = on_transferred,
                                  .peer = peer,
                                  .cost = size_max(size, MAX_COPY_BYTES / MAX_COPIES),
                                  .pending = pending};
    atomic_fetch_add_explicit(&net.copying, transfer->cost, memory_order_relaxed);
    if (pending) /* relaxed: the lock orders this before the decrement */
        atomic_fetch_add_explicit(pending, 1, memory_order_relaxed);
    return transfer;
}

bool net_copy(int pe, const struct ucx_copy *copy, atomic_size_t *pending)
{
    lock_acquire(&net.lock);
    struct net_peer *peer = net.by_pe[pe];
    bool started = !ucx.copy(copy, &new_transfer(peer, copy->size, pending)->request);
    bool needs_flush = started && (copy->is_put || !pending);
    if (needs_flush && peer->copies++ == peer->flushed) {
        /* Relaxed: the program orders a quiet after the copies that it must cover. */
        atomic_fetch_add_explicit(&net_unflushed_peers, 1, memory_order_relaxed);
        if (!peer->is_listed) {
            peer->is_listed = true;
            peer->next_to_flush = net.to_flush;
            net.to_flush = peer;
        }
    }
    lock_release(&net.lock);
    return started;
}

int net_flush(int pe, atomic_size_t *pending)
{
    int count = 0, last = pe;
    lock_acquire(&net.lock);
    for (struct net_peer **link = &net.to_flush, *peer; (peer = *link);) {
        peer->is_listed = peer->flushed != peer->copies;
        if (!peer->is_listed) {
            *link = peer->next_to_flush;
            continue;
        }
        link = &peer->next_to_flush;
        if (pe < 0 || pe == peer->pe) {
            struct transfer *flush = new_transfer(peer, 0, pending);
            flush->covers = peer->copies;
            require_connection(ucx.flush(&peer->endpoint, &flush->request), peer->pe);
            last = peer->pe;
            count++;
        }
    }
    lock_release(&net.lock);
    return count == 1 ? last : pe;
}

bool net_is_full(void)
{
    return atomic_load_explicit(&net.copying, memory_order_relaxed) >= MAX_COPY_BYTES;
}

/* ---- Polling, opening and closing ---- */

static bool make_progress(bool may_block)
{
    if (!lock_take(&net.delivering, may_block))
        return false;
    lock_acquire(&net.lock);
    bool moved = ucx.progress(&net.worker) || net.transfer_completed;
    net.transfer_completed = false;
    for (struct buffer *ping; (ping = buffer_queue_pop(&net.pings)); buffer_put(ping))
        if (ping->kind == KIND_PING)
            send_empty_locked(ping->pe, KIND_PONG);
    lock_release(&net.lock);

    /* Handlers send, and take locks that senders hold, so they run outside the worker's lock. */
    while (net.arrived.first &&
           atomic_load_explicit(&net.unsent, memory_order_relaxed) < MAX_UNSENT) {
        net.deliver(buffer_queue_pop(&net.arrived));
        moved = true;
    }
    lock_release(&net.delivering);
    return moved;
}

/* Silence is counted in ticks that this process saw, so that a job which was suspended does not
 * take its peers for dead when it resumes. A peer is pinged after a quarter of the time-out. */
static void check_peers(void)
{
    uint64_t now = clock_now(), timeout = setting_duration(SETTING_LINK_TIMEOUT);
    if (now < net.next_tick || timeout == 0)
        return;
    net.next_tick = now + TICK;
    uint64_t limit = (timeout + TICK - 1) / TICK;
    lock_acquire(&net.lock);
    for (struct net_peer *peer = net.peers; peer; peer = peer->next) {
        if (++peer->silent_ticks == (limit + 3) / 4)
            send_empty_locked(peer->pe, KIND_PING);
        if (peer->silent_ticks > limit)
            log_fatal("lost the connection to PE %d: no answer for %g s (PEAL_LINK_TIMEOUT)",
                      peer->pe, duration_seconds(timeout));
    }
    lock_release(&net.lock);
}

static bool progress_or_sleep(void)
{
    if (make_progress(true))
        return true;
    bool busy;
    lock_acquire(&net.lock);
    const char *error = ucx.arm(&net.worker, &busy);
    lock_release(&net.lock);
    require_success(error, "wait for events");
    if (!busy)
        poll(&(struct pollfd){net.worker.fd, POLLIN, 0}, 1, (int)(TICK / MILLISECOND));
    return false;
}

static void wake_sleeper(void)
{
    ucx.wake(&net.worker);
}

static void open_transport(void (*deliver)(struct buffer *message))
{
    net.deliver = deliver;
    /* UCX takes an empty list to mean no device. If it is unset, a UCX file may name some. */
    bool is_empty = getenv("UCX_NET_DEVICES") && !environment_get("UCX_NET_DEVICES");
    struct ucx_options options = {
        .devices = is_empty ? "all" : NULL,
        .transports = "^sm", /* local PEs never use UCX, so it needs no queues in /dev/shm */
        .n_endpoints = (size_t)topology()->n_pes,
        .one_sided = true,
    };
    net.worker.on_message = on_message;
    struct ucx_failure failure = ucx.open(&net.worker, options);
    if (failure.error && !failure.step)
        log_fatal("this job spans %d hosts, and %s", topology()->n_hosts, failure.error);
    require_success(failure.error, failure.step);
    net.by_pe = must_calloc((size_t)topology()->n_pes, sizeof(struct net_peer *));
    net.closing = false;
    launch_put(topology_key("ucx").text, net.worker.address, net.worker.address_size);
    launch_fence(NULL);
    lock_release(&net.lock);
    lock_release(&net.delivering);
}

struct blocking_request {
    struct ucx_request request;
    bool is_done;
};

static void mark_done(struct ucx_request *request, const char *error, bool immediate)
{
    (void)error, (void)immediate;
    ((struct blocking_request *)request)->is_done = true;
}

/* Runs the operation on each connection in turn, and waits for it. */
static void for_each_connection(const char *(*start)(struct ucx_endpoint *, struct ucx_request *))
{
    for (struct net_peer *peer = net.peers; peer; peer = peer->next) {
        if (!peer->endpoint.handle)
            continue;
        struct blocking_request blocking = {.request.done = mark_done};
        start(&peer->endpoint, &blocking.request);
        for (uint64_t since = clock_now(); !blocking.is_done;) {
            wait_outside_begin("finalization", "a connection to close", since, OUTSIDE_OWED);
            ucx.progress(&net.worker);
            wait_outside_end();
            launch_require();
        }
    }
}

static void progress_until_idle(void)
{
    while (ucx.progress(&net.worker))
        continue;
}

static void close_transport(void)
{
    /* Both stay held until the next open, which stops the other threads of an exiting process. */
    lock_acquire(&net.delivering);
    lock_acquire(&net.lock);
    net.closing = true;
    /* UCX aborts if it closes a connection that is still being made, as a late probe's may be. */
    for_each_connection(ucx.flush);
    /* Every PE has entered the last barrier. Our messages for it may still need our progress, until
     * the launcher says that all PEs have left it. */
    launch_fence(progress_until_idle);
    for_each_connection(ucx.disconnect);
    ucx.close(&net.worker);
    for (struct net_peer *peer; (peer = net.peers); free(peer)) {
        net.peers = peer->next;
        buffer_queue_discard(&(struct buffer_queue){.first = peer->out_of_order});
    }
    free(net.by_pe);
    net.to_flush = NULL;
    atomic_store_explicit(&net_unflushed_peers, 0, memory_order_relaxed); /* nothing is in flight */
    buffer_queue_discard(&net.arrived);
    buffer_queue_discard(&net.pings);
    for (struct send *send; (send = net.free_sends); free(send))
        net.free_sends = send->next_free;
}

const struct transport ucx_transport = {
    .open = open_transport,
    .close = close_transport,
    .send = send_message,
    .send_with_tail = send_with_tail,
    .progress = make_progress,
    .sleep = progress_or_sleep,
    .wake = wake_sleeper,
    .check_peers = check_peers,
};
