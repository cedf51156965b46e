/* A local mailbox's receive path. The input steers a hostile client, which writes anywhere in its
 * memory and on the doorbells, and the server's calls. An honest client must lose nothing. */
#include <stdio.h>
#include <string.h>

#include "../mailbox/raw.h"
#include "input.h"

#define MAX_MESSAGE ((size_t)40 << 10)

static peal_mailbox *mailbox;
static struct raw honest, hostile;
static uint64_t honest_sent, honest_received;
static bool hostile_left;

static void corrupt(struct input *input, unsigned char *memory, size_t size)
{
    size_t offset = take(input, 3) % size;
    for (size_t end = size_min(size, offset + take(input, 1) % 32); offset < end; offset++)
        memory[offset] = (unsigned char)take(input, 1);
}

static void check_hostile_message(const peal_mailbox_event *event, bool in_place)
{
    static unsigned char copy[MAX_MESSAGE];
    raw_require(event->size <= MAX_MESSAGE && (uintptr_t)event->data % 8 == 0);
    raw_require(!in_place || raw_is_its_own(mailbox, event));
    memcpy(copy, event->data, event->size);
    peal_mailbox_reply(mailbox, event->client, copy, event->size);
}

static void receive(bool in_place)
{
    const peal_mailbox_event *event;
    if ((in_place ? peal_mailbox_receive_in_place : peal_mailbox_receive)(mailbox, 0, &event) !=
        PEAL_OK)
        return;
    if (event->client == honest.client) {
        raw_require(event->kind == PEAL_MAILBOX_MESSAGE && event->size == sizeof honest_received &&
                    *(const uint64_t *)event->data == honest_received++);
    } else if (event->client == hostile.client) {
        raw_require(!hostile_left && event->kind != PEAL_MAILBOX_JOINED);
        hostile_left = event->kind == PEAL_MAILBOX_LEFT;
        if (!hostile_left)
            check_hostile_message(event, in_place);
    }
}

static void send_honestly(void)
{
    void *room;
    if (channel_reserve(&honest.channel, sizeof honest_sent, &room) != PEAL_OK)
        return;
    *(uint64_t *)room = honest_sent++;
    channel_commit(&honest.channel, sizeof honest_sent);
    doorbell_ring(honest.doorbell);
}

static void step(struct input *input)
{
    uint32_t choice = take(input, 1);
    void *room;
    switch (choice % 11) {
    case 0:
        corrupt(input, raw_memory(&hostile), RINGS_BYTES);
        break;
    case 1: /* the control line and the small rings */
        corrupt(input, raw_memory(&hostile), HOT_BYTES + CACHE_LINE);
        break;
    case 2:
        corrupt(input, (unsigned char *)mailbox->doorbell_page, mailbox->doorbell_page_size);
        break;
    case 3:
    case 4: {
        uint8_t kind = (uint8_t)take(input, 1);
        uint32_t size = take(input, choice % 11 == 3 ? 2 : 3), offset = take(input, 4);
        raw_forge(&hostile, kind, size, offset, take(input, 4));
        break;
    }
    case 5:
        send_honestly();
        break;
    case 6:
        raw_periodic_scan(mailbox);
        break;
    case 7: {
        size_t size = take(input, 2);
        if (peal_mailbox_reserve(mailbox, hostile.client, size, &room) == PEAL_OK)
            memset(room, 1, size_min(size, 8));
        break;
    }
    case 8:
        peal_mailbox_commit(mailbox, hostile.client, take(input, 2));
        break;
    case 9:
        if (channel_reserve(&hostile.channel, take(input, 2) % MAX_MESSAGE, &room) == PEAL_OK)
            channel_commit(&hostile.channel, hostile.channel.reserved);
        doorbell_ring(hostile.doorbell);
        break;
    default:
        receive(choice & 16);
    }
}

/* The same bytes as a hello. One that happens to be good makes a third client come and go. */
static void send_as_hello(const uint8_t *bytes, size_t size)
{
    int socket = raw_connect(mailbox);
    raw_require(write(socket, bytes, size_min(size, 100)) >= 0);
    raw_periodic_scan(mailbox);
    close(socket);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (!mailbox) {
        char name[32];
        snprintf(name, sizeof name, "fuzz-%d", getpid());
        peal_mailbox_options options = {
            .size = sizeof options, .max_clients = 4, .max_message = MAX_MESSAGE};
        raw_require(peal_mailbox_listen(name, &options, &mailbox) == PEAL_OK);
        honest = raw_join(mailbox);
    }
    hostile = raw_join(mailbox);
    hostile_left = false;
    send_as_hello(bytes, size);
    for (struct input input = {bytes, size}; input.size > 0;)
        step(&input);
    raw_close(&hostile);

    for (int polls = 0;
         mailbox->n_clients > 1 || mailbox->n_pending || honest_received < honest_sent; polls++) {
        raw_require(polls < 10000);
        raw_periodic_scan(mailbox);
        receive(polls % 2);
    }
    return 0;
}
