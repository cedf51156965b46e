/* The server's sends, which never wait for a client. */
#include <stdlib.h>
#include <string.h>

#include "mailbox/server.h"

#define POLL_INTERVAL (50 * MICROSECOND)

static size_t weight_of(size_t size)
{
    return sizeof(struct parcel) + size;
}

ALWAYS_INLINE void tell(struct peer *peer)
{
    if (UNLIKELY(peer->channel.link)) {
        link_send(peer->channel.link);
        return;
    }
    atomic_thread_fence(memory_order_seq_cst); /* pairs with channel_wish */
    peer_grant(peer, WISH_MESSAGE);
    channel_look_ahead(&peer->channel);
}

static bool move_kept(peal_mailbox *mailbox, struct peer *peer)
{
    bool moved = false;
    for (struct parcel *parcel; (parcel = peer->kept); free(parcel)) {
        void *room;
        peal_status status = channel_reserve(&peer->channel, parcel->size, &room);
        if (status != PEAL_OK) {
            if (status != PEAL_PENDING)
                peer_expel(mailbox, peer, status);
            break;
        }
        memcpy(room, parcel->data, parcel->size);
        channel_commit(&peer->channel, parcel->size);
        peer->kept = parcel->next;
        peer->kept_bytes -= weight_of(parcel->size);
        moved = true;
    }
    if (moved && !peer->kept)
        mailbox_count_backlog(-1);
    if (moved)
        tell(peer);
    return !peer->kept;
}

/* Lets a client that waits for room learn that none will come until it reads. */
static void stall(struct peer *peer, uint64_t taken)
{
    struct channel *channel = &peer->channel;
    /* Release pairs with the client's is_stalled: it then sees all the room that we have made. */
    if (atomic_exchange_explicit(&channel->control->stalled_at, taken + 1, memory_order_release) ==
        taken + 1)
        return;
    atomic_thread_fence(memory_order_seq_cst); /* pairs with channel_wish */
    if (channel->link)
        link_report(channel->link);
    else
        peer_grant(peer, WISH_ROOM);
}

bool peer_send_kept(peal_mailbox *mailbox, struct peer *peer)
{
    if (move_kept(mailbox, peer))
        return true;
    channel_wish(&peer->channel, WISH_ROOM);
    uint64_t taken = channel_taken(&peer->channel);
    if (move_kept(mailbox, peer))
        return true;
    /* A message that the program still holds will make room. The peer is then looked at again. */
    if (!peer_is_heard(mailbox, peer) && mailbox->held != peer)
        stall(peer, taken);
    if (peer->channel.link)
        link_flush(peer->channel.link);
    return false;
}

/* A server that only sends must still hear of the room that a network client has made. Not for use
 * within a receive, which might then sleep with no event left to tell of what was read. */
static void poll_link(peal_mailbox *mailbox, struct peer *peer)
{
    struct link *link = peer->channel.link;
    if (clock_now() < peer->next_poll)
        return;
    if (link_uses_rdma(link))
        network_progress(mailbox->network);
    else
        link_poll_holding(link, mailbox->event.data, mailbox->held ? mailbox->held_size : 0);
    peer->next_poll = clock_now() + POLL_INTERVAL;
}

static NOINLINE void send_remotely(peal_mailbox *mailbox, struct peer *peer)
{
    link_send(peer->channel.link);
    if (link_is_sending(peer->channel.link))
        poll_link(mailbox, peer);
}

