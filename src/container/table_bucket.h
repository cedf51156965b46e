/* Where a key belongs in a table, and access to one bucket. Only the table's own files use this. */
#ifndef PEAL_CONTAINER_TABLE_BUCKET_H
#define PEAL_CONTAINER_TABLE_BUCKET_H

#include "aggregate/container.h"
#include "container/table.h"

#define POSITION_BITS 63
/* A subtable's memory starts so far before its buckets, since masked loads reach backwards. */
#define SUBTABLE_MARGIN CACHE_LINE
#define INDIRECT_SIZE (sizeof(void *) + sizeof(uint16_t))

ALWAYS_INLINE struct table_layout table_layout_of(size_t key_size, size_t value_size)
{
    bool is_indirect = key_size == TABLE_INDIRECT;
    size_t code_size = size_max(key_head_size(key_size), 1);
    size_t tail_size = is_indirect ? INDIRECT_SIZE : key_size - key_head_size(key_size);
    size_t tails_at = BUCKET_SLOTS * (value_size + code_size);
    size_t alignment = value_size && value_size % 8 == 0 ? 8 : 4;
    return (struct table_layout){(uint32_t)value_size,
                                 (uint32_t)code_size,
                                 (uint32_t)tail_size,
                                 (uint32_t)tails_at,
                                 (uint32_t)round_up(tails_at + BUCKET_SLOTS * tail_size, alignment),
                                 is_indirect,
                                 key_head_mask(code_size)};
}

/* A code times this has an upper word, which chooses the subtable, and a lower word, which chooses
 * the bucket. It is odd, and just under the square root of 2^63 / 3. */
#define CODE_SCALE UINT64_C(1753413055)

/* A code's position in the directory. As fractions of their ranges, code x has the position
 * x (4 - x) / 3, so keys lie twice as densely at one end as at the other. There are enough
 * positions for 2^29 subtables. */
ALWAYS_INLINE uint64_t code_position(uint64_t code)
{
    uint64_t x = multiply_high(code, CODE_SCALE);
    return x * (4 * CODE_SCALE - x);
}

ALWAYS_INLINE struct subtable *table_subtable_of(const struct table *table, uint64_t code)
{
    return &table->subtables[table->directory[code_position(code) >> table->shift]];
}

/* The number of the bucket at which a search starts. It does not depend on the subtable's depth, so
 * a split keeps the entries' order. */
ALWAYS_INLINE size_t code_home(uint64_t code, size_t n_buckets)
{
    return multiply_high(code * CODE_SCALE, n_buckets);
}

/* One subtable's buckets. */
struct buckets {
    unsigned char *first;
    size_t count;
};

ALWAYS_INLINE struct buckets table_buckets(const struct table *table,
                                           const struct subtable *subtable)
{
    return (struct buckets){subtable->buckets, table->n_buckets};
}

ALWAYS_INLINE unsigned char *bucket_home(const struct table_layout *layout, struct buckets buckets,
                                         uint64_t code)
{
    return buckets.first + code_home(code, buckets.count) * layout->bucket_size;
}

ALWAYS_INLINE unsigned char *bucket_next(const struct table_layout *layout, struct buckets buckets,
                                         unsigned char *bucket)
{
    bucket += layout->bucket_size;
    return bucket == buckets.first + buckets.count * layout->bucket_size ? buckets.first : bucket;
}

ALWAYS_INLINE unsigned char *slot_value(const struct table_layout *layout, unsigned char *bucket,
                                        size_t slot)
{
    return bucket + slot * layout->value_size;
}

ALWAYS_INLINE unsigned char *slot_tail(const struct table_layout *layout, unsigned char *bucket,
                                       size_t slot)
{
    return bucket + layout->tails_at + slot * layout->tail_size;
}

/* The word that ends with the slot's code. */
ALWAYS_INLINE unsigned char *slot_word(const struct table_layout *layout, unsigned char *bucket,
                                       size_t slot)
{
    return slot_value(layout, bucket, BUCKET_SLOTS) + (slot + 1) * layout->code_size - 8;
}

ALWAYS_INLINE uint64_t slot_code(const struct table_layout *layout, unsigned char *bucket,
                                 size_t slot)
{
    return key_load(slot_word(layout, bucket, slot)) & layout->code_mask;
}

ALWAYS_INLINE void slot_set_code(const struct table_layout *layout, unsigned char *bucket,
                                 size_t slot, uint64_t code)
{
    unsigned char *word = slot_word(layout, bucket, slot);
    key_store(word, (key_load(word) & ~layout->code_mask) | code);
}

/* A bit for each slot that has this code. */
ALWAYS_INLINE unsigned bucket_match(const struct table_layout *layout, unsigned char *bucket,
                                    uint64_t code)
{
    unsigned bits = 0;
#pragma GCC unroll 4
    for (size_t slot = BUCKET_SLOTS; slot > 0; slot--)
        bits = 2 * bits + (slot_code(layout, bucket, slot - 1) == code);
    return bits;
}

ALWAYS_INLINE bool bucket_is_full(const struct table_layout *layout, unsigned char *bucket)
{
    return slot_code(layout, bucket, BUCKET_SLOTS - 1) != 0;
}

ALWAYS_INLINE size_t bucket_count(const struct table_layout *layout, unsigned char *bucket)
{
    size_t count = 0;
#pragma GCC unroll 4
    for (size_t slot = 0; slot < BUCKET_SLOTS; slot++)
        count += slot_code(layout, bucket, slot) != 0;
    return count;
}

struct indirect_tail {
    unsigned char *bytes;
    uint16_t size;
};

ALWAYS_INLINE struct indirect_tail slot_indirect(const struct table_layout *layout,
                                                 unsigned char *bucket, size_t slot)
{
    const unsigned char *stored = slot_tail(layout, bucket, slot);
    struct indirect_tail tail;
    memcpy(&tail.bytes, stored, sizeof tail.bytes);
    memcpy(&tail.size, stored + sizeof tail.bytes, sizeof tail.size);
    return tail;
}

/* Whether a slot that has the key's code also has its tail. */
ALWAYS_INLINE bool slot_has_tail(const struct table_layout *layout, unsigned char *bucket,
                                 size_t slot, const unsigned char *key, size_t size)
{
    if (LIKELY(!layout->is_indirect))
        return key_tails_equal(slot_tail(layout, bucket, slot), key + size - layout->tail_size,
                               layout->tail_size);
    struct indirect_tail tail = slot_indirect(layout, bucket, slot);
    return tail.size == size - KEY_HEAD && memcmp(tail.bytes, key + KEY_HEAD, tail.size) == 0;
}

ALWAYS_INLINE void slot_move(const struct table_layout *layout, unsigned char *to, size_t to_slot,
                             unsigned char *from, size_t from_slot, uint64_t code)
{
    item_copy(slot_value(layout, to, to_slot), slot_value(layout, from, from_slot),
              layout->value_size);
    item_copy(slot_tail(layout, to, to_slot), slot_tail(layout, from, from_slot),
              layout->tail_size);
    slot_set_code(layout, to, to_slot, code);
}

/* Puts an absent key in the first free slot of a bucket, in a subtable that has room. Returns the
 * address of its value, or NULL if there is no memory for an indirect tail. */
unsigned char *bucket_add(const struct table *table, struct subtable *subtable,
                          unsigned char *bucket, uint64_t code, const unsigned char *key,
                          size_t size);

/* How many entries a subtable may hold. A slot always stays free, so that every search ends. */
static inline uint32_t table_limit(size_t n_buckets)
{
    return (uint32_t)(n_buckets * BUCKET_SLOTS * 13 / 16);
}

#endif
