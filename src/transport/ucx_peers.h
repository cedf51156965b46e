/* The job's UCX worker and its connections to PEs on other hosts, which ucx.c and ucx_direct.c
 * share. All of it is guarded by the lock. */
#ifndef PEAL_TRANSPORT_UCX_PEERS_H
#define PEAL_TRANSPORT_UCX_PEERS_H

#include "base/buffer.h"
#include "base/lock.h"
#include "ucx/ucx.h"

struct ucx_peer {
    struct ucx_endpoint endpoint; /* first, so that its handler can find the peer */
    struct ucx_peer *next;
    int pe;
    uint32_t sent, received;     /* the next sequence number in each direction */
    struct buffer *out_of_order; /* messages that overtook an earlier one, sorted */
    uint64_t silent_ticks;       /* since the peer last showed that it is alive */
};

struct ucx_peers {
    struct lock lock;
    struct ucx_worker worker;
    struct ucx_peer **by_pe, *first;
    bool transfer_completed; /* since the last poll, which then counts as progress */
    bool closing;            /* so a lost connection is no longer an error */
};

extern HIDDEN struct ucx_peers ucx_peers;

/* Collective. Makes the worker and publishes its address. The job ends if that fails. */
void ucx_peers_open(void (*on_message)(struct ucx_worker *, const struct ucx_message *));

/* The two halves of closing. The first is collective, and returns once no PE needs this one. */
void ucx_peers_flush(void);
void ucx_peers_close(void);

/* Makes the peer's record on first use. The second also connects to it. */
struct ucx_peer *ucx_peer_of(int pe);
struct ucx_peer *ucx_peer_connected(int pe);

/* Each ends the job if there is an error. `step` follows "UCX cannot" in the message. */
void ucx_check(const char *error, const char *step);
void ucx_check_peer(const char *error, int pe);

#endif
