/* The state that network.c, which owns the UCX worker, shares with rdma.c, which owns each link's
 * endpoint. Only for builds with UCX. */
#ifndef PEAL_MAILBOX_ENDPOINT_H
#define PEAL_MAILBOX_ENDPOINT_H

#include "mailbox/network.h"
#include "mailbox/wire.h"
#include "transport/ucx_api.h"

#define MESSAGE_ID 0

struct network {
    ucp_context_h context;
    ucp_worker_h worker;
    ucp_address_t *address;
    size_t address_size;
    int fd;
    struct endpoint **endpoints; /* by the low half of their tokens */
    size_t table_size, n_endpoints, lowest_free, n_links;
    uint64_t opened;
    struct endpoint *first_busy; /* those with work for the next progress */
    bool completed;
};

struct endpoint {
    struct network *network;
    struct link *link; /* NULL once it is closing */
    ucp_ep_h handle;
    uint64_t token, far_token; /* each side's name for it; never 0 */
    void *far_address;         /* from a client's hello, until the server has connected */
    unsigned sends, others;    /* operations that UCX has not completed */
    bool greeted, failed, flush_started, busy, holds_channel;
    struct endpoint *next_busy;
    struct channel channel; /* the link's, taken over at its close */
};

/* NULL if there is no memory. */
struct endpoint *network_add(struct network *network);
void network_remove(struct network *network, struct endpoint *endpoint);
struct endpoint *network_find(const struct network *network, uint64_t token);

/* The work that UCX's callbacks may not do themselves. */
void endpoint_attend(struct endpoint *endpoint);
void endpoint_free(struct endpoint *endpoint);

ucs_status_t endpoint_on_message(void *network, const void *header, size_t header_size, void *data,
                                 size_t size, const ucp_am_recv_param_t *params);

#endif
