/* Packed records, and one pass of a radix sort that writes them into bins.
 *
 * A packed record is an offset of 2 or 4 bytes into a window of an array, then an operand, with no
 * padding. An operand takes only the bytes that those around it need, and none if all are equal. */
#ifndef PEAL_AGGREGATE_PARTITION_H
#define PEAL_AGGREGATE_PARTITION_H

#include "batch/columns.h"

/* A tile is the window of a 2-byte offset. It fits a core's second-level cache. */
#define TILE_BITS 16
#define TILE_WORDS (UINT64_C(1) << TILE_BITS)

/* Bulk loops are strip-mined: they work on so many operations at a time, in the first-level
 * cache. */
#define STRIP_LENGTH 512

struct format {
    uint8_t op; /* a peal_op; an increment is an addition of 1 */
    uint8_t offset_size, operand_size;
    uint64_t shared; /* the operand of all, if operand_size is 0 */
};

static inline size_t format_stride(struct format format)
{
    return (size_t)format.offset_size + format.operand_size;
}

/* Operands of the array's type, `stride` bytes apart. */
struct operands {
    const char *first;
    size_t stride;
};

/* The narrowest format for one operand. */
struct format format_for(peal_type type, peal_op op, size_t offset_size, const void *operand);

/* The narrowest format that can hold these operands and everything that `format` can. */
struct format format_widened(struct format format, peal_type type, struct operands operands,
                             size_t count);

/* `format` and `records` must outlast the result. */
ALWAYS_INLINE struct columns format_columns(const struct format *format, peal_type type,
                                            const char *records, size_t count)
{
    struct columns columns = {.count = count,
                              .indices = records,
                              .index_stride = format_stride(*format),
                              .index_mask = format->offset_size == 2 ? UINT16_MAX : UINT32_MAX};
    if (format->operand_size)
        columns_set_operands(&columns, records + format->offset_size, columns.index_stride,
                             format->operand_size, type);
    else
        columns_set_operands(&columns, &format->shared, 0, word_size(type), type);
    return columns;
}

/* Records are placed so many at a time, so a chunk needs room for PARTITION_GROUP - 1 records
 * beyond its capacity. */
#define PARTITION_GROUP 8
#define CHUNK_MAX_RECORDS 8191

/* A bin's cursor is one word, so that one addition steps all its fields. From the top they are: how
 * many more records fit the chunk, less one; the next record's slot, if slots are wanted; and the
 * next record's offset in `memory`. */
#define CURSOR_ROOM_SHIFT 50
#define CURSOR_SLOT_SHIFT 24
#define MAX_SLOTS (UINT32_C(1) << (CURSOR_ROOM_SHIFT - CURSOR_SLOT_SHIFT))

static inline uint64_t cursor_at(size_t offset, uint32_t slot, size_t capacity)
{
    return (uint64_t)(capacity - 1) << CURSOR_ROOM_SHIFT | (uint64_t)slot << CURSOR_SLOT_SHIFT |
           offset;
}

/* How many records are in the chunk. */
static inline size_t cursor_count(uint64_t cursor, size_t capacity)
{
    return (size_t)((int64_t)capacity - 1 - ((int64_t)cursor >> CURSOR_ROOM_SHIFT));
}

static inline uint64_t cursor_step(size_t stride)
{
    return stride - (UINT64_C(1) << CURSOR_ROOM_SHIFT);
}

static inline bool cursor_is_full(uint64_t cursor)
{
    return cursor >> 63;
}

struct bins {
    char *memory; /* at most 4 GiB, or 16 MiB with `slots` */
    uint64_t *cursors;
    struct format format;
    unsigned window_bits; /* TILE_BITS for 2-byte offsets, and up to 32 for those of 4 */
    /* Gives the bin a chunk with room. It may change other bins' cursors too, but no other
     * field. */
    void (*on_full)(struct bins *bins, size_t bin);
};

/* Two arrays that the caller will read next, with the size of an item of each. partition prefetches
 * one item of each for every record that it places. */
struct readahead {
    uintptr_t next[2];
    size_t size[2];
};

/* Appends a record to a bin for each key. A key is the bin's number, followed by an offset in its
 * window. Unless `slots` is NULL, slots[i] gets the slot of record i. */
void partition(struct bins *bins, const uint64_t *keys, struct operands operands, size_t count,
               uint32_t *slots, const struct readahead *ahead);

#endif
