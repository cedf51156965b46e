/* Writing and reading a channel's messages: reserve and commit, peek and consume. */
#ifndef PEAL_MAILBOX_CHANNEL_H
#define PEAL_MAILBOX_CHANNEL_H

#include <string.h>

#include "mailbox/channel_memory.h"
#include "mailbox/link.h"

/* For the server: frees the pages of large messages, if none has come or gone since the last
 * call. */
void channel_trim(struct channel *channel);

/* False if the other side has written something that no honest one would, even if that looks like
 * an empty ring. */
bool channel_audit(struct channel *channel);

/* How many messages have come and not been consumed. At least 1 if part of one has come. */
size_t channel_count_unread(const struct channel *channel);

/* Whether the other side has consumed every message that we wrote. */
bool channel_is_all_taken(const struct channel *channel);

/* Tells the other side that it has been given every message, and that no more will come. */
void channel_end(struct channel *channel);

/* Whether the other side has done that, and we have consumed them all. */
bool channel_has_ended(struct channel *channel);

/* The slow paths of the inline calls below. */
peal_status channel_reserve_slowly(struct channel *channel, size_t size, void **room);
void channel_commit_large(struct channel *channel, size_t size);
peal_status channel_peek_slowly(struct channel *channel, struct ring_message in,
                                struct channel_message *found);
peal_status channel_peek_link(struct channel *channel, struct channel_message *found);

/* After this many busy messages a writer stays on its main ring. That ring is then in the caches,
 * and being longer, it makes the writer read the reader's position less often. */
#define BUSY_RUN 16

static inline void channel_note_pace(struct channel *channel, bool busy)
{
    channel->busy_run = busy ? (uint8_t)(channel->busy_run + (channel->busy_run < BUSY_RUN)) : 0;
}

static inline bool is_small_ring(const struct ring_end *end)
{
    return end->capacity == SMALL_RING_CAPACITY;
}

/* One line is always kept free for the record that switches to the main ring. */
ALWAYS_INLINE bool small_ring_has_room(struct ring_end *small, size_t size)
{
    size_t span = ring_span(size), to_edge = ring_to_edge(small);
    return size <= SMALL_RING_MAX_MESSAGE &&
           ring_has_bytes(small, (span > to_edge ? to_edge : 0) + span + CACHE_LINE);
}

ALWAYS_INLINE peal_status channel_stage(struct channel *channel, size_t size, void **room)
{
    *room = ring_stage(&channel->out, size);
    if (UNLIKELY(!*room))
        return PEAL_PENDING;
    channel->reserving = true;
    channel->reserved = (uint32_t)size;
    return PEAL_OK;
}

/* PEAL_PENDING while there is no room. The size is at most max_message. */
ALWAYS_INLINE peal_status channel_reserve(struct channel *channel, size_t size, void **room)
{
    bool stays = channel->busy_run == BUSY_RUN
                     ? !is_small_ring(&channel->out) && size <= INLINE_MAX
                     : is_small_ring(&channel->out) && small_ring_has_room(&channel->out, size);
    return LIKELY(stays) ? channel_stage(channel, size, room)
                         : channel_reserve_slowly(channel, size, room);
}

/* Copies a message into the room just reserved. The reader polls the first cache line, and would
 * steal it back while we waited for the second. So we request both lines at once, and write the
 * first one last; the signal fence keeps the compiler from reordering the two copies. */
ALWAYS_INLINE void channel_fill(void *room, const void *data, size_t size)
{
    const size_t first = CACHE_LINE - RING_HEADER;
    if (size > first) {
        ring_prefetch_to_write(room, CACHE_LINE);
        ring_prefetch_to_write(room, 0);
        memcpy((char *)room + first, (const char *)data + first, size - first);
        atomic_signal_fence(memory_order_seq_cst);
        memcpy(room, data, first);
    } else if (size) {
        memcpy(room, data, size);
    }
}

