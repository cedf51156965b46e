/* A local client that breaks the rules harms only itself. An honest one stands by in each test. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "fixture.h"
#include "raw.h"

#define MAX_MESSAGE (2 * MIB)

static peal_mailbox *mailbox;
static struct pair honest;
static struct raw hostile;

static void begin(void)
{
    mailbox = open_server((peal_mailbox_options){.max_message = MAX_MESSAGE});
    honest = join(mailbox);
    hostile = raw_join(mailbox);
}

static void end_with(peal_status reason)
{
    if (reason == PEAL_ERR_GONE)
        raw_close(&hostile);
    const peal_mailbox_event *event = expect_event(mailbox, PEAL_MAILBOX_LEFT);
    CHECK(event->client == hostile.client);
    CHECK_EQUAL(event->reason, reason);
    if (reason != PEAL_ERR_GONE) {
        stream_drain(hostile.socket); /* it may have set the need-wakeup flag */
        CHECK(!stream_drain(hostile.socket));
        raw_close(&hostile);
    }
    exchange(mailbox, honest, 1);
    leave(mailbox, honest);
    peal_mailbox_close(mailbox);
}

static void forged_headers_get_it_dropped(void)
{
    static const struct {
        uint8_t kind;
        uint32_t size, offset, large_size;
    } forgeries[] = {
        {RECORD_INLINE, 0xffffff, 0, 0},
        {RECORD_INLINE, RING_CAPACITY, 0, 0},
        {RECORD_INLINE, INLINE_MAX + 1, 0, 0},
        {7, 8, 0, MIB},
        {RECORD_LARGE, 4, 0, MIB},
        {RECORD_LARGE, 8, 0, 10},
        {RECORD_LARGE, 8, 0, MAX_MESSAGE + 1},
        {RECORD_LARGE, 8, 1, MIB},
        {RECORD_LARGE, 8, MIB + 64, MIB},
        {RECORD_LARGE, 8, UINT32_MAX - 63, MIB},
    };
    for (int in_main = 0; in_main < 2; in_main++) {
        for (size_t i = 0; i < COUNT_OF(forgeries); i++) {
            begin();
            if (in_main)
                raw_switch_to_main(&hostile);
            raw_forge(&hostile, forgeries[i].kind, forgeries[i].size, forgeries[i].offset,
                      forgeries[i].large_size);
            end_with(PEAL_ERR_PROTOCOL);
        }
    }
    begin();
    raw_switch_to_main(&hostile);
    raw_forge(&hostile, RECORD_SWITCH, 0, 0, 0);
    end_with(PEAL_ERR_PROTOCOL);
}

/* None of these looks like a message, so it is the audit that finds them. */
static void corrupt_memory_gets_it_dropped(void)
{
    for (int part = 0; part < 3; part++) {
        begin();
        if (part == 0)
            fill(raw_memory(&hostile), RINGS_BYTES, 1);
        else if (part == 1)
            fill(hostile.channel.out.ring->data, hostile.channel.out.capacity, 2);
        else
            fill(&hostile.channel.in.ring->consumed, sizeof(uint64_t), 3);
        doorbell_ring(hostile.doorbell);
        end_with(PEAL_ERR_PROTOCOL);
    }
}

static void its_memory_cannot_be_shrunk(void)
{
    begin();
    for (size_t i = 0; i < HANDSHAKE_FDS; i++) {
        CHECK(ftruncate(hostile.fds[i], 0) != 0 && errno == EPERM);
        CHECK(ftruncate(hostile.fds[i], (off_t)1 << 40) != 0 && errno == EPERM);
        CHECK(fcntl(hostile.fds[i], F_ADD_SEALS, F_SEAL_FUTURE_WRITE) != 0 && errno == EPERM);
    }
    /* It can throw its pages away, even under a message being read, which then is zeroes. */
    raw_switch_to_main(&hostile);
    raw_forge(&hostile, RECORD_LARGE, 8, 0, MAX_MESSAGE);
    const peal_mailbox_event *event;
    CHECK_OK(peal_mailbox_receive_in_place(mailbox, LONG_TIMEOUT, &event));
    for (size_t i = 0; i < HANDSHAKE_FDS; i++)
        CHECK(fallocate(hostile.fds[i], FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, 8 * MIB) ==
              0);
    CHECK(event->size == MAX_MESSAGE && ((const char *)event->data)[MAX_MESSAGE - 1] == 0);
    end_with(PEAL_ERR_PROTOCOL);
}

