/* What a send accepted arrives, however the sender ends; or both sides learn that it did not. */
#include <glob.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fixture.h"
#include "mailbox/server.h"

#define SHORT_LINGER ((int64_t)(100 * MILLISECOND))

struct load {
    uint64_t count;
    size_t size;
};

/* Each is more than the ring, or the large-message area and the kernel's buffers, can hold. */
static const struct load loads[] = {{3000, 64}, {200, 4000}, {3, MIB}};

struct reader {
    peal_connection *connection;
    struct load load;
    useconds_t delay, pause; /* before the first message, and before each of the next 30 */
};

static void reply_all(peal_mailbox *mailbox, peal_mailbox_client client, struct load load)
{
    for (uint64_t i = 0; i < load.count; i++) {
        void *room;
        CHECK_OK(peal_mailbox_reserve(mailbox, client, load.size, &room));
        fill(room, load.size, i);
        CHECK_OK(peal_mailbox_commit(mailbox, client, load.size));
    }
}

/* Returns how many replies came before the end. */
static uint64_t read_to_the_end(const struct reader *reader)
{
    usleep(reader->delay);
    for (uint64_t count = 0;; count++) {
        const void *data;
        size_t size;
        peal_status status =
            peal_connection_receive_in_place(reader->connection, LONG_TIMEOUT, &data, &size);
        if (status != PEAL_OK) {
            CHECK_EQUAL(status, PEAL_ERR_GONE);
            return count;
        }
        CHECK(size == reader->load.size && is_filled(data, size, count));
        CHECK(!peal_connection_ended_orderly(reader->connection));
        if (count < 30 && reader->pause)
            usleep(reader->pause);
    }
}

static void *read_everything(void *argument)
{
    struct reader *reader = argument;
    CHECK(read_to_the_end(reader) == reader->load.count);
    CHECK(peal_connection_ended_orderly(reader->connection));
    CHECK_OK(peal_connection_close(reader->connection));
    return NULL;
}

static void replies_outlast_a_drop_and_a_close(void)
{
    for (size_t i = 0; i < (setup.brief ? 2 : 2 * COUNT_OF(loads)); i++) {
        peal_mailbox *mailbox = open_server((peal_mailbox_options){.max_message = MIB});
        struct pair pair = join(mailbox);
        struct reader reader = {pair.connection, loads[i / 2], .delay = 20000};
        reply_all(mailbox, pair.client, reader.load);
        pthread_t thread = start_thread(read_everything, &reader);
        if (i % 2) {
            CHECK_OK(peal_mailbox_drop(mailbox, pair.client));
            CHECK_OK(expect_event(mailbox, PEAL_MAILBOX_LEFT)->reason);
        }
        CHECK_OK(peal_mailbox_close(mailbox));
        pthread_join(thread, NULL);
    }
}

static void close_on_a_slow_reader(int64_t linger_ns, useconds_t pause)
{
    peal_mailbox *mailbox = open_server((peal_mailbox_options){.linger_ns = linger_ns});
    struct pair pair = join(mailbox);
    struct reader reader = {pair.connection, loads[0], .pause = pause};
    reply_all(mailbox, pair.client, reader.load);
    pthread_t thread = start_thread(read_everything, &reader);
    CHECK_OK(peal_mailbox_close(mailbox));
    pthread_join(thread, NULL);
}

static void a_slow_reader_is_waited_for(void)
{
    close_on_a_slow_reader(2 * SECOND, 80000);
}

/* The reader takes longer than the linger time to read any quarter of the ring. */
static void a_slow_reader_outlasts_a_short_linger(void)
{
    if (!skip_if(setup.brief, "emulation makes any reader pause for longer"))
        close_on_a_slow_reader(450 * MILLISECOND, 35000);
}

static void both_sides_learn_of_replies_that_are_given_up(void)
{
    for (int drops = 0; drops < 2; drops++) {
        peal_mailbox *mailbox = open_server((peal_mailbox_options){.linger_ns = SHORT_LINGER});
        struct pair pair = join(mailbox);
        struct reader reader = {.connection = pair.connection, .load = loads[0]};
        reply_all(mailbox, pair.client, reader.load);
        if (drops) {
            CHECK_OK(peal_mailbox_drop(mailbox, pair.client));
            CHECK_EQUAL(expect_event(mailbox, PEAL_MAILBOX_LEFT)->reason, PEAL_ERR_TIMEOUT);
        }
        CHECK_EQUAL(peal_mailbox_close(mailbox), drops ? PEAL_OK : PEAL_ERR_TIMEOUT);
        uint64_t count = read_to_the_end(&reader);
        CHECK(count > 0 && count < reader.load.count);
        CHECK(!peal_connection_ended_orderly(pair.connection));
        peal_connection_close(pair.connection);
    }
}

