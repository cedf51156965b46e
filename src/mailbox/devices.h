/* Which network devices go with an address. UCX opens a port on every device that it is given. */
#ifndef PEAL_MAILBOX_DEVICES_H
#define PEAL_MAILBOX_DEVICES_H

#include <stdbool.h>

struct devices {
    bool loopback;
    char names[512]; /* as UCX_NET_DEVICES takes them */
};

/* The interface that has the socket's own address, and its RDMA ports; "all" for a wildcard
 * address. False if no interface has it. */
bool devices_of_socket(int socket, struct devices *devices);

#endif
