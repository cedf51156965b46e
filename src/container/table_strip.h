/* Searching for many keys at a time. Each round examines one bucket for every key that is not yet
 * settled, and prefetches the next. So, as in DRAMHiT (Narayanan and others, 2023), no search
 * touches a line that was not prefetched. */
#ifndef PEAL_CONTAINER_TABLE_STRIP_H
#define PEAL_CONTAINER_TABLE_STRIP_H

#include "container/table.h"

#define KEY_STRIP_LENGTH 512

/* Hashed keys, and what the searches found. */
struct key_strip {
    const unsigned char *base;
    size_t count;
    size_t stride, key_size; /* if `stride` is 0, the next two say where the keys lie */
    uint16_t offsets[KEY_STRIP_LENGTH], sizes[KEY_STRIP_LENGTH];
    unsigned char *values[KEY_STRIP_LENGTH];
    bool is_new[KEY_STRIP_LENGTH];
};

ALWAYS_INLINE const unsigned char *key_strip_key(const struct key_strip *strip, size_t i)
{
    return strip->base + (strip->stride ? i * strip->stride : strip->offsets[i]);
}

ALWAYS_INLINE size_t key_strip_size(const struct key_strip *strip, size_t i)
{
    return strip->stride ? strip->key_size : strip->sizes[i];
}

/* A key of n bytes belongs in tables[n], or in the last table if there is no such one. A lone table
 * of fixed-size keys needs strips with a stride. */
struct table_set {
    struct table *const *tables;
    size_t last;
    bool uses_avx2;
};

ALWAYS_INLINE struct table *table_for_size(struct table_set set, size_t size)
{
    return set.tables[size_min(size, set.last)];
}

/* Sets each of `values` as table_find would. */
void table_find_strip(struct table_set set, struct key_strip *strip);

/* Sets `values` and `is_new` as table_insert would, key by key, but moves no entry. A key that
 * needs more than that gets NULL, and is left to table_insert. Returns whether any did. */
bool table_insert_strip(struct table_set set, struct key_strip *strip);

#endif
