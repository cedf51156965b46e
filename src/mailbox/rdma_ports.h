/* Which RDMA ports go with an address. */
#ifndef PEAL_MAILBOX_RDMA_PORTS_H
#define PEAL_MAILBOX_RDMA_PORTS_H

#include <stdbool.h>

#define PORT_LIST_MAX 512

/* The active ports of the interface that has the socket's own address, or of every interface for a
 * wildcard address, in the form of UCX_NET_DEVICES. If that variable names devices, the RDMA ports
 * among those instead. False if there is none, as on loopback. */
bool rdma_ports_of_socket(int socket, char ports[PORT_LIST_MAX]);

#endif