static void a_drop_learns_that_its_client_went_first(void)
{
    peal_mailbox *mailbox = open_server((peal_mailbox_options){0});
    struct pair pair = join(mailbox);
    reply_all(mailbox, pair.client, loads[0]);
    CHECK_OK(peal_mailbox_drop(mailbox, pair.client));
    CHECK_OK(peal_connection_close(pair.connection));
    CHECK_EQUAL(expect_event(mailbox, PEAL_MAILBOX_LEFT)->reason, PEAL_ERR_GONE);
    CHECK_OK(peal_mailbox_close(mailbox));
}

/* The server has seen the hang-up by the time of the drop, and has not yet reported it. */
static void a_late_drop_learns_whether_replies_were_left(void)
{
    for (uint64_t count = 0; count <= loads[0].count; count += loads[0].count) {
        peal_mailbox *mailbox = open_server((peal_mailbox_options){0});
        struct pair pair = join(mailbox);
        reply_all(mailbox, pair.client, (struct load){count, 64});
        CHECK_OK(peal_connection_close(pair.connection));
        for (uint64_t end = clock_now() + LONG_TIMEOUT;
             server_find_peer(mailbox, pair.client)->state != PEER_DRAINING;
             server_housekeep(mailbox, clock_now()))
            CHECK(clock_now() < end);
        CHECK_OK(peal_mailbox_drop(mailbox, pair.client));
        CHECK_EQUAL(expect_event(mailbox, PEAL_MAILBOX_LEFT)->reason,
                    count ? PEAL_ERR_GONE : PEAL_OK);
        CHECK_OK(peal_mailbox_close(mailbox));
    }
}

/* Returns how many were accepted without waiting. */
static uint64_t send_until_full(peal_connection *connection, size_t size)
{
    uint64_t count = 0;
    for (void *room; peal_connection_reserve(connection, size, 0, &room) == PEAL_OK; count++) {
        fill(room, size, count);
        CHECK_OK(peal_connection_commit(connection, size));
    }
    return count;
}

/* Replies to each request. The client reads none, and a socket that is closed with unread bytes is
 * reset, which could lose requests. */
static uint64_t serve_to_the_end(peal_mailbox *mailbox, size_t size, bool *orderly)
{
    for (uint64_t count = 0;; count++) {
        const peal_mailbox_event *event;
        CHECK_OK(peal_mailbox_receive(mailbox, LONG_TIMEOUT, &event));
        if (event->kind == PEAL_MAILBOX_LEFT) {
            CHECK_EQUAL(event->reason, PEAL_ERR_GONE);
            *orderly = event->orderly;
            return count;
        }
        CHECK(event->size == size && is_filled(event->data, size, count));
        peal_mailbox_reply(mailbox, event->client, "ok", 2);
    }
}

static void *close_well(void *connection)
{
    CHECK_OK(peal_connection_close(connection));
    return NULL;
}

static void requests_outlast_a_close_while_the_server_is_busy(void)
{
    peal_mailbox *mailbox = open_server((peal_mailbox_options){.max_message = 8 * MIB});
    for (size_t i = 0; i < COUNT_OF(loads); i++) {
        struct pair pair = join(mailbox);
        uint64_t accepted = send_until_full(pair.connection, loads[i].size);
        pthread_t thread = start_thread(close_well, pair.connection);
        usleep(20000);
        bool orderly;
        CHECK(serve_to_the_end(mailbox, loads[i].size, &orderly) == accepted && orderly);
        pthread_join(thread, NULL);
    }
    CHECK_OK(peal_mailbox_close(mailbox));
}

static void *connect_briefly(void *address)
{
    peal_connection *connection;
    peal_connection_options options = {
        .size = sizeof options, .flags = setup.flags, .linger_ns = SHORT_LINGER};
    CHECK_OK(peal_connection_open(address, &options, LONG_TIMEOUT, &connection));
    return connection;
}

static void both_sides_learn_of_requests_that_are_given_up(void)
{
    if (skip_if(setup.route != PEAL_CONNECTION_MESSAGES, "it needs TCP"))
        return;
    peal_mailbox *mailbox = open_server((peal_mailbox_options){.max_message = 16 * MIB});
    pthread_t thread = start_thread(connect_briefly, (void *)peal_mailbox_address(mailbox));
    expect_event(mailbox, PEAL_MAILBOX_JOINED);
    void *connection;
    pthread_join(thread, &connection);
    uint64_t accepted = send_until_full(connection, MIB);
    CHECK_EQUAL(peal_connection_close(connection), PEAL_ERR_TIMEOUT);
    bool orderly;
    CHECK(serve_to_the_end(mailbox, MIB, &orderly) < accepted && !orderly);
    CHECK_OK(peal_mailbox_close(mailbox));
}

