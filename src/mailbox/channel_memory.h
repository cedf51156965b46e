/* A channel is one side's view of a connection's memory, which protocol.h lays out.
 *
 * On one host both sides map the same memory, and nothing read from it is trusted. Between hosts
 * each side has its own, and a link copies what is written in one to the other. */
#ifndef PEAL_MAILBOX_CHANNEL_MEMORY_H
#define PEAL_MAILBOX_CHANNEL_MEMORY_H

#include "mailbox/protocol.h"

/* The fields that every message touches come first, to share cache lines. */
struct channel {
    struct ring_end in, out; /* the rings in use: small or main */
    struct channel_control *control;
    struct link *link; /* NULL on one host */
    uint32_t max_message;
    uint32_t reserved; /* bytes, while `reserving` */
    uint8_t side;
    uint8_t small_run; /* consecutive messages that would have fitted the small ring */
    uint8_t busy_run;  /* consecutive messages sent while the server polled this client */
    bool reserving;
    bool large_mapped, large_used;

    struct ring_end other_in, other_out;
    char *mapping, *large_areas;
    char *dense_page;     /* a second mapping of the first page, or NULL */
    size_t large_top;     /* the outgoing area is free from here on */
    uint64_t large_until; /* all of it is free once the main ring is consumed this far */
    uint64_t audited_position, audited_word;
};

/* A message that is still in its ring or large-message area. */
struct channel_message {
    const void *data;
    size_t size;
};

/* Maps a client's memfd, or private memory if `fd` is -1. The server must open its side first. */
bool channel_open(struct channel *channel, enum side side, int fd, size_t slot, size_t max_message);
void channel_close(struct channel *channel);

/* The large-message area that `writer` fills. NULL if it cannot be mapped. */
char *channel_large_area(struct channel *channel, enum side writer);

/* Frees the pages of both areas, which must hold no message. */
void channel_unmap_areas(struct channel *channel);

/* Frees the pages that the server may have touched, which would otherwise count against it for as
 * long as the client kept the file. `keep_replies` is for a client that may still be reading. */
void channel_discard(struct channel *channel, bool keep_replies);

/* Acquire pairs with the release in ring_consume: the reader is done with the bytes before it. */
static inline uint64_t reader_position(const struct ring_end *writer)
{
    return atomic_load_explicit(&writer->ring->consumed, memory_order_acquire);
}

/* The other side's channel_consumed, as far as we know. A hostile reader could claim more. */
static inline uint64_t channel_taken(const struct channel *channel)
{
    return size_min(reader_position(&channel->out), channel->out.position) +
           size_min(reader_position(&channel->other_out), channel->other_out.position);
}

#endif
