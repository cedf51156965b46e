/* Finding the server's next event: look, spin, yield, sleep. */
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "mailbox/server.h"
#include "mailbox/system.h"

/* A client that sent one of the last few messages will likely send another, so its doorbell stays
 * set for a while and only its ring's lines move. Any other's is cleared while our reply travels.
 */
#define RECENT 8
#define PATIENCE 1024
#define EARLY_PATIENCE 64 /* a client may ring just before it writes */
#define MESSAGES_PER_CLOCK 256

static atomic_uchar *doorbell_of(peal_mailbox *mailbox, const struct peer *peer)
{
    return &mailbox->porch->doorbells[peer - mailbox->peers];
}

static void describe(peal_mailbox *mailbox, const struct peer *peer, peal_mailbox_event_kind kind,
                     struct arrival message)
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

ALWAYS_INLINE bool take_message(peal_mailbox *mailbox, struct peer *peer)
{
    channel_expect_to_write(&peer->channel);
    struct arrival message;
    peal_status status = channel_peek(&peer->channel, &message);
    if (status != PEAL_OK) {
        if (UNLIKELY(status != PEAL_PENDING))
            peer_expel(mailbox, peer, status);
        return false;
    }
    bool busy = mailbox->served - peer->last_served < RECENT;
    peer->patience = busy ? PATIENCE : 0;
    channel_note_pace(&peer->channel, busy);
    peer->last_served = mailbox->served;
    mailbox->held = peer;
    mailbox->held_size = message.size;
    describe(mailbox, peer, PEAL_MAILBOX_MESSAGE, message);
    return true;
}

/* A client that is too far behind with its replies is not heard, which bounds what is kept. */
ALWAYS_INLINE bool visit_present(peal_mailbox *mailbox, struct peer *peer)
{
    return (LIKELY(!peer->kept) || peer_send_kept(mailbox, peer) || peer_is_heard(mailbox, peer)) &&
           take_message(mailbox, peer);
}

static NOINLINE bool visit_due(peal_mailbox *mailbox, struct peer *peer)
{
    if (peer->state == PEER_FREE)
        return false;
    if (!peer->announced) {
        peer->announced = true;
        if (peer->state == PEER_JOINING)
            peer->state = PEER_PRESENT;
        peer_make_due(mailbox, peer);
        describe(mailbox, peer, PEAL_MAILBOX_JOINED, (struct arrival){0});
        return true;
    }
    if (peer->state == PEER_PRESENT) {
        /* From here on it takes its turn with the others. */
        bool found = visit_present(mailbox, peer);
        if (found)
            atomic_store_explicit(doorbell_of(mailbox, peer), 1, memory_order_relaxed);
        return found;
    }
    if (peer->state == PEER_DRAINING && channel_consumed(&peer->channel) < peer->drain_end &&
        take_message(mailbox, peer)) {
        peer_make_due(mailbox, peer);
        return true;
    }
    if (peer->state == PEER_DROPPED && !peer_finish_drop(mailbox, peer))
        return false;
    describe(mailbox, peer, PEAL_MAILBOX_LEFT, (struct arrival){0});
    mailbox->event.orderly = peer->state == PEER_DRAINING && channel_has_ended(&peer->channel);
    peer_free(mailbox, peer);
    return true;
}

static NOINLINE bool look_at_due(peal_mailbox *mailbox)
{
    for (struct peer *peer; (peer = mailbox->first_due);) {
        mailbox->first_due = peer->next_due;
        peer->due = false;
        if (visit_due(mailbox, peer))
            return true;
    }
    return false;
}

static NOINLINE bool clear_doorbell(peal_mailbox *mailbox, struct peer *peer)
{
    doorbell_clear(doorbell_of(mailbox, peer));
    peer->patience = EARLY_PATIENCE;
    if (peer->state == PEER_DROPPED)
        peer_make_due(mailbox, peer);
    if (peer->state != PEER_PRESENT)
        return false;
    peer_grant(peer, WISH_ROOM); /* now that there has been a fence since we made room */
    if (visit_present(mailbox, peer)) {
        atomic_store_explicit(doorbell_of(mailbox, peer), 1, memory_order_relaxed);
        return true;
    }
    return false;
}

ALWAYS_INLINE bool answer_doorbell(peal_mailbox *mailbox, struct peer *peer)
{
    if (LIKELY(peer->state == PEER_PRESENT) && visit_present(mailbox, peer))
        return true;
    if (peer->patience > 0 && !mailbox->nap) {
        peer->patience--;
        return false;
    }
    return clear_doorbell(mailbox, peer);
}

/* Once round, from just after the last client served, and one message at most: nobody starves. */
ALWAYS_INLINE bool look_at_doorbells(peal_mailbox *mailbox)
{
    const atomic_uchar *doorbells = mailbox->porch->doorbells;
    size_t end = mailbox->slots_used, from = mailbox->cursor < end ? mailbox->cursor : 0;
    for (;; end = from, from = 0) {
        for (size_t slot = from; slot < end && (slot = mailbox->scan(doorbells, slot, end)) < end;
             slot++) {
            if (answer_doorbell(mailbox, &mailbox->peers[slot])) {
                mailbox->cursor = slot + 1;
                return true;
            }
        }
        if (from == 0)
            return false;
    }
}