static bool file_holds(int fd, const char *text)
{
    struct stat file;
    CHECK(fstat(fd, &file) == 0);
    void *all = mmap(NULL, file.st_size, PROT_READ, MAP_SHARED, fd, 0);
    bool found = memmem(all, file.st_size, text, strlen(text)) != NULL;
    munmap(all, file.st_size);
    return found;
}

static void it_sees_nothing_of_others_past_or_present(void)
{
    static char secret[3 * INLINE_MAX] = "a secret";
    begin();
    for (size_t size = 16; size <= sizeof secret; size += sizeof secret - 16) {
        CHECK_OK(peal_connection_send(honest.connection, secret, size, 0));
        echo_event(mailbox, expect_event(mailbox, PEAL_MAILBOX_MESSAGE), false);
    }
    uint32_t slot = honest.slot;
    leave(mailbox, honest);
    struct raw successor = raw_join(mailbox);
    CHECK(slot_of(successor.client) == slot);
    CHECK_OK(peal_mailbox_reply(mailbox, successor.client, "its own", 7));
    CHECK(file_holds(successor.fds[0], "its own"));
    for (size_t i = 0; i < HANDSHAKE_FDS; i++)
        CHECK(!file_holds(hostile.fds[i], secret) && !file_holds(successor.fds[i], secret));
    raw_close(&successor);
    expect_event(mailbox, PEAL_MAILBOX_LEFT);
    honest = join(mailbox);
    end_with(PEAL_ERR_GONE);
}

static void fall_behind(peal_mailbox_client client, const void *reply, size_t size)
{
    for (size_t sent = 0; sent < 2 * RING_CAPACITY; sent += size)
        CHECK_OK(peal_mailbox_reply(mailbox, client, reply, size));
}

/* A server may leave padding unwritten, and a client can force its replies into the backlog. */
static void room_reserved_for_it_holds_nothing_of_others(void)
{
    static char secret[1000], its_own[sizeof secret];
    memset(secret, 's', sizeof secret);
    begin();
    fall_behind(hostile.client, its_own, sizeof its_own);
    fall_behind(honest.client, secret, sizeof secret);
    leave(mailbox, honest);
    void *room;
    CHECK_OK(peal_mailbox_reserve(mailbox, hostile.client, sizeof secret, &room));
    CHECK(memcmp(room, its_own, sizeof its_own) == 0);
    honest = join(mailbox);
    end_with(PEAL_ERR_GONE);
}

/* Pages count against whoever touched them first, for as long as anyone has the file. */
static void it_takes_none_of_the_servers_pages_away(void)
{
    for (int forges = 0; forges < 2; forges++) {
        begin();
        int file = dup(hostile.fds[0]);
        raw_switch_to_main(&hostile);
        raw_forge(&hostile, RECORD_LARGE, 8, 0, MAX_MESSAGE);
        echo_event(mailbox, expect_event(mailbox, PEAL_MAILBOX_MESSAGE), false);
        struct stat before, after;
        CHECK(fstat(file, &before) == 0 && (size_t)before.st_blocks * 512 >= 2 * MAX_MESSAGE);
        if (forges)
            raw_forge(&hostile, 7, 8, 0, 0);
        end_with(forges ? PEAL_ERR_PROTOCOL : PEAL_ERR_GONE);
        CHECK(fstat(file, &after) == 0 && after.st_blocks == 0);
        close(file);
    }
}

