/* Either side is killed at any moment; and the parts that other processes play in the tests. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fixture.h"

static size_t size_of_message(uint64_t seed, uint64_t number)
{
    static const size_t limits[] = {100, 100, 8000, 400 * KIB};
    seed = seed << 32 | number << 2;
    return random_below(&seed, limits[random_below(&seed, COUNT_OF(limits))]);
}

/* Sends, and reads what comes back, until it is killed or the server goes. */
static peal_status chatter(peal_connection *connection, uint64_t seed)
{
    peal_status status = PEAL_OK;
    for (uint64_t sent = 0, received = 0; status == PEAL_OK;) {
        size_t size = size_of_message(seed, sent);
        void *room;
        const void *reply;
        if (sent - received < 4 &&
            peal_connection_reserve(connection, size, LONG_TIMEOUT, &room) == PEAL_OK) {
            fill(room, size, sent++);
            status = peal_connection_commit(connection, size);
        } else if ((status = peal_connection_receive_in_place(connection, LONG_TIMEOUT, &reply,
                                                              &size)) == PEAL_OK) {
            CHECK(size == size_of_message(seed, received) && is_filled(reply, size, received));
            received++;
        }
    }
    return status;
}

static void die_in_a_message(peal_connection *connection, size_t size)
{
    void *room;
    CHECK_OK(peal_connection_send(connection, "whole", 5, LONG_TIMEOUT));
    CHECK_OK(peal_connection_reserve(connection, size, LONG_TIMEOUT, &room));
    memset(room, 1, size / 2);
    raise(SIGKILL);
}

static void read_late(peal_connection *connection, unsigned seconds)
{
    static char bytes[20 * MIB];
    CHECK_OK(peal_connection_send(connection, bytes, sizeof bytes, LONG_TIMEOUT));
    sleep(seconds);
    CHECK_OK(peal_connection_receive(connection, bytes, sizeof bytes, LONG_TIMEOUT, &(size_t){0}));
}

static void serve(const char *address, uint64_t departures)
{
    peal_mailbox *mailbox;
    CHECK_OK(peal_mailbox_listen(address, NULL, &mailbox));
    printf("listening on %s\n", peal_mailbox_address(mailbox));
    for (uint64_t seed = 0, messages = 0; departures > 0;) {
        const peal_mailbox_event *event;
        CHECK_OK(peal_mailbox_receive_in_place(mailbox, LONG_TIMEOUT, &event));
        echo_event(mailbox, event, random_below(&seed, 2));
        if (event->kind == PEAL_MAILBOX_MESSAGE && ++messages == 10)
            puts("busy");
        departures -= event->kind == PEAL_MAILBOX_LEFT;
    }
    peal_mailbox_close(mailbox);
}

/* Connects until the server is full, which must be after so many. */
static void connect_until_full(const char *address, uint64_t minimum)
{
    static peal_connection *connections[1000];
    peal_status status;
    size_t count = 0;
    while ((status = try_client(address, 0, &connections[count])) == PEAL_OK)
        CHECK(++count < COUNT_OF(connections));
    CHECK_EQUAL(status, PEAL_ERR_FULL);
    CHECK(count >= minimum);
    while (count > 0)
        peal_connection_close(connections[--count]);
}

int play_role(const char *role, const char *address, uint64_t seed)
{
    if (strcmp(role, "server") == 0) {
        serve(address, seed);
    } else if (strcmp(role, "until-full") == 0) {
        connect_until_full(address, seed);
    } else if (strcmp(role, "exit-with-replies") == 0) {
        exit_with_replies(seed);
    } else if (strcmp(role, "unread") == 0) {
        exit_unread(address);
    } else if (strcmp(role, "refused") == 0) {
        CHECK_EQUAL(try_client(address, 0, &(peal_connection *){NULL}), PEAL_ERR_GONE);
    } else {
        peal_connection *connection = open_client(address);
        if (strcmp(role, "dying") == 0)
            die_in_a_message(connection, seed);
        if (strcmp(role, "late") == 0)
            read_late(connection, (unsigned)seed);
        if (strcmp(role, "exiting") == 0)
            send_and_exit(connection, seed);
        if (strcmp(role, "interrupted") == 0)
            flood_until_interrupted(connection, seed);
        if (strcmp(role, "chatter") == 0)
            CHECK_EQUAL(chatter(connection, seed), PEAL_ERR_GONE);
        for (size_t size = seed; strcmp(role, "sizes") == 0 && size > 0; size /= 10)
            round_trip(connection, size, size);
        peal_connection_close(connection);
    }
    return 0;
}

