/* Each refusal has its own status. */
#include <arpa/inet.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fixture.h"
#include "raw.h"

#define NOBODY 65534

static void bad_addresses_and_options_are_refused(void)
{
    peal_mailbox *mailbox;
    peal_connection *connection;
    char too_long[200] = {0};
    memset(too_long, 'x', sizeof too_long - 1);
    const char *addresses[] = {NULL, "", too_long, ":", ":port", ":65536", ":-1", "::1:7"};
    for (size_t i = 0; i < COUNT_OF(addresses); i++) {
        CHECK_EQUAL(peal_mailbox_listen(addresses[i], NULL, &mailbox), PEAL_ERR_ARGUMENT);
        CHECK_EQUAL(peal_connection_open(addresses[i], NULL, 0, &connection), PEAL_ERR_ARGUMENT);
    }
    const size_t size = sizeof(peal_mailbox_options);
    const peal_mailbox_options bad[] = {
        {0},
        {.size = size, .flags = 64},
        {.size = size, .flags = PEAL_MAILBOX_NO_SHARED_MEMORY},
        {.size = size, .max_clients = 65537},
        {.size = size, .max_message = PEAL_MAILBOX_MAX_MESSAGE + 1},
    };
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        CHECK_EQUAL(peal_mailbox_listen("unused", &bad[i], &mailbox), PEAL_ERR_ARGUMENT);

    struct {
        peal_mailbox_options known;
        uint64_t later;
    } grown = {{.size = sizeof grown}, 1};
    snprintf(too_long, sizeof too_long, "test-%d-grown", getpid());
    CHECK_EQUAL(peal_mailbox_listen(too_long, &grown.known, &mailbox), PEAL_ERR_ARGUMENT);
    grown.later = 0;
    CHECK_OK(peal_mailbox_listen(too_long, &grown.known, &mailbox));
    peal_mailbox_close(mailbox);
    peal_mailbox_close(NULL);
    peal_connection_close(NULL);
}

static void an_address_has_one_server_at_a_time(void)
{
    peal_mailbox *mailbox = open_server((peal_mailbox_options){0}), *second;
    char *address = strdup(peal_mailbox_address(mailbox));
    CHECK_EQUAL(peal_mailbox_listen(address, NULL, &second), PEAL_ERR_IN_USE);
    peal_mailbox_close(mailbox);
    CHECK_OK(peal_mailbox_listen(address, NULL, &second));
    peal_mailbox_close(second);
    peal_connection *connection;
    CHECK_EQUAL(try_client(address, 0, &connection), PEAL_ERR_GONE);
    free(address);
}

static void oversized_messages_and_calls_out_of_turn_do_nothing(void)
{
    peal_mailbox *mailbox = open_server((peal_mailbox_options){.max_message = 100});
    struct pair pair = join(mailbox);
    char bytes[101] = "";
    void *room;
    CHECK_EQUAL(peal_connection_send(pair.connection, bytes, 101, 0), PEAL_ERR_LIMIT);
    CHECK_EQUAL(peal_connection_reserve(pair.connection, SIZE_MAX, 0, &room), PEAL_ERR_LIMIT);
    CHECK_EQUAL(peal_mailbox_reply(mailbox, pair.client, bytes, 101), PEAL_ERR_LIMIT);
    CHECK_EQUAL(peal_connection_send(pair.connection, NULL, 1, 0), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_mailbox_reply(mailbox, pair.client, NULL, 1), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_mailbox_receive(mailbox, 0, NULL), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_mailbox_reply(mailbox, 0, bytes, 1), PEAL_ERR_GONE);
    CHECK_EQUAL(peal_mailbox_reply(mailbox, UINT64_MAX, bytes, 1), PEAL_ERR_GONE);

    CHECK_EQUAL(peal_connection_commit(pair.connection, 0), PEAL_ERR_STATE);
    CHECK_OK(peal_connection_reserve(pair.connection, 100, 0, &room));
    CHECK_EQUAL(peal_connection_send(pair.connection, bytes, 1, 0), PEAL_ERR_STATE);
    CHECK_EQUAL(peal_connection_commit(pair.connection, 101), PEAL_ERR_ARGUMENT);
    CHECK_OK(peal_connection_commit(pair.connection, 100));
    CHECK(expect_event(mailbox, PEAL_MAILBOX_MESSAGE)->size == 100);

    CHECK_EQUAL(peal_mailbox_commit(mailbox, pair.client, 0), PEAL_ERR_STATE);
    CHECK_OK(peal_mailbox_reserve(mailbox, pair.client, 50, &room));
    CHECK_EQUAL(peal_mailbox_reply(mailbox, pair.client, bytes, 1), PEAL_ERR_STATE);
    CHECK_EQUAL(peal_mailbox_commit(mailbox, pair.client, 51), PEAL_ERR_ARGUMENT);
    CHECK_OK(peal_mailbox_commit(mailbox, pair.client, 40));
    size_t size;
    CHECK_EQUAL(peal_connection_receive(pair.connection, bytes, 39, LONG_TIMEOUT, &size),
                PEAL_ERR_LIMIT);
    CHECK(size == 40);
    CHECK_OK(peal_connection_receive(pair.connection, bytes, 40, 0, &size));
    leave(mailbox, pair);
    peal_mailbox_close(mailbox);
}

