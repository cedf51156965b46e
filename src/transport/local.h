/* Handing memory to local PEs while a job starts. Descriptors pass over a nameless local socket,
 * which needs neither a file system nor the right to ptrace, and admits only the same user. */
#ifndef PEAL_TRANSPORT_LOCAL_H
#define PEAL_TRANSPORT_LOCAL_H

#include <stddef.h>

struct local_socket_name {
    char name[8];
};

/* For topology_discover. Every PE listens, since none knows yet whether it has local rank 0. Then
 * the others connect to the one that has, which is PE `first_pe` and listens on `first`. */
struct local_socket_name local_listen(void);
void local_connect(int rank, int count, int first_pe, struct local_socket_name first);
void local_disconnect(void);

/* Collective on the host. The PE with local rank `owner` gives a descriptor, or -1 for none. Each
 * PE gets its own copy to close, or -1. */
int local_share_fd(int owner, int fd);

/* Collective on the host. Maps one piece of zeroed memory in every local PE, and sets *size to the
 * size that local rank 0 gave. It has an equal part for each, and this PE's part starts on a
 * multiple of `alignment`. */
void *local_map_shared(const char *label, size_t *size, size_t alignment);

#endif