static bool look(peal_mailbox *mailbox)
{
    if (UNLIKELY(mailbox->network) && network_progress(mailbox->network))
        server_note_work(mailbox);
    if (UNLIKELY(mailbox->first_due) && (mailbox->due_goes_first = !mailbox->due_goes_first) &&
        look_at_due(mailbox))
        return true;
    return look_at_doorbells(mailbox) || (UNLIKELY(mailbox->first_due) && look_at_due(mailbox));
}

static void set_nap(peal_mailbox *mailbox, uint32_t nap)
{
    mailbox->nap = nap;
    if (atomic_load_explicit(&mailbox->porch->nap, memory_order_relaxed) != nap)
        atomic_store_explicit(&mailbox->porch->nap, nap, memory_order_relaxed);
}

static void wake_up(peal_mailbox *mailbox, uint64_t now)
{
    server_do_chores(mailbox, now);
    set_nap(mailbox, 0);
}

/* PEAL_OK with an event, PEAL_PENDING to look again, or PEAL_ERR_TIMEOUT when it is safe to sleep
 * on the descriptor. */
static peal_status doze(peal_mailbox *mailbox)
{
    mailbox->naps = mailbox->naps % (UINT32_MAX - 1) + 1;
    set_nap(mailbox, mailbox->naps);
    /* Pairs with the fence in doorbell_ring: we see the doorbell, or the client sees the nap. */
    atomic_thread_fence(memory_order_seq_cst);
    bool found = look(mailbox);
    uint64_t sleep = !found && mailbox->network ? network_arm(mailbox->network) : NEVER;
    if (found || sleep == 0) {
        set_nap(mailbox, 0);
        return found ? PEAL_OK : PEAL_PENDING;
    }
    if (sleep < TICK)
        server_tick_within(mailbox, sleep);
    return PEAL_ERR_TIMEOUT;
}

/* Their messages ring no doorbell until chores have read the sockets. */
static bool has_tcp_clients(const peal_mailbox *mailbox)
{
    return mailbox->n_links > (mailbox->network ? network_links(mailbox->network) : 0);
}

static bool spin(peal_mailbox *mailbox)
{
    for (int looks = mailbox->n_links ? 4 : LOOKS_PER_CLOCK; looks > 0; looks--) {
        if (look(mailbox))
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
        mailbox->closing ? "peal_mailbox_close" : "peal_mailbox_receive",
        mailbox->closing ? "replies to be read by the clients of" : "a client of", mailbox->address,
        now, mailbox->closing ? OUTSIDE_OWED : OUTSIDE_IDLE};
    for (uint64_t next_report = now + MILLISECOND;; now = clock_now()) {
        if (mailbox->served != mailbox->served_when_idle) {
            mailbox->served_when_idle = mailbox->served;
            mailbox->idle_since = now;
        }
        if (mailbox->nap || now >= mailbox->next_chores || has_tcp_clients(mailbox)) {
            wake_up(mailbox, now);
            if (look(mailbox))
                return PEAL_OK;
        }
        if (now < deadline && keep_spinning(now, now - mailbox->idle_since, mailbox->spin_ns)) {
            if (spin(mailbox))
                return PEAL_OK;
            if (now >= next_report && !sleep_on(&reason, -1, -1, 0, now))
                next_report = now + MILLISECOND;
            continue;
        }
        if (now >= deadline && !mailbox->lent_fd)
            return PEAL_ERR_TIMEOUT;
        peal_status status = doze(mailbox);
        if (status == PEAL_OK || (status == PEAL_ERR_TIMEOUT && now >= deadline))
            return status;
        if (status == PEAL_ERR_TIMEOUT)
            sleep_on(&reason, mailbox->epoll, -1, POLLIN, deadline);
    }
}

static void release(peal_mailbox *mailbox)
{
    struct peer *peer = mailbox->held;
    mailbox->held = NULL;
    channel_consume(&peer->channel, mailbox->held_size);
    peer_grant(peer, WISH_ROOM);
}

/* A server that is never idle must still hear its sockets. Counting messages serves a fast one,
 * and the coarse clock, which costs next to nothing, a slow one. */
ALWAYS_INLINE bool may_have_chores(peal_mailbox *mailbox)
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
    if (UNLIKELY(may_have_chores(mailbox) || mailbox->nap)) {
        uint64_t now = clock_now();
        if (mailbox->nap || now >= mailbox->next_chores)
            wake_up(mailbox, now);
    }
    return look(mailbox) ? PEAL_OK : wait_for_event(mailbox, timeout_ns);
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

/* Any client can claim to have sent a long message, so a lack of memory is its own failure. */
static NOINLINE bool copy_long(peal_mailbox *mailbox)
{
    size_t size = mailbox->event.size;
    if (size > mailbox->long_copy_size) {
        free(mailbox->long_copy);
        mailbox->long_copy = malloc(size);
        mailbox->long_copy_size = mailbox->long_copy ? size : 0;
    }
    if (!mailbox->long_copy) {
        peer_expel(mailbox, mailbox->held, PEAL_ERR_MEMORY);
        mailbox->held = NULL;
        return false;
    }
    mailbox->long_copy_used = true;
    mailbox->event.data = memcpy(mailbox->long_copy, mailbox->event.data, size);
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
        if (LIKELY(found->size <= SHORT_MAX)) {
            found->data = memcpy(mailbox->short_copy, found->data, found->size);
            break;
        }
        if (copy_long(mailbox))
            break;
    }
    return status;
}
