/* A client's state. connect.c makes it, and client.c sends and receives. */
#ifndef PEAL_MAILBOX_CLIENT_H
#define PEAL_MAILBOX_CLIENT_H

#include <peal/mailbox.h>

#include "mailbox/channel.h"
#include "mailbox/rdma.h"

/* The fields that every message touches come first, to share cache lines. */
struct peal_connection {
    alignas(CACHE_LINE) struct doorbell_page *doorbell_page; /* NULL between hosts */
    atomic_uchar *doorbell;
    peal_status broken;  /* PEAL_OK until the server goes or breaks the protocol */
    uint8_t early_rings; /* sends that will ring before they write, as well as after */
    bool holding;        /* a message that was received in place */
    bool awaits_reply;   /* it has sent since it last received */
    struct channel channel;

    struct doorbell_mapping *doorbell_mapping;
    size_t held_size;
    uint64_t spin_ns, linger_ns;
    int socket;
    uint32_t woken_epoch;     /* the last sleep epoch in which we woke the server */
    struct rdma_worker *rdma; /* NULL without RDMA */
    int64_t commit_timeout_ns;
    uint64_t next_check;
    char address[64]; /* its beginning, for hang reports */
};

/* Waits while the link may yet move to RDMA. */
void connection_await_rdma(peal_connection *connection, uint64_t deadline);

/* Waits until the server has all that was sent, and tells it so. Returns the close's result. */
peal_status connection_finish(peal_connection *connection);

#endif
