/* A mailbox's TCP reader. The input steers what a hostile client sends, and the server's calls. The
 * bytes go straight to the reader, so a run does not depend on how the kernel splits them. */
#include <stdio.h>
#include <sys/socket.h>

#include "../mailbox/raw.h"
#include "input.h"

#define MAX_MESSAGE ((size_t)40 << 10)

static peal_mailbox *mailbox;
static struct raw hostile;
static struct link *its_link; /* NULL once it has left */

static void receive(bool in_place)
{
    static unsigned char copy[MAX_MESSAGE];
    const peal_mailbox_event *event;
    if ((in_place ? peal_mailbox_receive_in_place : peal_mailbox_receive)(mailbox, 0, &event) !=
        PEAL_OK)
        return;
    raw_require(its_link && event->client == hostile.client && event->kind != PEAL_MAILBOX_JOINED);
    if (event->kind == PEAL_MAILBOX_LEFT) {
        its_link = NULL;
        return;
    }
    raw_require(event->size <= MAX_MESSAGE && (uintptr_t)event->data % 8 == 0);
    raw_require(!in_place || raw_is_its_own(mailbox, event));
    memcpy(copy, event->data, event->size);
    peal_mailbox_reply(mailbox, event->client, copy, event->size);
}

/* A sanitizer does not see inside a mapping, so the reader's next target is checked here. */
static void feed(const void *bytes, size_t size)
{
    for (size_t done = 0, part; done < size; done += part) {
        const struct link_tcp *tcp = &its_link->tcp;
        size_t header = sizeof tcp->incoming, at = tcp->incoming_done;
        part = size_min(size - done, at < header ? header - at : header + tcp->incoming.size - at);
        tcp_take(its_link, (const char *)bytes + done, part);
        if (its_link->status != PEAL_OK)
            return;
        const struct channel *channel = its_link->channel;
        raw_require(tcp->incoming_done < header ||
                    raw_lies_in(tcp->incoming_room, tcp->incoming.size, channel->in.ring->data,
                                RING_CAPACITY) ||
                    (channel->large_mapped &&
                     raw_lies_in(tcp->incoming_room, tcp->incoming.size, channel->large_areas,
                                 large_area_size(MAX_MESSAGE))));
    }
}

/* A frame that is valid, with a message header that has the right stamp and is otherwise free. */
static void feed_message(struct input *input)
{
    static uint64_t lines[4 * CACHE_LINE / 8];
    uint64_t from = its_link->ring_in.count;
    uint32_t size = (1 + take(input, 1) % 4) * CACHE_LINE;
    lines[0] = ring_stamp(from) << 32 | (uint64_t)take(input, 1) << 24;
    lines[0] |= take(input, 2);
    lines[1] = take(input, 3);
    lines[1] |= (uint64_t)take(input, 2) << 32;
    struct frame frame = {FRAME_RING, size, from, from + size, take(input, 1) ? its_link->sent : 0};
    feed(&frame, sizeof frame);
    feed(lines, size);
}

static void feed_large(struct input *input)
{
    static const char zeroes[UINT16_MAX];
    struct frame frame = {.kind = FRAME_LARGE, .size = take(input, 2)};
    frame.from = take(input, 3);
    frame.until = its_link->large_in.count + frame.size;
    feed(&frame, sizeof frame);
    feed(zeroes, frame.size - (frame.size && take(input, 1) == 1));
}

static void step(struct input *input)
{
    uint32_t choice = take(input, 1);
    switch (choice % 8) {
    case 0: {
        size_t size = take(input, 1);
        size = size_min(size, input->size);
        feed(input->bytes, size);
        input->bytes += size;
        input->size -= size;
        break;
    }
    case 1:
    case 2:
        feed_message(input);
        break;
    case 3:
        feed_large(input);
        break;
    case 4:
        raw_periodic_scan(mailbox);
        break;
    case 5:
        if (choice == 5)
            peal_mailbox_drop(mailbox, hostile.client);
        else
            stream_drain(hostile.socket);
        break;
    default:
        receive(choice & 16);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (!mailbox) {
        peal_mailbox_options options = {
            .size = sizeof options, .max_clients = 1, .max_message = MAX_MESSAGE};
        raw_require(peal_mailbox_listen(":0", &options, &mailbox) == PEAL_OK);
    }
    hostile = raw_join_by_tcp(mailbox);
    its_link = server_find_peer(mailbox, hostile.client)->channel.link;
    for (struct input input = {bytes, size}; its_link && input.size > 0;)
        step(&input);

    /* With a reset, so that ports do not run out. */
    struct linger at_once = {1, 0};
    setsockopt(hostile.socket, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
    close(hostile.socket);
    for (int polls = 0; its_link; polls++) {
        raw_require(polls < 1000000);
        receive(polls % 2);
    }
    return 0;
}
