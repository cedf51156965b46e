/* The server's sends, which never wait for a client. */
#include <stdlib.h>
#include <string.h>

#include "mailbox/server.h"

#define POLL_INTERVAL (50 * MICROSECOND)

static size_t backlog_cost(size_t size)
{
    return sizeof(struct pending_reply) + size;
}

ALWAYS_INLINE void notify_client(struct mailbox_peer *peer)
{
    if (UNLIKELY(peer->channel.link)) {
        link_send(peer->channel.link);
        return;
    }
    /* Pairs with channel_request_wakeup: the client sees our store, or we see its flag. */
    atomic_thread_fence(memory_order_seq_cst);
    server_wake_peer(peer, WAKE_ON_MESSAGE);
    channel_look_ahead(&peer->channel);
}

static bool drain_backlog(peal_mailbox *mailbox, struct mailbox_peer *peer)
{
    bool moved = false;
    for (struct pending_reply *reply; (reply = peer->backlog); free(reply)) {
        void *room;
        peal_status status = channel_reserve(&peer->channel, reply->size, &room);
        if (status != PEAL_OK) {
            if (status != PEAL_PENDING)
                server_disconnect(mailbox, peer, status);
            break;
        }
        memcpy(room, reply->data, reply->size);
        channel_commit(&peer->channel, reply->size);
        peer->backlog = reply->next;
        peer->backlog_bytes -= backlog_cost(reply->size);
        moved = true;
    }
    if (moved && !peer->backlog)
        mailbox_count_backlog(-1);
    if (moved)
        notify_client(peer);
    return !peer->backlog;
}

/* Tells a client that waits for room that none will come until it reads its replies. */
static void throttle(struct mailbox_peer *peer, uint64_t taken)
{
    struct channel *channel = &peer->channel;
    /* Release pairs with the client's is_throttled: it then sees all the room that we have made. */
    if (atomic_exchange_explicit(&channel->control->throttled_at, taken + 1,
                                 memory_order_release) == taken + 1)
        return;
    /* Pairs with channel_request_wakeup: the client sees our store, or we see its flag. */
    atomic_thread_fence(memory_order_seq_cst);
    if (channel->link)
        link_report(channel->link);
    else
        server_wake_peer(peer, WAKE_ON_ROOM);
}

bool server_send_backlog(peal_mailbox *mailbox, struct mailbox_peer *peer)
{
    if (drain_backlog(mailbox, peer))
        return true;
    channel_request_wakeup(&peer->channel, WAKE_ON_ROOM);
    uint64_t taken = channel_taken(&peer->channel);
    if (drain_backlog(mailbox, peer))
        return true;
    /* If the program holds one of its messages, releasing that will make room, so it is not
     * stuck. */
    if (!server_takes_requests(mailbox, peer) && mailbox->held != peer)
        throttle(peer, taken);
    if (peer->channel.link)
        link_flush(peer->channel.link);
    return false;
}

/* A server that only sends must still learn of the room that a network client has made. A receive
 * must not call this: it could then sleep with the socket already read, and nothing to wake it. */
static void poll_link(peal_mailbox *mailbox, struct mailbox_peer *peer)
{
    struct link *link = peer->channel.link;
    if (clock_now() < peer->next_poll)
        return;
    if (link->on_rdma)
        rdma_progress(mailbox->rdma);
    else
        link_poll_holding(link, mailbox->event.data, mailbox->held ? mailbox->held_size : 0);
    peer->next_poll = clock_now() + POLL_INTERVAL;
}

static NOINLINE void send_remotely(peal_mailbox *mailbox, struct mailbox_peer *peer)
{
    link_send(peer->channel.link);
    if (link_is_sending(peer->channel.link))
        poll_link(mailbox, peer);
}

