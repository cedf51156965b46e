/* Opening and closing links. */
#include "mailbox/link.h"

#include <stdlib.h>
#include <sys/socket.h>

#include "mailbox/link_state.h"

bool link_open(struct channel *channel, int socket, uint64_t linger_ns,
               const struct link_server *server)
{
    struct link *link = calloc(1, sizeof *link);
    if (!link)
        return false;
    link->channel = channel;
    if (server)
        link->server = *server;
    tcp_open(&link->tcp, socket, linger_ns);
    channel->link = link;
    return true;
}

void link_close(struct link *link)
{
    tcp_close(&link->tcp);
    if (link->endpoint)
        rdma_detach(link, link->channel);
    else
        channel_close(link->channel);
    free(link);
}

void link_fail(struct link *link, peal_status why)
{
    if (link->status != PEAL_OK)
        return;
    link->status = why;
    shutdown(link->tcp.socket, SHUT_RDWR);
}

peal_status link_status(const struct link *link)
{
    return link->status;
}

bool link_uses_rdma(const struct link *link)
{
    return link->on_rdma;
}

/* Linux keeps what it has acknowledged for the reader, even if our close then resets the socket. */
peal_status link_deliver(struct link *link, uint64_t *progress)
{
    if (channel_taken(link->channel) >= link->committed)
        return PEAL_OK;
    link_flush(link);
    size_t in_flight = tcp_in_flight(&link->tcp);
    *progress += link->tcp.written - in_flight;
    if (!link->tcp.reset && in_flight == 0 && !link_is_sending(link) &&
        (!link->on_rdma || rdma_has_delivered(link->endpoint)))
        return PEAL_OK;
    return link->status == PEAL_OK ? PEAL_PENDING : PEAL_ERR_GONE;
}