/* Kept replies go first, so there is never one while room in the ring is reserved. */
static NOINLINE peal_status reserve_slowly(peal_mailbox *mailbox, struct peer *peer, size_t size,
                                           void **room)
{
    peer_make_due(mailbox, peer); /* its doorbell may have been cleared while it was not heard */
    if (peer->channel.link)
        poll_link(mailbox, peer);
    if (peer_send_kept(mailbox, peer)) {
        peal_status status = channel_reserve(&peer->channel, size, room);
        if (status != PEAL_PENDING)
            return status;
    }
    if (peer->kept_bytes > most_behind(mailbox) + spill_area_size(mailbox->max_message))
        return PEAL_ERR_FULL;
    /* Zeroed, or bytes that the program leaves unwritten could be from another client's replies. */
    peer->draft = calloc(1, weight_of(size));
    if (!peer->draft)
        return PEAL_ERR_MEMORY;
    peer->draft->size = size;
    *room = peer->draft->data;
    return PEAL_OK;
}

static NOINLINE void keep_draft(peal_mailbox *mailbox, struct peer *peer, size_t size)
{
    struct parcel *parcel = size < peer->draft->size ? realloc(peer->draft, weight_of(size)) : NULL;
    if (!parcel)
        parcel = peer->draft;
    peer->draft = NULL;
    parcel->size = size;
    if (!peer->kept)
        mailbox_count_backlog(1);
    *(peer->kept ? &peer->last_kept->next : &peer->kept) = parcel;
    peer->last_kept = parcel;
    peer->kept_bytes += weight_of(size);
    peer_make_due(mailbox, peer);
    peer_send_kept(mailbox, peer);
}

ALWAYS_INLINE peal_status reserve(peal_mailbox *mailbox, struct peer *peer, size_t size,
                                  void **room)
{
    if (UNLIKELY(!peer || peer->state != PEER_PRESENT))
        return PEAL_ERR_GONE;
    if (UNLIKELY(size > peer->channel.max_message))
        return PEAL_ERR_LIMIT;
    if (UNLIKELY(peer->channel.reserving || peer->draft))
        return PEAL_ERR_STATE;
    if (LIKELY(!peer->kept && channel_reserve(&peer->channel, size, room) == PEAL_OK))
        return PEAL_OK;
    return reserve_slowly(mailbox, peer, size, room);
}

ALWAYS_INLINE void commit(peal_mailbox *mailbox, struct peer *peer, size_t size)
{
    if (UNLIKELY(peer->draft)) {
        keep_draft(mailbox, peer, size);
    } else {
        channel_commit(&peer->channel, size);
        if (UNLIKELY(peer->channel.link))
            send_remotely(mailbox, peer);
        else
            tell(peer);
    }
}

peal_status peal_mailbox_reserve(peal_mailbox *mailbox, peal_mailbox_client client, size_t size,
                                 void **room)
{
    if (UNLIKELY(!mailbox || !room))
        return PEAL_ERR_ARGUMENT;
    return reserve(mailbox, peer_of(mailbox, client), size, room);
}

peal_status peal_mailbox_commit(peal_mailbox *mailbox, peal_mailbox_client client, size_t size)
{
    if (UNLIKELY(!mailbox))
        return PEAL_ERR_ARGUMENT;
    struct peer *peer = peer_of(mailbox, client);
    if (UNLIKELY(!peer || peer->state != PEER_PRESENT))
        return PEAL_ERR_GONE;
    if (UNLIKELY(!peer->channel.reserving && !peer->draft))
        return PEAL_ERR_STATE;
    if (UNLIKELY(size > (peer->draft ? peer->draft->size : peer->channel.reserved)))
        return PEAL_ERR_ARGUMENT;
    commit(mailbox, peer, size);
    return PEAL_OK;
}

peal_status peal_mailbox_reply(peal_mailbox *mailbox, peal_mailbox_client client, const void *data,
                               size_t size)
{
    if (UNLIKELY(!mailbox || (!data && size)))
        return PEAL_ERR_ARGUMENT;
    struct peer *peer = peer_of(mailbox, client);
    void *room;
    peal_status status = reserve(mailbox, peer, size, &room);
    if (UNLIKELY(status != PEAL_OK))
        return status;
    channel_fill(room, data, size);
    commit(mailbox, peer, size);
    return PEAL_OK;
}
