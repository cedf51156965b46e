/* One side's view of a connection: a ring and a spill area in each direction.
 *
 * On one host both sides map the same memory, and nothing read from it is trusted. Between hosts
 * each has its own, and a link copies what is written in one to the other. */
#ifndef PEAL_MAILBOX_CHANNEL_H
#define PEAL_MAILBOX_CHANNEL_H

#include <peal.h>
#include <stdbool.h>

#include "mailbox/link.h"
#include "mailbox/protocol.h"

struct channel {
    struct ring_end in, out;
    struct control *control;
    struct link *link; /* NULL on one host */
    enum side side;
    uint32_t max_message;
    uint32_t reserved; /* bytes, while `reserving` */
    bool reserving;
    bool spill_mapped, spill_used;

    char *spill;
    size_t spill_top;     /* the outgoing area is free from here on */
    uint64_t spill_until; /* and all free once the other side has consumed this far */
    uint64_t audited_position, audited_word;
};

/* A message that is still in its ring or spill area. */
struct arrival {
    const void *data;
    size_t size;
};

/* A new client's memory, which nobody can shrink. Returns -1 on failure. */
int channel_create_memory(size_t max_message);

/* Maps such memory, or private memory if `fd` is -1. The server's side comes first. */
bool channel_open(struct channel *channel, enum side side, int fd, size_t max_message);
void channel_close(struct channel *channel);

/* The spill area that `writer` fills. NULL if it cannot be mapped. */
char *channel_spill(struct channel *channel, enum side writer);

/* Frees the pages of long messages, if there has been none since the last call. Server only. */
void channel_trim(struct channel *channel);

/* False if the other side has written something that no honest one would, even if that looks like
 * an empty ring. */
bool channel_audit(struct channel *channel);

peal_status channel_reserve_long(struct channel *channel, size_t size, void **room);
void channel_commit_long(struct channel *channel, size_t size);
peal_status channel_peek_long(struct channel *channel, struct ring_message in, struct arrival *found);

/* PEAL_PENDING while there is no room. The size is at most max_message. */
ALWAYS_INLINE peal_status channel_reserve(struct channel *channel, size_t size, void **room)
{
    if (UNLIKELY(size > SHORT_MAX))
        return channel_reserve_long(channel, size, room);
    *room = ring_stage(&channel->out, size);
    if (UNLIKELY(!*room))
        return PEAL_PENDING;
    channel->reserving = true;
    channel->reserved = (uint32_t)size;
    return PEAL_OK;
}

/* The caller then tells the other side, or the link. */
ALWAYS_INLINE void channel_commit(struct channel *channel, size_t size)
{
    channel->reserving = false;
    if (UNLIKELY(channel->reserved > SHORT_MAX))
        channel_commit_long(channel, size);
    else
        ring_publish(&channel->out, size, MESSAGE_SHORT);
}

/* PEAL_PENDING while there is no whole message. Its size is read once, and checked. */
ALWAYS_INLINE peal_status channel_peek(struct channel *channel, struct arrival *found)
{
    if (UNLIKELY(channel->link) && !link_has_message(channel->link))
        return PEAL_PENDING;
    struct ring_message in;
    enum ring_result result = ring_peek(&channel->in, &in);
    if (result != RING_MESSAGE)
        return result == RING_EMPTY ? PEAL_PENDING : PEAL_ERR_PROTOCOL;
    if (UNLIKELY(in.kind != MESSAGE_SHORT))
        return channel_peek_long(channel, in, found);
    *found = (struct arrival){in.data, in.size};
    return in.size <= size_min(SHORT_MAX, channel->max_message) ? PEAL_OK : PEAL_ERR_PROTOCOL;
}

/* Gives back the room of the message that was found, which had `size` bytes. */
ALWAYS_INLINE void channel_consume(struct channel *channel, size_t size)
{
    bool is_long = size > SHORT_MAX;
    ring_consume(&channel->in, is_long ? sizeof(struct long_message) : size);
    if (UNLIKELY(channel->link))
        link_consumed(channel->link, is_long ? size : 0);
    else if (UNLIKELY(is_long)) /* no further message need follow, to grant a wish missed now */
        atomic_thread_fence(memory_order_seq_cst);
}

/* The caller must look once more afterwards: it sees the other side's work, or that side, which
 * has a fence between its work and channel_grant, sees the wish. */
static inline void channel_wish(struct channel *channel, uint32_t wish)
{
    atomic_store_explicit(&channel->control->wishes[channel->side], wish, memory_order_relaxed);
    atomic_thread_fence(memory_order_seq_cst);
}

/* Whether the other side must now be woken for this. */
static inline bool channel_grant(struct channel *channel, uint32_t wish)
{
    _Atomic uint32_t *theirs = &channel->control->wishes[!channel->side];
    return UNLIKELY(atomic_load_explicit(theirs, memory_order_relaxed) & wish) &&
           atomic_exchange_explicit(theirs, 0, memory_order_relaxed);
}

#endif
