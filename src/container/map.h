/* The distributed map. The sender hashes a key, which gives its owner, and sends the hashed key as
 * an item whose tag is the operation. Each context keeps the keys that it owns in a part of its
 * own, so nothing here takes a lock. The callers have checked the arguments. */
#ifndef PEAL_CONTAINER_MAP_H
#define PEAL_CONTAINER_MAP_H

#include "aggregate/container.h"
#include "container/table_key.h"

/* An update's tag is its peal_map_op, and its item is the hashed key and then any operand. */
enum map_tag {
    MAP_FIND = PEAL_MAP_ERASE + 1, /* the hashed key, then an id */
    MAP_ANSWER                     /* the id, then a value */
};

struct map {
    uint32_t handle;
    uint32_t ops;    /* a bit for each peal_map_op that it takes */
    size_t key_size; /* or PEAL_VARIABLE_SIZE */
    size_t value_size;
    peal_type value_type;
    uint64_t expected;
    void (*combine)(void *value, const void *operand, void *user);
    void *user;
    struct map_part **parts; /* by context; each is NULL until that context needs it */
    int n_parts;
};

extern HIDDEN const struct container_type map_type;

ALWAYS_INLINE bool map_has_strings(const struct map *map)
{
    return map->key_size == PEAL_VARIABLE_SIZE;
}

ALWAYS_INLINE bool map_takes(const struct map *map, peal_map_op op)
{
    return (unsigned)op <= PEAL_MAP_ERASE && map->ops >> op & 1;
}

ALWAYS_INLINE bool map_op_needs_numbers(unsigned op)
{
    return op >= PEAL_MAP_ADD && op <= PEAL_MAP_MAX;
}

/* The size of what follows the key in an item. */
ALWAYS_INLINE size_t map_operand_size(const struct map *map, unsigned tag)
{
    if (tag == PEAL_MAP_INC || tag == PEAL_MAP_ERASE)
        return 0;
    return tag == MAP_FIND ? sizeof(uint64_t) : map->value_size;
}

/* The PE that this gives does not depend on the number of contexts. */
ALWAYS_INLINE uint32_t map_endpoint_of(uint64_t hash)
{
    return (uint32_t)multiply_high(hash, container_endpoints());
}

/* The keys of a call. `offsets` is NULL unless they are strings. */
struct map_keys {
    const unsigned char *bytes;
    const uint64_t *offsets;
    size_t count;
};

/* The offset at which the last key ends. */
ALWAYS_INLINE uint64_t map_keys_end(struct map_keys keys, size_t key_size)
{
    return key_size == PEAL_VARIABLE_SIZE ? keys.offsets[keys.count] : keys.count * key_size;
}

/* Prefetches the keys that come well after this one. The hardware would stop at the end of each
 * page. */
ALWAYS_INLINE void map_prefetch_keys(const unsigned char *key, bool is_long)
{
    __builtin_prefetch(key + 4096, 0, 2);
    if (is_long)
        __builtin_prefetch(key + 4096 + CACHE_LINE, 0, 2);
}

/* ---- Calls that any context may make ---- */

int map_owner(const void *key, size_t size);

void map_update_one(const char *routine, int context, const struct map *map, peal_map_op op,
                    const void *key, size_t size, const void *operand);
void map_update_many(const char *routine, int context, const struct map *map, peal_map_op op,
                     struct map_keys keys, const void *operands);

/* These fail only with PEAL_ERR_MEMORY. The second needs at least one key. */
peal_status map_find_one(const char *routine, int context, struct map *map, const void *key,
                         size_t size, void *value, uint8_t *found);
peal_status map_find_many(const char *routine, int context, struct map *map, struct map_keys keys,
                          void *values, uint8_t *found);

/* ---- Collective calls, which fail as container_setup.h says ---- */

typedef void map_visitor(const peal_map_entry *entry, void *user);

/* `description` has the fields from `key_size` to `user`. */
peal_status map_create(const char *routine, peal_status problem, struct map description,
                       uint32_t *handle);
peal_status map_clear(const char *routine, uint32_t handle);

/* These fail with PEAL_ERR_ARGUMENT if a pointer other than `user` is NULL. */
peal_status map_size(const char *routine, uint32_t handle, uint64_t *size);
peal_status map_for_each(const char *routine, uint32_t handle, map_visitor *visit, void *user);
peal_status map_top(const char *routine, uint32_t handle, size_t k, map_visitor *visit, void *user);

#endif
