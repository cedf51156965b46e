#include "mailbox/channel.h"

static void swap(struct ring_end *one, struct ring_end *other)
{
    struct ring_end was = *one;
    *one = *other;
    *other = was;
}

static bool large_area_is_free(const struct channel *channel)
{
    return is_small_ring(&channel->out) || reader_position(&channel->out) >= channel->large_until;
}

/* Acquire pairs with the release in unlock_area. The server then sees the client's last message,
 * and the client writes only after the server has freed the pages. */
static bool try_lock_area(struct channel *channel, uint32_t purpose)
{
    uint32_t expected = AREA_UNLOCKED;
    return atomic_compare_exchange_strong_explicit(&channel->control->area_lock, &expected, purpose,
                                                   memory_order_acquire, memory_order_relaxed);
}

static void unlock_area(struct channel *channel)
{
    atomic_store_explicit(&channel->control->area_lock, AREA_UNLOCKED, memory_order_release);
}

static peal_status reserve_large(struct channel *channel, size_t size, void **room)
{
    char *area = channel_large_area(channel, channel->side);
    if (!area)
        return PEAL_ERR_MEMORY;
    if (large_area_is_free(channel))
        channel->large_top = 0;
    /* The commit may shrink this to an inline message, so the ring needs room for one. */
    if (channel->large_top + size > large_area_size(channel->max_message) ||
        !ring_stage(&channel->out, INLINE_MAX))
        return PEAL_PENDING;
    if (channel->side == SIDE_CLIENT && !try_lock_area(channel, AREA_WRITING))
        return PEAL_PENDING;
    *room = area + channel->large_top;
    channel->reserving = true;
    channel->reserved = (uint32_t)size;
    return PEAL_OK;
}

static bool switch_rings(struct channel *channel)
{
    if (!ring_stage(&channel->out, 0))
        return false;
    ring_publish(&channel->out, 0, RECORD_SWITCH);
    swap(&channel->out, &channel->other_out);
    channel->small_run = 0;
    return true;
}

/* To learn that the main ring is empty costs a cache miss. So we ask after 4 small messages in a
 * row, and then only once in 32. */
static bool may_return_to_small_ring(struct channel *channel, size_t size)
{
    channel->small_run = size <= SMALL_RING_MAX_MESSAGE ? (uint8_t)(channel->small_run + 1) : 0;
    return channel->small_run % 32 == 4 && !channel->link &&
           reader_position(&channel->out) == channel->out.position &&
           small_ring_has_room(&channel->other_out, size);
}

peal_status channel_reserve_slowly(struct channel *channel, size_t size, void **room)
{
    if ((is_small_ring(&channel->out) || may_return_to_small_ring(channel, size)) &&
        !switch_rings(channel))
        return PEAL_PENDING;
    return size > INLINE_MAX ? reserve_large(channel, size, room)
                             : channel_stage(channel, size, room);
}

void channel_commit_large(struct channel *channel, size_t size)
{
    /* We do not call ring_stage again: it would fail if a hostile reader had moved its position
     * back. */
    void *staged = ring_header_at(&channel->out, channel->out.position) + 1;
    size_t offset = channel->large_top;
    const char *data = channel_large_area(channel, channel->side) + offset;
    if (size <= INLINE_MAX) {
        memcpy(staged, data, size);
        ring_publish(&channel->out, size, RECORD_INLINE);
    } else {
        struct large_reference *reference = staged;
        atomic_store_explicit(&reference->offset, (uint32_t)offset, memory_order_relaxed);
        atomic_store_explicit(&reference->size, (uint32_t)size, memory_order_relaxed);
        ring_publish(&channel->out, sizeof *reference, RECORD_LARGE);
        channel->large_top += round_up(size, CACHE_LINE);
        channel->large_until = channel->out.position;
        if (channel->link)
            link_send_large(channel->link, offset, size);
    }
    if (channel->side == SIDE_CLIENT)
        unlock_area(channel);
}

static peal_status peek_large(struct channel *channel, struct ring_message in,
                              struct channel_message *found)
{
    if (is_small_ring(&channel->in) || in.kind != RECORD_LARGE ||
        in.size != sizeof(struct large_reference))
        return PEAL_ERR_PROTOCOL;
    struct large_reference *reference = (struct large_reference *)in.data;
    size_t offset = atomic_load_explicit(&reference->offset, memory_order_relaxed);
    size_t size = atomic_load_explicit(&reference->size, memory_order_relaxed);
    if (size <= INLINE_MAX || size > channel->max_message || offset % CACHE_LINE != 0 ||
        offset + size > large_area_size(channel->max_message))
        return PEAL_ERR_PROTOCOL;
    if (channel->link && channel->link->large_consumed + size > channel->link->large_in.whole)
        return PEAL_PENDING; /* its bytes have not all arrived */
    const char *area = channel_large_area(channel, !channel->side);
    if (!area)
        return PEAL_ERR_MEMORY;
    *found = (struct channel_message){area + offset, size};
    return PEAL_OK;
}

