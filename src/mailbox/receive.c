/* Finding the server's next event: poll, spin, yield, sleep.
 *
 * The server's own stores to doorbells are relaxed, since they only remind this thread to poll. */
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "mailbox/server.h"

/* A client that sent one of the last RECENT messages will likely send another. Its doorbell stays
 * set for BUSY_POLL_BUDGET polls, so that only its ring's lines move between cores. Any other
 * client's doorbell is cleared at once, while our reply travels. */
#define RECENT 8
#define BUSY_POLL_BUDGET 1024
#define EARLY_POLL_BUDGET 64 /* a client may ring just before it writes */
#define MESSAGES_PER_CLOCK 256

static atomic_uchar *doorbell_of(peal_mailbox *mailbox, const struct mailbox_peer *peer)
{
    return &mailbox->doorbell_page->doorbells[peer - mailbox->peers];
}

static void describe(peal_mailbox *mailbox, const struct mailbox_peer *peer,
                     peal_mailbox_event_kind kind, struct channel_message message)
{
    mailbox->served++;
    mailbox->event = (peal_mailbox_event){
        .kind = kind,
        .reason = kind == PEAL_MAILBOX_LEFT ? peer->reason : PEAL_OK,
        .client = peer->client,
        .slot = (uint32_t)slot_of(peer->client),
        .user = peer->user,
        .data = message.data,
        .size = message.size,
    };
}

ALWAYS_INLINE bool take_message(peal_mailbox *mailbox, struct mailbox_peer *peer)
{
    channel_expect_to_write(&peer->channel);
    struct channel_message message;
    peal_status status = channel_peek(&peer->channel, &message);
    if (status != PEAL_OK) {
        if (UNLIKELY(status != PEAL_PENDING))
            server_disconnect(mailbox, peer, status);
        return false;
    }
    bool busy = mailbox->served - peer->last_served < RECENT;
    peer->poll_budget = busy ? BUSY_POLL_BUDGET : 0;
    channel_note_pace(&peer->channel, busy);
    peer->last_served = mailbox->served;
    mailbox->held = peer;
    mailbox->held_size = message.size;
    describe(mailbox, peer, PEAL_MAILBOX_MESSAGE, message);
    return true;
}

/* A throttled client's requests are left in its ring, which bounds its backlog. */
ALWAYS_INLINE bool poll_present_peer(peal_mailbox *mailbox, struct mailbox_peer *peer)
{
    return (LIKELY(!peer->backlog) || server_send_backlog(mailbox, peer) ||
            server_takes_requests(mailbox, peer)) &&
           take_message(mailbox, peer);
}

static NOINLINE bool poll_ready_peer(peal_mailbox *mailbox, struct mailbox_peer *peer)
{
    if (peer->state == PEER_FREE)
        return false;
    if (!peer->announced) {
        peer->announced = true;
        if (peer->state == PEER_JOINING)
            peer->state = PEER_PRESENT;
        server_mark_ready(mailbox, peer);
        describe(mailbox, peer, PEAL_MAILBOX_JOINED, (struct channel_message){0});
        return true;
    }
    if (peer->state == PEER_PRESENT) {
        /* Ring its doorbell, so that further messages take their turn with other clients'. */
        bool found = poll_present_peer(mailbox, peer);
        if (found)
            atomic_store_explicit(doorbell_of(mailbox, peer), 1, memory_order_relaxed);
        return found;
    }
    if (peer->state == PEER_DRAINING && channel_consumed(&peer->channel) < peer->drain_end &&
        take_message(mailbox, peer)) {
        server_mark_ready(mailbox, peer);
        return true;
    }
    if (peer->state == PEER_DROPPED && !server_finish_drop(mailbox, peer))
        return false;
    describe(mailbox, peer, PEAL_MAILBOX_LEFT, (struct channel_message){0});
    mailbox->event.orderly = peer->state == PEER_DRAINING && channel_has_ended(&peer->channel);
    if (peer->n_discarded > 0 && peer->reason == PEAL_OK)
        mailbox->event.reason = PEAL_ERR_GONE;
    server_free_peer(mailbox, peer);
    return true;
}

static NOINLINE bool poll_ready_list(peal_mailbox *mailbox)
{
    for (struct mailbox_peer *peer; (peer = mailbox->first_ready);) {
        mailbox->first_ready = peer->next_ready;
        peer->ready = false;
        if (poll_ready_peer(mailbox, peer))
            return true;
    }
    return false;
}