/* The send that finds no room leaves padding in the ring, which is no message. */
static void a_refused_send_is_not_counted_as_lost(void)
{
    peal_mailbox *mailbox = open_server((peal_mailbox_options){0});
    struct pair pair = join(mailbox);
    for (uint64_t count = send_until_full(pair.connection, 5000); count > 0; count--)
        expect_event(mailbox, PEAL_MAILBOX_MESSAGE);
    CHECK_OK(peal_mailbox_close(mailbox));
    CHECK_EQUAL(peal_connection_receive(pair.connection, NULL, 0, LONG_TIMEOUT, &(size_t){0}),
                PEAL_ERR_GONE);
    CHECK_OK(peal_connection_close(pair.connection));
}

static void *send_in_vain(void *connection)
{
    void *room;
    CHECK_OK(peal_connection_reserve(connection, 64 * MIB, LONG_TIMEOUT, &room));
    CHECK_EQUAL(peal_connection_commit(connection, 64 * MIB), PEAL_ERR_GONE);
    CHECK_EQUAL(peal_connection_close(connection), PEAL_ERR_GONE);
    return NULL;
}

static void a_send_that_is_cut_off_fails(void)
{
    if (skip_if(setup.route != PEAL_CONNECTION_MESSAGES, "it needs TCP"))
        return;
    peal_mailbox *mailbox = open_server((peal_mailbox_options){0});
    struct pair pair = join(mailbox);
    pthread_t thread = start_thread(send_in_vain, pair.connection);
    struct pollfd first_bytes = {server_find_peer(mailbox, pair.client)->socket, POLLIN, 0};
    CHECK(poll(&first_bytes, 1, (int)(LONG_TIMEOUT / MILLISECOND)) == 1);
    CHECK_EQUAL(peal_mailbox_close(mailbox), PEAL_ERR_GONE);
    pthread_join(thread, NULL);
}

void send_and_exit(peal_connection *connection, uint64_t count)
{
    for (uint64_t i = 0, message[8]; i < count; i++) {
        fill(message, sizeof message, i);
        CHECK_OK(peal_connection_send(connection, message, sizeof message, LONG_TIMEOUT));
    }
    static peal_connection *volatile left_open; /* on purpose, so not a leak */
    left_open = connection;
    exit(left_open ? 0 : 1);
}

static void requests_outlast_an_exit_without_a_close(void)
{
    peal_mailbox *mailbox = open_server((peal_mailbox_options){0});
    for (uint64_t count = 3; count < 1000; count *= 3) {
        pid_t child = spawn("exiting", peal_mailbox_address(mailbox), count, NULL);
        expect_event(mailbox, PEAL_MAILBOX_JOINED);
        bool orderly;
        CHECK(serve_to_the_end(mailbox, 64, &orderly) == count && !orderly);
        expect_success(child);
    }
    CHECK_OK(peal_mailbox_close(mailbox));
}

/* The backlog is sent and made again, so that its count has to go both ways. */
void exit_with_replies(uint64_t count)
{
    static peal_mailbox *mailbox; /* left open on purpose, so not a leak */
    static struct pair pair;
    mailbox = open_server((peal_mailbox_options){0});
    pair = join(mailbox);
    reply_all(mailbox, pair.client, loads[0]);
    const peal_mailbox_event *event;
    for (uint64_t read = 0, message[8]; read < loads[0].count;) {
        CHECK_EQUAL(peal_mailbox_receive(mailbox, 0, &event), PEAL_ERR_TIMEOUT);
        read += peal_connection_receive(pair.connection, message, 64, 0, &(size_t){0}) == PEAL_OK;
    }
    reply_all(mailbox, pair.client, (struct load){count, 64});
    /* LeakSanitizer does not search the mapping that holds the peers, and so their backlogs. */
    static struct pending_reply *volatile backlog;
    backlog = server_find_peer(mailbox, pair.client)->backlog;
    CHECK_EQUAL(backlog != NULL, count > 0);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    exit(0);
}

static void an_exit_says_if_it_discards_replies(void)
{
    for (uint64_t count = 0; count <= 1000; count += 1000) {
        int output;
        pid_t child = spawn("exit-with-replies", "", count, &output);
        expect_success(child);
        char said[300] = "";
        CHECK(read(output, said, sizeof said - 1) >= 0 && close(output) == 0);
        CHECK(count ? strstr(said, "exiting discards mailbox messages") != NULL : !*said);
    }
}

void exit_unread(const char *address)
{
    static peal_connection *volatile left_open; /* on purpose, so not a leak */
    left_open = connect_briefly((void *)address);
    send_until_full(left_open, MIB);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    exit(0);
}

