/* Messages between hosts, as UCX active messages. Those promise no order, so each carries a
 * number. A silent peer is pinged, since TCP takes a quarter of an hour to notice a cut link. */
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/duration.h"
#include "base/log.h"
#include "base/resources.h"
#include "base/settings.h"
#include "base/wait_outside.h"
#include "launch/launch.h"
#include "transport/topology.h"
#include "transport/transport.h"
#include "transport/ucx_api.h"

#define AM_ID 0
#define LAUNCHER_GRACE_SECONDS 3
/* Handlers answer, often at greater length, so past this much unsent they are not run. */
#define MAX_UNSENT ((size_t)16 << 20)
#define TICK (250 * MILLISECOND)

enum {
    KIND_PING = 254,
    KIND_PONG
};

/* A message's header is these fields of its buffer, which outlives the send as UCX requires.
 * The note holds the receiver, then the message's number. */
#define HEADER_SIZE (offsetof(struct buffer, data) - offsetof(struct buffer, pe))

struct peer {
    struct peer *next;
    int pe;
    ucp_ep_h endpoint;
    uint32_t sent, received;
    struct buffer *ahead; /* arrived before their turn, in order */
    uint64_t silent_ticks;
};

static struct {
    struct peer **peers, *known;
    struct buffer_queue arrived, pings;
    atomic_size_t unsent; /* bytes of buffers that UCX still holds */
    bool completed;
    struct buffer_queue undelivered;
    struct lock delivering; /* taken before ucx.lock; keeps deliveries in order */
    void (*deliver)(struct buffer *message);
    int event_fd;
    bool closing;
    uint64_t next_tick;
} net;

static struct peer *peer_of(int pe)
{
    if (UNLIKELY(!net.peers[pe])) {
        net.peers[pe] = must_calloc(1, sizeof(struct peer));
        *net.peers[pe] = (struct peer){.next = net.known, .pe = pe};
        net.known = net.peers[pe];
    }
    return net.peers[pe];
}

void ucx_check_peer(ucs_status_t status, int pe)
{
    if (status == UCS_OK || net.closing)
        return;
    /* If the peer has ended the job or died, the launcher will end us with the real status. */
    sleep(LAUNCHER_GRACE_SECONDS);
    log_fatal("lost the connection to PE %d: %s", pe, ucx.ucs_status_string(status));
}

void ucx_note_completion(int pe)
{
    net.completed = true;
    net.peers[pe]->silent_ticks = 0;
}

static void on_peer_error(void *peer, ucp_ep_h endpoint, ucs_status_t status)
{
    (void)endpoint;
    ucx_check_peer(status, ((struct peer *)peer)->pe);
}

static COLD void connect_to(struct peer *peer)
{
    resources_require_descriptors(1, "connect to a PE on another host");
    size_t size;
    void *address = launch_get(peer->pe, topology_key("ucx").text, &size);
    ucp_ep_params_t params = {
        .field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS | UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE |
                      UCP_EP_PARAM_FIELD_ERR_HANDLER,
        .address = address,
        .err_mode = UCP_ERR_HANDLING_MODE_PEER,
        .err_handler = {on_peer_error, peer},
    };
    char what[64];
    (void)snprintf(what, sizeof what, "find a network device that reaches PE %d", peer->pe);
    ucx_check(ucx.ucp_ep_create(ucx.worker, &params, &peer->endpoint), what);
    free(address);
}

ucp_ep_h ucx_endpoint(int pe)
{
    struct peer *peer = peer_of(pe);
    if (UNLIKELY(!peer->endpoint))
        connect_to(peer);
    return peer->endpoint;
}

static void on_sent(void *request, ucs_status_t status, void *argument)
{
    struct buffer *message = argument;
    ucx_check_peer(status, (int)(message->note >> 32));
    net.unsent -= message->capacity;
    buffer_put(message);
    if (request)
        ucx.ucp_request_free(request);
}

