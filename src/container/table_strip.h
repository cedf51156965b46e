/* Searching for many keys at a time. Searches wait in a queue while their buckets are prefetched,
 * and one that must go on to another bucket joins the queue again, as in DRAMHiT (Narayanan and
 * others, 2023). So no search waits for memory. */
#ifndef PEAL_CONTAINER_TABLE_STRIP_H
#define PEAL_CONTAINER_TABLE_STRIP_H

#include "container/table.h"

#define KEY_STRIP_LENGTH 1024

/* Hashed keys, and what the searches found. */
struct key_strip {
    const unsigned char *base;
    size_t count;
    uint16_t offsets[KEY_STRIP_LENGTH], sizes[KEY_STRIP_LENGTH];
    unsigned char *values[KEY_STRIP_LENGTH];
    bool is_new[KEY_STRIP_LENGTH];
};

ALWAYS_INLINE const unsigned char *key_strip_key(const struct key_strip *strip, size_t i)
{
    return strip->base + strip->offsets[i];
}

/* A key of n bytes belongs in tables[n], or in the last table if there is no such one. */
struct table_set {
    struct table *const *tables;
    size_t last;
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
