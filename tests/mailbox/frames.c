/* A TCP client that breaks the rules harms only itself. An honest one stands by in each test. */
#include <link.h>
#include <sys/socket.h>

#include "fixture.h"
#include "raw.h"

#define MAX_MESSAGE (2 * MIB)
#define LINE CACHE_LINE

static peal_mailbox *mailbox;
static struct pair honest;
static struct raw hostile;

static void begin(void)
{
    mailbox = open_server((peal_mailbox_options){.max_message = MAX_MESSAGE});
    honest = join(mailbox);
    hostile = raw_join_by_tcp(mailbox);
}

static void end_with(peal_status reason)
{
    if (reason == PEAL_ERR_GONE)
        shutdown(hostile.socket, SHUT_WR);
    const peal_mailbox_event *event = expect_event(mailbox, PEAL_MAILBOX_LEFT);
    CHECK(event->client == hostile.client && !event->orderly);
    CHECK_EQUAL(event->reason, reason);
    close(hostile.socket);
    exchange(mailbox, honest, 1);
    leave(mailbox, honest);
    CHECK_OK(peal_mailbox_close(mailbox));
}

static void put(const void *bytes, size_t size)
{
    CHECK(send(hostile.socket, bytes, size, MSG_NOSIGNAL) == (ssize_t)size);
}

/* One line of the ring, as a frame. */
struct line {
    struct frame frame;
    uint64_t header;
    uint32_t words[LINE / 4 - 2];
};

static struct line line_at(uint64_t position, uint8_t kind, uint32_t size)
{
    return (struct line){.frame = {FRAME_RING, LINE, position, position + LINE, 0},
                         .header = ring_stamp(position) << 32 | (uint64_t)kind << 24 | size};
}

static void forged_frames_get_it_dropped(void)
{
    static const struct frame forgeries[] = {
        {FRAME_RING, RING_CAPACITY + 1, 0, 0, 0},
        {FRAME_RING, UINT32_MAX, 0, 0, 0},
        {FRAME_RING, 2 * LINE, RING_CAPACITY - LINE, 0, 0},
        {FRAME_RING, LINE, RING_CAPACITY, 0, 0},
        {FRAME_RING, LINE, UINT64_MAX - LINE + 1, 0, 0},
        {FRAME_RING, 0, 0, 0, LINE},
        {FRAME_LARGE, 0, 0, 0, 0},
        {FRAME_LARGE, MAX_MESSAGE + 1, 0, 0, 0},
        {FRAME_LARGE, MIB, MIB + 1, 0, 0},
        {FRAME_LARGE, MIB, UINT64_MAX - MIB + 1, 0, 0},
        {FRAME_THROTTLED, 0, 1, 0, 0},
        {FRAME_END, 1, 0, 0, 0},
        {FRAME_HELLO, 8, 1, 0, 0},
        {UINT32_MAX, 0, 0, 0, 0},
    };
    for (size_t i = 0; i < COUNT_OF(forgeries); i++) {
        begin();
        put(&forgeries[i], sizeof forgeries[i]);
        end_with(PEAL_ERR_PROTOCOL);
    }
}