/* With a tail, the message's own bytes travel in the header. */
static void send_locked(struct buffer *message, const void *tail, size_t tail_size)
{
    int pe = message->pe;
    ucp_ep_h endpoint = ucx_endpoint(pe);
    message->note = (uint64_t)pe << 32 | net.peers[pe]->sent++;
    message->pe = topology()->pe;
    ucp_request_param_t params = {
        .op_attr_mask =
            UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_USER_DATA | UCP_OP_ATTR_FIELD_FLAGS,
        .flags = UCP_AM_SEND_FLAG_EAGER,
        .cb.send = on_sent,
        .user_data = message,
    };
    net.unsent += message->capacity;
    ucs_status_ptr_t result =
        ucx.ucp_am_send_nbx(endpoint, AM_ID, &message->pe, HEADER_SIZE + (tail ? message->size : 0),
                            tail ? tail : message->data, tail ? tail_size : message->size, &params);
    if (!UCS_PTR_IS_PTR(result))
        on_sent(NULL, UCS_PTR_STATUS(result), message);
}

static void ucx_send_with_tail(struct buffer *message, const void *tail, size_t size)
{
    lock_acquire(&ucx.lock);
    send_locked(message, tail, size);
    lock_release(&ucx.lock);
}

static void ucx_send(struct buffer *message)
{
    ucx_send_with_tail(message, NULL, 0);
}

static struct buffer *signal_for(int pe, uint32_t kind)
{
    struct buffer *message = buffer_get(0);
    message->pe = pe;
    message->kind = kind;
    return message;
}

static void arrive_in_order(struct peer *peer, struct buffer *message)
{
    uint32_t wait = (uint32_t)message->note - peer->received;
    struct buffer **link = &peer->ahead;
    while (*link && (uint32_t)(*link)->note - peer->received < wait)
        link = &(*link)->next;
    message->next = *link;
    *link = message;
    for (; peer->ahead && (uint32_t)peer->ahead->note == peer->received; peer->received++) {
        message = peer->ahead;
        peer->ahead = message->next;
        buffer_queue_push(message->kind >= KIND_PING ? &net.pings : &net.arrived, message);
    }
}

static ucs_status_t on_message(void *unused, const void *header, size_t header_size, void *data,
                               size_t size, const ucp_am_recv_param_t *params)
{
    (void)unused;
    if (header_size < HEADER_SIZE || header_size - HEADER_SIZE + size > FAR_MESSAGE_MAX ||
        (params->recv_attr & UCP_AM_RECV_ATTR_FLAG_RNDV))
        log_fatal("rejected a malformed message from the network");
    struct buffer *message = buffer_get(header_size - HEADER_SIZE + size);
    memcpy((char *)message + offsetof(struct buffer, pe), header, header_size);
    if (!topology_has_pe(message->pe) || topology()->local_rank_of[message->pe] >= 0 ||
        message->note >> 32 != (uint64_t)topology()->pe)
        log_fatal("rejected a message from the network that is not for this PE of this job");
    if (size)
        memcpy(message->data + message->size - size, data, size);
    struct peer *peer = peer_of(message->pe);
    peer->silent_ticks = 0;
    arrive_in_order(peer, message);
    return UCS_OK;
}

static bool ucx_progress(bool may_block)
{
    if (!lock_take(&net.delivering, may_block))
        return false;
    lock_acquire(&ucx.lock);
    bool moved = ucx.ucp_worker_progress(ucx.worker) > 0 || net.completed;
    net.completed = false;
    for (struct buffer *ping; (ping = buffer_queue_pop(&net.pings)); buffer_put(ping))
        if (ping->kind == KIND_PING)
            send_locked(signal_for(ping->pe, KIND_PONG), NULL, 0);
    while (net.arrived.first)
        buffer_queue_push(&net.undelivered, buffer_queue_pop(&net.arrived));
    lock_release(&ucx.lock);

    /* Handlers send, and take locks that senders hold, so they run outside the worker's. */
    for (; net.undelivered.first && net.unsent < MAX_UNSENT; moved = true)
        net.deliver(buffer_queue_pop(&net.undelivered));
    lock_release(&net.delivering);
    return moved;
}

/* Time is counted in ticks that this process saw, so a suspended job is not a dead one. */
static void ucx_watch(void)
{
    uint64_t now = clock_now(), timeout = setting_duration(SETTING_LINK_TIMEOUT);
    if (now < net.next_tick || timeout == 0)
        return;
    net.next_tick = now + TICK;
    uint64_t limit = (timeout + TICK - 1) / TICK;
    lock_acquire(&ucx.lock);
    for (struct peer *peer = net.known; peer; peer = peer->next) {
        if (++peer->silent_ticks == (limit + 3) / 4)
            send_locked(signal_for(peer->pe, KIND_PING), NULL, 0);
        if (peer->silent_ticks > limit)
            log_fatal("lost the connection to PE %d: no answer for %g s (PEAL_LINK_TIMEOUT)",
                      peer->pe, duration_seconds(timeout));
    }
    lock_release(&ucx.lock);
}

