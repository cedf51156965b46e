/* The server's work besides messages: its sockets, its timer, and the periodic scan. That scan
 * visits every client whatever its doorbell says. It frees idle pages, and catches corrupt rings
 * and lost doorbells. */
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "mailbox/server.h"

#define HOUSEKEEPING_INTERVAL (100 * MICROSECOND)
#define SCANNED_EACH_TICK 1024 /* bounds what an idle server spends */
#define SCANNED_AT_ONCE 16     /* bounds the delay to a busy one */

bool server_epoll_ctl(peal_mailbox *mailbox, int operation, int fd, uint64_t tag)
{
    struct epoll_event event = {.events = EPOLLIN, .data.u64 = tag};
    return epoll_ctl(mailbox->epoll, operation, fd, &event) == 0;
}

void server_tick_within(peal_mailbox *mailbox, uint64_t delay)
{
    struct itimerspec times = {.it_interval.tv_nsec = TICK, .it_value.tv_nsec = (long)delay};
    timerfd_settime(mailbox->timer, 0, &times, NULL);
    mailbox->ticking = delay != 0;
}

static void scan_peer(peal_mailbox *mailbox, struct mailbox_peer *peer)
{
    if (peer->state != PEER_PRESENT)
        return;
    if (peer->channel.link)
        link_check_silence(peer->channel.link);
    channel_trim(&peer->channel);
    struct channel_message unused;
    if (!channel_audit(&peer->channel))
        server_disconnect(mailbox, peer, PEAL_ERR_PROTOCOL);
    else if (peer->backlog || channel_peek(&peer->channel, &unused) != PEAL_PENDING)
        server_mark_ready(mailbox, peer);
    server_wake_peer(peer, WAKE_ON_ROOM);
}

static void scan_some_peers(peal_mailbox *mailbox)
{
    size_t count = size_min(mailbox->scan_left, mailbox->sleep_epoch ? SIZE_MAX : SCANNED_AT_ONCE);
    for (mailbox->scan_left -= count; count > 0; count--) {
        if (mailbox->scan_cursor >= mailbox->slots_used)
            mailbox->scan_cursor = 0;
        scan_peer(mailbox, &mailbox->peers[mailbox->scan_cursor++]);
    }
}

static void tick(peal_mailbox *mailbox, uint64_t now)
{
    uint64_t count;
    if (read(mailbox->timer, &count, sizeof count) < 0 && !mailbox->ticking)
        return;
    if (!mailbox->n_clients && !mailbox->n_pending && !mailbox->large_copy)
        server_tick_within(mailbox, 0);
    server_revisit_lingering(mailbox);
    if (now < mailbox->next_scan) /* an early tick, which was only to wake us */
        return;
    mailbox->next_scan = now + TICK / 2;

    mailbox->scan_left = size_min(mailbox->slots_used, SCANNED_EACH_TICK);
    struct pending_connection *next = LIST_FIRST(&mailbox->pending);
    for (struct pending_connection *pending; (pending = next);) {
        next = LIST_NEXT(pending, list);
        if (now > pending->deadline)
            server_end_pending(mailbox, pending, PEAL_ERR_TIMEOUT);
    }
    if (!mailbox->large_copy_used) {
        free(mailbox->large_copy);
        mailbox->large_copy = NULL;
        mailbox->large_copy_size = 0;
    }
    mailbox->large_copy_used = false;
}

static void read_link(peal_mailbox *mailbox, struct mailbox_peer *peer)
{
    if (link_poll(peer->channel.link))
        server_note_work(mailbox);
    peal_status status = peer->channel.link->status;
    if (status == PEAL_ERR_GONE)
        server_note_hang_up(mailbox, peer);
    else if (status != PEAL_OK)
        server_disconnect(mailbox, peer, status);
}

static void read_peer_socket(peal_mailbox *mailbox, struct mailbox_peer *peer)
{
    if (peer->channel.link)
        read_link(mailbox, peer);
    else if (stream_drain(peer->socket))
        server_mark_ready(mailbox, peer);
    else
        server_note_hang_up(mailbox, peer);
}

void server_housekeep(peal_mailbox *mailbox, uint64_t now)
{
    struct epoll_event events[64];
    int count = epoll_wait(mailbox->epoll, events, COUNT_OF(events), 0);
    bool ticked = false, read_sockets = false;
    for (int i = 0; i < count; i++) {
        uint64_t tag = events[i].data.u64;
        enum epoll_source kind = (enum epoll_source)(tag % N_SOURCES);
        if (kind == SOURCE_PEER)
            read_peer_socket(mailbox, server_find_peer(mailbox, tag / N_SOURCES));
        else if (kind == SOURCE_PENDING)
            server_read_hello(mailbox, (struct pending_connection *)(uintptr_t)(tag - kind));
        else if (kind == SOURCE_LOCAL_LISTENER || kind == SOURCE_TCP_LISTENER)
            server_accept(mailbox, kind == SOURCE_LOCAL_LISTENER, now);
        ticked |= kind == SOURCE_TIMER;
        read_sockets |= kind != SOURCE_TIMER && kind != SOURCE_RDMA;
    }
    /* After the loop, since it frees pending connections that later events might name. We also
     * check the clock, because each short sleep resets the timer and can keep it from ever
     * firing. */
    if (ticked || now >= mailbox->next_scan + TICK)
        tick(mailbox, now);
    scan_some_peers(mailbox);
    /* Counted from now, so that a client that floods its socket leaves time for the others. */
    mailbox->next_housekeeping = (read_sockets ? clock_now() : now) + HOUSEKEEPING_INTERVAL;
}
