/* A build without UCX has no network, and so no endpoint on which the other calls could be made. */
#include "mailbox/network.h"

#ifndef PEAL_HAVE_UCX
#include <stdlib.h>

#include "mailbox/wire.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

struct network *network_open(int socket)
{
    return NULL;
}

#define NEVER_CALLED(declaration) \
    declaration                   \
    {                             \
        abort();                  \
    }
NEVER_CALLED(void network_close(struct network *network))
NEVER_CALLED(bool network_progress(struct network *network))
NEVER_CALLED(uint64_t network_arm(struct network *network))
NEVER_CALLED(int network_fd(const struct network *network))
NEVER_CALLED(size_t network_links(const struct network *network))
NEVER_CALLED(void *rdma_offer(struct network *network, struct link *link, size_t *card_size))
NEVER_CALLED(void rdma_accept(struct network *network, struct link *link, const void *card,
                              size_t card_size))
NEVER_CALLED(peal_status rdma_status(const struct link *link))
NEVER_CALLED(void rdma_withdraw(struct link *link))
NEVER_CALLED(void rdma_post(struct link *link, struct frame frame, const void *data))
NEVER_CALLED(bool rdma_is_sending(const struct endpoint *endpoint))
NEVER_CALLED(bool rdma_is_quiet(const struct endpoint *endpoint))
NEVER_CALLED(bool rdma_has_delivered(struct endpoint *endpoint))
NEVER_CALLED(void rdma_catch_up(struct endpoint *endpoint))
NEVER_CALLED(void rdma_close(struct link *link, struct channel *channel))

// NOLINTEND(misc-unused-parameters)
#endif
