/* The state that network.c, which owns the UCX worker, shares with rdma.c, which owns each link's
 * endpoint. Only for builds with UCX. */
#ifndef PEAL_MAILBOX_ENDPOINT_H
#define PEAL_MAILBOX_ENDPOINT_H

#include "mailbox/link_state.h"
#include "mailbox/rdma.h"
#include "transport/ucx_api.h"

#define MESSAGE_ID 0

struct rdma_worker {
    ucp_context_h context;
    ucp_worker_h worker;
    ucp_address_t *address;
    size_t address_size;
    int fd;
    struct rdma_endpoint **endpoints; /* by the low half of their tokens */
    size_t table_size, n_endpoints, lowest_free, n_links;
    uint64_t opened;
    struct rdma_endpoint *first_busy; /* those with work for the next progress */
    bool completed;
};

struct rdma_endpoint {
    struct rdma_worker *rdma;
    struct link *link; /* NULL once it is closing */
    ucp_ep_h handle;
    uint64_t token, far_token; /* each side's name for it; never 0 */
    void *far_address;         /* from a client's hello, until the server has connected */
    unsigned sends, others;    /* operations that UCX has not completed */
    bool greeted, failed, flush_started, busy, holds_channel;
    struct rdma_endpoint *next_busy;
    struct channel channel; /* the link's, taken over at its close */
};

/* NULL if there is no memory. */
struct rdma_endpoint *network_add(struct rdma_worker *rdma);
void network_remove(struct rdma_worker *rdma, struct rdma_endpoint *endpoint);
struct rdma_endpoint *network_find(const struct rdma_worker *rdma, uint64_t token);

/* The work that UCX's callbacks may not do themselves. */
void endpoint_attend(struct rdma_endpoint *endpoint);
void endpoint_free(struct rdma_endpoint *endpoint);

ucs_status_t endpoint_on_message(void *rdma, const void *header, size_t header_size, void *data,
                                 size_t size, const ucp_am_recv_param_t *params);

#endif
