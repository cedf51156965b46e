/* The server's state. listen.c makes it, admit.c lets clients in, leave.c lets them out,
 * housekeeping.c serves sockets and timers, receive.c finds events, and reply.c sends. */
#ifndef PEAL_MAILBOX_SERVER_H
#define PEAL_MAILBOX_SERVER_H

#include <peal/mailbox.h>

#include "mailbox/channel.h"
#include "mailbox/process.h"
#include "mailbox/rdma.h"
#include "mailbox/stream.h"
#include "ring/doorbell.h"

enum mailbox_peer_state {
    PEER_FREE,
    PEER_PRESENT,
    PEER_JOINING,  /* the program has not been told yet */
    PEER_DRAINING, /* it has hung up; what it sent whole is still to be received */
    PEER_DROPPED,  /* its requests are ignored, but some replies are still on their way */
    PEER_LEAVING   /* only the last event remains */
};

/* A reply for which the client had no room. A client's queue of these is its backlog. */
struct pending_reply {
    struct pending_reply *next;
    size_t size;
    unsigned char data[];
};

/* The server's record of one client. The fields that every message touches come first.
 *
 * Records lie in an array by slot, and not behind a handle table, whose pointer would cost each
 * message one more cache miss. */
struct mailbox_peer {
    alignas(CACHE_LINE) enum mailbox_peer_state state;
    uint32_t user;
    peal_mailbox_client client;
    uint32_t last_served; /* mailbox->served at its last message */
    uint32_t poll_budget; /* empty polls of its ring before its doorbell is cleared */
    struct pending_reply *backlog, *reservation; /* the second is reserved but not committed */
    struct channel channel;

    struct pending_reply *backlog_last;
    size_t backlog_bytes;
    int socket;
    bool announced, ready, lingering;
    struct mailbox_peer *next_ready, *next_lingering;
    struct inactivity_timer linger;
    peal_status reason;
    size_t n_discarded; /* requests that were left when its drop finished */
    uint64_t drain_end, next_poll;
};

/* A connection whose hello is still awaited. */
struct pending_connection {
    LIST_ENTRY(pending_connection) list;
    int socket;
    bool local;
    uint64_t deadline;
    struct handshake hello;
    size_t hello_done;
};

struct peal_mailbox {
    struct doorbell_page *doorbell_page;
    doorbell_scan *find_doorbell;
    struct mailbox_peer *peers;
    size_t slots_used, cursor; /* no slot from slots_used on is taken */
    struct rdma_worker *rdma;  /* NULL without RDMA */
    size_t n_links;
    /* The ready list: peers to poll whatever their doorbells say, since any client can change
     * those. */
    struct mailbox_peer *first_ready, *last_ready;
    bool ready_goes_first;
    struct mailbox_peer *held; /* its message, which the event describes, has not been consumed */
    size_t held_size;
    peal_mailbox_event event;
    uint32_t served, served_when_idle;      /* events so far, and when idle_since was set */
    uint32_t sleep_epoch, last_sleep_epoch; /* our own copy of the doorbell page's */
    uint64_t idle_since, spin_ns, next_housekeeping, next_scan, coarse_time;
    bool fd_is_polled, closing;

    uint32_t flags;
    size_t max_clients, max_message, n_clients, lowest_free;
    uint64_t joins, linger_ns;
    size_t n_discarded;                      /* requests, since the close began */
    struct mailbox_peer *first_lingering;    /* dropped peers, to be made ready on the next tick */
    int epoll, timer, doorbell_fd, spare_fd; /* see refuse_with_spare */
    int local_listener, tcp_listener;
    size_t doorbell_page_size;
    LIST_HEAD(, pending_connection) pending;
    size_t n_pending;
    bool ticking, limit_logged;
    size_t scan_cursor, scan_left;
    char address[ADDRESS_MAX], local_alias[LOCAL_ALIAS_SIZE];

