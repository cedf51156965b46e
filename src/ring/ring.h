/* A ring of messages from one writer to one reader, which may be in different processes.
 *
 * A message starts on a cache line with a header word, stamped with its position, so the reader
 * polls the very line that brings the data. Staging and publishing are separate steps. */
#ifndef PEAL_RING_RING_H
#define PEAL_RING_RING_H

#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/compiler.h"

/* A header is stamp << 32 | kind << 24 | size. */
#define RING_HEADER 8
#define RING_PADDING 255

/* Empty when zeroed. The capacity of `data` is a power of two, at most 16 MiB. */
struct ring {
    alignas(CACHE_LINE) _Atomic uint64_t consumed;
    alignas(CACHE_LINE) unsigned char data[];
};

/* One side's private view. Zero all but the ring and its capacity. */
struct ring_end {
    struct ring *ring;
    size_t capacity;
    uint64_t position;
    uint64_t consumed; /* the writer's cached copy of ring->consumed */
    uint64_t limit;    /* the writer has contiguous room at least up to this position */
};

struct ring_message {
    const void *data;
    size_t size;
    uint8_t kind; /* below RING_PADDING */
};

enum ring_result {
    RING_EMPTY,
    RING_MESSAGE,
    RING_CORRUPT
};

static inline uint64_t ring_stamp(uint64_t position)
{
    return (uint32_t)(position / CACHE_LINE) | UINT32_C(1) << 31;
}

/* The header of a message that fills one line. Until the ring wraps around, the header for the next
 * line is larger by RING_NEXT_LINE. */
static inline uint64_t ring_line_header(uint64_t position, uint8_t kind)
{
    return ring_stamp(position) << 32 | (uint64_t)kind << 24 | (CACHE_LINE - RING_HEADER);
}
#define RING_NEXT_LINE (UINT64_C(1) << 32)

static inline size_t ring_span(size_t size)
{
    return round_up(RING_HEADER + size, CACHE_LINE);
}

static inline size_t ring_to_edge(const struct ring_end *end)
{
    return end->capacity - (end->position & (end->capacity - 1));
}

static inline _Atomic uint64_t *ring_header_at(const struct ring_end *end, uint64_t position)
{
    return (_Atomic uint64_t *)(end->ring->data + (position & (end->capacity - 1)));
}

ALWAYS_INLINE bool ring_has_bytes(struct ring_end *writer, size_t bytes)
{
    if (LIKELY(writer->position + bytes - writer->consumed <= writer->capacity))
        return true;
    /* Acquire pairs with ring_release: the reader is done with the bytes we will overwrite. */
    writer->consumed = atomic_load_explicit(&writer->ring->consumed, memory_order_acquire);
    return writer->position + bytes - writer->consumed <= writer->capacity;
}

/* Whether ring_stage will succeed for this size and any smaller, up to half the capacity. */
ALWAYS_INLINE bool ring_has_room(struct ring_end *writer, size_t size)
{
    size_t span = ring_span(size);
    if (LIKELY(writer->position + 2 * span - writer->consumed <= writer->capacity))
        return true;
    size_t to_edge = ring_to_edge(writer);
    return ring_has_bytes(writer, span > to_edge ? to_edge + span : span);
}

/* As ring_stage, but also NULL if it would have to read the reader's position or wrap around. */
ALWAYS_INLINE void *ring_stage_cached(const struct ring_end *writer, size_t size)
{
    if (UNLIKELY(writer->position + ring_span(size) > writer->limit))
        return NULL;
    return ring_header_at(writer, writer->position) + 1;
}

void *ring_make_room(struct ring_end *writer, size_t size);

/* Room for a message of at most capacity - RING_HEADER bytes, or NULL while the ring is full.
 * A NULL may leave padding for the reader to pass, so ring its doorbell either way. */
ALWAYS_INLINE void *ring_stage(struct ring_end *writer, size_t size)
{
    void *room = ring_stage_cached(writer, size);
    return LIKELY(room) ? room : ring_make_room(writer, size);
}

