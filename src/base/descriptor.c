#include "base/descriptor.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

union control {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(DESCRIPTORS_MAX * sizeof(int))];
};

ssize_t descriptors_send(int socket, struct iovec *parts, size_t n_parts, const int *fds,
                         size_t n_fds)
{
    union control control = {.bytes = {0}};
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = n_parts};
    if (n_fds) {
        message.msg_control = &control;
        message.msg_controllen = CMSG_SPACE(n_fds * sizeof *fds);
        control.header.cmsg_len = CMSG_LEN(n_fds * sizeof *fds);
        control.header.cmsg_level = SOL_SOCKET;
        control.header.cmsg_type = SCM_RIGHTS;
        memcpy(CMSG_DATA(&control.header), fds, n_fds * sizeof *fds);
    }
    return sendmsg(socket, &message, MSG_NOSIGNAL);
}

ssize_t descriptors_receive(int socket, struct iovec buffer, int *fds, size_t max_fds,
                            bool *dropped)
{
    union control control = {.bytes = {0}};
    struct msghdr message = {.msg_iov = &buffer, .msg_iovlen = 1};
    if (max_fds) {
        message.msg_control = &control;
        /* Not CMSG_SPACE: the kernel would use its padding for one more descriptor. */
        message.msg_controllen = CMSG_LEN(max_fds * sizeof *fds);
    }
    ssize_t got = recvmsg(socket, &message, MSG_CMSG_CLOEXEC);
    if (max_fds && got > 0 && control.header.cmsg_type == SCM_RIGHTS)
        memcpy(fds, CMSG_DATA(&control.header), control.header.cmsg_len - CMSG_LEN(0));
    if (dropped)
        *dropped = message.msg_flags & MSG_CTRUNC;
    return got;
}

void descriptor_close(int fd)
{
    int saved_errno = errno;
    if (fd >= 0)
        close(fd);
    errno = saved_errno;
}
