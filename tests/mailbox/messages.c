/* Messages arrive whole and in order, whatever their size and the forms of call. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fixture.h"
#include "mailbox/protocol.h"

static void every_size_comes_back(void)
{
    struct echo echo = {0};
    echo_start(&echo, (peal_mailbox_options){0});
    peal_connection *connection = open_client(echo.address);
    for (size_t size = 0; size <= 200; size += setup.brief ? 25 : 1)
        round_trip(connection, size, size);
    const size_t edges[] = {
        SMALL_RING_MAX_MESSAGE, INLINE_MAX, RING_CAPACITY, 60 * KIB, 120 * KIB, MIB};
    for (size_t i = 0; i < COUNT_OF(edges); i++)
        for (size_t size = edges[i] + 1; size >= edges[i] - 1 + 2 * setup.brief; size--)
            round_trip(connection, size, size);
    if (!setup.brief)
        round_trip(connection, 5 * MIB + 3, 0);

    size_t size = 1;
    CHECK_OK(peal_connection_send(connection, NULL, 0, LONG_TIMEOUT));
    CHECK_OK(peal_connection_receive(connection, NULL, 0, LONG_TIMEOUT, &size));
    CHECK(size == 0);
    peal_connection_close(connection);
    echo_stop(&echo);
}

/* Clients that take turns stay on their small rings, until a burst or a larger message moves them
 * to the main ones. */
static void occasional_clients_change_rings(void)
{
    struct echo echo = {0};
    echo_start(&echo, (peal_mailbox_options){0});
    peal_connection *connections[40];
    size_t count = setup.route == PEAL_CONNECTION_SHARED_MEMORY ? COUNT_OF(connections) : 2;
    for (size_t i = 0; i < count; i++)
        connections[i] = open_client(echo.address);
    for (uint64_t i = 0, seed = 0; i < 200 * count; i++) {
        peal_connection *connection = connections[i % count];
        uint64_t message[SMALL_RING_MAX_MESSAGE / 8],
            burst = random_below(&seed, 10) ? 0 : random_below(&seed, 20);
        for (uint64_t sent = 0; sent < burst; sent++) {
            fill(message, sent * 9, i + sent);
            CHECK_OK(peal_connection_send(connection, message, sent * 9, LONG_TIMEOUT));
        }
        for (size_t received = 0, size; received < burst; received++) {
            CHECK_OK(
                peal_connection_receive(connection, message, sizeof message, LONG_TIMEOUT, &size));
            CHECK(size == received * 9 && is_filled(message, size, i + received));
        }
        round_trip(connection, random_below(&seed, random_below(&seed, 20) ? 190 : 20000), i);
    }
    for (size_t i = 0; i < count; i++)
        peal_connection_close(connections[i]);
    echo_stop(&echo);
}

static size_t size_of_request(uint64_t number)
{
    static const size_t limits[] = {100, 100, 100, 100, 2000, 2000, 2 * INLINE_MAX, 300 * KIB};
    uint64_t seed = number << 8;
    return random_below(&seed, limits[random_below(&seed, COUNT_OF(limits))]);
}

/* A reservation may be larger than its message, so a large one may end as an inline message. */
static peal_status send_request(peal_connection *connection, uint64_t number, void *buffer)
{
    size_t size = size_of_request(number);
    if (number % 2) {
        fill(buffer, size, number);
        return peal_connection_send(connection, buffer, size, 0);
    }
    void *room;
    peal_status status = peal_connection_reserve(connection, size + number % 3 * 5000, 0, &room);
    if (status != PEAL_OK)
        return status;
    fill(room, size, number);
    return peal_connection_commit(connection, size);
}

static void *keep_many_in_flight(void *address)
{
    static atomic_uint clients;
    uint64_t first = (uint64_t)++clients << 32, end = first + (setup.brief ? 150 : 1500);
    peal_connection *connection = open_client(address);
    void *buffer = malloc(MIB);
    for (uint64_t sent = first, received = first, seed = first; received < end;) {
        peal_status status = PEAL_OK;
        while (sent < end && (status = send_request(connection, sent, buffer)) == PEAL_OK)
            sent++;
        CHECK(status == PEAL_OK || status == PEAL_ERR_TIMEOUT);
        for (uint64_t count = 1 + random_below(&seed, 100); count > 0 && received < sent; count--) {
            size_t size;
            CHECK_OK(peal_connection_receive(connection, buffer, MIB, LONG_TIMEOUT, &size));
            CHECK(size == size_of_request(received) && is_filled(buffer, size, received));
            received++;
        }
    }
    free(buffer);
    peal_connection_close(connection);
    return NULL;
}

