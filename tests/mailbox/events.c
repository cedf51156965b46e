/* Clients come and go, take turns, and cannot hold the server up. */
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fixture.h"
#include "raw.h"

static void slots_are_reused_and_clients_are_not(void)
{
    peal_mailbox *mailbox = open_server((peal_mailbox_options){.max_clients = 2});
    struct pair first = join(mailbox), second = join(mailbox);
    CHECK(first.slot == 0 && second.slot == 1);
    CHECK_EQUAL(try_to_join(mailbox), PEAL_ERR_FULL);
    exchange(mailbox, first, 1);
    leave(mailbox, first);

    struct pair third = join(mailbox);
    CHECK(third.slot == 0 && third.client != first.client);
    CHECK_EQUAL(peal_mailbox_reply(mailbox, first.client, "x", 1), PEAL_ERR_GONE);
    CHECK_EQUAL(peal_mailbox_drop(mailbox, first.client), PEAL_ERR_GONE);
    exchange(mailbox, third, 2);
    exchange(mailbox, second, 3);
    leave(mailbox, second);
    leave(mailbox, third);
    peal_mailbox_close(mailbox);
}

static void a_dropped_client_reads_its_last_reply(void)
{
    peal_mailbox *mailbox = open_server((peal_mailbox_options){0});
    struct pair pair = join(mailbox);
    CHECK_OK(peal_connection_send(pair.connection, "hello", 5, LONG_TIMEOUT));
    const peal_mailbox_event *event = expect_event(mailbox, PEAL_MAILBOX_MESSAGE);
    CHECK(event->user == (setup.route == PEAL_CONNECTION_SHARED_MEMORY ? geteuid() : UINT32_MAX));
    CHECK_OK(peal_connection_send(pair.connection, "ignored", 7, LONG_TIMEOUT));
    await_arrival(mailbox, pair, 1);
    CHECK_OK(peal_mailbox_reply(mailbox, pair.client, "no", 2));
    CHECK_OK(peal_mailbox_drop(mailbox, pair.client));
    CHECK_EQUAL(peal_mailbox_reply(mailbox, pair.client, "more", 4), PEAL_ERR_GONE);
    CHECK_EQUAL(expect_event(mailbox, PEAL_MAILBOX_LEFT)->reason, PEAL_ERR_GONE);

    char reply[8];
    size_t size;
    CHECK_OK(peal_connection_receive(pair.connection, reply, sizeof reply, LONG_TIMEOUT, &size));
    CHECK(size == 2);
    CHECK_EQUAL(peal_connection_receive(pair.connection, reply, 8, LONG_TIMEOUT, &size),
                PEAL_ERR_GONE);
    CHECK_EQUAL(peal_connection_send(pair.connection, "x", 1, LONG_TIMEOUT), PEAL_ERR_GONE);
    peal_connection_close(pair.connection);
    peal_mailbox_close(mailbox);
}

static void waits_end_on_time(void)
{
    peal_mailbox *mailbox = open_server((peal_mailbox_options){0});
    struct pair pair = join(mailbox);
    const peal_mailbox_event *event;
    size_t size;
    for (int64_t timeout_ns = 0; timeout_ns <= 10 * (int64_t)MILLISECOND;
         timeout_ns = timeout_ns * 10 + 1000) {
        uint64_t start = clock_now();
        CHECK_EQUAL(peal_mailbox_receive(mailbox, timeout_ns, &event), PEAL_ERR_TIMEOUT);
        CHECK(clock_now() - start >= (uint64_t)timeout_ns);
        CHECK_EQUAL(peal_connection_receive(pair.connection, NULL, 0, timeout_ns, &size),
                    PEAL_ERR_TIMEOUT);
        CHECK(clock_now() - start >= 2 * (uint64_t)timeout_ns);
    }
    peal_connection *unanswered;
    CHECK_EQUAL(peal_connection_open(peal_mailbox_address(mailbox), NULL, MILLISECOND, &unanswered),
                PEAL_ERR_TIMEOUT);

    static uint64_t message[500];
    peal_status status;
    size_t sent = 0;
    while ((status = peal_connection_send(pair.connection, message, sizeof message, 1000)) ==
           PEAL_OK)
        CHECK(++sent < 100);
    CHECK_EQUAL(status, PEAL_ERR_TIMEOUT);
    while (sent-- > 0)
        expect_event(mailbox, PEAL_MAILBOX_MESSAGE);
    leave(mailbox, pair);
    peal_mailbox_close(mailbox);
}

