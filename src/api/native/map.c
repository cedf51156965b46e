/* peal/map.h */
#include "container/map.h"

#include "aggregate/container_setup.h"
#include "aggregate/sender.h"
#include "base/options.h"
#include "batch/word.h"

OPTIONS_END_WITH(peal_map_options, user);

static peal_status describe(struct map *map, const peal_map_options *given)
{
    peal_map_options options;
    if (!given || !options_read(&options, sizeof options, given) ||
        (unsigned)options.value_type > PEAL_FLOAT)
        return PEAL_ERR_ARGUMENT;
    size_t value_size =
        options.value_type == PEAL_BYTES ? options.value_size : word_size(options.value_type);
    if ((options.value_size && options.value_size != value_size) ||
        (options.combine && !value_size))
        return PEAL_ERR_ARGUMENT;
    if ((options.key_size > PEAL_MAX_KEY && options.key_size != PEAL_VARIABLE_SIZE) ||
        value_size > PEAL_MAX_VALUE)
        return PEAL_ERR_LIMIT;
    *map = (struct map){.key_size = options.key_size ? options.key_size : sizeof(uint64_t),
                        .value_size = value_size,
                        .value_type = options.value_type,
                        .expected = options.expected,
                        .combine = options.combine,
                        .user = options.user};
    return PEAL_OK;
}

peal_status peal_map_create(const peal_map_options *options, peal_map *map)
{
    struct map description = {0};
    peal_status problem = map ? describe(&description, options) : PEAL_ERR_ARGUMENT;
    return map_create(__func__, problem, description, map);
}

peal_status peal_map_clear(peal_map map)
{
    return map_clear(__func__, map);
}

peal_status peal_map_destroy(peal_map map)
{
    return container_destroy(__func__, map, &map_type);
}

static peal_status look_up(int context, peal_map handle, struct map **map)
{
    peal_status status = context_check(context);
    if (status != PEAL_OK)
        return status;
    *map = container_find(handle, &map_type);
    return *map ? PEAL_OK : PEAL_ERR_HANDLE;
}

static peal_status check_key(const struct map *map, const void *key, size_t size)
{
    if ((!key && size) || (!map_has_strings(map) && size != map->key_size))
        return PEAL_ERR_ARGUMENT;
    return size > PEAL_MAX_KEY ? PEAL_ERR_LIMIT : PEAL_OK;
}

static peal_status check_keys(const struct map *map, struct map_keys *keys)
{
    size_t item_size = size_max(map_has_strings(map) ? 8 : map->key_size, map->value_size), total;
    if (__builtin_mul_overflow(keys->count, item_size, &total) || total > PTRDIFF_MAX)
        return PEAL_ERR_OVERFLOW;
    if (!keys->count)
        return PEAL_OK;
    if (!map_has_strings(map))
        return keys->bytes && !keys->offsets ? PEAL_OK : PEAL_ERR_ARGUMENT;
    const uint64_t *offsets = keys->offsets;
    if (!offsets || (!keys->bytes && offsets[keys->count]) || offsets[keys->count] < offsets[0])
        return PEAL_ERR_ARGUMENT;
    for (size_t i = 0; i < keys->count; i++)
        if (UNLIKELY(offsets[i + 1] - offsets[i] > PEAL_MAX_KEY))
            return offsets[i + 1] < offsets[i] ? PEAL_ERR_ARGUMENT : PEAL_ERR_LIMIT;
    if (!keys->bytes)
        keys->bytes = (const unsigned char *)"";
    return PEAL_OK;
}

ALWAYS_INLINE bool is_update(const struct map *map, peal_map_op op, const void *operand)
{
    return map_takes(map, op) && (operand ? map->value_size != 0 : !map_operand_size(map, op));
}