/* With the smallest large-message area, so that it fills too. */
static void requests_in_flight_keep_their_order(void)
{
    struct echo echo = {0};
    echo_start(&echo, (peal_mailbox_options){.max_message = MIB});
    pthread_t threads[3];
    for (size_t i = 0; i < COUNT_OF(threads) - 2 * setup.brief; i++)
        threads[i] = start_thread(keep_many_in_flight, (void *)echo.address);
    for (size_t i = 0; i < COUNT_OF(threads) - 2 * setup.brief; i++)
        pthread_join(threads[i], NULL);
    echo_stop(&echo);
}

/* A lost wake-up costs a quarter of a second, so these would outlast the test's time-out. */
static void sleep_between_all_messages(bool by_epoll)
{
    struct echo echo = {.by_epoll = by_epoll};
    echo_start(&echo, (peal_mailbox_options){.spin_ns = 1});
    peal_connection *connection;
    CHECK_OK(try_client(echo.address, 1, &connection));
    for (uint64_t i = 0, seed = 0; i < (setup.brief ? 50 : 1000); i++) {
        if (i % 2)
            usleep(random_below(&seed, 100));
        round_trip(connection, i % 50 ? 64 : 100 * KIB, i);
    }
    peal_connection_close(connection);
    echo_stop(&echo);
}

static void sleepers_wake_each_other(void)
{
    sleep_between_all_messages(false);
}

static void an_epoll_loop_serves(void)
{
    sleep_between_all_messages(true);
}

#define STREAMED (setup.brief ? 500U : 3000U)

static void *stream_and_close(void *address)
{
    peal_connection *connection;
    CHECK_OK(try_client(address, 1, &connection));
    for (uint64_t i = 0; i < STREAMED; i++) {
        void *room;
        size_t size = i % 500 == 499 ? 700 * KIB : i % 300;
        CHECK_OK(peal_connection_reserve(connection, size, LONG_TIMEOUT, &room));
        fill(room, size, i);
        CHECK_OK(peal_connection_commit(connection, size));
    }
    peal_connection_close(connection);
    return NULL;
}

static void a_sender_waits_for_room_and_closing_loses_nothing(void)
{
    peal_mailbox *mailbox = open_server((peal_mailbox_options){.max_message = MIB});
    pthread_t thread = start_thread(stream_and_close, (void *)peal_mailbox_address(mailbox));
    expect_event(mailbox, PEAL_MAILBOX_JOINED);
    for (uint64_t i = 0; i < STREAMED; i++) {
        if (i % 200 == 0)
            usleep(1000);
        const peal_mailbox_event *event = expect_event(mailbox, PEAL_MAILBOX_MESSAGE);
        CHECK(is_filled(event->data, event->size, i));
    }
    expect_event(mailbox, PEAL_MAILBOX_LEFT);
    pthread_join(thread, NULL);
    peal_mailbox_close(mailbox);
}

static void *read_the_stream(void *connection)
{
    for (uint64_t i = 0; i < STREAMED; i++) {
        const void *data;
        size_t size;
        CHECK_OK(peal_connection_receive_in_place(connection, LONG_TIMEOUT, &data, &size));
        CHECK(is_filled(data, size, i));
    }
    return NULL;
}

/* The replies are more than a backlog may hold, and answer a request that the server still
 * holds. */
