#include "container/map_send.h"

#include "base/log.h"
#include "container/map_combiner.h"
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
    size_t operand_size = map_operand_size(map, tag);
    if (size == KEY_HEAD) {
        uint64_t hash = hash_of_word(key_load(given));
        unsigned char *item = sender_claim(sender, map_endpoint_of(hash), KEY_HEAD + operand_size);
        key_store(item, hash);
        item_copy(item + KEY_HEAD, operand, operand_size);
        return;
    }
    struct key_buffer buffer;
    const unsigned char *key = with_slack(&buffer, given, size);
    uint64_t hash = hash_of_key(key, size);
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

/* Up to PACE_KEYS keys of a call, from `first` on, and their operands. */
struct portion {
    struct map_keys keys;
    size_t first, count;
    const uint16_t *chosen; /* unless NULL, only these `count` keys, numbered from `first` */
    const unsigned char *operands;
    size_t operand_size;
};

static void send_words(const struct sender *sender, const struct portion *portion)
{
    uint64_t hashes[PACE_KEYS], gathered[PACE_KEYS];
    uint32_t endpoints[PACE_KEYS], n_endpoints = container_endpoints();
    const unsigned char *words = portion->keys.bytes + portion->first * KEY_HEAD;
    const uint16_t *chosen = portion->chosen;
    size_t count = portion->count, size = portion->operand_size;
    for (size_t i = 0; !chosen && i < count; i++) {
        map_prefetch_keys(words + i * KEY_HEAD, false);
        hashes[i] = hash_of_word(key_load(words + i * KEY_HEAD));
        endpoints[i] = (uint32_t)multiply_high(hashes[i], n_endpoints);
    }
    for (size_t i = 0; chosen && i < count; i++) {
        hashes[i] = hash_of_word(key_load(words + (size_t)chosen[i] * KEY_HEAD));
        endpoints[i] = (uint32_t)multiply_high(hashes[i], n_endpoints);
    }
    /* Only numbers are combined, so these operands have at most 8 bytes. */
    for (size_t i = 0; chosen && size && i < count; i++)
        item_copy((char *)gathered + i * size, portion->operands + chosen[i] * size, size);
    sender_scatter(sender, endpoints, count, hashes, KEY_HEAD,
                   chosen ? (const void *)gathered : portion->operands, size);
}

#define NO_SLACK UINT32_MAX

struct hashed_key {
    const unsigned char *key;
    uint64_t hash;
    uint32_t endpoint; /* NO_SLACK if the key is too near the end to be hashed in place */
    uint16_t size, number;
};

/* Hashes keys from number `done` on, up to PACE_BYTES of them, and returns how many. */
ALWAYS_INLINE size_t hash_keys(const struct sender *sender, struct portion portion, size_t key_size,
                               size_t done, struct hashed_key *hashed)
{
    bool strings = key_size == PEAL_VARIABLE_SIZE;
    struct map_keys keys = portion.keys;
    uint64_t end_of_all = map_keys_end(keys, key_size);
    uint32_t n_endpoints = container_endpoints();
    size_t n = done;
    for (size_t bytes = 0; n < portion.count && bytes < PACE_BYTES; n++) {
        size_t number = portion.chosen ? portion.chosen[n] : n, i = portion.first + number;
        uint64_t start = strings ? keys.offsets[i] : i * key_size;
        uint64_t size = strings ? keys.offsets[i + 1] - start : key_size;
        if (UNLIKELY(size > PEAL_MAX_KEY))
            log_fatal("%s: the offsets changed during the call; a handler may not change them",
                      sender->routine);
        const unsigned char *key = keys.bytes + start;
        map_prefetch_keys(key, size > KEY_SLACK);
        bool has_slack = start + size + KEY_SLACK <= end_of_all;
        uint64_t hash = LIKELY(has_slack) ? hash_of_key(key, size) : 0;
        hashed[n] = (struct hashed_key){
            key, hash, has_slack ? (uint32_t)multiply_high(hash, n_endpoints) : NO_SLACK,
            (uint16_t)size, (uint16_t)number};
        bytes += size;
    }
    return n - done;
}

