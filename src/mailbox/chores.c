/* The server's work besides messages: sockets, and the sweep that needs no doorbells. */
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "mailbox/server.h"
#include "mailbox/system.h"

#define CHORES_INTERVAL (100 * MICROSECOND)
#define SWEPT_EACH_TICK 1024 /* which bounds what an idle server spends */
#define SWEPT_AT_ONCE 16     /* which bounds the delay to a busy one */

bool server_watch(peal_mailbox *mailbox, int operation, int fd, uint64_t tag)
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

static void sweep(peal_mailbox *mailbox, struct peer *peer)
{
    if (peer->state != PEER_PRESENT)
        return;
    if (peer->channel.link)
        link_check_silence(peer->channel.link);
    channel_trim(&peer->channel);
    struct arrival unused;
    if (!channel_audit(&peer->channel))
        peer_expel(mailbox, peer, PEAL_ERR_PROTOCOL);
    else if (peer->kept || channel_peek(&peer->channel, &unused) != PEAL_PENDING)
        peer_make_due(mailbox, peer);
    peer_grant(peer, WISH_ROOM);
}

static void sweep_some(peal_mailbox *mailbox)
{
    size_t count = size_min(mailbox->sweep_left, mailbox->nap ? SIZE_MAX : SWEPT_AT_ONCE);
    for (mailbox->sweep_left -= count; count > 0; count--) {
        if (mailbox->sweep_next >= mailbox->slots_used)
            mailbox->sweep_next = 0;
        sweep(mailbox, &mailbox->peers[mailbox->sweep_next++]);
    }
}

static void tick(peal_mailbox *mailbox, uint64_t now)
{
    uint64_t count;
    if (read(mailbox->timer, &count, sizeof count) < 0 && !mailbox->ticking)
        return;
    if (!mailbox->n_clients && !mailbox->visitors && !mailbox->long_copy)
        server_tick_within(mailbox, 0);
    server_revisit_lingering(mailbox);
    if (now < mailbox->next_sweep) /* an early tick, only to make us look */
        return;
    mailbox->next_sweep = now + TICK / 2;

    mailbox->sweep_left = size_min(mailbox->slots_used, SWEPT_EACH_TICK);
    for (struct visitor *visitor = mailbox->visitors, *next; visitor; visitor = next) {
        next = visitor->next;
        if (now > visitor->deadline)
            visitor_dismiss(mailbox, visitor, PEAL_ERR_TIMEOUT);
    }
    if (!mailbox->long_copy_used) {
        free(mailbox->long_copy);
        mailbox->long_copy = NULL;
        mailbox->long_copy_size = 0;
    }
    mailbox->long_copy_used = false;
}

static void hear_from_link(peal_mailbox *mailbox, struct peer *peer)
{
    if (link_poll(peer->channel.link))
        server_note_work(mailbox);
    peal_status status = link_status(peer->channel.link);
    if (status == PEAL_ERR_GONE)
        peer_hung_up(mailbox, peer);
    else if (status != PEAL_OK)
        peer_expel(mailbox, peer, status);
}

static void hear_from(peal_mailbox *mailbox, struct peer *peer)
{
    if (peer->channel.link)
        hear_from_link(mailbox, peer);
    else if (stream_drain(peer->socket))
        peer_make_due(mailbox, peer);
    else
        peer_hung_up(mailbox, peer);
}

void server_do_chores(peal_mailbox *mailbox, uint64_t now)
{
    struct epoll_event events[64];
    int count = epoll_wait(mailbox->epoll, events, COUNT_OF(events), 0);
    bool ticked = false, visited = false;
    for (int i = 0; i < count; i++) {
        uint64_t tag = events[i].data.u64;
        enum watched kind = (enum watched)(tag % WATCHED_KINDS);
        if (kind == WATCHED_PEER)
            hear_from(mailbox, peer_of(mailbox, tag / WATCHED_KINDS));
        else if (kind == WATCHED_VISITOR)
            visitor_read(mailbox, (struct visitor *)(uintptr_t)(tag - kind));
        else if (kind == WATCHED_LOCAL_LISTENER || kind == WATCHED_NETWORK_LISTENER)
            server_accept(mailbox, kind == WATCHED_LOCAL_LISTENER, now);
        ticked |= kind == WATCHED_TIMER;
        visited |= kind != WATCHED_TIMER && kind != WATCHED_NETWORK;
    }
    /* Last, since it frees visitors that later events might name. Short naps put the timer off. */
    if (ticked || now >= mailbox->next_sweep + TICK)
        tick(mailbox, now);
    sweep_some(mailbox);
    /* From the end, so that a client that floods its socket leaves time for the others. */
    mailbox->next_chores = (visited ? clock_now() : now) + CHORES_INTERVAL;
}
