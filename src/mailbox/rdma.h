/* RDMA for links, through UCX, which is loaded only where there is an RDMA port.
 *
 * The server's welcome carries a card with its UCX address. The client sends its own address over
 * RDMA, not over the socket, so a client that has only TCP never gets a byte to the server's UCX.
 * Until the two have greeted each other that way, the link stays on its socket. */
#ifndef PEAL_MAILBOX_RDMA_H
#define PEAL_MAILBOX_RDMA_H

#include "mailbox/link.h"

struct rdma_worker; /* a UCX worker: a server has one, and so has each client */

/* Uses the RDMA ports that go with the socket's own address. NULL if there are none that work. */
struct rdma_worker *rdma_open(int socket);

/* After every link has been closed or has withdrawn. */
void rdma_close(struct rdma_worker *rdma);

/* Moves data, and rings the doorbell of each link that has news. True if anything happened. */
bool rdma_progress(struct rdma_worker *rdma);

/* Arms the descriptor. Returns how many nanoseconds the caller may then sleep, which may be 0. */
uint64_t rdma_arm(struct rdma_worker *rdma);
int rdma_fd(const struct rdma_worker *rdma);

/* How many links have moved to RDMA. */
size_t rdma_link_count(const struct rdma_worker *rdma);

/* A server's card for one link, for the caller to free. NULL if there is no memory. */
void *rdma_offer(struct rdma_worker *rdma, struct link *link, size_t *rdma_address_size);

/* A client's answer to it. PEAL_PENDING from rdma_status means that progress may yet connect it. */
void rdma_accept(struct rdma_worker *rdma, struct link *link, const void *rdma_address,
                 size_t rdma_address_size);
peal_status rdma_status(const struct link *link);

/* Leaves the link on its socket, after an attempt that did not connect. */
void rdma_cancel(struct link *link);

#endif
