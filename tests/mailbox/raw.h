/* A client made by hand on the server's own thread, so that a test can reach its socket and
 * memory. */
#ifndef PEAL_TESTS_MAILBOX_RAW_H
#define PEAL_TESTS_MAILBOX_RAW_H

#include <stdlib.h>
#include <unistd.h>

#include "mailbox/server.h"

struct raw {
    int socket, fds[HANDSHAKE_FDS];
    struct channel channel;
    atomic_uchar *doorbell;
    peal_mailbox_client client;
};

/* Not CHECK: a fuzzer saves its input on an abort, but not on _exit. */
static inline void raw_require(bool condition)
{
    if (!condition)
        abort();
}

static inline peal_status raw_read_step(peal_mailbox *mailbox, int socket, int *fds)
{
    struct handshake step;
    size_t done = 0;
    peal_status status;
    while ((status = stream_read(socket, &step, sizeof step, &done, fds)) == PEAL_PENDING)
        server_housekeep(mailbox, clock_now());
    return status == PEAL_OK ? (peal_status)step.status : status;
}

/* A socket on which the server has sent its greeting. */
static inline int raw_connect(peal_mailbox *mailbox)
{
    int socket;
    struct wait_reason reason = {"raw_connect", "", "", 0, OUTSIDE_IDLE};
    raw_require(stream_connect(mailbox->address, &reason, NEVER, &socket) == PEAL_OK);
    raw_require(raw_read_step(mailbox, socket, NULL) == PEAL_OK);
    return socket;
}

static inline const peal_mailbox_event *raw_joined(peal_mailbox *mailbox)
{
    const peal_mailbox_event *event = NULL;
    raw_require(peal_mailbox_receive(mailbox, 0, &event) == PEAL_OK &&
                event->kind == PEAL_MAILBOX_JOINED);
    return event;
}

/* No other event may be waiting. Only the socket and the client are set. */
static inline struct raw raw_join_by_tcp(peal_mailbox *mailbox)
{
    struct raw raw = {.socket = raw_connect(mailbox)};
    raw_require(stream_send(raw.socket, (struct handshake){0}, NULL, NULL) &&
                raw_read_step(mailbox, raw.socket, NULL) == PEAL_OK);
    raw.client = raw_joined(mailbox)->client;
    return raw;
}

/* No other event may be waiting. */
static inline struct raw raw_join(peal_mailbox *mailbox)
{
    struct raw raw = {.socket = raw_connect(mailbox), .fds = {-1, -1}};
    raw_require(stream_send(raw.socket, (struct handshake){0}, NULL, NULL) &&
                raw_read_step(mailbox, raw.socket, raw.fds) == PEAL_OK &&
                channel_open(&raw.channel, SIDE_CLIENT, raw.fds[0], mailbox->lowest_free,
                             mailbox->max_message));
    const peal_mailbox_event *event = raw_joined(mailbox);
    raw.client = event->client;
    raw.doorbell = &mailbox->doorbell_page->doorbells[event->slot];
    return raw;
}

static inline unsigned char *raw_memory(const struct raw *raw)
{
    return (unsigned char *)raw->channel.mapping + (uintptr_t)raw->channel.control % 4096;
}

static inline void raw_switch_to_main(struct raw *raw)
{
    void *room;
    channel_reserve(&raw->channel, INLINE_MAX, &room);
}

/* Publishes a header with a good stamp and any kind and size, then these two words. */
static inline void raw_forge(struct raw *raw, uint8_t kind, uint32_t size, uint32_t first,
                             uint32_t second)
{
    uint32_t *words = ring_stage(&raw->channel.out, 2 * sizeof *words);
    if (!words)
        return;
    words[0] = first;
    words[1] = second;
    ring_publish(&raw->channel.out, size & 0xffffff, kind);
    doorbell_ring(raw->doorbell);
}

static inline void raw_periodic_scan(peal_mailbox *mailbox)
{
    mailbox->scan_left = mailbox->slots_used;
    server_housekeep(mailbox, clock_now());
}

static inline bool raw_lies_in(const void *data, size_t size, const void *start, size_t capacity)
{
    size_t offset = (uintptr_t)data - (uintptr_t)start;
    return offset <= capacity && size <= capacity - offset;
}

/* Whether a message received in place lies in its sender's ring or large-message area. */
static inline bool raw_is_its_own(peal_mailbox *mailbox, const peal_mailbox_event *event)
{
    const struct channel *channel = &server_find_peer(mailbox, event->client)->channel;
    return raw_lies_in(event->data, event->size, channel->in.ring->data, channel->in.capacity) ||
           raw_lies_in(event->data, event->size, channel->large_areas,
                       large_area_size(channel->max_message));
}

static inline void raw_close(struct raw *raw)
{
    channel_close(&raw->channel);
    close(raw->socket);
    close(raw->fds[0]);
    close(raw->fds[1]);
}

#endif
