/* A build without UCX has no network, and so no endpoint on which the other calls could be made. */
#include "mailbox/rdma.h"

#ifndef PEAL_HAVE_UCX
#include <stdlib.h>

#include "mailbox/link_state.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

struct rdma_worker *rdma_open(int socket)
{
    return NULL;
}

#define NEVER_CALLED(declaration) \
    declaration                   \
    {                             \
        abort();                  \
    }
NEVER_CALLED(void rdma_close(struct rdma_worker *rdma))
NEVER_CALLED(bool rdma_progress(struct rdma_worker *rdma))
NEVER_CALLED(uint64_t rdma_arm(struct rdma_worker *rdma))
NEVER_CALLED(int rdma_fd(const struct rdma_worker *rdma))
NEVER_CALLED(size_t rdma_link_count(const struct rdma_worker *rdma))
NEVER_CALLED(void *rdma_offer(struct rdma_worker *rdma, struct link *link,
                              size_t *rdma_address_size))
NEVER_CALLED(void rdma_accept(struct rdma_worker *rdma, struct link *link, const void *rdma_address,
                              size_t rdma_address_size))
NEVER_CALLED(peal_status rdma_status(const struct link *link))
NEVER_CALLED(void rdma_cancel(struct link *link))
NEVER_CALLED(void rdma_post(struct link *link, struct frame frame, const void *data))
NEVER_CALLED(bool rdma_is_sending(const struct rdma_endpoint *endpoint))
NEVER_CALLED(bool rdma_is_idle(const struct rdma_endpoint *endpoint))
NEVER_CALLED(bool rdma_has_delivered(struct rdma_endpoint *endpoint))
NEVER_CALLED(void rdma_drain(struct rdma_endpoint *endpoint))
NEVER_CALLED(void rdma_detach(struct link *link, struct channel *channel))

// NOLINTEND(misc-unused-parameters)
#endif
