#include "transport/local.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/descriptor.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/resources.h"
#include "base/text.h"
#include "base/wait_outside.h"
#include "launch/launch.h"

/* Linux names an unbound socket with a zero byte and five digits. */
#define ADDRESS_LENGTH (sizeof(sa_family_t) + 6)

static int my_rank, n_local = 1; /* a job of one PE never connects */
static int listener = -1;
static int *sockets; /* by local rank; rank 0 has one to each PE, the rest only sockets[0] */

static _Noreturn void fail(const char *step)
{
    int error = errno;
    if (error == ECONNRESET || error == ECONNREFUSED || error == EPIPE)
        sleep(1); /* a local PE has failed, so let it report the cause first */
    log_fatal("cannot share memory with this host's other PEs: %s: %s", step,
              resources_cause(error).chars);
}

static _Noreturn void fail_for_size(const char *step, size_t size)
{
    int error = errno;
    log_fatal("cannot %s %s of memory to share among this host's %d PE%s: %s", step,
              text_amount(size).chars, n_local, text_plural((size_t)n_local),
              resources_cause(error).chars);
}

struct local_socket_name local_listen(void)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    socklen_t length = sizeof address;
    listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    if (listener < 0 || bind(listener, (struct sockaddr *)&address, sizeof(sa_family_t)) != 0 ||
        listen(listener, SOMAXCONN) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &length) != 0)
        fail("listen");
    struct local_socket_name name;
    memcpy(name.name, address.sun_path, sizeof name.name);
    return name;
}

static bool is_same_user(int connection)
{
    struct ucred peer;
    socklen_t length = sizeof peer;
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &length) == 0 &&
           peer.uid == geteuid();
}

static void send_word(int connection, int word, int fd)
{
    struct iovec body = {&word, sizeof word};
    /* Descriptors in flight count against the user's limit until they are received. */
    for (int tries = 0; descriptors_send(connection, &body, 1, &fd, fd >= 0) < 0; tries++) {
        if (errno != EINTR && (errno != ETOOMANYREFS || tries > 30000))
            fail("send");
        usleep(1000);
    }
}

static void await_local_pe(int connection)
{
    uint64_t since = clock_now();
    while (!wait_outside_for_input(connection, "initialization", "another PE of this host", since))
        launch_require();
}

static int receive_word(int connection, int *fd)
{
    await_local_pe(connection);
    int word;
    bool dropped;
    *fd = -1;
    struct iovec body = {&word, sizeof word};
    ssize_t got = TEMP_FAILURE_RETRY(descriptors_receive(connection, body, fd, 1, &dropped));
    if (got != sizeof word || dropped) {
        if (got >= 0)
            errno = got ? EMFILE : ECONNRESET;
        fail("receive");
    }
    return word;
}

static void accept_local_pes(void)
{
    for (int connected = 1; connected < n_local;) {
        await_local_pe(listener);
        int connection = (int)TEMP_FAILURE_RETRY(accept4(listener, NULL, NULL, SOCK_CLOEXEC)),
            unused;
        if (connection < 0)
            fail("accept");
        int rank = is_same_user(connection) ? receive_word(connection, &unused) : 0;
        if (rank > 0 && rank < n_local && sockets[rank] < 0) {
            sockets[rank] = connection;
            connected++;
        } else {
            close(connection);
        }
    }
}

static void connect_to_first(int first_pe, struct local_socket_name first)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    memcpy(address.sun_path, first.name, sizeof first.name);
    int connection = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    if (connection < 0 ||
        TEMP_FAILURE_RETRY(connect(connection, (struct sockaddr *)&address, ADDRESS_LENGTH)))
        fail("connect");
    if (!is_same_user(connection))
        log_fatal("PE %d, on this host, runs as another user", first_pe);
    send_word(connection, my_rank, -1);
    sockets[0] = connection;
}

void local_connect(int rank, int count, int first_pe, struct local_socket_name first)
{
    my_rank = rank;
    n_local = count;
    sockets = must_calloc((size_t)n_local, sizeof *sockets);
    memset(sockets, -1, (size_t)n_local * sizeof *sockets);
    if (rank == 0)
        accept_local_pes();
    else
        connect_to_first(first_pe, first);
    close(listener);
}

void local_disconnect(void)
{
    for (int rank = 0; sockets && rank < n_local; rank++)
        descriptor_close(sockets[rank]);
    free(sockets);
    sockets = NULL;
}

int local_share_fd(int owner, int fd)
{
    int copy = -1;
    if (my_rank != owner)
        receive_word(sockets[my_rank == 0 ? owner : 0], &copy);
    else if (fd >= 0 && (copy = fcntl(fd, F_DUPFD_CLOEXEC, 0)) < 0)
        fail("dup");

    if (my_rank == 0) {
        for (int rank = 1; rank < n_local; rank++)
            if (rank != owner)
                send_word(sockets[rank], owner, copy);
    } else if (my_rank == owner) {
        send_word(sockets[0], owner, copy);
    }
    return copy;
}

void *local_map_shared(const char *label, size_t *size, size_t alignment)
{
    int created = my_rank == 0 ? memory_create(label, *size) : -1;
    if (my_rank == 0 && created < 0)
        fail_for_size("create", *size);
    int fd = local_share_fd(0, created);
    descriptor_close(created);

    struct stat file;
    if (fstat(fd, &file) != 0)
        fail("fstat");
    *size = (size_t)file.st_size;
    void *memory = memory_map(fd, *size, *size / (size_t)n_local * (size_t)my_rank, alignment);
    if (!memory)
        fail_for_size("map", *size);
    close(fd);
    /* Most of it is never touched, and a core dump would touch it all. */
    madvise(memory, *size, MADV_DONTDUMP);
    return memory;
}
