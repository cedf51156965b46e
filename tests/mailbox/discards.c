/* Both sides learn of it when a close or a drop discards requests that were not received. */
#include <linux/filter.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include "fixture.h"
#include "mailbox/client.h"

#define LARGE (20 * KIB)

static char said[500];

/* Keeps in `said` what the close writes to standard error. */
static peal_status close_and_capture(peal_mailbox *mailbox)
{
    int saved = dup(STDERR_FILENO), file = memfd_create("said", MFD_CLOEXEC);
    CHECK(saved >= 0 && file >= 0 && dup2(file, STDERR_FILENO) >= 0);
    peal_status status = peal_mailbox_close(mailbox);
    CHECK(dup2(saved, STDERR_FILENO) >= 0);
    memset(said, 0, sizeof said);
    CHECK(pread(file, said, sizeof said - 1, 0) >= 0 && close(file) == 0 && close(saved) == 0);
    return status;
}

static void expect_close_to_discard(peal_mailbox *mailbox, size_t count)
{
    char line[400] = "";
    if (count > 0)
        snprintf(line, sizeof line,
                 "peal: closing mailbox %s discards %zu request%s that it had not received\n",
                 peal_mailbox_address(mailbox), count, count == 1 ? "" : "s");
    CHECK_EQUAL(close_and_capture(mailbox), count > 0 ? PEAL_ERR_GONE : PEAL_OK);
    if (strcmp(said, line) != 0)
        FAIL("the close said \"%.400s\"", said);
}

static void send_some(struct pair pair, size_t count, size_t size)
{
    static const char request[LARGE];
    for (size_t i = 0; i < count; i++)
        CHECK_OK(peal_connection_send(pair.connection, request, size, LONG_TIMEOUT));
}

static void read_last_reply(struct pair pair)
{
    char reply[4];
    size_t size;
    CHECK_OK(peal_connection_receive(pair.connection, reply, sizeof reply, LONG_TIMEOUT, &size));
    CHECK(size == 4 && strcmp(reply, "bye") == 0);
    CHECK_EQUAL(peal_connection_receive(pair.connection, reply, sizeof reply, LONG_TIMEOUT, &size),
                PEAL_ERR_GONE);
    CHECK(peal_connection_ended_orderly(pair.connection));
}

/* Forty requests go past the small ring. The client still gets its reply. */
static void end_with_requests_left(bool drops)
{
    static const size_t counts[] = {1, 0, 39};
    for (size_t i = 0; i < (setup.brief ? 2 : COUNT_OF(counts)); i++) {
        size_t left = counts[i];
        describe("%zu left", left);
        peal_mailbox *mailbox = open_server((peal_mailbox_options){0});
        struct pair pair = join(mailbox);
        send_some(pair, 1 + left, 8);
        expect_event(mailbox, PEAL_MAILBOX_MESSAGE);
        await_arrival(mailbox, pair, left);
        CHECK_OK(peal_mailbox_reply(mailbox, pair.client, "bye", 4));
        peal_status result = left > 0 ? PEAL_ERR_GONE : PEAL_OK;
        if (drops) {
            CHECK_OK(peal_mailbox_drop(mailbox, pair.client));
            CHECK_EQUAL(expect_event(mailbox, PEAL_MAILBOX_LEFT)->reason, result);
        }
        expect_close_to_discard(mailbox, drops ? 0 : left);
        read_last_reply(pair);
        CHECK_EQUAL(peal_connection_close(pair.connection), result);
    }
}

static void both_sides_learn_of_requests_that_a_close_discards(void)
{
    end_with_requests_left(false);
}

static void both_sides_learn_of_requests_that_a_drop_discards(void)
{
    end_with_requests_left(true);
}

/* The server has not read its sockets since the sends. One client has closed, and the other makes
 * no call between its sends and its close. */
