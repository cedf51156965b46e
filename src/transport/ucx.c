/* Messages between hosts, as UCX active messages. UCX may reorder them, so each has a sequence
 * number. A silent peer is pinged, since TCP takes a quarter of an hour to notice a cut link. */
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/duration.h"
#include "base/log.h"
#include "base/settings.h"
#include "transport/direct.h"
#include "transport/topology.h"
#include "transport/transport.h"
#include "transport/ucx_peers.h"

/* Handlers reply, often at greater length, so none is run while this many bytes are unsent. */
#define MAX_UNSENT ((size_t)16 << 20)
#define TICK (250 * MILLISECOND)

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

static struct {
    /* Guarded by ucx_peers.lock. */
    struct buffer_queue arrived, pings;
    struct send *free_sends;
    atomic_size_t unsent; /* bytes that UCX holds; relaxed, since it is only a throttle */

    struct lock delivering; /* taken before ucx_peers.lock; keeps deliveries in order */
    struct buffer_queue undelivered;
    void (*deliver)(struct buffer *message);

    uint64_t next_tick; /* the progress thread's */
} net;

static void on_sent(struct ucx_request *request, const char *error, bool immediate)
{
    (void)immediate;
    struct send *send = (struct send *)request;
    if (UNLIKELY(error))
        ucx_check_peer(error, (int)(send->message->note >> 32));
    atomic_fetch_sub_explicit(&net.unsent, send->message->capacity, memory_order_relaxed);
    buffer_put(send->message);
    send->next_free = net.free_sends;
    net.free_sends = send;
}

/* With a tail, the message's own bytes travel in the header. */
static void send_locked(struct buffer *message, const void *tail, size_t tail_size)
{
    struct ucx_peer *peer = ucx_peer_connected(message->pe);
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
    lock_acquire(&ucx_peers.lock);
    send_locked(message, tail, size);
    lock_release(&ucx_peers.lock);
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
static void arrive_in_order(struct ucx_peer *peer, struct buffer *message)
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
    if (in->header_size < HEADER_SIZE || size > FAR_MESSAGE_MAX || in->is_rendezvous)
        log_fatal("rejected a malformed message from the network");
    struct buffer *message = buffer_get(size);
    memcpy((char *)message + offsetof(struct buffer, pe), in->header, in->header_size);
    if (!topology_has_pe(message->pe) || topology()->local_rank_of[message->pe] >= 0 ||
        message->note >> 32 != (uint64_t)topology()->pe)
        log_fatal("rejected a message from the network that is not for this PE of this job");
    if (in->size)
        memcpy(message->data + size - in->size, in->data, in->size);
    struct ucx_peer *peer = ucx_peer_of(message->pe);
    peer->silent_ticks = 0;
    arrive_in_order(peer, message);
}

static bool make_progress(bool may_block)
{
    if (!lock_take(&net.delivering, may_block))
        return false;
    lock_acquire(&ucx_peers.lock);
    bool moved = ucx.progress(&ucx_peers.worker) || ucx_peers.transfer_completed;
    ucx_peers.transfer_completed = false;
    for (struct buffer *ping; (ping = buffer_queue_pop(&net.pings)); buffer_put(ping))
        if (ping->kind == KIND_PING)
            send_empty_locked(ping->pe, KIND_PONG);
    while (net.arrived.first)
        buffer_queue_push(&net.undelivered, buffer_queue_pop(&net.arrived));
    lock_release(&ucx_peers.lock);

    /* Handlers send, and take locks that senders hold, so they run outside the worker's lock. */
    while (net.undelivered.first &&
           atomic_load_explicit(&net.unsent, memory_order_relaxed) < MAX_UNSENT) {
        net.deliver(buffer_queue_pop(&net.undelivered));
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
    lock_acquire(&ucx_peers.lock);
    for (struct ucx_peer *peer = ucx_peers.first; peer; peer = peer->next) {
        if (++peer->silent_ticks == (limit + 3) / 4)
            send_empty_locked(peer->pe, KIND_PING);
        if (peer->silent_ticks > limit)
            log_fatal("lost the connection to PE %d: no answer for %g s (PEAL_LINK_TIMEOUT)",
                      peer->pe, duration_seconds(timeout));
    }
    lock_release(&ucx_peers.lock);
}

static bool progress_or_sleep(void)
{
    if (make_progress(true))
        return true;
    bool busy;
    lock_acquire(&ucx_peers.lock);
    const char *error = ucx.arm(&ucx_peers.worker, &busy);
    lock_release(&ucx_peers.lock);
    ucx_check(error, "wait for events");
    if (!busy)
        poll(&(struct pollfd){ucx_peers.worker.fd, POLLIN, 0}, 1, (int)(TICK / MILLISECOND));
    return false;
}

static void wake_sleeper(void)
{
    ucx.wake(&ucx_peers.worker);
}

static void open_transport(void (*deliver)(struct buffer *message))
{
    net.deliver = deliver;
    ucx_peers_open(on_message);
    lock_release(&ucx_peers.lock);
    lock_release(&net.delivering);
}

static void close_transport(void)
{
    /* Both stay held until the next open, which stops the other threads of an exiting process. */
    lock_acquire(&net.delivering);
    lock_acquire(&ucx_peers.lock);
    ucx_peers_flush();
    ucx_direct_close();
    ucx_peers_close();
    buffer_queue_discard(&net.arrived);
    buffer_queue_discard(&net.pings);
    buffer_queue_discard(&net.undelivered);
    for (struct send *send; (send = net.free_sends); free(send))
        net.free_sends = send->next_free;
}

static bool holds_back(int pe)
{
    (void)pe;
    return false; /* the progress thread sends what is left */
}

const struct transport ucx_transport = {
    .open = open_transport,
    .close = close_transport,
    .send = send_message,
    .send_with_tail = send_with_tail,
    .holds_back = holds_back,
    .progress = make_progress,
    .sleep = progress_or_sleep,
    .wake = wake_sleeper,
    .watch = check_peers,
};
