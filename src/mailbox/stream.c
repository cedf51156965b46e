#include "mailbox/stream.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/log.h"
#include "base/resources.h"
#include "base/settings.h"
#include "mailbox/process.h"

#define LOCAL_PREFIX "peal-mailbox/"
#define LOCAL_NAME_MAX 90
#define MAX_UNSENT (128 << 10)
#if !defined(SO_PASSRIGHTS) && (defined(__x86_64__) || defined(__aarch64__))
#define SO_PASSRIGHTS 83 /* Linux 6.16 */
#endif

bool address_is_local(const char *address)
{
    return !strchr(address, ':');
}

static peal_status status_of_errno(void)
{
    switch (errno) {
    case EADDRINUSE:
        return PEAL_ERR_IN_USE;
    case ECONNREFUSED:
    case ECONNRESET:
    case EHOSTUNREACH:
    case ENETUNREACH:
    case ETIMEDOUT:
        return PEAL_ERR_GONE;
    default:
        return PEAL_ERR_SYSTEM;
    }
}

static void set_option(int socket, int level, int name, int value)
{
    setsockopt(socket, level, name, &value, sizeof value);
}

static int open_socket(int family)
{
    int fd;
    do
        fd = socket(family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    while (fd < 0 && errno == EMFILE && files_raise_limit());
    if (fd >= 0 && files_make_room(fd))
        return fd;
    if (fd >= 0 || errno == EMFILE) {
        descriptor_close(fd);
        log_line("the open-file limit, %llu, is too low for another mailbox connection",
                 (unsigned long long)resources_limit(RLIMIT_NOFILE).rlim_max);
        errno = EMFILE;
    }
    return -1;
}

/* An abstract name leaves no file, and is free again the moment that its owner dies. */
static socklen_t local_address(const char *name, struct sockaddr_un *address)
{
    if (!*name || strlen(name) > LOCAL_NAME_MAX)
        return 0;
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    int length =
        snprintf(address->sun_path + 1, sizeof address->sun_path - 1, LOCAL_PREFIX "%s", name);
    return (socklen_t)offsetof(struct sockaddr_un, sun_path) + 1 + (socklen_t)length;
}

/* A host that cannot be found gives `unknown`. */
static peal_status resolve(const char *address, peal_status unknown, struct addrinfo **found)
{
    const char *port = strrchr(address, ':') + 1;
    size_t digits = strspn(port, "0123456789"), length = (size_t)(port - 1 - address);
    if (digits == 0 || digits > 5 || port[digits] || strtoul(port, NULL, 10) > UINT16_MAX ||
        length > 255)
        return PEAL_ERR_ARGUMENT;
    bool bracketed = length > 2 && address[0] == '[' && address[length - 1] == ']';
    if (!bracketed && memchr(address, ':', length))
        return PEAL_ERR_ARGUMENT;
    char host[ADDRESS_MAX] = "127.0.0.1";
    if (length)
        (void)snprintf(host, sizeof host, "%.*s", (int)length - 2 * bracketed, address + bracketed);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    return getaddrinfo(host, port, &hints, found) == 0 ? PEAL_OK : unknown;
}

static peal_status listen_at(const struct sockaddr *address, socklen_t length, int *listener)
{
    int fd = open_socket(address->sa_family);
    if (fd < 0)
        return PEAL_ERR_SYSTEM;
    set_option(fd, SOL_SOCKET, SO_REUSEADDR, 1);
#ifdef SO_PASSRIGHTS
    /* Closing a descriptor that a client pushed at us can block for as long as it likes. */
    if (address->sa_family == AF_UNIX)
        set_option(fd, SOL_SOCKET, SO_PASSRIGHTS, 0);
#endif
    if (bind(fd, address, length) != 0 || listen(fd, MAX_CLIENTS) != 0) {
        descriptor_close(fd);
        return status_of_errno();
    }
    *listener = fd;
    return PEAL_OK;
}

static void describe(int listener, char bound[ADDRESS_MAX])
{
    struct sockaddr_storage address = {0};
    socklen_t length = sizeof address;
    char host[128] = "", port[8] = "";
    getsockname(listener, (struct sockaddr *)&address, &length);
    getnameinfo((struct sockaddr *)&address, length, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    (void)snprintf(bound, ADDRESS_MAX, strchr(host, ':') ? "[%s]:%s" : "%s:%s", host, port);
}

peal_status stream_listen(const char *address, int *listener, char bound[ADDRESS_MAX])
{
    if (address_is_local(address)) {
        struct sockaddr_un local;
        socklen_t length = local_address(address, &local);
        (void)snprintf(bound, ADDRESS_MAX, "%s", address);
        return length ? listen_at((struct sockaddr *)&local, length, listener) : PEAL_ERR_ARGUMENT;
    }
    struct addrinfo *found;
    peal_status status = resolve(address, PEAL_ERR_ARGUMENT, &found);
    if (status != PEAL_OK)
        return status;
    /* IPv4 if the name has both, since more clients can reach that. */
    const struct addrinfo *chosen = found;
    for (const struct addrinfo *next = found->ai_next; next; next = next->ai_next)
        if (chosen->ai_family != AF_INET && next->ai_family == AF_INET)
            chosen = next;
    status = listen_at(chosen->ai_addr, chosen->ai_addrlen, listener);
    freeaddrinfo(found);
    if (status == PEAL_OK)
        describe(*listener, bound);
    return status;
}

static peal_status connect_to(const struct sockaddr *address, socklen_t length,
                              const struct wait_reason *reason, uint64_t deadline, int *socket)
{
    int fd = open_socket(address->sa_family);
    if (fd < 0)
        return PEAL_ERR_SYSTEM;
    while (connect(fd, address, length) != 0 && errno != EISCONN) {
        bool waiting = errno == EINPROGRESS || errno == EALREADY, queue_full = errno == EAGAIN;
        if ((!waiting && !queue_full) || clock_now() >= deadline) {
            descriptor_close(fd);
            return waiting || queue_full ? PEAL_ERR_TIMEOUT : status_of_errno();
        }
        if (waiting)
            sleep_on(reason, fd, -1, POLLOUT, deadline);
        else
            sleep_on(reason, -1, -1, 0, clock_now() + MILLISECOND);
    }
    *socket = fd;
    return PEAL_OK;
}

peal_status stream_connect(const char *address, const struct wait_reason *reason, uint64_t deadline,
                           int *socket)
{
    if (address_is_local(address)) {
        struct sockaddr_un local;
        socklen_t length = local_address(address, &local);
        return length ? connect_to((struct sockaddr *)&local, length, reason, deadline, socket)
                      : PEAL_ERR_ARGUMENT;
    }
    struct addrinfo *found;
    peal_status status = resolve(address, PEAL_ERR_GONE, &found);
    if (status != PEAL_OK)
        return status;
    status = PEAL_ERR_GONE;
    for (const struct addrinfo *next = found; next && status != PEAL_OK; next = next->ai_next)
        status = connect_to(next->ai_addr, next->ai_addrlen, reason, deadline, socket);
    freeaddrinfo(found);
    if (status == PEAL_OK)
        stream_configure_tcp(*socket);
    return status;
}

static int silence_seconds(void)
{
    return (int)size_min(setting_number(SETTING_LINK_TIMEOUT), 86400);
}

void stream_configure_tcp(int socket)
{
    set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
    /* Otherwise the kernel would hold megabytes for each peer that does not read. */
    set_option(socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, MAX_UNSENT);
    int quarter = (silence_seconds() + 3) / 4;
    set_option(socket, SOL_SOCKET, SO_KEEPALIVE, quarter > 0);
    if (quarter == 0)
        return;
    set_option(socket, IPPROTO_TCP, TCP_KEEPIDLE, quarter);
    set_option(socket, IPPROTO_TCP, TCP_KEEPINTVL, quarter);
    set_option(socket, IPPROTO_TCP, TCP_KEEPCNT, 3);
}

void stream_acknowledge_at_once(int socket)
{
    set_option(socket, IPPROTO_TCP, TCP_QUICKACK, 1);
}

/* TCP_USER_TIMEOUT would also end a connection whose reader is alive but has a full buffer. We tell
 * the two apart: a live host answers window probes, and needs no retransmissions. */
bool stream_is_silent(int socket, struct inactivity_timer *timer, uint64_t acknowledged)
{
    struct tcp_info info;
    unsigned seconds = (unsigned)silence_seconds();
    if (seconds == 0 || inactivity_is_within(timer, acknowledged, seconds * SECOND) ||
        getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info}) != 0)
        return false;
    return info.tcpi_retransmits > 1 ||
           (info.tcpi_probes > 1 && info.tcpi_last_ack_recv / 1000 >= seconds);
}

