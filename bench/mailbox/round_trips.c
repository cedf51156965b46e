/* The mailbox itself, and plain sockets with epoll. One process holds all the clients. */
#include "cases.h"
#include "job.h"
#include "pace.h"
#include "partner.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <peal/mailbox.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#define TIMEOUT_NS INT64_C(60000000000)

enum {
    IN_FLIGHT = 64,
    ADDRESS_SIZE = 64
};

struct crowd {
    size_t count;
    char address[ADDRESS_SIZE];
    struct partner server, socket_server;
    peal_connection *connections[MAX_CLIENTS];
    int sockets[MAX_CLIENTS];
};

static struct crowd crowd;

static void require(peal_status status, const char *what)
{
    if (status != PEAL_OK)
        bench_fail("cannot %s: %s", what, peal_status_string(status));
}

static void serve_mailbox(struct partner parent, void *unused)
{
    (void)unused;
    peal_mailbox *mailbox;
    peal_mailbox_options options = {.size = sizeof options, .max_clients = (uint32_t)crowd.count};
    peal_status status = peal_mailbox_listen(crowd.address, &options, &mailbox);
    if (status == PEAL_OK)
        snprintf(crowd.address, ADDRESS_SIZE, "%s", peal_mailbox_address(mailbox));
    partner_tell(parent, &status, sizeof status);
    partner_tell(parent, crowd.address, ADDRESS_SIZE);
    const peal_mailbox_event *event;
    while (status == PEAL_OK &&
           (status = peal_mailbox_receive(mailbox, PEAL_MAILBOX_FOREVER, &event)) == PEAL_OK)
        if (event->kind == PEAL_MAILBOX_MESSAGE)
            peal_mailbox_reply(mailbox, event->client, event->data, event->size);
}

static void start_server(size_t count, bool over_tcp)
{
    need_open_files(count);
    crowd.count = count;
    snprintf(crowd.address, ADDRESS_SIZE, over_tcp ? ":0" : "peal-bench-%d", getpid());
    crowd.server = partner_start(serve_mailbox, NULL);
    peal_status status;
    partner_hear(crowd.server, &status, sizeof status);
    require(status, "start a mailbox");
    partner_hear(crowd.server, crowd.address, ADDRESS_SIZE);
}

static void connect_all(uint32_t flags)
{
    peal_connection_options options = {.size = sizeof options, .flags = flags};
    for (size_t i = 0; i < crowd.count; i++)
        require(peal_connection_open(crowd.address, &options, TIMEOUT_NS, &crowd.connections[i]),
                "connect");
}

static void stop_server(void)
{
    for (size_t i = 0; i < crowd.count; i++)
        peal_connection_close(crowd.connections[i]);
    partner_stop(crowd.server);
}

static inline void send_request(size_t client, uint64_t serial)
{
    uint64_t message[MESSAGE_WORDS];
    write_message(message, serial);
    require(peal_connection_send(crowd.connections[client], message, sizeof message, TIMEOUT_NS),
            "send");
}

static inline uint64_t check_reply(size_t client, uint64_t serial)
{
    uint64_t message[MESSAGE_WORDS];
    size_t size;
    require(peal_connection_receive(crowd.connections[client], message, sizeof message, TIMEOUT_NS,
                                    &size),
            "receive");
    return size != sizeof message || message_is_wrong(message, serial);
}

static uint64_t ask_mailbox(void *unused, size_t client, uint64_t serial)
{
    (void)unused;
    send_request(client, serial);
    return check_reply(client, serial);
}

static struct bench_sample sample_mailbox(void *unused)
{
    return time_round_trips(ask_mailbox, unused, crowd.count);
}

/* Takes every ring once round, so that no round is the first to touch a page, then lets each
 * client settle to small messages. */