static void a_flood_starves_nobody(void)
{
    if (skip_if(setup.route != PEAL_CONNECTION_SHARED_MEMORY,
                "the network decides when a message has arrived"))
        return;
    peal_mailbox *mailbox = open_server((peal_mailbox_options){0});
    struct pair pairs[3] = {join(mailbox), join(mailbox), join(mailbox)};
    for (size_t round = 0; round < 600; round++) {
        struct pair flooder = pairs[round / 200], quiet = pairs[(round / 200 + 1 + round % 2) % 3];
        while (peal_connection_send(flooder.connection, "flood", 5, 0) == PEAL_OK)
            continue;
        CHECK_OK(peal_connection_send(quiet.connection, "me", 2, 0));
        for (int ahead = 0; expect_event(mailbox, PEAL_MAILBOX_MESSAGE)->size != 2;)
            CHECK(++ahead <= 3); /* its turn, and twice if the periodic scan finds it */
        const peal_mailbox_event *event;
        while (round % 200 == 199 && peal_mailbox_receive(mailbox, 0, &event) == PEAL_OK)
            continue;
    }
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        leave(mailbox, pairs[i]);
    peal_mailbox_close(mailbox);
}

struct reader {
    peal_connection *connection;
    uint64_t count;
};

static void *catch_up(void *argument)
{
    struct reader *reader = argument;
    for (uint64_t i = 0; i < reader->count; i++) {
        const void *data;
        size_t size;
        CHECK_OK(peal_connection_receive_in_place(reader->connection, LONG_TIMEOUT, &data, &size));
        CHECK(size == 4000 && is_filled(data, size, i));
    }
    CHECK_OK(peal_connection_send(reader->connection, "caught up", 9, LONG_TIMEOUT));
    return NULL;
}

static void a_client_that_does_not_read_holds_up_only_itself(void)
{
    peal_mailbox *mailbox = open_server((peal_mailbox_options){.max_message = 4000});
    struct pair nonreader = join(mailbox), other = join(mailbox);
    struct reader reader = {nonreader.connection, 0};
    void *room;
    peal_status status;
    while ((status = peal_mailbox_reserve(mailbox, nonreader.client, 4000, &room)) == PEAL_OK) {
        fill(room, 4000, reader.count);
        CHECK_OK(peal_mailbox_commit(mailbox, nonreader.client, 4000));
        CHECK(++reader.count < 2 * MIB / 4000 + 20);
    }
    CHECK_EQUAL(status, PEAL_ERR_FULL);
    CHECK(reader.count > 2 * MIB / 4100);

    CHECK_OK(peal_connection_send(nonreader.connection, "later", 5, 0));
    for (uint64_t i = 0; i < 20; i++)
        exchange(mailbox, other, i);
    pthread_t thread = start_thread(catch_up, &reader);
    CHECK(expect_event(mailbox, PEAL_MAILBOX_MESSAGE)->size == strlen("later"));
    CHECK(expect_event(mailbox, PEAL_MAILBOX_MESSAGE)->size == strlen("caught up"));
    pthread_join(thread, NULL);
    leave(mailbox, nonreader);
    leave(mailbox, other);
    peal_mailbox_close(mailbox);
}

