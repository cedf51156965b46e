#include "ring/ring.h"

#include <stdbool.h>

/* A header is stamp << 32 | kind << 24 | size. */
#define PADDING 255

static uint64_t stamp_for(uint64_t position)
{
    return (uint32_t)(position / CACHE_LINE) | UINT32_C(1) << 31;
}

static size_t span_for(size_t size)
{
    return round_up(RING_HEADER + size, CACHE_LINE);
}

static size_t room_to_edge(const struct ring_end *end)
{
    return end->capacity - (end->position & (end->capacity - 1));
}

static _Atomic uint64_t *header_at(const struct ring_end *end, uint64_t position)
{
    return (_Atomic uint64_t *)(end->ring->data + (position & (end->capacity - 1)));
}

static bool has_room(struct ring_end *writer, size_t span)
{
    if (LIKELY(writer->position + span - writer->consumed <= writer->capacity))
        return true;
    /* Acquire pairs with ring_consume: the reader is done with the bytes we will overwrite. */
    writer->consumed = atomic_load_explicit(&writer->ring->consumed, memory_order_acquire);
    return writer->position + span - writer->consumed <= writer->capacity;
}

void *ring_stage(struct ring_end *writer, size_t size)
{
    size_t span = span_for(size), to_edge = room_to_edge(writer);
    if (UNLIKELY(span > to_edge)) {
        if (!has_room(writer, to_edge))
            return NULL;
        ring_publish(writer, to_edge - RING_HEADER, PADDING);
    }
    return has_room(writer, span) ? header_at(writer, writer->position) + 1 : NULL;
}

void ring_publish(struct ring_end *writer, size_t size, uint8_t kind)
{
    /* Old payload where the next header goes might pass for that header. It almost never does,
     * and a load leaves the line in the reader's cache where a store would not. */
    uint64_t next = writer->position + span_for(size);
    _Atomic uint64_t *following = header_at(writer, next);
    if (UNLIKELY(atomic_load_explicit(following, memory_order_relaxed) >> 32 == stamp_for(next)))
        atomic_store_explicit(following, 0, memory_order_relaxed);

    /* Release pairs with ring_peek: the payload and the store above come first. */
    atomic_store_explicit(header_at(writer, writer->position),
                          stamp_for(writer->position) << 32 | (uint64_t)kind << 24 | size,
                          memory_order_release);
    writer->position = next;
}

enum ring_result ring_peek(struct ring_end *reader, struct ring_message *message)
{
    for (bool padded = false;; padded = true) {
        _Atomic uint64_t *at = header_at(reader, reader->position);
        uint64_t header = atomic_load_explicit(at, memory_order_acquire);
        if (header >> 32 != stamp_for(reader->position))
            return RING_EMPTY;
        *message = (struct ring_message){at + 1, header & 0xffffff, (uint8_t)(header >> 24)};
        if (span_for(message->size) > room_to_edge(reader))
            return RING_CORRUPT;
        if (message->kind != PADDING)
            return RING_MESSAGE;
        if (padded)
            return RING_CORRUPT;
        ring_consume(reader, message->size);
    }
}

void ring_consume(struct ring_end *reader, size_t size)
{
    reader->position += span_for(size);
    atomic_store_explicit(&reader->ring->consumed, reader->position, memory_order_release);
}
