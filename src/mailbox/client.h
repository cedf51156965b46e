/* A client's state. connect.c makes it, and client.c sends and receives. */
#ifndef PEAL_MAILBOX_CLIENT_H
#define PEAL_MAILBOX_CLIENT_H

#include <peal/mailbox.h>

#include "mailbox/channel.h"

/* What every message touches comes first. */
struct peal_connection {
    alignas(CACHE_LINE) struct porch *porch; /* NULL between hosts */
    atomic_uchar *doorbell;
    peal_status broken;  /* PEAL_OK until the server goes or writes nonsense */
    uint8_t early_rings; /* sends that will ring before they write, as well as after */
    bool holding;        /* a message that was received in place */
    struct channel channel;

    size_t held_size;
    uint64_t spin_ns;
    int socket;
    uint32_t last_nap; /* the one from which we last woke the server */
    struct network *network;
    int64_t commit_timeout_ns;
    uint64_t next_check;
};

/* Waits until the network has connected the link. */
peal_status connection_await_link(peal_connection *connection, uint64_t deadline);

#endif
