/* A process maps a server's doorbell page once, however many connections it has to that server, so
 * that their doorbells cost one TLB entry. */
#ifndef PEAL_MAILBOX_DOORBELL_PAGE_H
#define PEAL_MAILBOX_DOORBELL_PAGE_H

#include <peal.h>

#include "mailbox/protocol.h"

/* Fails with PEAL_ERR_PROTOCOL if the page has no such slot, or with PEAL_ERR_MEMORY. */
peal_status doorbell_page_map(int fd, size_t slot, struct doorbell_page **doorbell_page);
void doorbell_page_unmap(struct doorbell_page *doorbell_page);

#endif