/* Keys are hashed before any is written, so that no load waits for a hash to give an address. */
ALWAYS_INLINE void send_any(struct sender *sender, const struct map *map, unsigned tag,
                            struct portion portion, size_t key_size)
{
    struct hashed_key hashed[PACE_KEYS];
    for (size_t done = 0, count; done < portion.count; done += count) {
        if (done)
            sender_pace(sender);
        count = hash_keys(sender, portion, key_size, done, hashed);
        const struct sender unaliased = *sender;
        for (const struct hashed_key *next = hashed + done; next < hashed + done + count; next++) {
            struct hashed_key one = *next;
            const unsigned char *operand = portion.operands + one.number * portion.operand_size;
            if (UNLIKELY(one.endpoint == NO_SLACK))
                map_send_key(sender, map, tag, one.key, one.size, operand);
            else
                write_item(sender_claim(&unaliased, one.endpoint, one.size + portion.operand_size),
                           one.key, one.size, one.hash, operand, portion.operand_size);
        }
    }
}

static void send_combined(const struct sender *of_call, const struct combiner *combiner,
                          unsigned tag, struct map_keys keys)
{
    const struct map *map = combiner->map;
    tag = tag == PEAL_MAP_INC ? PEAL_MAP_ADD : tag;
    struct sender sender =
        sender_open(of_call->routine, of_call->context->number, map->handle, tag);
    for (size_t line = 0; line < combiner->n_lines; line++) {
        struct combined update;
        if (combiner_read_line(combiner, keys, line, &update)) {
            map_send_key(&sender, map, tag, update.key, update.key_size, &update.operand);
            sender_pace(&sender);
        }
    }
    sender_close(&sender);
}

void map_send_keys(struct sender *sender, const struct map *map, unsigned tag, struct map_keys keys,
                   const void *operands)
{
    size_t operand_size = map_operand_size(map, tag);
    size_t at_a_time = size_min(PACE_KEYS, PACE_BYTES / (KEY_HEAD + operand_size));
    struct combiner combiner = combiner_open(map, tag, keys.count);
    for (size_t first = 0; first < keys.count; first += at_a_time) {
        uint64_t ids[PACE_KEYS];
        uint16_t missed[PACE_KEYS];
        struct portion portion = {
            keys,        first, size_min(keys.count - first, at_a_time), NULL, (const void *)ids,
            operand_size};
        if (tag == MAP_FIND) {
            uint64_t id = key_load(operands) + first;
            for (size_t i = 0; i < portion.count; i += 2) {
                ids[i] = id + i;
                ids[i + 1] = id + i + 1;
            }
        } else if (operand_size) {
            portion.operands = (const unsigned char *)operands + first * operand_size;
        }
        if (combiner.lines && combiner_wants(&combiner, portion.count)) {
            portion.count =
                combiner_filter(&combiner, keys, first, portion.count, portion.operands, missed);
            portion.chosen = missed;
        }
        if (map->key_size == KEY_HEAD)
            send_words(sender, &portion);
        else if (map_has_strings(map))
            send_any(sender, map, tag, portion, PEAL_VARIABLE_SIZE);
        else
            send_any(sender, map, tag, portion, map->key_size);
        sender_pace(sender);
    }
    if (combiner.lines)
        send_combined(sender, &combiner, tag, keys);
    combiner_close(&combiner);
}

void map_update_many(const char *routine, int context, const struct map *map, peal_map_op op,
                     struct map_keys keys, const void *operands)
{
    struct sender sender = sender_open(routine, context, map->handle, op);
    map_send_keys(&sender, map, op, keys, operands);
    sender_close(&sender);
}
