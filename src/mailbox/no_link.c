/* A build without UCX has no network, and so no link on which the other calls could be made. */
#include "mailbox/link.h"

#ifndef PEAL_HAVE_UCX
#include <stdlib.h>

#include "base/log.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

peal_status network_open(int socket, struct porch *porch, size_t porch_size,
                         struct network **network)
{
    log_line("a mailbox needs UCX for a host and port, and Peal was built without it");
    return PEAL_ERR_UNSUPPORTED;
}

#define NEVER_CALLED(declaration) \
    declaration                   \
    {                             \
        abort();                  \
    }
NEVER_CALLED(void network_close(struct network *network))
NEVER_CALLED(bool network_progress(struct network *network))
NEVER_CALLED(void network_catch_up(struct network *network))
NEVER_CALLED(bool network_has_links(const struct network *network))
NEVER_CALLED(uint64_t network_arm(struct network *network))
NEVER_CALLED(int network_fd(const struct network *network))
NEVER_CALLED(peal_status link_open(struct network *network, struct channel *channel, int socket,
                                   uint32_t slot, void **card, size_t *card_size))
NEVER_CALLED(peal_status link_connect(struct link *link, const void *card, size_t card_size))
NEVER_CALLED(bool link_is_ready(const struct link *link))
NEVER_CALLED(peal_connection_route link_route(const struct link *link))
NEVER_CALLED(void link_close(struct link *link))
NEVER_CALLED(void link_abandon(struct link *link))
NEVER_CALLED(void link_send(struct link *link))
NEVER_CALLED(void link_send_long(struct link *link, size_t offset, size_t size))
NEVER_CALLED(bool link_is_sending(const struct link *link))
NEVER_CALLED(void link_refresh(struct link *link))
NEVER_CALLED(bool link_has_message(struct link *link))
NEVER_CALLED(bool link_has_long(const struct link *link, size_t size))
NEVER_CALLED(void link_consumed(struct link *link, size_t long_size))
NEVER_CALLED(bool link_is_quiet(const struct link *link))

// NOLINTEND(misc-unused-parameters)
#endif