static uint64_t fill_rings(void)
{
    static char request[4000], reply[sizeof request];
    uint64_t wrong = 0;
    for (size_t i = 0; i < crowd.count * 9; i++) {
        size_t size;
        peal_connection *connection = crowd.connections[i / 9];
        memset(request, (int)i, sizeof request);
        require(peal_connection_send(connection, request, sizeof request, TIMEOUT_NS), "send");
        require(peal_connection_receive(connection, reply, sizeof reply, TIMEOUT_NS, &size),
                "receive");
        wrong += size != sizeof request || memcmp(request, reply, size) != 0;
    }
    for (size_t i = 0; i < crowd.count * 8; i++)
        wrong += ask_mailbox(NULL, i / 8, i);
    return wrong;
}

static void open_crowd(size_t count, bool over_tcp)
{
    start_server(count, over_tcp);
    connect_all(over_tcp ? PEAL_MAILBOX_NO_SHARED_MEMORY : 0);
    if (fill_rings())
        bench_fail("a reply was wrong");
}

static void measure_with_floor(const struct mailbox_case *present,
                               struct bench_sample (*sample)(void *))
{
    open_crowd(present->clients, false);
    bench_measure(
        &(struct bench_measurement){present->name, "ns", NULL, sample, floor_sample, NULL});
    stop_server();
}

void measure_round_trip(const struct mailbox_case *present)
{
    measure_with_floor(present, sample_mailbox);
}

static uint64_t ask_many(void *unused, size_t client, uint64_t serial)
{
    (void)unused;
    uint64_t wrong = 0;
    for (uint64_t i = 0; i < IN_FLIGHT; i++)
        send_request(client, serial * IN_FLIGHT + i);
    for (uint64_t i = 0; i < IN_FLIGHT; i++)
        wrong += check_reply(client, serial * IN_FLIGHT + i);
    return wrong;
}

static struct bench_sample sample_pipelined(void *unused)
{
    struct bench_sample sample = time_round_trips(ask_many, unused, crowd.count);
    sample.value /= IN_FLIGHT;
    return sample;
}

void measure_pipelined(const struct mailbox_case *present)
{
    measure_with_floor(present, sample_pipelined);
}

/* A Unix socket refuses the option, and needs none. */
static int without_delay(int socket)
{
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return socket;
}

static void serve_sockets(struct partner parent, void *listener)
{
    int epoll = epoll_create1(0);
    for (size_t i = 0; i < crowd.count; i++) {
        int socket = without_delay(accept(*(int *)listener, NULL, NULL));
        if (epoll_ctl(epoll, EPOLL_CTL_ADD, socket,
                      &(struct epoll_event){EPOLLIN, {.fd = socket}}) != 0)
            return;
        partner_tell(parent, "", 1);
    }
    /* A lone client needs no epoll, and is served faster without. */
    struct epoll_event ready[16];
    uint64_t message[MESSAGE_WORDS];
    for (int count = 0;;) {
        if (count == 0 || crowd.count > 1)
            count = epoll_wait(epoll, ready, 16, -1);
        for (int i = 0; i < count; i++) {
            struct partner client = {0, ready[i].data.fd};
            partner_hear(client, message, sizeof message);
            partner_tell(client, message, sizeof message);
        }
    }
}

/* `argument` points to the number of requests that are sent before the first reply is read. */
static uint64_t ask_socket(void *argument, size_t client, uint64_t serial)
{
    uint64_t message[MESSAGE_WORDS], count = *(uint64_t *)argument, wrong = 0;
    struct partner server = {crowd.socket_server.pid, crowd.sockets[client]};
    for (uint64_t i = 0; i < count; i++) {
        write_message(message, serial * count + i);
        partner_tell(server, message, sizeof message);
    }
    for (uint64_t i = 0; i < count; i++) {
        partner_hear(server, message, sizeof message);
        wrong += message_is_wrong(message, serial * count + i);
    }
    return wrong;
}

static struct bench_sample sample_sockets(void *unused)
{
    (void)unused;
    return time_round_trips(ask_socket, &(uint64_t){1}, crowd.count);
}

static struct bench_sample sample_pipelined_sockets(void *unused)
{
    (void)unused;
    struct bench_sample sample = time_round_trips(ask_socket, &(uint64_t){IN_FLIGHT}, crowd.count);
    sample.value /= IN_FLIGHT;
    return sample;
}