static void a_client_of_another_version_is_told_so(void)
{
    peal_mailbox *mailbox = open_server((peal_mailbox_options){0});
    int socket = raw_connect(mailbox);
    const uint32_t hello[] = {PROTOCOL_MAGIC, PROTOCOL_VERSION + 1};
    CHECK(write(socket, hello, sizeof hello) == sizeof hello);
    CHECK_EQUAL(raw_read_step(mailbox, socket, NULL), PEAL_ERR_PROTOCOL);
    close(socket);
    peal_mailbox_close(mailbox);
}

static void *greet_as_another_version(void *listener)
{
    poll(&(struct pollfd){*(int *)listener, POLLIN, 0}, 1, -1);
    int socket = accept(*(int *)listener, NULL, NULL);
    const uint32_t greeting[] = {PROTOCOL_MAGIC, PROTOCOL_VERSION + 1};
    CHECK(write(socket, greeting, sizeof greeting) == sizeof greeting);
    CHECK(read(socket, &(char){0}, 1) <= 0);
    close(socket);
    return NULL;
}

static void a_server_of_another_version_is_noticed(void)
{
    char name[64], address[ADDRESS_MAX];
    snprintf(name, sizeof name, "test-%d-version", getpid());
    int listener;
    CHECK_OK(stream_listen(setup.host ? ":0" : name, &listener, address));
    pthread_t thread = start_thread(greet_as_another_version, &listener);
    peal_connection *connection;
    CHECK_EQUAL(try_client(address, 0, &connection), PEAL_ERR_PROTOCOL);
    pthread_join(thread, NULL);
    close(listener);
}

static peal_status connect_as(uid_t server, uid_t client, uint32_t server_flags,
                              uint32_t client_flags)
{
    CHECK(seteuid(server) == 0);
    peal_mailbox *mailbox = open_server((peal_mailbox_options){.flags = server_flags});
    CHECK(seteuid(0) == 0);
    pid_t child = fork();
    if (child == 0) {
        peal_connection *connection;
        peal_connection_options options = {.size = sizeof options, .flags = client_flags};
        CHECK(setuid(client) == 0);
        _exit(-peal_connection_open(peal_mailbox_address(mailbox), &options, LONG_TIMEOUT,
                                    &connection));
    }
    int status;
    CHECK(seteuid(server) == 0);
    const peal_mailbox_event *event;
    while (waitpid(child, &status, WNOHANG) == 0)
        if (peal_mailbox_receive(mailbox, MILLISECOND, &event) == PEAL_OK)
            CHECK(event->user == client);
    CHECK(seteuid(0) == 0 && WIFEXITED(status));
    peal_mailbox_close(mailbox);
    return -WEXITSTATUS(status);
}

static void other_users_are_admitted_only_on_request(void)
{
    if (skip_if(setup.host || geteuid() != 0 || seteuid(NOBODY) != 0 || seteuid(0) != 0,
                "it needs a local name, and the right to become another user"))
        return;
    const uint32_t any = PEAL_MAILBOX_ANY_USER;
    CHECK_OK(connect_as(NOBODY, NOBODY, 0, 0));
    CHECK_EQUAL(connect_as(0, NOBODY, 0, any), PEAL_ERR_DENIED);
    CHECK_EQUAL(connect_as(NOBODY, 0, 0, any), PEAL_ERR_DENIED);
    CHECK_OK(connect_as(0, NOBODY, any, 0));
    CHECK_EQUAL(connect_as(NOBODY, NOBODY - 1, any, 0), PEAL_ERR_DENIED);
    CHECK_OK(connect_as(NOBODY, NOBODY - 1, any, any));
}