static void an_exit_says_if_it_gives_up_on_a_reader(void)
{
    if (skip_if(setup.route != PEAL_CONNECTION_MESSAGES, "it needs TCP"))
        return;
    peal_mailbox *mailbox = open_server((peal_mailbox_options){.max_message = 16 * MIB});
    int output;
    pid_t child = spawn("unread", peal_mailbox_address(mailbox), 0, &output);
    expect_event(mailbox, PEAL_MAILBOX_JOINED);
    expect_success(child);
    char said[500] = "";
    CHECK(read(output, said, sizeof said - 1) >= 0 && close(output) == 0);
    CHECK(strstr(said, "read nothing for 0.1 s"));
    CHECK_EQUAL(peal_mailbox_close(mailbox), PEAL_ERR_GONE);
}

static void exit_now(int number)
{
    exit(number != SIGALRM); // NOLINT(bugprone-signal-handler,cert-sig30-c): as programs do
}

void flood_until_interrupted(peal_connection *connection, uint64_t microseconds)
{
    CHECK(signal(SIGALRM, exit_now) != SIG_ERR);
    ualarm((useconds_t)microseconds, 0);
    send_and_exit(connection, 100000000);
}

static void an_exit_from_a_signal_handler_does_not_hang(void)
{
    if (skip_if(SANITIZED, "a sanitizer's own work at exit is not safe in a signal handler"))
        return;
    peal_mailbox *mailbox = open_server((peal_mailbox_options){0});
    for (uint64_t delay = 2000; delay < 3000; delay += 250) {
        pid_t child = spawn("interrupted", peal_mailbox_address(mailbox), delay, NULL);
        expect_event(mailbox, PEAL_MAILBOX_JOINED);
        bool orderly;
        serve_to_the_end(mailbox, 64, &orderly);
        expect_success(child);
        CHECK(!orderly);
    }
    CHECK_OK(peal_mailbox_close(mailbox));
}

static bool has_flusher_thread(void)
{
    glob_t names;
    bool found = false;
    CHECK(glob("/proc/self/task/*/comm", 0, NULL, &names) == 0);
    for (size_t i = 0; i < names.gl_pathc; i++) {
        char name[20];
        FILE *file = fopen(names.gl_pathv[i], "re");
        found |= file && fgets(name, sizeof name, file) && strcmp(name, "peal-mailbox\n") == 0;
        if (file)
            fclose(file);
    }
    globfree(&names);
    return found;
}

/* Neither side makes another call until the other has had the whole burst. */
static void a_burst_arrives_while_its_sender_does_something_else(void)
{
    peal_mailbox *mailbox = open_server((peal_mailbox_options){0});
    struct pair pair = join(mailbox);
    exchange(mailbox, pair, 0);
    for (int i = 0; i < 100; i++)
        CHECK_OK(peal_connection_send(pair.connection, &i, sizeof i, LONG_TIMEOUT));
    for (int i = 0; i < 100; i++)
        CHECK(*(const int *)expect_event(mailbox, PEAL_MAILBOX_MESSAGE)->data == i);
    for (int i = 0; i < 100; i++)
        CHECK_OK(peal_mailbox_reply(mailbox, pair.client, &i, sizeof i));
    for (int i = 0, got; i < 100; i++) {
        CHECK_OK(
            peal_connection_receive(pair.connection, &got, sizeof got, LONG_TIMEOUT, &(size_t){0}));
        CHECK(got == i);
    }
    for (uint64_t end = clock_now() + LONG_TIMEOUT; has_flusher_thread(); usleep(10000))
        CHECK(clock_now() < end);
    leave(mailbox, pair);
    CHECK_OK(peal_mailbox_close(mailbox));
}

const test_case ending_tests[] = {
    TEST_ENTRY(replies_outlast_a_drop_and_a_close),
    TEST_ENTRY(a_slow_reader_is_waited_for),
    TEST_ENTRY(a_slow_reader_outlasts_a_short_linger),
    TEST_ENTRY(both_sides_learn_of_replies_that_are_given_up),
    TEST_ENTRY(a_drop_learns_that_its_client_went_first),
    TEST_ENTRY(a_late_drop_learns_whether_replies_were_left),
    TEST_ENTRY(requests_outlast_a_close_while_the_server_is_busy),
    TEST_ENTRY(both_sides_learn_of_requests_that_are_given_up),
    TEST_ENTRY(a_refused_send_is_not_counted_as_lost),
    TEST_ENTRY(a_send_that_is_cut_off_fails),
    TEST_ENTRY(requests_outlast_an_exit_without_a_close),
    TEST_ENTRY(an_exit_says_if_it_discards_replies),
    TEST_ENTRY(an_exit_says_if_it_gives_up_on_a_reader),
    TEST_ENTRY(an_exit_from_a_signal_handler_does_not_hang),
    TEST_ENTRY(a_burst_arrives_while_its_sender_does_something_else),
    {0},
};