static void one_line_counts_the_requests_of_every_client(void)
{
    peal_mailbox *mailbox = open_server((peal_mailbox_options){0});
    struct pair staying = join(mailbox), leaving = join(mailbox);
    send_some(staying, 1, 0);
    send_some(leaving, 30, 100);
    send_some(leaving, 1, LARGE);
    CHECK_OK(peal_connection_close(leaving.connection));
    expect_close_to_discard(mailbox, 32);
    struct pollfd hang_up = {staying.connection->socket, POLLRDHUP, 0};
    CHECK(poll(&hang_up, 1, (int)(LONG_TIMEOUT / MILLISECOND)) == 1);
    CHECK_EQUAL(peal_connection_close(staying.connection), PEAL_ERR_GONE);
}

/* A filter on the client's socket holds the hang-up back, as a slow network would. The server makes
 * no call after its LEFT event, so over RDMA its adapter still acknowledges the request. */
static void a_request_that_crosses_the_hang_up_fails_its_close(void)
{
    if (skip_if(setup.route == PEAL_CONNECTION_SHARED_MEMORY, "a local hang-up takes no time"))
        return;
    peal_mailbox *mailbox = open_server((peal_mailbox_options){0});
    struct pair pair = join(mailbox);
    exchange(mailbox, pair, 1);
    struct sock_fprog drop_all = {1, &(struct sock_filter)BPF_STMT(BPF_RET | BPF_K, 0)};
    int socket = pair.connection->socket;
    CHECK(setsockopt(socket, SOL_SOCKET, SO_ATTACH_FILTER, &drop_all, sizeof drop_all) == 0);
    CHECK_OK(peal_mailbox_drop(mailbox, pair.client));
    CHECK_OK(expect_event(mailbox, PEAL_MAILBOX_LEFT)->reason);
    send_some(pair, 1, 8);
    pair.connection->linger_ns = SECOND;
    CHECK_EQUAL(peal_connection_close(pair.connection), PEAL_ERR_TIMEOUT);
    expect_close_to_discard(mailbox, 0);
}

/* The client has heard nothing of its request, so its close waits for acknowledgements. The server
 * makes no call meanwhile. */
static void a_request_that_beats_the_hang_up_is_counted(void)
{
    peal_mailbox *mailbox = open_server((peal_mailbox_options){0});
    struct pair pair = join(mailbox);
    exchange(mailbox, pair, 1);
    const peal_mailbox_event *event;
    CHECK_EQUAL(peal_mailbox_receive(mailbox, 0, &event), PEAL_ERR_TIMEOUT); /* frees the first */
    send_some(pair, 1, 8);
    CHECK_OK(peal_connection_close(pair.connection));
    expect_close_to_discard(mailbox, 1);
}

static void *send_and_close(void *connection)
{
    peal_status sent = peal_connection_send(connection, "x", 1, LONG_TIMEOUT);
    peal_status closed = peal_connection_close(connection);
    return sent == PEAL_OK && closed == PEAL_OK ? NULL : "failed";
}

static void a_request_that_races_with_a_close_is_never_lost_in_silence(void)
{
    for (uint64_t round = 0; round < 200; round++) {
        peal_mailbox *mailbox = open_server((peal_mailbox_options){0});
        pthread_t thread = start_thread(send_and_close, join(mailbox).connection);
        for (uint64_t end = clock_now() + round * MICROSECOND / 2; clock_now() < end;)
            continue;
        peal_status closed = close_and_capture(mailbox);
        void *failure;
        pthread_join(thread, &failure);
        CHECK(failure || closed == PEAL_ERR_GONE);
    }
}

const test_case discard_tests[] = {
    TEST_ENTRY(both_sides_learn_of_requests_that_a_close_discards),
    TEST_ENTRY(both_sides_learn_of_requests_that_a_drop_discards),
    TEST_ENTRY(one_line_counts_the_requests_of_every_client),
    TEST_ENTRY(a_request_that_crosses_the_hang_up_fails_its_close),
    TEST_ENTRY(a_request_that_beats_the_hang_up_is_counted),
    TEST_ENTRY(a_request_that_races_with_a_close_is_never_lost_in_silence),
    {0},
};