/* Replies keep their order, so room in the ring is reserved only when the backlog is empty. */
static NOINLINE peal_status reserve_slowly(peal_mailbox *mailbox, struct mailbox_peer *peer,
                                           size_t size, void **room)
{
    server_mark_ready(mailbox, peer); /* its doorbell may have been cleared while throttled */
    if (peer->channel.link)
        poll_link(mailbox, peer);
    if (server_send_backlog(mailbox, peer)) {
        peal_status status = channel_reserve(&peer->channel, size, room);
        if (status != PEAL_PENDING)
            return status;
    }
    if (peer->backlog_bytes > server_backlog_limit(mailbox) + large_area_size(mailbox->max_message))
        return PEAL_ERR_FULL;
    /* Zeroed, or bytes that the program leaves unwritten could be from another client's replies. */
    peer->reservation = calloc(1, backlog_cost(size));
    if (!peer->reservation)
        return PEAL_ERR_MEMORY;
    peer->reservation->size = size;
    *room = peer->reservation->data;
    return PEAL_OK;
}

static NOINLINE void add_to_backlog(peal_mailbox *mailbox, struct mailbox_peer *peer, size_t size)
{
    struct pending_reply *reply =
        size < peer->reservation->size ? realloc(peer->reservation, backlog_cost(size)) : NULL;
    if (!reply)
        reply = peer->reservation;
    peer->reservation = NULL;
    reply->size = size;
    if (!peer->backlog)
        mailbox_count_backlog(1);
    *(peer->backlog ? &peer->backlog_last->next : &peer->backlog) = reply;
    peer->backlog_last = reply;
    peer->backlog_bytes += backlog_cost(size);
    server_mark_ready(mailbox, peer);
    server_send_backlog(mailbox, peer);
}

ALWAYS_INLINE peal_status reserve(peal_mailbox *mailbox, struct mailbox_peer *peer, size_t size,
                                  void **room)
{
    if (UNLIKELY(!peer || peer->state != PEER_PRESENT))
        return PEAL_ERR_GONE;
    if (UNLIKELY(size > peer->channel.max_message))
        return PEAL_ERR_LIMIT;
    if (UNLIKELY(peer->channel.reserving || peer->reservation))
        return PEAL_ERR_STATE;
    if (LIKELY(!peer->backlog && channel_reserve(&peer->channel, size, room) == PEAL_OK))
        return PEAL_OK;
    return reserve_slowly(mailbox, peer, size, room);
}

ALWAYS_INLINE void commit(peal_mailbox *mailbox, struct mailbox_peer *peer, size_t size)
{
    if (UNLIKELY(peer->reservation)) {
        add_to_backlog(mailbox, peer, size);
    } else {
        channel_commit(&peer->channel, size);
        if (UNLIKELY(peer->channel.link))
            send_remotely(mailbox, peer);
        else
            notify_client(peer);
    }
}

peal_status peal_mailbox_reserve(peal_mailbox *mailbox, peal_mailbox_client client, size_t size,
                                 void **room)
{
    if (UNLIKELY(!mailbox || !room))
        return PEAL_ERR_ARGUMENT;
    return reserve(mailbox, server_find_peer(mailbox, client), size, room);
}

peal_status peal_mailbox_commit(peal_mailbox *mailbox, peal_mailbox_client client, size_t size)
{
    if (UNLIKELY(!mailbox))
        return PEAL_ERR_ARGUMENT;
    struct mailbox_peer *peer = server_find_peer(mailbox, client);
    if (UNLIKELY(!peer || peer->state != PEER_PRESENT))
        return PEAL_ERR_GONE;
    if (UNLIKELY(!peer->channel.reserving && !peer->reservation))
        return PEAL_ERR_STATE;
    if (UNLIKELY(size > (peer->reservation ? peer->reservation->size : peer->channel.reserved)))
        return PEAL_ERR_ARGUMENT;
    commit(mailbox, peer, size);
    return PEAL_OK;
}

peal_status peal_mailbox_reply(peal_mailbox *mailbox, peal_mailbox_client client, const void *data,
                               size_t size)
{
    if (UNLIKELY(!mailbox || (!data && size)))
        return PEAL_ERR_ARGUMENT;
    struct mailbox_peer *peer = server_find_peer(mailbox, client);
    void *room;
    peal_status status = reserve(mailbox, peer, size, &room);
    if (UNLIKELY(status != PEAL_OK))
        return status;
    channel_fill(room, data, size);
    commit(mailbox, peer, size);
    return PEAL_OK;
}
