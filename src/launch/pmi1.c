/* A PMI-1 client, for pealrun and MPICH's mpiexec.hydra.
 *
 * PMI's values are short strings. So ours are sent as hexadecimal fragments under the keys
 * NAME.PE.0, NAME.PE.1 and so on. Every fragment but the last starts with MORE_FOLLOWS. */
#include "base/clock.h"
#include "base/environment.h"
#include "base/log.h"
#include "base/wait_outside.h"
#include "base/wait_table.h"
#include "launch/backend.h"
#include "launch/mpi.h"
#include "launch/pmi_wire.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

#define MORE_FOLLOWS '+'
#define LAST_FRAGMENT '.'
/* Keeps a whole put within the 1024-byte line that every server accepts. */
#define FRAGMENT_MAX 320

/* The socket is never closed, since another thread may be about to abort through it. */
static struct {
    int socket, pe;
    bool is_pealrun, in_barrier;
    size_t key_max, fragment_max;
    char kvsname[PMI_KVSNAME_MAX];
    struct pmi_reader reader;
} server;

/* A PE's child inherits PMI_FD without the socket, and may reuse that number. So check that it is
 * one end of a socket pair, as launchers pass. */
static int find_socket(void)
{
    int fd = environment_number("PMI_FD");
    struct sockaddr_un peer = {0};
    socklen_t length = sizeof peer;
    if (fd < 0 || getpeername(fd, (struct sockaddr *)&peer, &length) != 0)
        return -1;
    return peer.sun_family == AF_UNIX && length == sizeof peer.sun_family ? fd : -1;
}

static bool poll_socket(short events, uint64_t timeout_ns)
{
    struct timespec timeout = clock_timespec(timeout_ns);
    return ppoll(&(struct pollfd){server.socket, events, 0}, 1, &timeout, NULL) > 0;
}

/* A local socket takes a line this short in one write, so a thread that sends without the lock
 * cannot split another's request. On failure we shut down reading, so that a thread that awaits a
 * reply notices. */
static bool PRINTF_LIKE(1) send_line(const char *format, ...)
{
    char line[PMI_LINE_MAX];
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    size_t sent = 0;
    while (sent < length) {
        ssize_t count = send(server.socket, line + sent, length - sent, MSG_NOSIGNAL);
        if (count >= 0)
            sent += (size_t)count;
        else if (errno == EAGAIN)
            poll_socket(POLLOUT, SECOND);
        else if (errno != EINTR)
            break;
    }
    if (sent < length)
        shutdown(server.socket, SHUT_RD);
    return sent == length;
}

/* Reads without blocking. True if any bytes came. */
static bool receive_bytes(void)
{
    size_t room;
    char *space = pmi_reader_space(&server.reader, &room);
    ssize_t count = recv(server.socket, space, room, MSG_DONTWAIT);
    if (count > 0)
        pmi_reader_add(&server.reader, (size_t)count);
    if (count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN)) {
        mpi_explain_lost_socket();
        log_fatal("the launcher has gone");
    }
    return count > 0;
}

static bool is_success(const struct pmi_message *reply)
{
    const char *code = pmi_field(reply, "rc");
    return !code || strcmp(code, "0") == 0;
}

/* Whether the reply `command` has come. The end of a barrier may arrive ahead of any other reply;
 * it is then recorded and skipped. */
static bool take_reply(const char *command, struct pmi_message *reply)
{
    enum pmi_result result;
    while ((result = pmi_reader_next(&server.reader, reply)) != PMI_INCOMPLETE || receive_bytes()) {
        if (result == PMI_INCOMPLETE)
            continue;
        if (result == PMI_MALFORMED)
            log_fatal("PMI: the launcher sent a malformed line in place of %s", command);
        bool ends_barrier = server.in_barrier && strcmp(reply->command, "barrier_out") == 0;
        if (ends_barrier && !is_success(reply))
            log_fatal("PMI: the launcher's barrier failed");
        if (ends_barrier)
            server.in_barrier = false;
        if (strcmp(reply->command, command) == 0)
            return true;
        if (!ends_barrier)
            log_fatal("PMI: the launcher sent %s in place of %s", reply->command, command);
    }
    return false;
}

/* Waits for the reply, and returns whether it reports success. */
static bool await_reply(const char *command, struct pmi_message *reply)
{
    for (uint64_t since = clock_now(); !take_reply(command, reply);)
        wait_outside_for_input(server.socket, "a request to the launcher", "its answer", since);
    return is_success(reply);
}

static void await_success(const char *command, struct pmi_message *reply)
{
    if (await_reply(command, reply))
        return;
    const char *reason = pmi_field(reply, "msg");
    log_fatal("PMI: the launcher's %s is a refusal: %s", command, reason ? reason : "no reason");
}

static long need_number(const char *what, const char *text, long least, long most)
{
    long number;
    if (!pmi_number(text, least, most, &number))
        log_fatal("PMI: the launcher's %s is %s, not a number from %ld to %ld", what,
                  text ? text : "missing", least, most);
    return number;
}