static NOINLINE bool clear_doorbell(peal_mailbox *mailbox, struct mailbox_peer *peer)
{
    doorbell_clear(doorbell_of(mailbox, peer));
    peer->poll_budget = EARLY_POLL_BUDGET;
    if (peer->state == PEER_DROPPED)
        server_mark_ready(mailbox, peer);
    if (peer->state != PEER_PRESENT)
        return false;
    server_wake_peer(peer, WAKE_ON_ROOM); /* the clear was the fence that release() left out */
    if (poll_present_peer(mailbox, peer)) {
        atomic_store_explicit(doorbell_of(mailbox, peer), 1, memory_order_relaxed);
        return true;
    }
    return false;
}

ALWAYS_INLINE bool answer_doorbell(peal_mailbox *mailbox, struct mailbox_peer *peer)
{
    if (LIKELY(peer->state == PEER_PRESENT) && poll_present_peer(mailbox, peer))
        return true;
    if (peer->poll_budget > 0 && !mailbox->sleep_epoch) {
        peer->poll_budget--;
        return false;
    }
    return clear_doorbell(mailbox, peer);
}

/* Round robin: one pass, from just after the last client served, for at most one message. */
ALWAYS_INLINE bool poll_doorbells(peal_mailbox *mailbox)
{
    const atomic_uchar *doorbells = mailbox->doorbell_page->doorbells;
    size_t end = mailbox->slots_used, from = mailbox->cursor < end ? mailbox->cursor : 0;
    for (;; end = from, from = 0) {
        for (size_t slot = from;
             slot < end && (slot = mailbox->find_doorbell(doorbells, slot, end)) < end; slot++) {
            if (answer_doorbell(mailbox, &mailbox->peers[slot])) {
                mailbox->cursor = slot + 1;
                return true;
            }
        }
        if (from == 0)
            return false;
    }
}

static bool poll_once(peal_mailbox *mailbox)
{
    if (UNLIKELY(mailbox->rdma) && rdma_progress(mailbox->rdma))
        server_note_work(mailbox);
    if (UNLIKELY(mailbox->first_ready) &&
        (mailbox->ready_goes_first = !mailbox->ready_goes_first) && poll_ready_list(mailbox))
        return true;
    return poll_doorbells(mailbox) || (UNLIKELY(mailbox->first_ready) && poll_ready_list(mailbox));
}

/* Relaxed: prepare_to_sleep has the fence. The load spares clients a cache miss. */
static void set_sleep_epoch(peal_mailbox *mailbox, uint32_t sleep_epoch)
{
    mailbox->sleep_epoch = sleep_epoch;
    if (atomic_load_explicit(&mailbox->doorbell_page->sleep_epoch, memory_order_relaxed) !=
        sleep_epoch)
        atomic_store_explicit(&mailbox->doorbell_page->sleep_epoch, sleep_epoch,
                              memory_order_relaxed);
}

static void wake_up(peal_mailbox *mailbox, uint64_t now)
{
    server_housekeep(mailbox, now);
    set_sleep_epoch(mailbox, 0);
}

/* Publishes a new sleep epoch, so that clients wake us, and polls once more. Returns PEAL_OK with
 * an event, PEAL_PENDING to poll again, or PEAL_ERR_TIMEOUT when it is safe to sleep. */
static peal_status prepare_to_sleep(peal_mailbox *mailbox)
{
    mailbox->last_sleep_epoch = mailbox->last_sleep_epoch % (UINT32_MAX - 1) + 1;
    set_sleep_epoch(mailbox, mailbox->last_sleep_epoch);
    /* Pairs with the fence in doorbell_ring: we see the doorbell, or the client sees the epoch. */
    atomic_thread_fence(memory_order_seq_cst);
    bool found = poll_once(mailbox);
    uint64_t sleep = !found && mailbox->rdma ? rdma_arm(mailbox->rdma) : NEVER;
    if (found || sleep == 0) {
        set_sleep_epoch(mailbox, 0);
        return found ? PEAL_OK : PEAL_PENDING;
    }
    if (sleep < TICK)
        server_tick_within(mailbox, sleep);
    return PEAL_ERR_TIMEOUT;
}

/* Their messages ring no doorbell until housekeeping has read the sockets. */
static bool has_tcp_clients(const peal_mailbox *mailbox)
{
    return mailbox->n_links > (mailbox->rdma ? rdma_link_count(mailbox->rdma) : 0);
}

static bool spin(peal_mailbox *mailbox)
{
    for (int polls = mailbox->n_links ? 4 : POLLS_PER_CLOCK; polls > 0; polls--) {
        if (poll_once(mailbox))
            return true;
        cpu_relax();
    }
    return false;
}

