/* Makes a link's frames, and checks and applies those that arrive. */
#include "mailbox/link.h"

#include <stdlib.h>
#include <sys/socket.h>

bool link_open(struct channel *channel, size_t max_message, int socket, uint64_t linger_ns,
               const struct link_server *server)
{
    struct link *link = calloc(1, sizeof *link);
    if (!link || !channel_open(channel, server ? SIDE_SERVER : SIDE_CLIENT, -1, 0, max_message)) {
        free(link);
        return false;
    }
    link->channel = channel;
    if (server)
        link->server = *server;
    tcp_open(&link->tcp, socket, linger_ns);
    channel->link = link;
    return true;
}

void link_close(struct link *link)
{
    tcp_close(&link->tcp);
    if (link->endpoint)
        rdma_detach(link, link->channel);
    else
        channel_close(link->channel);
    free(link);
}

void link_fail(struct link *link, peal_status why)
{
    if (link->status != PEAL_OK)
        return;
    link->status = why;
    shutdown(link->tcp.socket, SHUT_RDWR);
}

/* A server's adapter acknowledges requests even after the server has hung up and counted those that
 * it discards. Its kernel does not. So a client whose requests have arrived over RDMA sends an
 * empty frame on the socket: if that is acknowledged, the server had not yet counted. Returns true
 * if this call sent it. */
static bool follow_rdma_on_socket(struct link *link)
{
    if (!link->on_rdma || link->channel->side != SIDE_CLIENT || link->followed_on_socket)
        return false;
    link->followed_on_socket = true;
    tcp_post(link, (struct frame){.kind = FRAME_RING}, NULL);
    return true;
}

/* Once the other host's kernel has acknowledged our bytes, Linux keeps them for the reader, even if
 * our close then resets the connection. */
peal_status link_deliver(struct link *link, uint64_t *progress)
{
    if (channel_taken(link->channel) >= link->committed)
        return PEAL_OK;
    link_flush(link);
    size_t in_flight = tcp_in_flight(&link->tcp);
    *progress += link->tcp.written - in_flight;
    if (!link->tcp.reset && in_flight == 0 && !link_is_sending(link) &&
        (!link->on_rdma || rdma_has_delivered(link->endpoint)) && !follow_rdma_on_socket(link))
        return PEAL_OK;
    return link->status == PEAL_OK ? PEAL_PENDING : PEAL_ERR_GONE;
}

/* ---- Sending ---- */

static void post(struct link *link, struct frame frame, const void *data)
{
    frame.consumed = link->reported = link->channel->in.position;
    if (link->on_rdma && frame.kind != FRAME_END)
        rdma_post(link->endpoint, frame, data);
    else
        tcp_post(link, frame, data);
}

static void post_ring(struct link *link)
{
    while (link->sent != link->committed) {
        size_t offset = link->sent % RING_CAPACITY;
        size_t size = size_min(link->committed - link->sent, RING_CAPACITY - offset);
        struct frame frame = {FRAME_RING, (uint32_t)size, link->sent, link->committed, 0};
        link->sent += size;
        post(link, frame, link->channel->out.ring->data + offset);
    }
}

/* While the socket is full nothing is added, so a peer that never reads cannot make the queue grow.
 * link_poll comes back here when the queue has emptied. */
void link_report(struct link *link)
{
    if (link->tcp.first_unsent)
        return;
    post_ring(link);
    uint64_t throttled_at =
        atomic_load_explicit(&link->channel->control->throttled_at, memory_order_relaxed);
    if (link->server.doorbell && throttled_at != link->throttle_reported) {
        link->throttle_reported = throttled_at;
        post(link, (struct frame){.kind = FRAME_THROTTLED, .from = throttled_at}, NULL);
    }
    if (link->reported != link->channel->in.position)
        post(link, (struct frame){.kind = FRAME_RING}, NULL);
}

bool link_send(struct link *link)
{
    link->committed = link->channel->out.position;
    link_report(link);
    return !link->tcp.reset && link->status == PEAL_OK;
}

void link_send_large(struct link *link, size_t offset, size_t size)
{
    link->large_sent += size;
    post(link, (struct frame){FRAME_LARGE, (uint32_t)size, offset, link->large_sent, 0},
         channel_large_area(link->channel, link->channel->side) + offset);
}

void link_send_end(struct link *link)
{
    post(link, (struct frame){.kind = FRAME_END, .from = link->sent, .until = link->large_sent},
         NULL);
    link_flush(link);
}

bool link_is_sending(const struct link *link)
{
    return link->tcp.first_unsent || (link->endpoint && rdma_is_sending(link->endpoint));
}

bool link_is_cut_off(const struct link *link)
{
    return link->tcp.reset || (link->status != PEAL_OK && link->tcp.first_unsent);
}

/* A sender that is closing gives up on a reader that it does not see advance. So a reader with
 * messages still to read reports whenever the coarse clock ticks, every few milliseconds. */
