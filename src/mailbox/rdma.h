/* Moves links to RDMA, through UCX, which is loaded only on a host that has an RDMA port.
 *
 * The server's welcome carries its RDMA address: a token for the link, then its UCX address. The
 * client sends its own address over RDMA and not over the socket, so a client that has only TCP
 * cannot get a byte to the server's UCX. The link uses its socket until that exchange is over. */
#ifndef PEAL_MAILBOX_RDMA_H
#define PEAL_MAILBOX_RDMA_H

#include "mailbox/link.h"

/* A server has one, and so has each client. None is shared with a job in the same process. */
struct rdma_worker;

/* Uses the RDMA ports that go with the socket's own address. NULL if there are none that work. */
struct rdma_worker *rdma_open(int socket);

/* Each of its links must have been closed or detached. */
void rdma_close(struct rdma_worker *rdma);

/* Moves data, and rings the doorbell of each link that got a frame. True if anything happened. */
bool rdma_progress(struct rdma_worker *rdma);

/* Arms the descriptor. Returns how many nanoseconds the caller may then sleep, which may be 0. */
uint64_t rdma_arm(struct rdma_worker *rdma);
int rdma_fd(const struct rdma_worker *rdma);

/* How many links have moved to RDMA. */
size_t rdma_link_count(const struct rdma_worker *rdma);

/* For a server: its RDMA address for one link, which the caller frees. NULL without memory. */
void *rdma_offer(struct rdma_worker *rdma, struct link *link, size_t *size);

/* For a client: starts to connect to that address. The attempt may fail later. */
void rdma_accept(struct rdma_worker *rdma, struct link *link, const void *address, size_t size);
bool rdma_is_connecting(const struct link *link);

#endif
