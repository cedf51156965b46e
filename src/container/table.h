/* A hash table for one thread, with keys of one size and values of one size.
 *
 * It grows by extendible hashing (Fagin and others, 1979). A directory leads to subtables of equal
 * size, and one that is 13/16 full splits in two. Keys are spread unevenly over the directory, so
 * subtables split at different times. The table as a whole then stays from 54% to 57% full at every
 * size, and its memory is at most 1.85 times its entries'. A table's only subtable starts with one
 * bucket, and grows by half at a time until it has the full size.
 *
 * A subtable is buckets of four slots, with linear probing from bucket to bucket. A bucket fills
 * from its first slot, and there are no tombstones, so a search ends at a bucket with a free slot.
 *
 * Every key given here is a hashed key (table_key.h), and KEY_BLOCK bytes before it may be read. */
#ifndef PEAL_CONTAINER_TABLE_H
#define PEAL_CONTAINER_TABLE_H

#include "container/table_key.h"
#include "container/table_pool.h"

#define BUCKET_SLOTS 4
/* As a key size: keys of any size from KEY_HEAD to 65535, whose tails are kept apart. */
#define TABLE_INDIRECT SIZE_MAX

/* A bucket has its four values, then four codes, then four tails. A key's code is its hash times
 * the table's salt, and 0 marks a free slot. */
struct table_layout {
    uint32_t value_size, code_size, tail_size;
    uint32_t tails_at, bucket_size;
    bool is_indirect; /* in place of each tail, there is its address and its size */
    uint64_t code_mask;
};

struct subtable {
    unsigned char *buckets;
    uint32_t room;   /* how many more entries it takes */
    uint32_t depth;  /* its keys' positions agree in so many leading bits */
    uint64_t prefix; /* those bits */
};

struct table {
    struct table_layout layout;
    uint64_t salt;
    uint32_t *directory; /* subtables' numbers, by the leading bits of a position */
    struct subtable *subtables;
    size_t n_buckets; /* in each subtable; 0 until the first insertion */
    unsigned shift;   /* from a position to an index in the directory */
    size_t n_subtables, max_subtables;
    size_t key_size;
    uint64_t salt_inverse;
    struct table_pool *pool;
    struct table *zeros; /* unless NULL, holds the keys whose code would be 0 */
};

/* The block size that a pool needs for such a table. It serves for smaller entries too. */
size_t table_block_size(size_t key_size, size_t value_size);

/* Makes an empty table, which has no memory yet. Tables with different salts put the same keys in
 * unrelated orders. That matters, because linear probing takes quadratic time to insert keys that
 * come in its own order. */
void table_init(struct table *table, struct table_pool *pool, size_t key_size, size_t value_size,
                uint64_t salt);

/* Frees all but the table's blocks, which table_pool_release frees faster. */
void table_release(struct table *table);

/* Grows an empty table to suit so many entries, if there is plenty of memory. */
void table_reserve(struct table *table, uint64_t count);

/* Return the address of the key's value, which holds until the table next grows or erases. The
 * first returns NULL if the key is absent. The second adds it then, and returns NULL if there is no
 * memory for that. A new value of up to 8 bytes is zero, and a larger one is undefined. */
unsigned char *table_find(const struct table *table, const unsigned char *key, size_t size);
unsigned char *table_insert(struct table *table, const unsigned char *key, size_t size,
                            bool *is_new);

void table_erase(struct table *table, const unsigned char *key, size_t size);

uint64_t table_count(const struct table *table);

/* An entry during a visit. Its key has `key_size` bytes, and a tail unless that is KEY_HEAD or
 * less.
 */
struct table_entry {
    uint64_t hash;
    const unsigned char *tail;
    size_t key_size;
    unsigned char *value;
};

typedef void table_visitor(const struct table_entry *entry, void *argument);

/* Call `visit` for each entry. The second frees the table's memory as it goes, and leaves the table
 * released. */
void table_visit(const struct table *table, table_visitor *visit, void *argument);
void table_drain(struct table *table, table_visitor *visit, void *argument);

#endif