static void requests_run_ahead_of_replies_up_to_a_bound(void)
{
    struct echo echo = {0};
    echo_start(&echo, (peal_mailbox_options){.max_message = MIB});
    peal_connection *connection = open_client(echo.address);
    static uint64_t message[100 * KIB / 8];
    for (size_t size = setup.brief ? 2560 : 64; size <= sizeof message; size *= 40) {
        uint64_t sent = 0, received = 0;
        for (int round = 0; round < 3; round++) {
            peal_status status;
            do
                fill(message, size, sent);
            while ((status = peal_connection_send(connection, message, size,
                                                  PEAL_MAILBOX_FOREVER)) == PEAL_OK &&
                   (++sent - received) * size < 4 * MIB);
            CHECK_EQUAL(status, PEAL_ERR_FULL);
            CHECK((sent - received) * (size + 16) > MIB);
            CHECK_EQUAL(peal_connection_send(connection, message, size, 0), PEAL_ERR_TIMEOUT);
            for (uint64_t end = round < 2 ? (received + sent) / 2 : sent; received < end;) {
                CHECK_OK(
                    peal_connection_receive(connection, message, size, LONG_TIMEOUT, &(size_t){0}));
                CHECK(is_filled(message, size, received++));
            }
        }
    }
    CHECK_OK(peal_connection_close(connection));
    echo_stop(&echo);
}

static atomic_bool forked;

static void *connect_until_forked(void *address)
{
    for (int count = 0; count < 5000 && !forked; count++)
        peal_connection_close(open_client(address));
    return NULL;
}

/* Another thread may be inside the library at the fork. */
static void a_forked_child_makes_connections_of_its_own(void)
{
    if (skip_if(SANITIZED, "a sanitizer's allocator does not survive a fork among threads"))
        return;
    struct echo echo = {0};
    echo_start(&echo, (peal_mailbox_options){0});
    peal_connection *parents = open_client(echo.address);
    pthread_t thread = start_thread(connect_until_forked, (void *)echo.address);
    for (uint64_t round = 0; round < 20; round++) {
        pid_t child = fork();
        if (child == 0) {
            peal_connection *connection = open_client(echo.address);
            round_trip(connection, 100 * KIB, round);
            exit(peal_connection_close(connection) != PEAL_OK);
        }
        expect_success(child);
        round_trip(parents, 64, round);
    }
    forked = true;
    pthread_join(thread, NULL);
    CHECK_OK(peal_connection_close(parents));
    echo_stop(&echo);
}

static void expect_quiet(peal_mailbox *mailbox)
{
    const peal_mailbox_event *event;
    int wakings = 0;
    for (uint64_t end = clock_now() + 100 * MILLISECOND; clock_now() < end; wakings++) {
        CHECK_EQUAL(peal_mailbox_receive(mailbox, 0, &event), PEAL_ERR_TIMEOUT);
        poll(&(struct pollfd){peal_mailbox_fd(mailbox), POLLIN, 0}, 1, 50);
    }
    CHECK(wakings < 50);
    CHECK_EQUAL(peal_mailbox_receive(mailbox, 0, &event), PEAL_ERR_TIMEOUT);
}

static void the_descriptor_is_quiet_until_there_is_work(void)
{
    peal_mailbox *mailbox = open_server((peal_mailbox_options){0});
    struct pollfd ready = {peal_mailbox_fd(mailbox), POLLIN, 0};
    struct pair pair = join(mailbox);
    expect_quiet(mailbox);
    CHECK_OK(peal_connection_send(pair.connection, "x", 1, 0));
    CHECK(poll(&ready, 1, setup.route == PEAL_CONNECTION_SHARED_MEMORY ? 0 : 60000) == 1);
    expect_event(mailbox, PEAL_MAILBOX_MESSAGE);
    leave(mailbox, pair);
    expect_quiet(mailbox);
    peal_mailbox_close(mailbox);
}

static void a_descriptor_taken_after_the_last_receive_is_woken_too(void)
{
    peal_mailbox *mailbox = open_server((peal_mailbox_options){0});
    struct pair pair = join(mailbox);
    const peal_mailbox_event *event;
    CHECK_EQUAL(peal_mailbox_receive(mailbox, 0, &event), PEAL_ERR_TIMEOUT);
    server_tick_within(mailbox, 0); /* or the periodic scan would hide a lost wake-up */
    struct pollfd ready = {peal_mailbox_fd(mailbox), POLLIN, 0};
    CHECK_OK(peal_connection_send(pair.connection, "x", 1, 0));
    CHECK(poll(&ready, 1, 10000) == 1);
    expect_event(mailbox, PEAL_MAILBOX_MESSAGE);
    leave(mailbox, pair);
    peal_mailbox_close(mailbox);
}