/* A writer sends a message between any two switches, so a second switch here is a protocol
 * error. */
peal_status channel_peek_slowly(struct channel *channel, struct ring_message in,
                                struct channel_message *found)
{
    if (in.kind == RECORD_SWITCH) {
        ring_consume(&channel->in, in.size);
        swap(&channel->in, &channel->other_in);
        enum ring_result result = ring_peek(&channel->in, &in);
        if (result != RING_MESSAGE)
            return result == RING_EMPTY ? PEAL_PENDING : PEAL_ERR_PROTOCOL;
    }
    return in.kind == RECORD_INLINE ? channel_take_inline(channel, in, found)
                                    : peek_large(channel, in, found);
}

/* ring_peek would skip padding and read past the bytes that have arrived, so we skip it
 * ourselves. */
peal_status channel_peek_link(struct channel *channel, struct channel_message *found)
{
    for (struct ring_message in; link_has_message(channel->link);
         ring_consume(&channel->in, in.size)) {
        if (ring_look(&channel->in, &in) != RING_MESSAGE)
            return PEAL_ERR_PROTOCOL;
        if (in.kind != RING_PADDING)
            return in.kind == RECORD_INLINE ? channel_take_inline(channel, in, found)
                                            : peek_large(channel, in, found);
    }
    link_flush(channel->link);
    return PEAL_PENDING;
}

/* Counts the messages before `end`, and moves the reader past them without freeing their room. A
 * reservation that was never committed may have left padding or a switch, and those are none. */
static size_t pass_messages(struct ring_end *reader, uint64_t end)
{
    size_t count = 0;
    for (struct ring_message in; reader->position < end && ring_look(reader, &in) == RING_MESSAGE;
         ring_pass(reader, in.size))
        count += in.kind != RING_PADDING && in.kind != RECORD_SWITCH;
    return count;
}

size_t channel_count_unread(const struct channel *channel)
{
    struct ring_end in = channel->in, other = channel->other_in;
    uint64_t end = in.position + in.capacity;
    if (channel->link)
        return size_max(pass_messages(&in, size_min(end, channel->link->ring_in.whole)),
                        link_is_receiving(channel->link));
    return pass_messages(&in, end) + pass_messages(&other, other.position + other.capacity);
}

static bool holds_no_message(const struct ring_end *writer)
{
    struct ring_end reader = *writer;
    reader.position = reader_position(writer) / CACHE_LINE * CACHE_LINE;
    return pass_messages(&reader, writer->position) == 0 && reader.position >= writer->position;
}

bool channel_is_all_taken(const struct channel *channel)
{
    return holds_no_message(&channel->out) && holds_no_message(&channel->other_out);
}

void channel_end(struct channel *channel)
{
    if (channel->link)
        link_send_end(channel->link);
    else /* Release pairs with channel_has_ended: the reader then sees every message. */
        atomic_store_explicit(&channel->control->ended[channel->side], 1, memory_order_release);
}

bool channel_has_ended(struct channel *channel)
{
    struct channel_message unused;
    return atomic_load_explicit(&channel->control->ended[!channel->side], memory_order_acquire) &&
           channel_peek(channel, &unused) == PEAL_PENDING;
}

void channel_trim(struct channel *channel)
{
    bool used = channel->large_used;
    channel->large_used = false;
    if (!channel->large_mapped || used || channel->reserving || !large_area_is_free(channel) ||
        (channel->link && !link_is_idle(channel->link)) || !try_lock_area(channel, AREA_TRIMMING))
        return;
    struct channel_message unused;
    if (channel_peek(channel, &unused) == PEAL_PENDING)
        channel_unmap_areas(channel);
    unlock_area(channel);
    /* Pairs with channel_request_wakeup: the client sees the lock free, or we see its flag. */
    atomic_thread_fence(memory_order_seq_cst);
}

/* An honest writer changes the word where the next header goes only by publishing that header. The
 * loads are relaxed: we judge the words themselves, and read nothing through them. */
bool channel_audit(struct channel *channel)
{
    if (channel->link)
        return true;
    const struct ring_end *in = &channel->in;
    uint64_t word = atomic_load_explicit(ring_header_at(in, in->position), memory_order_relaxed);
    bool corrupted = channel_consumed(channel) == channel->audited_position &&
                     word != channel->audited_word && word >> 32 != ring_stamp(in->position);
    channel->audited_position = channel_consumed(channel);
    channel->audited_word = word;
    return !corrupted &&
           channel->out.position - reader_position(&channel->out) <= channel->out.capacity &&
           atomic_load_explicit(&channel->control->magic, memory_order_relaxed) == PROTOCOL_MAGIC;
}
