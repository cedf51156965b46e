/* A link's inward half. A frame can only write the sender's own ring and spill area, whose content
 * channel.c then checks as it checks a local client's. */
#include "mailbox/link.h"

#include "mailbox/link_state.h"

static peal_status find_room(struct link *link, const struct frame *frame, char **room)
{
    struct channel *channel = link->channel;
    size_t size = frame->size, offset = frame->from % RING_CAPACITY;
    size_t area_size = large_area_size(channel->max_message);
    switch (frame->kind) {
    case FRAME_RING:
        if (size > 0 && (size > RING_CAPACITY - offset ||
                         frame->from - channel->in.position > RING_CAPACITY - size))
            return PEAL_ERR_PROTOCOL;
        *room = (char *)channel->in.ring->data + offset;
        return PEAL_OK;
    case FRAME_LARGE:
        if (size <= INLINE_MAX || size > channel->max_message || frame->from > area_size - size)
            return PEAL_ERR_PROTOCOL;
        *room = channel_large_area(channel, !channel->side);
        if (!*room)
            return PEAL_ERR_MEMORY;
        *room += frame->from;
        return PEAL_OK;
    case FRAME_THROTTLED:
        return size == 0 && channel->side == SIDE_CLIENT ? PEAL_OK : PEAL_ERR_PROTOCOL;
    case FRAME_END:
        return size == 0 ? PEAL_OK : PEAL_ERR_PROTOCOL;
    default:
        return PEAL_ERR_PROTOCOL;
    }
}

static bool overwrites_held(const struct link *link, const char *room, size_t size)
{
    uintptr_t held = (uintptr_t)link->held.data;
    return size > 0 && (uintptr_t)room < held + link->held.size && held < (uintptr_t)room + size;
}

void link_poll_holding(struct link *link, const void *data, size_t size)
{
    const struct link_tcp *tcp = &link->tcp;
    link->held = (struct channel_message){data, size};
    if (tcp->incoming_done >= sizeof tcp->incoming &&
        overwrites_held(link, tcp->incoming_room, tcp->incoming.size))
        link_fail(link, PEAL_ERR_PROTOCOL);
    link_poll(link);
    link->held = (struct channel_message){0};
}

bool link_begin_frame(struct link *link, const struct frame *frame, char **room)
{
    *room = NULL;
    peal_status status =
        frame->consumed <= link->sent ? find_room(link, frame, room) : PEAL_ERR_PROTOCOL;
    if (status == PEAL_OK && overwrites_held(link, *room, frame->size))
        status = PEAL_ERR_PROTOCOL;
    if (status != PEAL_OK)
        link_fail(link, status);
    return status == PEAL_OK;
}

static void count_received(struct received_bytes *received, const struct frame *frame)
{
    received->count += frame->size;
    received->furthest = size_max(received->furthest, frame->until);
    if (received->count == received->furthest)
        received->whole = received->count;
}

/* Only this thread touches a link's memory, so the order does not matter. */
static void raise_to(_Atomic uint64_t *word, uint64_t value)
{
    if (value > atomic_load_explicit(word, memory_order_relaxed))
        atomic_store_explicit(word, value, memory_order_relaxed);
}

static void take_end(struct link *link, const struct frame *frame)
{
    struct channel *channel = link->channel;
    if (link->endpoint)
        rdma_drain(link->endpoint);
    if (link->ring_in.whole == frame->from && link->large_in.whole == frame->until)
        atomic_store_explicit(&channel->control->ended[!channel->side], 1, memory_order_relaxed);
    link_fail(link, PEAL_ERR_GONE);
}

void link_end_frame(struct link *link, const struct frame *frame)
{
    raise_to(&link->channel->out.ring->consumed, frame->consumed);
    if (frame->kind == FRAME_RING)
        count_received(&link->ring_in, frame);
    else if (frame->kind == FRAME_LARGE)
        count_received(&link->large_in, frame);
    else if (frame->kind == FRAME_THROTTLED)
        raise_to(&link->channel->control->throttled_at, frame->from);
    else
        take_end(link, frame);
    if (link->server.doorbell)
        atomic_store_explicit(link->server.doorbell, 1, memory_order_relaxed);
}

bool link_has_message(const struct link *link)
{
    return link->channel->in.position < link->ring_in.whole;
}

bool link_has_large(const struct link *link, size_t size)
{
    return link->large_consumed + size <= link->large_in.whole;
}

bool link_is_idle(const struct link *link)
{
    return !link->tcp.first_unsent && link->tcp.incoming_done == 0 &&
           link->large_in.count == link->large_consumed &&
           (!link->endpoint || rdma_is_idle(link->endpoint));
}
