/* A client's state. connect.c makes it, and client.c sends and receives. */
#ifndef PEAL_MAILBOX_CLIENT_H
#define PEAL_MAILBOX_CLIENT_H

#include <peal/mailbox.h>

#include "mailbox/channel.h"
#include "mailbox/rdma.h"

/* What every message touches comes first. */
struct peal_connection {
    alignas(CACHE_LINE) struct doorbell_page *doorbell_page; /* NULL between hosts */
    atomic_uchar *doorbell;
    peal_status broken;  /* PEAL_OK until the server goes or writes nonsense */
    uint8_t early_rings; /* sends that will ring before they write, as well as after */
    bool holding;        /* a message that was received in place */
    bool awaits_reply;   /* it has sent since it last received, so a reply is probably due */
    struct channel channel;

    size_t held_size;
    uint64_t spin_ns, linger_ns;
    int socket;
    uint32_t woken_epoch;     /* the one from which we last woke the server */
    struct rdma_worker *rdma; /* NULL without RDMA */
    int64_t commit_timeout_ns;
    uint64_t next_check;
    char address[64]; /* its beginning, for hang reports */
};

/* Waits while the link may yet move to RDMA. */
void connection_await_rdma(peal_connection *connection, uint64_t deadline);

/* Waits until all that was sent is with the server, and says so to it. The result is the close's.
 */
peal_status connection_finish(peal_connection *connection);

#endif