static void replies_flow_while_the_server_only_sends(void)
{
    peal_mailbox *mailbox = open_server((peal_mailbox_options){.max_message = MIB});
    struct pair pair = join(mailbox);
    CHECK_OK(peal_connection_send(pair.connection, "all", 4, LONG_TIMEOUT));
    const peal_mailbox_event *event;
    CHECK_OK(peal_mailbox_receive_in_place(mailbox, LONG_TIMEOUT, &event));
    pthread_t thread = start_thread(read_the_stream, pair.connection);
    for (uint64_t i = 0, end = clock_now() + LONG_TIMEOUT; i < STREAMED; i++) {
        void *room;
        size_t size = i % 100 == 99 ? 600 * KIB : i % 2000;
        peal_status status;
        while ((status = peal_mailbox_reserve(mailbox, pair.client, size, &room)) ==
               PEAL_ERR_FULL) {
            CHECK(clock_now() < end);
            usleep(100);
        }
        CHECK_OK(status);
        fill(room, size, i);
        CHECK_OK(peal_mailbox_commit(mailbox, pair.client, size));
    }
    CHECK(strcmp(event->data, "all") == 0);
    CHECK_OK(peal_mailbox_close(mailbox));
    pthread_join(thread, NULL);
    CHECK_OK(peal_connection_close(pair.connection));
}

static void a_job_in_the_same_process_is_no_obstacle(void)
{
    struct echo echo = {0};
    CHECK_OK(peal_init());
    echo_start(&echo, (peal_mailbox_options){0});
    peal_connection *connection = open_client(echo.address);
    round_trip(connection, 64, 1);
    CHECK_OK(peal_barrier());
    CHECK_OK(peal_finalize());
    round_trip(connection, 64, 2);
    peal_connection_close(connection);
    echo_stop(&echo);
}

/* Over the network, namespaces.sh sends the largest message there is. */
static size_t longest(void)
{
    return setup.route == PEAL_CONNECTION_SHARED_MEMORY ? PEAL_MAILBOX_MAX_MESSAGE : 40 * MIB;
}

static void *send_the_longest(void *address)
{
    peal_connection *connection = open_client(address);
    round_trip(connection, longest(), 1);
    size_t size;
    CHECK_OK(peal_connection_receive(connection, NULL, 0, LONG_TIMEOUT, &size));
    round_trip(connection, MIB, 2);
    peal_connection_close(connection);
    return NULL;
}

static void the_longest_message_and_its_memory_come_back(void)
{
#if defined(__SANITIZE_THREAD__)
    skip_if(true, "the sanitizer's records of it would take gigabytes");
    return;
#endif
    peal_mailbox *mailbox = open_server((peal_mailbox_options){0});
    pthread_t thread = start_thread(send_the_longest, (void *)peal_mailbox_address(mailbox));
    peal_mailbox_client client = expect_event(mailbox, PEAL_MAILBOX_JOINED)->client;
    const peal_mailbox_event *event;
    CHECK_OK(peal_mailbox_receive_in_place(mailbox, LONG_TIMEOUT, &event));
    CHECK(event->size == longest());
    bool shared = setup.route == PEAL_CONNECTION_SHARED_MEMORY;
    /* Over the network, the client has yet to get its copy of the reply, and the server has yet to
     * free its copy of the request. */
    size_t allowed = shared ? MIB : process_status("RssAnon:") * KIB + longest() / 2;
    echo_event(mailbox, event, true);
    for (int polls = 0;
         polls < 3 || process_status(shared ? "RssShmem:" : "RssAnon:") * KIB > allowed; polls++) {
        CHECK(polls < 600);
        CHECK_EQUAL(peal_mailbox_receive(mailbox, 100 * MILLISECOND, &event), PEAL_ERR_TIMEOUT);
    }
    CHECK_OK(peal_mailbox_reply(mailbox, client, NULL, 0));
    echo_event(mailbox, expect_event(mailbox, PEAL_MAILBOX_MESSAGE), false);
    expect_event(mailbox, PEAL_MAILBOX_LEFT);
    pthread_join(thread, NULL);
    peal_mailbox_close(mailbox);
}

const test_case message_tests[] = {
    TEST_ENTRY(every_size_comes_back),
    TEST_ENTRY(occasional_clients_change_rings),
    TEST_ENTRY(requests_in_flight_keep_their_order),
    TEST_ENTRY(sleepers_wake_each_other),
    TEST_ENTRY(an_epoll_loop_serves),
    TEST_ENTRY(a_sender_waits_for_room_and_closing_loses_nothing),
    TEST_ENTRY(replies_flow_while_the_server_only_sends),
    TEST_ENTRY(a_job_in_the_same_process_is_no_obstacle),
    TEST_ENTRY(the_longest_message_and_its_memory_come_back),
    {0},
};