uint32_t stream_user(int socket)
{
    struct ucred peer;
    socklen_t length = sizeof peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &length) == 0 ? peer.uid : UINT32_MAX;
}

bool stream_send(int socket, struct handshake step, const void *rdma_address, const int *fds)
{
    step.magic = PROTOCOL_MAGIC;
    step.version = PROTOCOL_VERSION;
    struct iovec parts[] = {{&step, sizeof step}, {(void *)rdma_address, step.rdma_address_size}};
    /* A new socket's buffer has room for all of it. Descriptors in flight count against the
     * open-file limit. */
    ssize_t sent;
    do
        sent = descriptors_send(socket, parts, COUNT_OF(parts), fds, fds ? HANDSHAKE_FDS : 0);
    while (sent < 0 && errno == ETOOMANYREFS && files_raise_limit());
    return sent == (ssize_t)(sizeof step + step.rdma_address_size);
}

peal_status stream_read(int socket, void *buffer, size_t size, size_t *done, int *fds)
{
    while (*done < size) {
        struct iovec rest = {(char *)buffer + *done, size - *done};
        size_t max_fds = fds && fds[0] < 0 ? HANDSHAKE_FDS : 0;
        ssize_t got = descriptors_receive(socket, rest, fds, max_fds, NULL);
        if (got <= 0)
            return got < 0 && errno == EAGAIN ? PEAL_PENDING : PEAL_ERR_GONE;
        *done += (size_t)got;
    }
    return PEAL_OK;
}

bool handshake_is_ours(const struct handshake *step, size_t done)
{
    static const struct handshake ours = {.magic = PROTOCOL_MAGIC, .version = PROTOCOL_VERSION};
    return memcmp(step, &ours, size_min(done, offsetof(struct handshake, status))) == 0 &&
           (done < sizeof *step || step->rdma_address_size <= MAX_RDMA_ADDRESS);
}

bool stream_wake(int socket)
{
    /* If the socket is full, it already holds a wake-up. */
    return send(socket, "", 1, MSG_NOSIGNAL) == 1 || (errno != EPIPE && errno != ECONNRESET);
}

bool stream_drain(int socket)
{
    char bytes[1024];
    ssize_t got = recv(socket, bytes, sizeof bytes, 0);
    return got > 0 || (got < 0 && errno == EAGAIN);
}

bool stream_has_hung_up(int socket)
{
    return poll(&(struct pollfd){socket, POLLRDHUP, 0}, 1, 0) > 0;
}

void stream_close(int socket)
{
    if (socket < 0)
        return;
    int before = errno;
    shutdown(socket, SHUT_RDWR);
    close(socket);
    errno = before;
}