static void receive_with_no_memory_left(void)
{
    mailbox = open_server((peal_mailbox_options){0});
    hostile = raw_join(mailbox);
    raw_switch_to_main(&hostile);
    const peal_mailbox_event *event;
    raw_forge(&hostile, RECORD_LARGE, 8, 0, PEAL_MAILBOX_MAX_MESSAGE);
    CHECK_OK(peal_mailbox_receive_in_place(mailbox, LONG_TIMEOUT, &event));
    raw_forge(&hostile, RECORD_LARGE, 8, 0, PEAL_MAILBOX_MAX_MESSAGE);
    CHECK(setrlimit(RLIMIT_AS, &(struct rlimit){0, 0}) == 0);
    CHECK_EQUAL(expect_event(mailbox, PEAL_MAILBOX_LEFT)->reason, PEAL_ERR_MEMORY);
}

static void a_message_too_long_to_copy_fails_only_its_sender(void)
{
    if (!skip_if(SANITIZED, "a sanitizer does not survive a lack of address space"))
        run_in_child(receive_with_no_memory_left);
}

static void a_copied_message_is_out_of_its_reach(void)
{
    begin();
    for (size_t size = 64; size <= MIB; size *= 128) {
        void *room;
        CHECK_OK(channel_reserve(&hostile.channel, size, &room));
        fill(room, size, 1);
        channel_commit(&hostile.channel, size);
        doorbell_ring(hostile.doorbell);
        const peal_mailbox_event *event = expect_event(mailbox, PEAL_MAILBOX_MESSAGE);
        fill(room, size, 2);
        CHECK(event->size == size && is_filled(event->data, size, 1));
    }
    end_with(PEAL_ERR_GONE);
}

static void corrupt_doorbells_lose_nothing(void)
{
    begin();
    for (int value = 0; value <= 0xff; value += 0xff) {
        for (uint64_t i = 0; i < 100; i++)
            CHECK_OK(peal_connection_send(honest.connection, &i, sizeof i, 0));
        memset(mailbox->doorbell_page, value, mailbox->doorbell_page_size);
        for (uint64_t i = 0; i < 100; i++)
            CHECK(*(const uint64_t *)expect_event(mailbox, PEAL_MAILBOX_MESSAGE)->data == i);
    }
    end_with(PEAL_ERR_GONE);
}

static void it_cannot_stay_after_hanging_up(void)
{
    begin();
    shutdown(hostile.socket, SHUT_RDWR);
    server_housekeep(mailbox, clock_now());
    const peal_mailbox_event *event;
    size_t count = 0;
    do {
        raw_forge(&hostile, RECORD_INLINE, 8, 0, 0);
        CHECK_OK(peal_mailbox_receive(mailbox, 0, &event));
        CHECK(count++ <= (RING_CAPACITY + SMALL_RING_CAPACITY) / CACHE_LINE);
    } while (event->kind == PEAL_MAILBOX_MESSAGE);
    raw_close(&hostile);
    hostile = raw_join(mailbox);
    end_with(PEAL_ERR_GONE);
}

static void silent_and_noisy_sockets_hold_nobody_up(void)
{
    begin();
    int silent = raw_connect(mailbox), halting = raw_connect(mailbox);
    CHECK(write(halting, &(uint32_t){PROTOCOL_MAGIC}, 4) == 4);
    static char noise[64 * KIB];
    while (write(hostile.socket, noise, sizeof noise) > 0)
        continue;
    struct pair late = join(mailbox);
    exchange(mailbox, late, 1);
    leave(mailbox, late);
    close(silent);
    close(halting);
    end_with(PEAL_ERR_GONE);
}

const test_case hostile_tests[] = {
    TEST_ENTRY(forged_headers_get_it_dropped),
    TEST_ENTRY(corrupt_memory_gets_it_dropped),
    TEST_ENTRY(its_memory_cannot_be_shrunk),
    TEST_ENTRY(it_sees_nothing_of_others_past_or_present),
    TEST_ENTRY(room_reserved_for_it_holds_nothing_of_others),
    TEST_ENTRY(it_takes_none_of_the_servers_pages_away),
    TEST_ENTRY(a_message_too_long_to_copy_fails_only_its_sender),
    TEST_ENTRY(a_copied_message_is_out_of_its_reach),
    TEST_ENTRY(corrupt_doorbells_lose_nothing),
    TEST_ENTRY(it_cannot_stay_after_hanging_up),
    TEST_ENTRY(silent_and_noisy_sockets_hold_nobody_up),
    {0},
};
