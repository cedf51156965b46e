/* How clients go: by hanging up, by breaking the protocol, or by being dropped. */
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/socket.h>

#include "base/log.h"
#include "base/text.h"
#include "mailbox/server.h"

#define ACK_POLL (5 * MILLISECOND) /* no event tells of a TCP acknowledgement */

void server_mark_ready(peal_mailbox *mailbox, struct mailbox_peer *peer)
{
    if (peer->ready)
        return;
    peer->ready = true;
    peer->next_ready = NULL;
    *(mailbox->first_ready ? &mailbox->last_ready->next_ready : &mailbox->first_ready) = peer;
    mailbox->last_ready = peer;
}

void server_note_hang_up(peal_mailbox *mailbox, struct mailbox_peer *peer)
{
    server_epoll_ctl(mailbox, EPOLL_CTL_DEL, peer->socket, 0);
    if (peer->state == PEER_LEAVING)
        return;
    if (peer->state != PEER_DROPPED)
        peer->state = PEER_DRAINING;
    peer->reason = PEAL_ERR_GONE;
    /* A hostile client could go on writing, but an honest one has at most filled its rings. */
    peer->drain_end = channel_consumed(&peer->channel) + SMALL_RING_CAPACITY + RING_CAPACITY;
    server_mark_ready(mailbox, peer);
}

/* Its memory stays until the last event, since the program may hold a pointer into it. */
void server_disconnect(peal_mailbox *mailbox, struct mailbox_peer *peer, peal_status reason)
{
    if (peer->state == PEER_LEAVING)
        return;
    peer->state = PEER_LEAVING;
    peer->reason = reason;
    server_mark_ready(mailbox, peer);
}

void server_free_peer(peal_mailbox *mailbox, struct mailbox_peer *peer)
{
    server_epoll_ctl(mailbox, EPOLL_CTL_DEL, peer->socket, 0);
    if (peer->channel.link) {
        link_close(peer->channel.link);
        mailbox->n_links--;
    } else {
        channel_discard(&peer->channel,
                        peer->reason != PEAL_ERR_GONE && peer->reason != PEAL_ERR_PROTOCOL);
        channel_close(&peer->channel);
    }
    stream_close(peer->socket);
    free(peer->reservation);
    if (peer->backlog)
        mailbox_count_backlog(-1);
    for (struct pending_reply *reply; (reply = peer->backlog); free(reply))
        peer->backlog = reply->next;
    peer->state = PEER_FREE;
    mailbox->n_clients--;
    mailbox->lowest_free = size_min(mailbox->lowest_free, slot_of(peer->client));
    while (mailbox->slots_used > 0 && mailbox->peers[mailbox->slots_used - 1].state == PEER_FREE)
        mailbox->slots_used--;
}

static void linger(peal_mailbox *mailbox, struct mailbox_peer *peer)
{
    if (peer->lingering)
        return;
    peer->lingering = true;
    peer->next_lingering = mailbox->first_lingering;
    mailbox->first_lingering = peer;
    if (peer->channel.link && !peer->backlog)
        server_tick_within(mailbox, ACK_POLL);
}

void server_revisit_lingering(peal_mailbox *mailbox)
{
    for (struct mailbox_peer *peer; (peer = mailbox->first_lingering);) {
        mailbox->first_lingering = peer->next_lingering;
        peer->lingering = false;
        server_mark_ready(mailbox, peer);
    }
}

/* Hangs up, and then counts the requests that the program has not received. In that order, a
 * request is either counted here, or its sender's close finds that we have gone without it. */
static size_t hang_up(struct mailbox_peer *peer)
{
    struct link *link = peer->channel.link;
    shutdown(peer->socket, SHUT_RDWR);
    /* Pairs with the fence in doorbell_ring: we see the request, or the client sees the hang-up. */
    atomic_thread_fence(memory_order_seq_cst);
    while (link && link_poll(link)) /* the kernel takes no more bytes, so this ends */
        continue;
    return channel_count_unread(&peer->channel);
}

/* What is in a local client's ring stays readable after we have gone. */
bool server_finish_drop(peal_mailbox *mailbox, struct mailbox_peer *peer)
{
    struct channel *channel = &peer->channel;
    bool gone = peer->reason == PEAL_ERR_GONE; /* it will read nothing more */
    peal_status status =
        !peer->backlog || (!gone && server_send_backlog(mailbox, peer)) ? PEAL_OK : PEAL_PENDING;
    if (peer->state != PEER_DROPPED) /* disconnected, for lack of memory */
        return true;
    uint64_t progress = channel_taken(channel);
    if (channel->link) {
        peal_status delivery = link_deliver(channel->link, &progress);
        status = status == PEAL_OK ? delivery : status;
    }
    if (status == PEAL_PENDING && gone) {
        status = PEAL_ERR_GONE;
    } else if (status == PEAL_PENDING) {
        if (inactivity_is_within(&peer->linger, progress, mailbox->linger_ns)) {
            linger(mailbox, peer);
            return false;
        }
        log_line("mailbox %s discards the last replies to a client that read nothing for %g s",
                 mailbox->address, (double)mailbox->linger_ns / SECOND);
        status = PEAL_ERR_TIMEOUT;
    }
    if (status == PEAL_OK)
        channel_end(channel);
    peer->reason = status;
    peer->n_discarded = hang_up(peer);
    if (mailbox->closing)
        mailbox->n_discarded += peer->n_discarded;
    return true;
}

static void drop(peal_mailbox *mailbox, struct mailbox_peer *peer)
{
    if (peer->state == PEER_PRESENT || peer->state == PEER_JOINING ||
        peer->state == PEER_DRAINING) {
        peer->state = PEER_DROPPED;
        server_mark_ready(mailbox, peer);
    }
}

peal_status peal_mailbox_drop(peal_mailbox *mailbox, peal_mailbox_client client)
{
    if (!mailbox)
        return PEAL_ERR_ARGUMENT;
    struct mailbox_peer *peer = server_find_peer(mailbox, client);
    if (!peer)
        return PEAL_ERR_GONE;
    drop(mailbox, peer);
    return PEAL_OK;
}

peal_status server_drop_all(peal_mailbox *mailbox)
{
    mailbox->closing = true;
    for (size_t slot = 0; slot < mailbox->slots_used; slot++)
        drop(mailbox, &mailbox->peers[slot]);
    peal_status result = PEAL_OK;
    for (const peal_mailbox_event *event; mailbox->n_clients > 0;)
        if (peal_mailbox_receive_in_place(mailbox, PEAL_MAILBOX_FOREVER, &event) == PEAL_OK &&
            result == PEAL_OK)
            result = event->reason;
    if (mailbox->n_discarded > 0)
        log_line("closing mailbox %s discards %zu request%s that it had not received",
                 mailbox->address, mailbox->n_discarded, text_plural(mailbox->n_discarded));
    return result;
}