    void *large_copy;
    size_t large_copy_size;
    bool large_copy_used;
    alignas(CACHE_LINE) unsigned char inline_copy[INLINE_MAX];
};

/* What a descriptor in the epoll set stands for. The low bits of its tag are one of these. The rest
 * are a pending connection's address, or a client's id. */
enum epoll_source {
    SOURCE_PEER,
    SOURCE_PENDING,
    SOURCE_LOCAL_LISTENER,
    SOURCE_TCP_LISTENER,
    SOURCE_TIMER,
    SOURCE_RDMA,
    N_SOURCES = 8
};

bool server_epoll_ctl(peal_mailbox *mailbox, int operation, int fd, uint64_t tag);

/* Accepts connections, reads sockets, and continues the periodic scan. Never waits. */
void server_housekeep(peal_mailbox *mailbox, uint64_t now);

/* Restarts the idle time, after work that gave no event. */
static inline void server_note_work(peal_mailbox *mailbox)
{
    mailbox->served_when_idle = mailbox->served - 1;
}

/* Makes the next tick come after `delay` nanoseconds, and one each TICK from then. 0 stops them. */
void server_tick_within(peal_mailbox *mailbox, uint64_t delay);
#define TICK (250 * MILLISECOND)

void server_accept(peal_mailbox *mailbox, bool local, uint64_t now);
void server_read_hello(peal_mailbox *mailbox, struct pending_connection *pending);
void server_end_pending(peal_mailbox *mailbox, struct pending_connection *pending, peal_status why);

/* Each puts the peer on the ready list. The last two lead to its LEFT event. */
void server_mark_ready(peal_mailbox *mailbox, struct mailbox_peer *peer);
void server_note_hang_up(peal_mailbox *mailbox, struct mailbox_peer *peer);
void server_disconnect(peal_mailbox *mailbox, struct mailbox_peer *peer, peal_status reason);

void server_free_peer(peal_mailbox *mailbox, struct mailbox_peer *peer);

/* Continues to send a dropped peer's replies. False while it must wait; otherwise hangs up,
 * and sets its reason and n_discarded. */
bool server_finish_drop(peal_mailbox *mailbox, struct mailbox_peer *peer);

/* Puts every lingering peer on the ready list. */
void server_revisit_lingering(peal_mailbox *mailbox);

/* Drops every client, and waits as each drop does. Returns the first failure. */
peal_status server_drop_all(peal_mailbox *mailbox);

/* Moves the backlog into the ring. False while some remains. */
bool server_send_backlog(peal_mailbox *mailbox, struct mailbox_peer *peer);

/* With a longer backlog than this, a client is throttled: its requests wait until it reads. */
static inline size_t server_backlog_limit(const peal_mailbox *mailbox)
{
    return size_min(large_area_size(mailbox->max_message), (size_t)16 << 20);
}

static inline bool server_takes_requests(const peal_mailbox *mailbox,
                                         const struct mailbox_peer *peer)
{
    return peer->state == PEER_PRESENT && peer->backlog_bytes <= server_backlog_limit(mailbox);
}

/* A client is its number in order of joining, times MAX_CLIENTS, plus its slot. */
static inline size_t slot_of(peal_mailbox_client client)
{
    return client % MAX_CLIENTS;
}

/* NULL once its last event has been received. */
static inline struct mailbox_peer *server_find_peer(peal_mailbox *mailbox,
                                                    peal_mailbox_client client)
{
    if (slot_of(client) >= mailbox->slots_used)
        return NULL;
    struct mailbox_peer *peer = &mailbox->peers[slot_of(client)];
    return peer->client == client && peer->state != PEER_FREE ? peer : NULL;
}

static inline void server_wake_peer(struct mailbox_peer *peer, uint32_t wake_on)
{
    if (channel_take_wakeup(&peer->channel, wake_on))
        stream_wake(peer->socket);
}

#endif
