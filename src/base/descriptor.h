/* Passing file descriptors over a local socket (SCM_RIGHTS). */
#ifndef PEAL_BASE_DESCRIPTOR_H
#define PEAL_BASE_DESCRIPTOR_H

#include <stdbool.h>
#include <sys/uio.h>

#define DESCRIPTORS_MAX 2 /* in one message */

/* One sendmsg, with `n_fds` descriptors attached and no SIGPIPE. Descriptors count against the
 * open-file limit until they are received; past that limit it fails with ETOOMANYREFS. */
ssize_t descriptors_send(int socket, struct iovec *parts, size_t n_parts, const int *fds,
                         size_t n_fds);

/* One recvmsg. Stores up to `max_fds` descriptors, close-on-exec, and leaves the rest of `fds`
 * alone. Sets *dropped, unless NULL, to whether any was lost, as happens at the open-file limit. */
ssize_t descriptors_receive(int socket, struct iovec buffer, int *fds, size_t max_fds,
                            bool *dropped);

/* Ignores a negative descriptor, and preserves errno. */
void descriptor_close(int fd);

#endif
