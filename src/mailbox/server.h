/* The server's state. listen.c makes it, admit.c lets clients in, leave.c lets them out, chores.c
 * serves sockets and timers, receive.c finds events, and reply.c sends. */
#ifndef PEAL_MAILBOX_SERVER_H
#define PEAL_MAILBOX_SERVER_H

#include <peal/mailbox.h>

#include "mailbox/channel.h"
#include "mailbox/network.h"
#include "mailbox/stream.h"
#include "mailbox/system.h"
#include "ring/doorbell.h"

enum peer_state {
    PEER_FREE,
    PEER_PRESENT,
    PEER_JOINING,  /* the program has not been told yet */
    PEER_DRAINING, /* it has hung up; what it sent whole is still to be received */
    PEER_DROPPED,  /* it is no longer heard, but some of its replies are still on their way */
    PEER_LEAVING   /* only the last event remains */
};

/* A reply for which the client had no room. */
struct parcel {
    struct parcel *next;
    size_t size;
    unsigned char data[];
};

/* What every message touches comes first. */
struct peer {
    alignas(CACHE_LINE) enum peer_state state;
    uint32_t user;
    peal_mailbox_client client;
    uint32_t last_served;        /* mailbox->served at its last message */
    uint32_t patience;           /* empty looks in its ring before its doorbell is cleared */
    struct parcel *kept, *draft; /* a queue, and one reserved but not committed */
    struct channel channel;

    struct parcel *last_kept;
    size_t kept_bytes;
    int socket;
    bool announced, due, lingering;
    struct peer *next_due, *next_lingering;
    struct lingering linger;
    peal_status reason;
    uint64_t drain_end, next_poll;
};

/* A connection whose hello is still awaited. */
struct visitor {
    struct visitor *next, **link;
    int socket;
    bool local;
    uint64_t deadline;
    struct handshake hello;
    size_t hello_done;
};

struct peal_mailbox {
    struct porch *porch;
    doorbell_scan *scan;
    struct peer *peers;
    size_t slots_used, cursor; /* no slot from slots_used on is taken */
    struct network *network;   /* NULL without RDMA */
    size_t n_links;
    /* Peers to be looked at whatever their doorbells say, since any client can change those. */
    struct peer *first_due, *last_due;
    bool due_goes_first;
    struct peer *held; /* its message, which the event describes, has not been consumed */
    size_t held_size;
    peal_mailbox_event event;
    uint32_t served, served_when_idle;
    uint32_t nap, naps;
    uint64_t idle_since, spin_ns, next_chores, next_sweep, coarse_time;
    bool lent_fd, closing;

    uint32_t flags;
    size_t max_clients, max_message, n_clients, lowest_free;
    uint64_t joins, linger_ns;
    struct peer *first_lingering; /* dropped peers, to be looked at on the next tick */
    int epoll, timer, porch_fd, spare_fd;
    int local_listener, network_listener;
    size_t porch_size;
    struct visitor *visitors;
    size_t n_visitors;
    bool ticking, named_limit;
    size_t sweep_next, sweep_left;
    char address[ADDRESS_MAX], twin[TWIN_NAME];

    void *long_copy;
    size_t long_copy_size;
    bool long_copy_used;
    alignas(CACHE_LINE) unsigned char short_copy[SHORT_MAX];
};

/* What a descriptor in the epoll set stands for. The low bits of its tag are one of these; the rest
 * are a visitor's address, or a client shifted up. */
enum watched {
    WATCHED_PEER,
    WATCHED_VISITOR,
    WATCHED_LOCAL_LISTENER,
    WATCHED_NETWORK_LISTENER,
    WATCHED_TIMER,
    WATCHED_NETWORK,
    WATCHED_KINDS = 8
};

bool server_watch(peal_mailbox *mailbox, int operation, int fd, uint64_t tag);

/* Accepts, hears of deaths and wake-ups, and sweeps. Never waits. */
void server_do_chores(peal_mailbox *mailbox, uint64_t now);

/* For work that no event comes of: the server has not been idle. */
static inline void server_note_work(peal_mailbox *mailbox)
{
    mailbox->served_when_idle = mailbox->served - 1;
}

/* Makes the next tick come within so many nanoseconds, and more follow while there is need. */
void server_tick_within(peal_mailbox *mailbox, uint64_t delay);
#define TICK (250 * MILLISECOND)

void server_accept(peal_mailbox *mailbox, bool local, uint64_t now);
void visitor_read(peal_mailbox *mailbox, struct visitor *visitor);
void visitor_dismiss(peal_mailbox *mailbox, struct visitor *visitor, peal_status why);

void peer_make_due(peal_mailbox *mailbox, struct peer *peer);
void peer_hung_up(peal_mailbox *mailbox, struct peer *peer);
void peer_expel(peal_mailbox *mailbox, struct peer *peer, peal_status reason);
void peer_free(peal_mailbox *mailbox, struct peer *peer);

/* Sends on a dropped peer's replies. False while it must wait; otherwise its reason is set. */
bool peer_finish_drop(peal_mailbox *mailbox, struct peer *peer);

/* Makes every lingering peer due. */
void server_revisit_lingering(peal_mailbox *mailbox);

/* Drops every client, and waits as each drop does. Returns the first failure. */
peal_status server_drop_all(peal_mailbox *mailbox);

/* Moves kept replies into the ring. False while some remain. */
bool peer_send_kept(peal_mailbox *mailbox, struct peer *peer);

/* Past so many bytes of kept replies, a client's requests wait until it has read some. */
static inline size_t most_behind(const peal_mailbox *mailbox)
{
    return size_min(spill_area_size(mailbox->max_message), (size_t)16 << 20);
}

static inline bool peer_is_heard(const peal_mailbox *mailbox, const struct peer *peer)
{
    return peer->state == PEER_PRESENT && peer->kept_bytes <= most_behind(mailbox);
}

/* A client is its number in order of joining, times MAX_CLIENTS, plus its slot. */
static inline size_t slot_of(peal_mailbox_client client)
{
    return client % MAX_CLIENTS;
}

/* NULL once its last event has been received. */
static inline struct peer *peer_of(peal_mailbox *mailbox, peal_mailbox_client client)
{
    if (slot_of(client) >= mailbox->slots_used)
        return NULL;
    struct peer *peer = &mailbox->peers[slot_of(client)];
    return peer->client == client && peer->state != PEER_FREE ? peer : NULL;
}

static inline void peer_grant(struct peer *peer, uint32_t wish)
{
    if (channel_grant(&peer->channel, wish))
        stream_wake(peer->socket);
}

#endif