/* Idleness is counted across calls, so a loop of short time-outs does not keep us spinning. */
static peal_status wait_for_event(peal_mailbox *mailbox, int64_t timeout_ns)
{
    uint64_t now = clock_now(), deadline = deadline_after(now, timeout_ns);
    struct wait_reason reason = {
        .routine = mailbox->closing ? "peal_mailbox_close" : "peal_mailbox_receive",
        .awaited = mailbox->closing ? "replies to be read by the clients of" : "a client of",
        .address = mailbox->address,
        .since = now,
        .kind = mailbox->closing ? OUTSIDE_OWED : OUTSIDE_IDLE};
    for (uint64_t next_report = now + MILLISECOND;; now = clock_now()) {
        if (mailbox->served != mailbox->served_when_idle) {
            mailbox->served_when_idle = mailbox->served;
            mailbox->idle_since = now;
        }
        if (mailbox->sleep_epoch || now >= mailbox->next_housekeeping || has_tcp_clients(mailbox)) {
            wake_up(mailbox, now);
            if (poll_once(mailbox))
                return PEAL_OK;
        }
        if (now < deadline && keep_spinning(now, now - mailbox->idle_since, mailbox->spin_ns)) {
            if (spin(mailbox))
                return PEAL_OK;
            if (now >= next_report && !sleep_on(&reason, -1, -1, 0, now))
                next_report = now + MILLISECOND;
            continue;
        }
        if (now >= deadline && !mailbox->fd_is_polled)
            return PEAL_ERR_TIMEOUT;
        peal_status status = prepare_to_sleep(mailbox);
        if (status == PEAL_OK || (status == PEAL_ERR_TIMEOUT && now >= deadline))
            return status;
        if (status == PEAL_ERR_TIMEOUT)
            sleep_on(&reason, mailbox->epoll, -1, POLLIN, deadline);
    }
}

static void release(peal_mailbox *mailbox)
{
    struct mailbox_peer *peer = mailbox->held;
    mailbox->held = NULL;
    channel_consume(&peer->channel, mailbox->held_size);
    server_wake_peer(peer, WAKE_ON_ROOM);
}

/* A server that is never idle must still serve its sockets. A fast one reads the clock every
 * MESSAGES_PER_CLOCK messages, and a slow one whenever the coarse clock, which is cheap, ticks. */
ALWAYS_INLINE bool housekeeping_may_be_due(peal_mailbox *mailbox)
{
    struct timespec coarse;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &coarse);
    bool later = (uint64_t)coarse.tv_nsec != mailbox->coarse_time;
    mailbox->coarse_time = (uint64_t)coarse.tv_nsec;
    return later || mailbox->served % MESSAGES_PER_CLOCK == 0;
}

static peal_status next_event(peal_mailbox *mailbox, int64_t timeout_ns)
{
    if (mailbox->held)
        release(mailbox);
    if (UNLIKELY(housekeeping_may_be_due(mailbox) || mailbox->sleep_epoch)) {
        uint64_t now = clock_now();
        if (mailbox->sleep_epoch || now >= mailbox->next_housekeeping)
            wake_up(mailbox, now);
    }
    return poll_once(mailbox) ? PEAL_OK : wait_for_event(mailbox, timeout_ns);
}

peal_status peal_mailbox_receive_in_place(peal_mailbox *mailbox, int64_t timeout_ns,
                                          const peal_mailbox_event **event)
{
    if (UNLIKELY(!mailbox || !event))
        return PEAL_ERR_ARGUMENT;
    peal_status status = next_event(mailbox, timeout_ns);
    if (status == PEAL_OK)
        *event = &mailbox->event;
    return status;
}

/* Any client can claim to have sent a large message, so a lack of memory fails only that client. */
static NOINLINE bool copy_large(peal_mailbox *mailbox)
{
    size_t size = mailbox->event.size;
    if (size > mailbox->large_copy_size) {
        free(mailbox->large_copy);
        mailbox->large_copy = malloc(size);
        mailbox->large_copy_size = mailbox->large_copy ? size : 0;
    }
    if (!mailbox->large_copy) {
        server_disconnect(mailbox, mailbox->held, PEAL_ERR_MEMORY);
        mailbox->held = NULL;
        return false;
    }
    mailbox->large_copy_used = true;
    mailbox->event.data = memcpy(mailbox->large_copy, mailbox->event.data, size);
    release(mailbox); /* so that the client can write the next meanwhile */
    return true;
}

peal_status peal_mailbox_receive(peal_mailbox *mailbox, int64_t timeout_ns,
                                 const peal_mailbox_event **event)
{
    peal_status status;
    while ((status = peal_mailbox_receive_in_place(mailbox, timeout_ns, event)) == PEAL_OK &&
           mailbox->held) {
        peal_mailbox_event *found = &mailbox->event;
        if (LIKELY(found->size <= INLINE_MAX)) {
            found->data = memcpy(mailbox->inline_copy, found->data, found->size);
            break;
        }
        if (copy_large(mailbox))
            break;
    }
    return status;
}