static void fill_up_under_a_low_limit(void)
{
    CHECK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){32, 100}) == 0);
    peal_mailbox *mailbox;
    peal_mailbox_options options = {.size = sizeof options, .max_clients = 100};
    CHECK_EQUAL(peal_mailbox_listen("unused", &options, &mailbox), PEAL_ERR_LIMIT);
    mailbox = open_server((peal_mailbox_options){0});
    pid_t clients = spawn("until-full", peal_mailbox_address(mailbox), 60, NULL);
    int status;
    const peal_mailbox_event *event;
    while (waitpid(clients, &status, WNOHANG) == 0)
        peal_mailbox_receive(mailbox, MILLISECOND, &event);
    CHECK(status == 0);
    peal_mailbox_close(mailbox);
}

static void the_open_file_limit_is_raised_or_named(void)
{
    if (!skip_if(setup.host, "it needs a local name"))
        run_in_child(fill_up_under_a_low_limit);
}

static void limit_file_size(rlim_t bytes)
{
    CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, bytes}) == 0);
}

static void serve_under_file_size_limits(void)
{
    int ends[2]; /* the test's own output may be a file */
    CHECK(pipe(ends) == 0 && dup2(ends[1], STDERR_FILENO) == STDERR_FILENO);
    peal_mailbox *mailbox, *earlier = open_server((peal_mailbox_options){0});
    limit_file_size(9 * MIB);
    CHECK_EQUAL(try_to_join(earlier), PEAL_ERR_FULL);
    CHECK_OK(peal_mailbox_close(earlier));

    peal_mailbox_options options = {.size = sizeof options, .max_message = 5 * MIB};
    CHECK_EQUAL(peal_mailbox_listen("unused", &options, &mailbox), PEAL_ERR_LIMIT);
    struct echo echo = {0};
    echo_start(&echo, (peal_mailbox_options){0});
    peal_connection *connection = open_client(echo.address);
    round_trip(connection, 4 * MIB, 1);
    CHECK_EQUAL(peal_connection_reserve(connection, 4 * MIB + 1, 0, &(void *){NULL}),
                PEAL_ERR_LIMIT);
    CHECK_OK(peal_connection_close(connection));
    echo_stop(&echo);

    limit_file_size(0);
    CHECK_EQUAL(peal_mailbox_listen("unused", NULL, &mailbox), PEAL_ERR_LIMIT);
    setup.host = "";
    setup.route = PEAL_CONNECTION_MESSAGES;
    mailbox = open_server((peal_mailbox_options){0});
    exchange(mailbox, join(mailbox), 1);

    char said[2000] = "";
    CHECK(read(ends[0], said, sizeof said - 1) > 0 && strstr(said, "file-size limit, 9437184"));
}

static void a_file_size_limit_is_named_and_kills_nobody(void)
{
    if (!skip_if(setup.host, "it needs a local name"))
        run_in_child(serve_under_file_size_limits);
}

static void only_loopback_is_listened_on_by_default(void)
{
    if (skip_if(setup.route != PEAL_CONNECTION_MESSAGES || *setup.host,
                "it needs a port with no host"))
        return;
    peal_mailbox *mailbox = open_server((peal_mailbox_options){0});
    struct pair pair = join(mailbox);
    int listening = 0;
    for (int fd = 0; fd < 1024; fd++) {
        struct sockaddr_in address = {0};
        int listens = 0;
        if (getsockname(fd, (struct sockaddr *)&address, &(socklen_t){sizeof address}) != 0 ||
            (address.sin_family != AF_INET && address.sin_family != AF_INET6))
            continue;
        CHECK(address.sin_family == AF_INET && address.sin_addr.s_addr == htonl(INADDR_LOOPBACK));
        getsockopt(fd, SOL_SOCKET, SO_ACCEPTCONN, &listens, &(socklen_t){sizeof listens});
        listening += listens;
    }
    CHECK(listening == 1);
    leave(mailbox, pair);
    peal_mailbox_close(mailbox);
}

const test_case error_tests[] = {
    TEST_ENTRY(bad_addresses_and_options_are_refused),
    TEST_ENTRY(an_address_has_one_server_at_a_time),
    TEST_ENTRY(oversized_messages_and_calls_out_of_turn_do_nothing),
    TEST_ENTRY(a_client_of_another_version_is_told_so),
    TEST_ENTRY(a_server_of_another_version_is_noticed),
    TEST_ENTRY(other_users_are_admitted_only_on_request),
    TEST_ENTRY(the_open_file_limit_is_raised_or_named),
    TEST_ENTRY(a_file_size_limit_is_named_and_kills_nobody),
    TEST_ENTRY(only_loopback_is_listened_on_by_default),
    {0},
};