/* The kernel chooses the name or the port. */
static void open_sockets(bool over_tcp)
{
    sa_family_t family = over_tcp ? AF_INET : AF_UNIX;
    struct sockaddr_in any = {.sin_family = family, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct sockaddr_storage address;
    socklen_t length = sizeof address;
    int listener = socket(family, SOCK_STREAM, 0);
    if (listener < 0 ||
        bind(listener, (struct sockaddr *)&any, over_tcp ? sizeof any : sizeof family) != 0 ||
        listen(listener, 1) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &length) != 0)
        bench_fail("cannot listen on a socket");
    crowd.socket_server = partner_start(serve_sockets, &listener);
    close(listener);
    for (size_t i = 0; i < crowd.count; i++) {
        crowd.sockets[i] = without_delay(socket(family, SOCK_STREAM, 0));
        if (crowd.sockets[i] < 0 ||
            connect(crowd.sockets[i], (struct sockaddr *)&address, length) != 0)
            bench_fail("cannot connect a socket");
        partner_hear(crowd.socket_server, &(char){0}, 1);
    }
}

static void measure_with_sockets(const struct mailbox_case *present, bool over_tcp,
                                 struct bench_sample (*sample)(void *),
                                 struct bench_sample (*floor)(void *))
{
    need_open_files(2 * present->clients);
    open_crowd(present->clients, over_tcp);
    open_sockets(over_tcp);
    bench_measure(&(struct bench_measurement){present->name, "ns", NULL, sample, floor, NULL});
    partner_stop(crowd.socket_server);
    for (size_t i = 0; i < crowd.count; i++)
        close(crowd.sockets[i]);
    stop_server();
}

void measure_unix_socket(const struct mailbox_case *present)
{
    measure_with_sockets(present, false, sample_sockets, sample_mailbox);
}

void measure_tcp_round_trip(const struct mailbox_case *present)
{
    measure_with_sockets(present, true, sample_mailbox, sample_sockets);
}

void measure_tcp_pipelined(const struct mailbox_case *present)
{
    measure_with_sockets(present, true, sample_pipelined, sample_pipelined_sockets);
}

static double seconds_of(clockid_t clock)
{
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

void measure_idle_cpu(const struct mailbox_case *present)
{
    open_crowd(present->clients, false);
    clockid_t clock;
    if (clock_getcpuclockid(crowd.server.pid, &clock) != 0)
        bench_fail("cannot read the server's CPU time");
    double used = seconds_of(clock), start = seconds_of(CLOCK_MONOTONIC);
    uint64_t milliseconds = 80 * bench_round_milliseconds;
    nanosleep(
        &(struct timespec){(time_t)(milliseconds / 1000), (long)(milliseconds % 1000 * 1000000)},
        NULL);
    double share = (seconds_of(clock) - used) / (seconds_of(CLOCK_MONOTONIC) - start);
    bench_record(&(struct bench_row){present->name, "%", .value = 100 * share,
                                     .wrong = ask_mailbox(NULL, 0, 1)});
    stop_server();
}

/* Its own pages, those that it shares with clients, and its page tables. */
static double server_kib(void)
{
    char path[64], line[256];
    snprintf(path, sizeof path, "/proc/%d/status", crowd.server.pid);
    FILE *status = fopen(path, "re");
    if (!status)
        bench_fail("cannot read %s", path);
    double kib = 0;
    while (fgets(line, sizeof line, status))
        if (strstr(line, "RssAnon:") || strstr(line, "RssShmem:") || strstr(line, "VmPTE:"))
            kib += strtod(strchr(line, ':') + 1, NULL);
    fclose(status);
    return kib;
}

void measure_idle_memory(const struct mailbox_case *present)
{
    start_server(present->clients, false);
    double before = server_kib();
    connect_all(0);
    uint64_t wrong = fill_rings();
    double each = (server_kib() - before) / (double)crowd.count;
    bench_record(&(struct bench_row){present->name, "KiB", .value = each, .wrong = wrong});
    stop_server();
}