static void half_a_message_is_never_seen(void)
{
    peal_mailbox *mailbox = open_server((peal_mailbox_options){.max_clients = 1});
    for (size_t size = 1000; size <= MIB; size *= 1000) {
        pid_t child = spawn("dying", peal_mailbox_address(mailbox), size, NULL);
        expect_event(mailbox, PEAL_MAILBOX_JOINED);
        CHECK(expect_event(mailbox, PEAL_MAILBOX_MESSAGE)->size == 5);
        const peal_mailbox_event *event = expect_event(mailbox, PEAL_MAILBOX_LEFT);
        CHECK_EQUAL(event->reason, PEAL_ERR_GONE);
        CHECK(!event->orderly);
        kill_and_reap(child);
    }
    peal_mailbox_close(mailbox);
}

struct killer {
    pid_t victim;
    useconds_t delay;
};

static void *kill_after_delay(void *argument)
{
    struct killer *killer = argument;
    usleep(killer->delay);
    kill_and_reap(killer->victim);
    return NULL;
}

static int rounds(void)
{
    return setup.route == PEAL_CONNECTION_SHARED_MEMORY ? 40 : setup.brief ? 1 : 12;
}

static void a_client_is_killed_at_any_moment(void)
{
    peal_mailbox *mailbox = open_server((peal_mailbox_options){.max_clients = 2});
    struct pair bystander = join(mailbox);
    for (uint64_t round = 0, seed = 0; round < (uint64_t)rounds(); round++) {
        struct killer killer = {spawn("chatter", peal_mailbox_address(mailbox), round, NULL),
                                random_below(&seed, setup.brief ? 500000 : 1 << round % 15)};
        CHECK(expect_event(mailbox, PEAL_MAILBOX_JOINED)->slot == 1);
        pthread_t thread = 0;
        const peal_mailbox_event *event;
        for (uint64_t number = 0;; number++) {
            if (number == (round % 8 == 7 ? 0 : 3)) /* now and then, while it is still connecting */
                thread = start_thread(kill_after_delay, &killer);
            CHECK_OK(peal_mailbox_receive_in_place(mailbox, LONG_TIMEOUT, &event));
            if (event->kind != PEAL_MAILBOX_MESSAGE)
                break;
            CHECK(event->size == size_of_message(round, number));
            CHECK(is_filled(event->data, event->size, number));
            echo_event(mailbox, event, number % 2);
        }
        CHECK_EQUAL(event->reason, PEAL_ERR_GONE);
        CHECK(thread);
        pthread_join(thread, NULL);
        exchange(mailbox, bystander, round);
    }
    leave(mailbox, bystander);
    peal_mailbox_close(mailbox);
}

static pid_t spawn_server(char address[100], FILE **output)
{
    int fd;
    pid_t server = spawn("server", address, UINT64_MAX, &fd);
    *output = fdopen(fd, "r");
    CHECK(*output && fscanf(*output, "listening on %99s", address) == 1);
    return server;
}

/* Each round's server takes the address of the one just killed. */
static void the_server_is_killed_at_any_moment(void)
{
    char address[100];
    if (setup.host)
        snprintf(address, sizeof address, "%s:0", setup.host);
    else
        snprintf(address, sizeof address, "test-%d-killed", getpid());
    for (uint64_t round = 0, seed = 0; round < (uint64_t)(rounds() + 1) / 2; round++) {
        FILE *output;
        struct killer killer = {spawn_server(address, &output),
                                random_below(&seed, setup.brief ? 500000 : 10000)};
        peal_connection *busy = open_client(address), *idle = open_client(address);
        pthread_t thread = start_thread(kill_after_delay, &killer);
        CHECK_EQUAL(chatter(busy, round), PEAL_ERR_GONE);
        pthread_join(thread, NULL);

        size_t size;
        peal_status status;
        int64_t timeout_ns = round % 2 ? 0 : PEAL_MAILBOX_FOREVER;
        while ((status = peal_connection_receive(idle, NULL, 0, timeout_ns, &size)) ==
               PEAL_ERR_TIMEOUT)
            continue;
        CHECK_EQUAL(status, PEAL_ERR_GONE);
        CHECK(!peal_connection_ended_orderly(idle));
        CHECK_EQUAL(peal_connection_send(idle, "x", 1, LONG_TIMEOUT), PEAL_ERR_GONE);
        peal_connection_close(busy);
        peal_connection_close(idle);
        fclose(output);
    }
}

const test_case kill_tests[] = {
    TEST_ENTRY(half_a_message_is_never_seen),
    TEST_ENTRY(a_client_is_killed_at_any_moment),
    TEST_ENTRY(the_server_is_killed_at_any_moment),
    {0},
};
