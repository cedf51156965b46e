/* A batch is runs of records. A run is one operation on one region, so a record is an index and
 * a payload and nothing more:
 *
 *     run      key (8 bytes), size of its records (4), payload size (2), leading words (2)
 *     record   1 to 3 leading words, such as the index; the payload, padded to 8 bytes
 *
 * A run may instead be one open-ended record, whose payload grows byte by byte as it is written.
 * What a key means is up to the layer that writes it. */
#ifndef PEAL_BATCH_BATCH_H
#define PEAL_BATCH_BATCH_H

#include <stdbool.h>
#include <string.h>

#include "base/buffer.h"
#include "base/compiler.h"

struct run {
    uint64_t key;
    uint32_t size;
    uint16_t payload_size, words;
};

static inline size_t record_size(size_t words, size_t payload_size)
{
    return words * 8 + round_up(payload_size, 8);
}

ALWAYS_INLINE void record_set_payload(uint64_t *words, const void *payload, size_t size)
{
    if (LIKELY(size == 8)) {
        memcpy(words, payload, 8);
    } else if (size == 4) {
        uint32_t half;
        memcpy(&half, payload, 4);
        *words = half;
    } else if (size == 16) {
        memcpy(words, payload, 16);
    } else if (size) {
        words[(size - 1) / 8] = 0; /* padding is sent, so it must not leak old data */
        memcpy(words, payload, size);
    }
}

/* A zeroed writer has no batch. */
struct batch_writer {
    uint64_t key; /* of the open run, as are the stride and the payload size */
    unsigned char *cursor, *end;
    uint32_t stride, payload_size; /* both 0 for an open-ended record */
    struct run *run;
    struct buffer *buffer;
};

/* Starts a batch of at most `capacity` bytes, the first `header_size` left for the caller. */
void batch_begin(struct batch_writer *writer, size_t capacity, size_t header_size);

/* Continues the open run if it is the same, or else opens another. False if a record would not
 * fit, or no batch has begun. */
bool batch_select(struct batch_writer *writer, uint64_t key, size_t words, size_t payload_size);

/* Opens a run of one open-ended record, with this leading word. The caller appends to its payload
 * by advancing the cursor, and the batch's capacity is a multiple of 8. False if `size` bytes would
 * not fit, or no batch has begun. */
bool batch_open_ended(struct batch_writer *writer, uint64_t key, uint64_t word, size_t size);

ALWAYS_INLINE bool batch_has_room(const struct batch_writer *writer)
{
    return (uintptr_t)writer->cursor + writer->stride <= (uintptr_t)writer->end;
}

/* The next record of the open run, which has room. */
ALWAYS_INLINE uint64_t *batch_take(struct batch_writer *writer)
{
    unsigned char *record = writer->cursor;
    writer->cursor = record + writer->stride;
    return (uint64_t *)record;
}

/* The next record of the open run, or NULL if the batch is full. */
ALWAYS_INLINE uint64_t *batch_claim(struct batch_writer *writer)
{
    if (UNLIKELY(!batch_has_room(writer)))
        return NULL;
    if (!writer->cursor)
        __builtin_unreachable(); /* lets the compiler drop the caller's test for NULL */
    return batch_take(writer);
}

/* Reduces the batch's capacity, after a record that causes more work than its size suggests. */
static inline void batch_shrink(struct batch_writer *writer, size_t size)
{
    writer->end -= size_min(round_up(size, 8), (size_t)(writer->end - writer->cursor));
}

/* The batch as it stands, to be read. The writer keeps it. */
struct buffer *batch_so_far(struct batch_writer *writer);

/* Returns the batch, which the caller then owns, and zeroes the writer. */
struct buffer *batch_finish(struct batch_writer *writer);

struct batch_reader {
    unsigned char *cursor, *end;
};

/* A run as read: `count` records, `stride` words apart. */
struct records {
    uint64_t key;
    uint64_t *first;
    size_t count, stride;
    size_t words, payload_size;
};

static inline struct batch_reader batch_read(struct buffer *batch, size_t header_size)
{
    return (struct batch_reader){batch->data + header_size, batch->data + batch->size};
}

/* Reads the next run. False at the end of the batch, or at a run that is empty or malformed. */
bool batch_next(struct batch_reader *reader, struct records *records);

/* After batch_next has returned false: whether the batch was well formed. */
static inline bool batch_ended(const struct batch_reader *reader)
{
    return reader->cursor == reader->end;
}

#endif