static void forged_messages_get_it_dropped(void)
{
    struct line forgeries[] = {
        line_at(0, RECORD_INLINE, INLINE_MAX + 1),
        line_at(0, RECORD_INLINE, 0xffffff),
        line_at(0, RECORD_SWITCH, 0),
        line_at(0, RECORD_LARGE, 8),
        {.frame = {FRAME_RING, LINE, 0, LINE, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(forgeries); i++) {
        begin();
        put(&forgeries[i], sizeof forgeries[i]);
        end_with(PEAL_ERR_PROTOCOL);
    }
}

static void a_message_is_seen_only_once_it_is_whole(void)
{
    begin();
    struct line lines[] = {line_at(0, RING_PADDING, LINE - RING_HEADER),
                           line_at(LINE, RECORD_INLINE, 4), line_at(2 * LINE, RECORD_INLINE, 4)};
    lines[1].words[0] = 77;
    const peal_mailbox_event *event;
    for (size_t done = 0; done < 2 * sizeof *lines; done++) {
        CHECK_EQUAL(peal_mailbox_receive(mailbox, 10 * MICROSECOND, &event), PEAL_ERR_TIMEOUT);
        put((char *)lines + done, 1);
    }
    event = expect_event(mailbox, PEAL_MAILBOX_MESSAGE);
    CHECK(event->size == 4 && *(const uint32_t *)event->data == 77);
    put(&lines[2], sizeof lines[2] - 1);
    end_with(PEAL_ERR_GONE);
}

static void a_hello_cannot_bring_an_address_for_ucx(void)
{
    begin();
    int socket = raw_connect(mailbox);
    CHECK(stream_send(socket, (struct handshake){.rdma_address_size = 4}, "addr", NULL));
    CHECK_EQUAL(raw_read_step(mailbox, socket, NULL), PEAL_ERR_PROTOCOL);
    close(socket);
    end_with(PEAL_ERR_GONE);
}

static size_t unsent_frames(void)
{
    size_t count = 0;
    const struct link *link = server_find_peer(mailbox, hostile.client)->channel.link;
    for (const struct unsent_frame *unsent = link->tcp.first_unsent; unsent; unsent = unsent->next)
        count++;
    return count;
}

/* Each quarter of the ring that the server consumes would otherwise queue one more frame. */
static void one_that_never_reads_makes_no_queue_grow(void)
{
    begin();
    static char reply[MAX_MESSAGE];
    CHECK_OK(peal_mailbox_reply(mailbox, hostile.client, reply, sizeof reply));
    CHECK(unsent_frames() == 1);
    for (uint64_t i = 0; i < 1000; i++) {
        struct line line = line_at(i * LINE, RECORD_INLINE, 8);
        put(&line, sizeof line);
        expect_event(mailbox, PEAL_MAILBOX_MESSAGE);
    }
    CHECK(unsent_frames() == 1);
    end_with(PEAL_ERR_GONE);
}

/* A reply that finds no room reads the socket, while the program may hold a message in place. */
static void a_held_message_cannot_be_overwritten(void)
{
    for (size_t early = 0; early <= sizeof(struct frame); early += sizeof(struct frame)) {
        begin();
        struct line lines[] = {line_at(0, RECORD_INLINE, 4), line_at(0, RECORD_INLINE, 4)};
        lines[0].words[0] = 77;
        put(lines, sizeof *lines + early);
        const peal_mailbox_event *event;
        CHECK_OK(peal_mailbox_receive_in_place(mailbox, LONG_TIMEOUT, &event));
        put((char *)&lines[1] + early, sizeof *lines - early);
        static char reply[INLINE_MAX];
        const struct link *link = server_find_peer(mailbox, hostile.client)->channel.link;
        for (uint64_t end = clock_now() + LONG_TIMEOUT; link->status == PEAL_OK;) {
            peal_mailbox_reply(mailbox, hostile.client, reply, sizeof reply);
            CHECK(*(const uint32_t *)event->data == 77 && clock_now() < end);
        }
        while (server_find_peer(mailbox, hostile.client)->state == PEER_PRESENT)
            server_housekeep(mailbox, clock_now());
        end_with(PEAL_ERR_PROTOCOL);
    }
}

static int find_ucx(struct dl_phdr_info *library, size_t size, void *unused)
{
    (void)size, (void)unused;
    return strstr(library->dlpi_name, "libuc") != NULL;
}

static void ucx_is_not_loaded(void)
{
    begin();
    end_with(PEAL_ERR_GONE);
    CHECK(dl_iterate_phdr(find_ucx, NULL) == 0);
}

static size_t size_of_message(uint64_t number)
{
    uint64_t seed = number;
    return random_below(&seed, random_below(&seed, 50) ? 400 : 20000);
}

/* The socket takes a few KiB, so bursts stop at any point of a send buffer or of a frame. */
static void bursts_keep_their_order_through_a_full_socket(void)
{
    int sockets[2];
    struct channel from, to;
    CHECK(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, sockets) == 0);
    CHECK(setsockopt(sockets[0], SOL_SOCKET, SO_SNDBUF, &(int){1}, sizeof(int)) == 0);
    CHECK(link_open(&from, MIB, sockets[0], SECOND, NULL));
    CHECK(link_open(&to, MIB, sockets[1], SECOND, &(struct link_server){0}));
    for (uint64_t sent = 0, received = 0, seed = 1, turns = 0; received < 20000; turns++) {
        CHECK(turns < 1000000);
        void *room;
        for (uint64_t end = sent + random_below(&seed, 100);
             sent < end && channel_reserve(&from, size_of_message(sent), &room) == PEAL_OK;
             sent++) {
            fill(room, size_of_message(sent), sent);
            channel_commit(&from, size_of_message(sent));
            CHECK(link_send(from.link));
        }
        if (random_below(&seed, 200) == 0)
            usleep(1500); /* the flusher's turn */
        else if (random_below(&seed, 2))
            link_flush(from.link);
        for (uint64_t polls = random_below(&seed, 6); polls > 0; polls--) {
            link_poll(from.link);
            link_poll(to.link);
        }
        for (struct channel_message found; channel_peek(&to, &found) == PEAL_OK; received++) {
            CHECK(found.size == size_of_message(received));
            CHECK(is_filled(found.data, found.size, received));
            channel_consume(&to, found.size);
        }
    }
    link_close(from.link);
    link_close(to.link);
    close(sockets[0]);
    close(sockets[1]);
}

const test_case frame_tests[] = {
    TEST_ENTRY(forged_frames_get_it_dropped),
    TEST_ENTRY(forged_messages_get_it_dropped),
    TEST_ENTRY(a_message_is_seen_only_once_it_is_whole),
    TEST_ENTRY(a_hello_cannot_bring_an_address_for_ucx),
    TEST_ENTRY(one_that_never_reads_makes_no_queue_grow),
    TEST_ENTRY(a_held_message_cannot_be_overwritten),
    TEST_ENTRY(ucx_is_not_loaded),
    TEST_ENTRY(bursts_keep_their_order_through_a_full_socket),
    {0},
};
