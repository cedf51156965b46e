/* A process maps a server's porch once, however many connections it has to that server, so that
 * their doorbells cost one entry of the TLB. */
#ifndef PEAL_MAILBOX_PORCH_H
#define PEAL_MAILBOX_PORCH_H

#include <peal.h>

#include "mailbox/protocol.h"

/* Fails with PEAL_ERR_PROTOCOL if the porch has no such slot, or with PEAL_ERR_MEMORY. */
peal_status porch_map(int fd, size_t slot, struct porch **porch);
void porch_unmap(struct porch *porch);

#endif