/* The client began a large send while the scan had its area locked, and has gone to sleep. */
static void the_periodic_scan_wakes_a_sender_with_a_backlog(void)
{
    if (skip_if(setup.host, "it needs a local name"))
        return;
    peal_mailbox *mailbox = open_server((peal_mailbox_options){0});
    struct raw raw = raw_join(mailbox);
    static char reply[INLINE_MAX];
    while (!server_find_peer(mailbox, raw.client)->backlog)
        CHECK_OK(peal_mailbox_reply(mailbox, raw.client, reply, sizeof reply));
    const peal_mailbox_event *event;
    CHECK_EQUAL(peal_mailbox_receive(mailbox, 0, &event), PEAL_ERR_TIMEOUT);
    channel_request_wakeup(&raw.channel, WAKE_ON_ROOM);
    mailbox->scan_left = 1;
    server_housekeep(mailbox, clock_now());
    CHECK(poll(&(struct pollfd){raw.socket, POLLIN, 0}, 1, 0) == 1);
    raw_close(&raw);
    peal_mailbox_close(mailbox);
}

static void a_forked_child_keeps_nobody_waiting_after_a_close(void)
{
    peal_mailbox *mailbox = open_server((peal_mailbox_options){0});
    char *address = strdup(peal_mailbox_address(mailbox));
    struct pair pair = join(mailbox);
    pid_t child = fork();
    if (child == 0) {
        sleep(100);
        _exit(1);
    }
    peal_mailbox_close(mailbox);
    size_t size;
    peal_status old = peal_connection_receive(pair.connection, NULL, 0, LONG_TIMEOUT, &size);
    peal_status new = peal_connection_open(address, NULL, 5 * SECOND, &(peal_connection *){NULL});
    kill_and_reap(child);
    CHECK_EQUAL(old, PEAL_ERR_GONE);
    CHECK_EQUAL(new, PEAL_ERR_GONE);
    peal_connection_close(pair.connection);
    free(address);
}

static size_t mailbox_mappings(void)
{
    size_t count = 0;
    FILE *maps = fopen("/proc/self/maps", "re");
    CHECK(maps);
    for (char line[512]; fgets(line, sizeof line, maps);)
        count += strstr(line, "memfd:peal-") != NULL;
    fclose(maps);
    return count;
}

static void many_clients_leave_nothing_behind(void)
{
    size_t count = setup.brief ? 3 : 300;
    struct pair *pairs = calloc(count, sizeof *pairs);
    size_t files = open_files(), mappings = mailbox_mappings();
    peal_mailbox *mailbox = open_server((peal_mailbox_options){0});
    for (size_t i = 0; i < count; i++)
        pairs[i] = join(mailbox);
    for (uint64_t i = 0, seed = 0; i < 20 * count; i++)
        exchange(mailbox, pairs[random_below(&seed, count)], i);
    for (size_t i = 0; i < count; i++)
        leave(mailbox, pairs[i * 7 % count]);
    peal_mailbox_close(mailbox);
    CHECK(open_files() == files && mailbox_mappings() == mappings);
    free(pairs);
}

const test_case event_tests[] = {
    TEST_ENTRY(slots_are_reused_and_clients_are_not),
    TEST_ENTRY(a_dropped_client_reads_its_last_reply),
    TEST_ENTRY(waits_end_on_time),
    TEST_ENTRY(a_flood_starves_nobody),
    TEST_ENTRY(a_client_that_does_not_read_holds_up_only_itself),
    TEST_ENTRY(requests_run_ahead_of_replies_up_to_a_bound),
    TEST_ENTRY(a_forked_child_makes_connections_of_its_own),
    TEST_ENTRY(the_descriptor_is_quiet_until_there_is_work),
    TEST_ENTRY(a_descriptor_taken_after_the_last_receive_is_woken_too),
    TEST_ENTRY(the_periodic_scan_wakes_a_sender_with_a_backlog),
    TEST_ENTRY(a_forked_child_keeps_nobody_waiting_after_a_close),
    TEST_ENTRY(many_clients_leave_nothing_behind),
    {0},
};