/* The caller must then notify the other side, or the link. */
ALWAYS_INLINE void channel_commit(struct channel *channel, size_t size)
{
    channel->reserving = false;
    if (UNLIKELY(channel->reserved > INLINE_MAX))
        channel_commit_large(channel, size);
    else
        ring_publish(&channel->out, size, RECORD_INLINE);
}

ALWAYS_INLINE peal_status channel_take_inline(const struct channel *channel, struct ring_message in,
                                              struct channel_message *found)
{
    *found = (struct channel_message){in.data, in.size};
    return in.size <= size_min(INLINE_MAX, channel->max_message) ? PEAL_OK : PEAL_ERR_PROTOCOL;
}

/* PEAL_PENDING while there is no whole message. Its size is read once, and checked. */
ALWAYS_INLINE peal_status channel_peek(struct channel *channel, struct channel_message *found)
{
    if (UNLIKELY(channel->link))
        return channel_peek_link(channel, found);
    /* So that the misses of a two-line message overlap. */
    __builtin_prefetch(ring_header_at(&channel->in, channel->in.position + CACHE_LINE));
    struct ring_message in;
    enum ring_result result = ring_peek(&channel->in, &in);
    if (result != RING_MESSAGE)
        return result == RING_EMPTY ? PEAL_PENDING : PEAL_ERR_PROTOCOL;
    return LIKELY(in.kind == RECORD_INLINE) ? channel_take_inline(channel, in, found)
                                            : channel_peek_slowly(channel, in, found);
}

/* Frees the room of the message that channel_peek found, which had `size` bytes.
 *
 * The caller then checks for a writer that waits for room. Without a fence it can miss the flag,
 * which the next message makes up for. There may be none after a large message, so that takes the
 * fence, which pairs with channel_request_wakeup. */
ALWAYS_INLINE void channel_consume(struct channel *channel, size_t size)
{
    bool is_large = size > INLINE_MAX;
    ring_consume(&channel->in, is_large ? sizeof(struct large_reference) : size);
    if (UNLIKELY(channel->link))
        link_consumed(channel->link, is_large ? size : 0);
    else if (UNLIKELY(is_large))
        atomic_thread_fence(memory_order_seq_cst);
}

/* Reads the reader's position now, if the next reservation would have to, while the writer is
 * idle. */
static inline void channel_look_ahead(struct channel *channel)
{
    (void)ring_has_bytes(&channel->out, 3 * CACHE_LINE);
}

/* Prefetches the line after a small message, which ring_publish will read. */
static inline void channel_expect_to_write(const struct channel *channel)
{
    __builtin_prefetch(ring_header_at(&channel->out, channel->out.position + 2 * CACHE_LINE));
}

/* Grows with each message consumed. Reading all that is there adds at most the two capacities. */
static inline uint64_t channel_consumed(const struct channel *channel)
{
    return channel->in.position + channel->other_in.position;
}

/* Sets this side's need-wakeup flag. The caller must poll once more before it sleeps. The fence
 * pairs with one between the other side's work and its channel_take_wakeup: either we see the work,
 * or it sees the flag. */
static inline void channel_request_wakeup(struct channel *channel, uint32_t wake_on)
{
    atomic_store_explicit(&channel->control->need_wakeup[channel->side], wake_on,
                          memory_order_relaxed);
    atomic_thread_fence(memory_order_seq_cst);
}

/* Whether the other side waits for this event. If so its flag is cleared, and the caller must wake
 * it. Relaxed: the caller's fence orders the load, and the flag guards no data. */
static inline bool channel_take_wakeup(struct channel *channel, uint32_t wake_on)
{
    _Atomic uint32_t *theirs = &channel->control->need_wakeup[!channel->side];
    return UNLIKELY(atomic_load_explicit(theirs, memory_order_relaxed) & wake_on) &&
           atomic_exchange_explicit(theirs, 0, memory_order_relaxed);
}

#endif
