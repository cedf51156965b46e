/* A ring of messages from one writer to one reader, which may be in different processes.
 *
 * A message starts on a cache line with a header word, stamped with its position, so the reader
 * polls the very line that brings the data. Staging and publishing are separate steps. */
#ifndef PEAL_RING_RING_H
#define PEAL_RING_RING_H

#include <stdalign.h>
#include <stdatomic.h>
#include <stdint.h>

#include "base/compiler.h"

#define RING_HEADER 8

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
    uint64_t consumed; /* the writer's last look at ring->consumed */
};

struct ring_message {
    const void *data;
    size_t size;
    uint8_t kind; /* below 255 */
};

enum ring_result {
    RING_EMPTY,
    RING_MESSAGE,
    RING_CORRUPT
};

/* Room for a message of at most capacity - RING_HEADER bytes, or NULL while the ring is full.
 * A NULL may leave padding for the reader to pass, so tell the reader either way. */
void *ring_stage(struct ring_end *writer, size_t size);

/* Publishes the staged message, which may have shrunk. */
void ring_publish(struct ring_end *writer, size_t size, uint8_t kind);

/* The oldest message stays in place until it is consumed. */
enum ring_result ring_peek(struct ring_end *reader, struct ring_message *message);
void ring_consume(struct ring_end *reader, size_t size);

#endif
