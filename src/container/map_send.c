#include "container/map_send.h"

#include "base/log.h"
#include "container/map_part.h"

/* Flow control comes after so many keys or bytes. */
#define PACE_KEYS 512
#define PACE_BYTES ((size_t)32 << 10)

_Static_assert(KEY_SLACK <= SEND_SLACK, "a hashed key may be written past its item");

/* Copies a key to where the bytes past it may be read. */
static const unsigned char *with_slack(struct key_buffer *buffer, const void *key, size_t size)
{
    item_copy(buffer->key, key, size);
    return buffer->key;
}

int map_owner(const void *key, size_t size)
{
    struct key_buffer buffer;
    return endpoint_pe(map_endpoint_of(hash_of_key(with_slack(&buffer, key, size), size)));
}

ALWAYS_INLINE void write_item(unsigned char *item, const unsigned char *key, size_t size,
                              uint64_t hash, const void *operand, size_t operand_size)
{
    key_write_hashed(item, key, size, hash);
    item_copy(item + size, operand, operand_size);
}

void map_send_key(const struct sender *sender, const struct map *map, unsigned tag,
                  const void *given, size_t size, const void *operand)
{
    struct key_buffer buffer;
    const unsigned char *key = with_slack(&buffer, given, size);
    uint64_t hash = hash_of_key(key, size);
    size_t operand_size = map_operand_size(map, tag);
    unsigned char *item = sender_claim(sender, map_endpoint_of(hash), size + operand_size);
    write_item(item, key, size, hash, operand, operand_size);
}

void map_update_one(const char *routine, int context, const struct map *map, peal_map_op op,
                    const void *key, size_t size, const void *operand)
{
    struct sender sender = sender_open(routine, context, map->handle, op);
    map_send_key(&sender, map, op, key, size, operand);
    sender_close(&sender);
}

/* These two send some of `count` keys from `first` on, and return how many. */

static size_t send_words(const struct sender *sender, struct map_keys keys, size_t first,
                         size_t count, const unsigned char *operands, size_t operand_size)
{
    uint64_t hashes[PACE_KEYS];
    uint32_t endpoints[PACE_KEYS], n_endpoints = container_endpoints();
    const unsigned char *words = keys.bytes + first * KEY_HEAD;
    count = size_min(count, PACE_BYTES / (KEY_HEAD + operand_size));
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(words + (i + PACE_KEYS) * KEY_HEAD, 0, 2);
        hashes[i] = hash_of_word(key_load(words + i * KEY_HEAD));
        endpoints[i] = (uint32_t)multiply_high(hashes[i], n_endpoints);
    }
    sender_scatter(sender, endpoints, count, hashes, KEY_HEAD, operands, operand_size);
    return count;
}

/* Gives a key's size, and returns where it may be read with its slack. */
ALWAYS_INLINE const unsigned char *key_at(const struct sender *sender, struct map_keys keys,
                                          size_t key_size, size_t i, struct key_buffer *buffer,
                                          size_t *size)
{
    bool strings = key_size == PEAL_VARIABLE_SIZE;
    uint64_t start = strings ? keys.offsets[i] : i * key_size;
    uint64_t end = strings ? keys.offsets[i + 1] : start + key_size;
    uint64_t end_of_all = strings ? keys.offsets[keys.count] : keys.count * key_size;
    *size = end - start;
    if (UNLIKELY(strings && (*size > PEAL_MAX_KEY || end > end_of_all || start > end)))
        log_fatal("%s: the offsets changed during the call", sender->routine);
    return LIKELY(end_of_all - end >= KEY_SLACK) ? keys.bytes + start
                                                 : with_slack(buffer, keys.bytes + start, *size);
}

/* All keys are hashed before any is written, so that no load waits for a hash to give an address.
 */
ALWAYS_INLINE size_t send_any(const struct sender *sender, struct map_keys keys, size_t key_size,
                              size_t first, size_t count, const unsigned char *operands,
                              size_t operand_size)
{
    struct key_buffer buffer;
    uint64_t hashes[PACE_KEYS];
    uint32_t endpoints[PACE_KEYS];
    size_t hashed = 0, size;
    for (size_t bytes = 0; hashed < count && bytes < PACE_BYTES; hashed++) {
        const unsigned char *key = key_at(sender, keys, key_size, first + hashed, &buffer, &size);
        hashes[hashed] = hash_of_key(key, size);
        endpoints[hashed] = map_endpoint_of(hashes[hashed]);
        bytes += size + operand_size;
    }
    for (size_t i = 0; i < hashed; i++) {
        const unsigned char *key = key_at(sender, keys, key_size, first + i, &buffer, &size);
        unsigned char *item = sender_claim(sender, endpoints[i], size + operand_size);
        write_item(item, key, size, hashes[i], operands + i * operand_size, operand_size);
    }
    return hashed;
}

static size_t send_some(const struct sender *sender, const struct map *map, struct map_keys keys,
                        size_t first, size_t count, const void *operands, size_t operand_size)
{
    if (map->key_size == KEY_HEAD)
        return send_words(sender, keys, first, count, operands, operand_size);
    if (map_has_strings(map))
        return send_any(sender, keys, PEAL_VARIABLE_SIZE, first, count, operands, operand_size);
    return send_any(sender, keys, map->key_size, first, count, operands, operand_size);
}

void map_send_keys(struct sender *sender, const struct map *map, unsigned tag, struct map_keys keys,
                   const void *operands)
{
    size_t operand_size = map_operand_size(map, tag);
    for (size_t first = 0; first < keys.count; sender_pace(sender)) {
        size_t count = size_min(keys.count - first, PACE_KEYS);
        uint64_t ids[PACE_KEYS];
        const void *some = ids;
        if (tag == MAP_FIND) {
            uint64_t id = key_load(operands) + first;
            for (size_t i = 0; i < count; i += 2) {
                ids[i] = id + i;
                ids[i + 1] = id + i + 1;
            }
        } else if (operand_size) {
            some = (const char *)operands + first * operand_size;
        }
        first += send_some(sender, map, keys, first, count, some, operand_size);
    }
}

void map_update_many(const char *routine, int context, const struct map *map, peal_map_op op,
                     struct map_keys keys, const void *operands)
{
    struct sender sender = sender_open(routine, context, map->handle, op);
    map_send_keys(&sender, map, op, keys, operands);
    sender_close(&sender);
}