/* Publishes the staged message, which may have shrunk. */
ALWAYS_INLINE void ring_publish(struct ring_end *writer, size_t size, uint8_t kind)
{
    /* Old payload where the next header will go could be mistaken for that header, and must then be
     * cleared. We test first, because a load leaves the line in the reader's cache and a store
     * would not. Relaxed: only the writer stores there. */
    uint64_t position = writer->position, next = position + ring_span(size);
    _Atomic uint64_t *header = ring_header_at(writer, position);
    _Atomic uint64_t *following = ring_header_at(writer, next);
    if (UNLIKELY(atomic_load_explicit(following, memory_order_relaxed) >> 32 == ring_stamp(next)))
        atomic_store_explicit(following, 0, memory_order_relaxed);

    writer->position = next;
    /* Release pairs with ring_look: the payload and the store above come first. */
    atomic_store_explicit(header, ring_stamp(position) << 32 | (uint64_t)kind << 24 | size,
                          memory_order_release);
}

/* Room for a message of one line; NULL unless the next line is free too, and does not wrap. */
ALWAYS_INLINE void *ring_stage_line(const struct ring_end *writer)
{
    return LIKELY(writer->position + CACHE_LINE < writer->limit)
               ? ring_header_at(writer, writer->position) + 1
               : NULL;
}

/* ring_publish for such a message, with the same orderings. It counts as a whole line. */
ALWAYS_INLINE void ring_publish_line(struct ring_end *writer, void *room, uint8_t kind)
{
    _Atomic uint64_t *header = (_Atomic uint64_t *)room - 1,
                     *following = header + CACHE_LINE / sizeof *header;
    uint64_t position = writer->position, stamp = ring_stamp(position);
    if (UNLIKELY(atomic_load_explicit(following, memory_order_relaxed) >> 32 == stamp + 1))
        atomic_store_explicit(following, 0, memory_order_relaxed);
    writer->position = position + CACHE_LINE;
    atomic_store_explicit(header, ring_line_header(position, kind), memory_order_release);
}

/* Prefetches a line for writing, so that a later store does not wait to take it from the reader's
 * cache. The address may lie past the ring. */
ALWAYS_INLINE void ring_prefetch_to_write(const void *room, size_t ahead)
{
#if defined(__x86_64__)
    __asm__("prefetchw (%0)" : : "r"((uintptr_t)room + ahead)); /* the builtin needs -mprfchw */
#else
    __builtin_prefetch((const char *)room + ahead, 1);
#endif
}

/* Moves past a message, which stays in place until ring_release. */
static inline void ring_pass(struct ring_end *reader, size_t size)
{
    reader->position += ring_span(size);
}

/* Gives the writer the room of all that was passed. */
static inline void ring_release(struct ring_end *reader)
{
    /* Release pairs with ring_has_bytes: our reads end before the writer reuses the bytes. */
    atomic_store_explicit(&reader->ring->consumed, reader->position, memory_order_release);
}

static inline void ring_consume(struct ring_end *reader, size_t size)
{
    ring_pass(reader, size);
    ring_release(reader);
}

/* Padding counts too. Relaxed: the caller reads the header again before it reads any data. */
ALWAYS_INLINE bool ring_has_message(const struct ring_end *reader)
{
    _Atomic uint64_t *at = ring_header_at(reader, reader->position);
    return atomic_load_explicit(at, memory_order_relaxed) >> 32 == ring_stamp(reader->position);
}

/* As ring_peek, but gives padding as a message. */
ALWAYS_INLINE enum ring_result ring_look(const struct ring_end *reader,
                                         struct ring_message *message)
{
    _Atomic uint64_t *at = ring_header_at(reader, reader->position);
    /* Acquire pairs with ring_publish, so that we see the payload. */
    uint64_t header = atomic_load_explicit(at, memory_order_acquire);
    if (header >> 32 != ring_stamp(reader->position))
        return RING_EMPTY;
    *message = (struct ring_message){at + 1, header & 0xffffff, (uint8_t)(header >> 24)};
    return LIKELY(ring_span(message->size) <= ring_to_edge(reader)) ? RING_MESSAGE : RING_CORRUPT;
}

/* Finds the oldest message, skipping padding. It stays in place until it is consumed. */
ALWAYS_INLINE enum ring_result ring_peek(struct ring_end *reader, struct ring_message *message)
{
    enum ring_result result = ring_look(reader, message);
    if (result != RING_MESSAGE || LIKELY(message->kind != RING_PADDING))
        return result;
    ring_consume(reader, message->size);
    result = ring_look(reader, message);
    return result == RING_MESSAGE && message->kind == RING_PADDING ? RING_CORRUPT : result;
}

#endif