static bool slow_report_is_due(struct link *link)
{
    uint64_t now = clock_read(CLOCK_MONOTONIC_COARSE);
    bool due = now != link->reported_at && link_has_message(link);
    if (due)
        link->reported_at = now;
    return due;
}

/* A writer that finds no room has filled more than half the ring, or waits for its large-message
 * area to empty. Those cases need a report now. Otherwise the next outgoing frame carries it. */
void link_consumed(struct link *link, size_t large_size)
{
    link->large_consumed += large_size;
    uint64_t unreported = link->channel->in.position - link->reported;
    if (large_size || unreported >= RING_CAPACITY / 4 || slow_report_is_due(link))
        link_report(link);
}

/* ---- Receiving ----
 *
 * A frame can write only its sender's ring and large-message area. channel.c then checks their
 * content as it checks a local client's. */

static peal_status find_room(struct link *link, const struct frame *frame, char **room)
{
    struct channel *channel = link->channel;
    size_t size = frame->size, offset = frame->from % RING_CAPACITY;
    size_t area_size = large_area_size(channel->max_message);
    switch (frame->kind) {
    case FRAME_RING:
        if (size > 0 && (size > RING_CAPACITY - offset ||
                         frame->from - channel->in.position > RING_CAPACITY - size))
            return PEAL_ERR_PROTOCOL;
        *room = (char *)channel->in.ring->data + offset;
        return PEAL_OK;
    case FRAME_LARGE:
        if (size <= INLINE_MAX || size > channel->max_message || frame->from > area_size - size)
            return PEAL_ERR_PROTOCOL;
        *room = channel_large_area(channel, !channel->side);
        if (!*room)
            return PEAL_ERR_MEMORY;
        *room += frame->from;
        return PEAL_OK;
    case FRAME_THROTTLED:
        return size == 0 && channel->side == SIDE_CLIENT ? PEAL_OK : PEAL_ERR_PROTOCOL;
    case FRAME_END:
        return size == 0 ? PEAL_OK : PEAL_ERR_PROTOCOL;
    default:
        return PEAL_ERR_PROTOCOL;
    }
}

static bool overwrites_held(const struct link *link, const char *room, size_t size)
{
    uintptr_t held = (uintptr_t)link->held.data;
    return size > 0 && (uintptr_t)room < held + link->held.size && held < (uintptr_t)room + size;
}

void link_poll_holding(struct link *link, const void *data, size_t size)
{
    const struct link_tcp *tcp = &link->tcp;
    link->held = (struct channel_message){data, size};
    if (tcp->incoming_done >= sizeof tcp->incoming &&
        overwrites_held(link, tcp->incoming_room, tcp->incoming.size))
        link_fail(link, PEAL_ERR_PROTOCOL);
    link_poll(link);
    link->held = (struct channel_message){0};
}

bool link_begin_frame(struct link *link, const struct frame *frame, char **room)
{
    *room = NULL;
    peal_status status =
        frame->consumed <= link->sent ? find_room(link, frame, room) : PEAL_ERR_PROTOCOL;
    if (status == PEAL_OK && overwrites_held(link, *room, frame->size))
        status = PEAL_ERR_PROTOCOL;
    if (status != PEAL_OK)
        link_fail(link, status);
    return status == PEAL_OK;
}

static void count_received(struct received_bytes *received, const struct frame *frame)
{
    received->count += frame->size;
    received->furthest = size_max(received->furthest, frame->until);
    if (received->count == received->furthest)
        received->whole = received->count;
}

/* Only one thread touches a link's memory, so every atomic access in this file is relaxed. */
static void raise_to(_Atomic uint64_t *word, uint64_t value)
{
    if (value > atomic_load_explicit(word, memory_order_relaxed))
        atomic_store_explicit(word, value, memory_order_relaxed);
}

static void take_end(struct link *link, const struct frame *frame)
{
    struct channel *channel = link->channel;
    if (link->endpoint)
        rdma_drain(link->endpoint);
    if (link->ring_in.whole == frame->from && link->large_in.whole == frame->until)
        atomic_store_explicit(&channel->control->ended[!channel->side], 1, memory_order_relaxed);
    link_fail(link, PEAL_ERR_GONE);
}

void link_end_frame(struct link *link, const struct frame *frame)
{
    raise_to(&link->channel->out.ring->consumed, frame->consumed);
    if (frame->kind == FRAME_RING)
        count_received(&link->ring_in, frame);
    else if (frame->kind == FRAME_LARGE)
        count_received(&link->large_in, frame);
    else if (frame->kind == FRAME_THROTTLED)
        raise_to(&link->channel->control->throttled_at, frame->from);
    else
        take_end(link, frame);
    if (link->server.doorbell)
        atomic_store_explicit(link->server.doorbell, 1, memory_order_relaxed);
}

bool link_is_receiving(const struct link *link)
{
    return link->tcp.incoming_done >= sizeof link->tcp.incoming ||
           link->large_in.count != link->large_consumed;
}

bool link_is_idle(const struct link *link)
{
    return !link->tcp.first_unsent && !link_is_receiving(link) &&
           (!link->endpoint || rdma_is_idle(link->endpoint));
}