static NOINLINE peal_status update_one(const char *routine, int context, peal_map handle,
                                       peal_map_op op, const void *key, size_t key_size,
                                       const void *operand)
{
    struct map *map;
    peal_status status = look_up(context, handle, &map);
    if (status == PEAL_OK)
        status = is_update(map, op, operand) ? check_key(map, key, key_size) : PEAL_ERR_ARGUMENT;
    if (status == PEAL_OK)
        map_update_one(routine, context, map, op, key, key_size, operand);
    return status;
}

/* The short path, for a key of 8 bytes and an operand of 8, 4 or none. */
ALWAYS_INLINE bool send_word_quickly(int context, const struct map *map, unsigned tag,
                                     const void *key, const void *operand)
{
    size_t size = map_operand_size(map, tag);
    if (UNLIKELY(size > 8 || size % 4))
        return false;
    uint64_t hash = hash_of_word(key_load(key));
    unsigned char *item = item_claim_quickly(context, map->handle, tag, map_endpoint_of(hash),
                                             KEY_HEAD + size, false);
    if (UNLIKELY(!item))
        return false;
    key_store(item, hash);
    if (size)
        word_store(item + KEY_HEAD, size, word_load(operand, size));
    return true;
}

peal_status peal_map_update(int context, peal_map map, peal_map_op op, const void *key,
                            size_t key_size, const void *operand)
{
    const struct map *state = container_find(map, &map_type);
    if (LIKELY(state && state->key_size == KEY_HEAD && key_size == KEY_HEAD && key &&
               is_update(state, op, operand) &&
               send_word_quickly(context, state, op, key, operand)))
        return PEAL_OK;
    return update_one(__func__, context, map, op, key, key_size, operand);
}

peal_status peal_map_update_many(int context, peal_map map, peal_map_op op, const void *keys,
                                 const uint64_t *offsets, size_t count, const void *operands)
{
    struct map *state;
    struct map_keys all = {keys, offsets, count};
    peal_status status = look_up(context, map, &state);
    if (status == PEAL_OK)
        status = (count ? is_update(state, op, operands) : map_takes(state, op))
                     ? check_keys(state, &all)
                     : PEAL_ERR_ARGUMENT;
    if (status == PEAL_OK && count)
        map_update_many(__func__, context, state, op, all, operands);
    return status;
}

peal_status peal_map_find(int context, peal_map map, const void *key, size_t key_size, void *value,
                          uint8_t *found)
{
    struct map *state;
    peal_status status = look_up(context, map, &state);
    if (status == PEAL_OK)
        status = value && !state->value_size ? PEAL_ERR_ARGUMENT : check_key(state, key, key_size);
    return status == PEAL_OK ? map_find_one(__func__, context, state, key, key_size, value, found)
                             : status;
}

peal_status peal_map_find_many(int context, peal_map map, const void *keys, const uint64_t *offsets,
                               size_t count, void *values, uint8_t *found)
{
    struct map *state;
    struct map_keys all = {keys, offsets, count};
    peal_status status = look_up(context, map, &state);
    if (status == PEAL_OK)
        status = values && !state->value_size ? PEAL_ERR_ARGUMENT : check_keys(state, &all);
    return status == PEAL_OK && count ? map_find_many(__func__, context, state, all, values, found)
                                      : status;
}

peal_status peal_map_owner(peal_map map, const void *key, size_t key_size, int *pe)
{
    struct map *state;
    peal_status status = look_up(0, map, &state);
    if (status == PEAL_OK)
        status = pe ? check_key(state, key, key_size) : PEAL_ERR_ARGUMENT;
    if (status == PEAL_OK)
        *pe = map_owner(key, key_size);
    return status;
}

peal_status peal_map_size(peal_map map, uint64_t *size)
{
    return map_size(__func__, map, size);
}

peal_status peal_map_for_each(peal_map map, void (*visit)(const peal_map_entry *entry, void *user),
                              void *user)
{
    return map_for_each(__func__, map, visit, user);
}

peal_status peal_map_top(peal_map map, size_t k,
                         void (*visit)(const peal_map_entry *entry, void *user), void *user)
{
    return map_top(__func__, map, k, visit, user);
}