static void query_limits(void)
{
    struct pmi_message reply;
    send_line("cmd=get_maxes\n");
    await_success("maxes", &reply);
    long key_max = need_number("keylen_max", pmi_field(&reply, "keylen_max"), 2, LONG_MAX);
    long value_max = need_number("vallen_max", pmi_field(&reply, "vallen_max"), 4, LONG_MAX);
    server.key_max = size_min((size_t)key_max, PMI_KEY_MAX);
    /* Two digits a byte, after the fragment's first character and the terminator. */
    server.fragment_max = size_min((size_t)(value_max - 2) / 2, FRAGMENT_MAX);
}

static void query_kvsname(void)
{
    struct pmi_message reply;
    send_line("cmd=get_my_kvsname\n");
    await_success("my_kvsname", &reply);
    const char *name = pmi_field(&reply, "kvsname");
    if (!name || strlen(name) >= sizeof server.kvsname)
        log_fatal("PMI: the launcher's kvsname is missing or too long");
    memcpy(server.kvsname, name, strlen(name) + 1);
    server.is_pealrun = strncmp(name, PMI_PEALRUN_KVSNAME, strlen(PMI_PEALRUN_KVSNAME)) == 0;
}

static bool pmi1_present(void)
{
    return find_socket() >= 0;
}

static const char *pmi1_open(int *pe, int *n_pes)
{
    server.socket = find_socket();
    fcntl(server.socket, F_SETFD, FD_CLOEXEC);
    *n_pes = (int)need_number("PMI_SIZE", environment_get("PMI_SIZE"), 1, INT_MAX);
    *pe = server.pe = (int)need_number("PMI_RANK", environment_get("PMI_RANK"), 0, *n_pes - 1);

    struct pmi_message reply;
    send_line("cmd=init pmi_version=1 pmi_subversion=1\n");
    await_success("response_to_init", &reply);
    query_limits();
    query_kvsname();
    if (server.is_pealrun)
        wait_table_open(environment_number(WAIT_TABLE_VARIABLE), *pe, *n_pes);
    return server.is_pealrun ? "pealrun" : "PMI-1";
}

static void make_key(char key[PMI_KEY_MAX], const char *name, int pe, size_t fragment)
{
    if ((size_t)snprintf(key, PMI_KEY_MAX, "%s.%d.%zu", name, pe, fragment) >= server.key_max)
        log_fatal("PMI: the key %s is too long for this launcher", key);
}

static void pmi1_put(const char *name, const void *value, size_t size)
{
    const char *rest = value;
    for (size_t fragment = 0;; fragment++) {
        char key[PMI_KEY_MAX], digits[2 * FRAGMENT_MAX + 1];
        size_t count = size_min(size, server.fragment_max);
        make_key(key, name, server.pe, fragment);
        pmi_hex_encode(digits, rest, count);

        struct pmi_message reply;
        send_line("cmd=put kvsname=%s key=%s value=%c%s\n", server.kvsname, key,
                  count < size ? MORE_FOLLOWS : LAST_FRAGMENT, digits);
        await_success("put_result", &reply);
        if (count == size)
            return;
        rest += count;
        size -= count;
    }
}

static void *pmi1_get(int pe, const char *name, size_t *size)
{
    char *value = NULL;
    *size = 0;
    for (size_t fragment = 0;; fragment++) {
        char key[PMI_KEY_MAX];
        make_key(key, name, pe, fragment);
        struct pmi_message reply;
        send_line("cmd=get kvsname=%s key=%s\n", server.kvsname, key);
        if (!await_reply("get_result", &reply)) {
            free(value);
            return NULL;
        }

        value = must_realloc(value, *size + FRAGMENT_MAX);
        const char *text = pmi_field(&reply, "value");
        size_t count;
        if (!text || (text[0] != MORE_FOLLOWS && text[0] != LAST_FRAGMENT) ||
            !pmi_hex_decode(text + 1, value + *size, FRAGMENT_MAX, &count))
            log_fatal("PMI: the value of %s is malformed", key);
        *size += count;
        if (text[0] == LAST_FRAGMENT)
            return value;
    }
}

static void pmi1_fence_start(void)
{
    server.in_barrier = true;
    send_line("cmd=barrier_in\n");
}

static bool pmi1_fence_ended(void)
{
    struct pmi_message reply;
    return !server.in_barrier || take_reply("barrier_out", &reply);
}

static void pmi1_fence_sleep(uint64_t ns)
{
    poll_socket(POLLIN, ns);
}

static void pmi1_close(void)
{
    struct pmi_message reply;
    if (send_line("cmd=finalize\n"))
        await_success("finalize_ack", &reply);
}

static void pmi1_set_running(bool running)
{
    wait_table_set_started(false);
    if (server.is_pealrun && !send_line("cmd=" PMI_PEALRUN_RUNNING " value=%d\n", running))
        mpi_explain_lost_socket();
}

static bool pmi1_alive(void)
{
    if (!poll_socket(POLLRDHUP, 0))
        return true;
    mpi_explain_lost_socket();
    return false;
}

static void pmi1_abort(int status)
{
    send_line("cmd=abort exitcode=%d\n", status);
}

const struct launch_backend launch_pmi1 = {
    .present = pmi1_present,
    .open = pmi1_open,
    .put = pmi1_put,
    .get = pmi1_get,
    .fence_start = pmi1_fence_start,
    .fence_ended = pmi1_fence_ended,
    .fence_sleep = pmi1_fence_sleep,
    .close = pmi1_close,
    .set_running = pmi1_set_running,
    .alive = pmi1_alive,
    .abort = pmi1_abort,
};
