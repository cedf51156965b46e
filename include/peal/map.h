/* Maps: hash tables spread over the job, for counters, sets and group-by. peal.h includes this.
 *
 * Each key has one owner, a context that its hash chooses. Updates and look-ups are aggregated
 * operations, so the rules in peal.h hold: they run in no promised order, and are complete after a
 * barrier. Handlers may issue them. A map needs no capacity, and grows with no collective call.
 *
 * If an owner runs out of memory, it drops the updates that needed more, and keeps its entries. The
 * next peal_context_barrier or peal_barrier then returns PEAL_ERR_MEMORY on every PE, and so does
 * each call below that reads the whole map, until peal_map_clear.
 *
 * The usual errors are PEAL_ERR_HANDLE (no such context or map) and PEAL_ERR_ARGUMENT. */
#include <peal.h>

#ifndef PEAL_MAP_H
#define PEAL_MAP_H

#ifdef __cplusplus
extern "C" {
#endif

/* The handle of a map. It is never 0, and is the same on every PE. */
typedef uint32_t peal_map;

/* The largest key and the largest value of a map, in bytes. */
#define PEAL_MAX_KEY 8000
#define PEAL_MAX_VALUE 8000

/* Describes a map. Set `size` to sizeof(peal_map_options) and zero what is not used. Keys are equal
 * if their bytes are, and every key is legal. */
typedef struct peal_map_options {
    size_t size;
    size_t key_size;      /* 0 or 8 for 64-bit integers; PEAL_VARIABLE_SIZE for strings */
    peal_type value_type; /* PEAL_BYTES with a value_size of 0 makes a set */
    size_t value_size;    /* for PEAL_BYTES; otherwise 0 or the type's size */
    uint64_t expected;    /* a hint: about how many entries the map will have; not for strings */
    /* For PEAL_MAP_COMBINE: merges `operand` into `value`. It runs at the owner, on several threads
     * at once if there are several contexts, and may not call Peal, which is not checked. */
    void (*combine)(void *value, const void *operand, void *user);
    void *user;
} peal_map_options;

/* An update. If the key is absent, all but PEAL_MAP_ERASE insert it with the operand as its value.
 * Those that arrays have too act as they do there, and have the numbers of their peal_op. */
typedef enum peal_map_op {
    PEAL_MAP_PUT = 0,
    PEAL_MAP_ADD = 2, /* this and the next three need numbers as values */
    PEAL_MAP_INC = 3, /* adds 1, and has no operand */
    PEAL_MAP_MIN = 7, /* here and in the next, a NaN neither replaces a value nor is replaced */
    PEAL_MAP_MAX = 8,
    PEAL_MAP_PUT_IF_ABSENT = 16,
    PEAL_MAP_COMBINE = 17,
    PEAL_MAP_ERASE = 18 /* no operand */
} peal_map_op;

/* Makes an empty map. Collective. Fails on every PE or on none, with PEAL_ERR_ARGUMENT,
 * PEAL_ERR_MEMORY or PEAL_ERR_LIMIT (too large a key or value, or too many streams and maps). */
peal_status peal_map_create(const peal_map_options *options, peal_map *map);

/* Complete all aggregated operations, then remove every entry or release the map. Collective. They
 * fail as peal_array_unregister does. */
peal_status peal_map_clear(peal_map map);
peal_status peal_map_destroy(peal_map map);

/* Issues `op` on the key of `key_size` bytes. `operand` points to a value, unless `op` has none.
 * For a set it must be NULL. Besides the usual errors, it fails with PEAL_ERR_LIMIT past
 * PEAL_MAX_KEY. */
peal_status peal_map_update(int context, peal_map map, peal_map_op op, const void *key,
                            size_t key_size, const void *operand);

/* The same for `count` keys, one after another in `keys`, with one operand each. String i is bytes
 * offsets[i] to offsets[i + 1] - 1; for other keys `offsets` is NULL. It checks every key before it
 * issues any. Handlers may run meanwhile, and may not change its input. This is the fastest way to
 * fill a map. */
peal_status peal_map_update_many(int context, peal_map map, peal_map_op op, const void *keys,
                                 const uint64_t *offsets, size_t count, const void *operands);

/* Look up one key, or `count`. By the time the operations are complete, found[i] says whether key
 * i was there, and if so values[i] has its value. Otherwise values[i] is left as it was, so it may
 * hold a default. Either pointer may be NULL, and for a set the first must be. What they point to
 * must stay in place and be left alone until then. They fail as the updates do, or with
 * PEAL_ERR_MEMORY. */
peal_status peal_map_find(int context, peal_map map, const void *key, size_t key_size, void *value,
                          uint8_t *found);
peal_status peal_map_find_many(int context, peal_map map, const void *keys, const uint64_t *offsets,
                               size_t count, void *values, uint8_t *found);

/* Gives the PE that holds a key, or would. It is the same in every map, and never changes. */
peal_status peal_map_owner(peal_map map, const void *key, size_t key_size, int *pe);

/* Completes all aggregated operations, and gives the number of entries in the job. Collective. With
 * PEAL_ERR_MEMORY it still gives the number. */
peal_status peal_map_size(peal_map map, uint64_t *size);

/* One entry. A string key is not followed by a NUL. `value` is aligned for its type, or to 8 bytes
 * if its size is a multiple of 8. */
typedef struct peal_map_entry {
    const void *key;
    size_t key_size;
    void *value;
} peal_map_entry;

/* Completes all aggregated operations, then calls `visit` for each entry on this PE, in no
 * particular order. Collective. `visit` may change the value, and may issue operations on anything,
 * this map included: those on this map run after the PE's last visit. It may make no collective
 * call. With PEAL_ERR_MEMORY it has still visited every entry. */
peal_status peal_map_for_each(peal_map map, void (*visit)(const peal_map_entry *entry, void *user),
                              void *user);

/* Completes all aggregated operations, then calls `visit` on every PE for the `k` entries of the
 * job with the largest values, largest first. Of equal values, the lesser key comes first; keys of
 * 8 bytes compare as unsigned integers, and others as by memcmp. NaNs come last. The values must be
 * numbers, and `visit` gets copies. Collective. */
peal_status peal_map_top(peal_map map, size_t k,
                         void (*visit)(const peal_map_entry *entry, void *user), void *user);

#ifdef __cplusplus
}
#endif

#endif