static bool ucx_sleep(void)
{
    if (ucx_progress(true))
        return true;
    lock_acquire(&ucx.lock);
    ucs_status_t status = ucx.ucp_worker_arm(ucx.worker);
    lock_release(&ucx.lock);
    if (status != UCS_ERR_BUSY) {
        ucx_check(status, "wait for events");
        poll(&(struct pollfd){net.event_fd, POLLIN, 0}, 1, (int)(TICK / MILLISECOND));
    }
    return false;
}

static void ucx_wake(void)
{
    ucx.ucp_worker_signal(ucx.worker);
}

static void ucx_open(void (*deliver)(struct buffer *message))
{
    ucx_start();
    net.peers = must_calloc((size_t)topology()->n_pes, sizeof(struct peer *));
    net.deliver = deliver;
    net.closing = false;
    lock_release(&ucx.lock);
    lock_release(&net.delivering);
    ucp_am_handler_param_t handler = {
        .field_mask = UCP_AM_HANDLER_PARAM_FIELD_ID | UCP_AM_HANDLER_PARAM_FIELD_CB |
                      UCP_AM_HANDLER_PARAM_FIELD_FLAGS,
        .id = AM_ID,
        .flags = UCP_AM_FLAG_WHOLE_MSG,
        .cb = on_message,
    };
    ucx_check(ucx.ucp_worker_set_am_recv_handler(ucx.worker, &handler), "take active messages");
    ucx_check(ucx.ucp_worker_get_efd(ucx.worker, &net.event_fd), "wait for events");

    ucp_address_t *address;
    size_t size;
    ucx_check(ucx.ucp_worker_get_address(ucx.worker, &address, &size), "give its address");
    launch_put(topology_key("ucx").text, address, size);
    ucx.ucp_worker_release_address(ucx.worker, address);
    launch_fence(NULL);
}

static void keep_moving(void)
{
    while (ucx.ucp_worker_progress(ucx.worker) > 0)
        continue;
}

static void finish_request(ucs_status_ptr_t request)
{
    if (!UCS_PTR_IS_PTR(request))
        return;
    for (uint64_t since = clock_now(); ucx.ucp_request_check_status(request) == UCS_INPROGRESS;) {
        wait_outside_begin("finalization", "a connection to close", since, OUTSIDE_OWED);
        ucx.ucp_worker_progress(ucx.worker);
        wait_outside_end();
        launch_require();
    }
    ucx.ucp_request_free(request);
}

/* Every PE has entered the last barrier. What we have sent for it may still need our progress,
 * until the launcher says that all have left it. */
static void ucx_close(void)
{
    /* Held until the next open: other threads of a process that exits stop here. */
    lock_acquire(&net.delivering);
    lock_acquire(&ucx.lock);
    net.closing = true;
    /* UCX aborts if it closes a connection that is still being made, as a late probe's may be. */
    for (struct peer *peer = net.known; peer; peer = peer->next)
        if (peer->endpoint)
            finish_request(ucx.ucp_ep_flush_nbx(peer->endpoint, &(ucp_request_param_t){0}));
    launch_fence(keep_moving);

    ucx_direct_close();
    ucp_request_param_t force = {.op_attr_mask = UCP_OP_ATTR_FIELD_FLAGS,
                                 .flags = UCP_EP_CLOSE_FLAG_FORCE};
    for (struct peer *peer = net.known; peer; peer = peer->next)
        if (peer->endpoint)
            finish_request(ucx.ucp_ep_close_nbx(peer->endpoint, &force));
    ucx_stop();

    while (net.known) {
        struct peer *peer = net.known;
        net.known = peer->next;
        buffer_queue_discard(&(struct buffer_queue){peer->ahead, NULL});
        free(peer);
    }
    buffer_queue_discard(&net.arrived);
    buffer_queue_discard(&net.pings);
    buffer_queue_discard(&net.undelivered);
    free(net.peers);
}

static bool ucx_holds_back(int pe)
{
    (void)pe;
    return false; /* the progress thread sends what is left */
}

const struct transport ucx_transport = {ucx_open,           ucx_close,      ucx_send,
                                        ucx_send_with_tail, ucx_holds_back, ucx_progress,
                                        ucx_sleep,          ucx_wake,       ucx_watch};
