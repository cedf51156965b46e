/* Applying updates at their owner. Each strip of keys is first searched for, and then its values
 * are updated. So one loop that hides the memory's latency serves every operation and type. */
#include "aggregate/termination.h"
#include "base/exceptions.h"
#include "batch/word.h"
#include "container/map_part.h"

#define GROUP 4 /* as in batch/columns.c */

/* The keys of a strip from `first` to `end` - 1. Those with no value are passed over. */
struct updates {
    const struct key_strip *strip;
    size_t first, end;
};

ALWAYS_INLINE const unsigned char *operand_of(const struct key_strip *strip, size_t i)
{
    return key_strip_key(strip, i) + key_strip_size(strip, i);
}

ALWAYS_INLINE uint64_t one_of(peal_type type)
{
    union word one = {1};
    if (type == PEAL_DOUBLE)
        one.f64 = 1;
    else if (type == PEAL_FLOAT)
        one.f32 = 1;
    return one.bits;
}

ALWAYS_INLINE void update_number(peal_type type, peal_op op, const struct key_strip *strip,
                                 size_t i, unsigned char *value)
{
    if (UNLIKELY(!value))
        return;
    size_t size = word_size(type);
    uint64_t operand = op == PEAL_INC ? one_of(type) : word_load(operand_of(strip, i), size);
    uint64_t next =
        word_combine(type, op == PEAL_INC ? PEAL_ADD : op, word_load(value, size), operand, 0);
    /* A mask, since a branch on whether the key is new would be mispredicted. */
    uint64_t keep = (uint64_t)strip->is_new[i] - 1;
    bool may_start_from_zero = op == PEAL_INC || (op == PEAL_ADD && word_is_integer(type));
    word_store(value, size, may_start_from_zero ? next : (next & keep) | (operand & ~keep));
}

ALWAYS_INLINE void update_numbers_as(peal_type type, peal_op op, struct updates updates)
{
    size_t i = updates.first;
    for (; i + GROUP <= updates.end; i += GROUP) {
        unsigned char *values[GROUP];
#pragma GCC unroll 4
        for (size_t j = 0; j < GROUP; j++)
            values[j] = updates.strip->values[i + j];
#pragma GCC unroll 4
        for (size_t j = 0; j < GROUP; j++)
            update_number(type, op, updates.strip, i + j, values[j]);
    }
    for (; i < updates.end; i++)
        update_number(type, op, updates.strip, i, updates.strip->values[i]);
}

ALWAYS_INLINE void update_numbers_of(peal_type type, peal_map_op op, struct updates updates)
{
    if (op == PEAL_MAP_INC)
        update_numbers_as(type, PEAL_INC, updates);
    else if (op == PEAL_MAP_ADD)
        update_numbers_as(type, PEAL_ADD, updates);
    else if (op == PEAL_MAP_MIN)
        update_numbers_as(type, PEAL_MIN, updates);
    else
        update_numbers_as(type, PEAL_MAX, updates);
}

static void update_numbers(peal_type type, peal_map_op op, struct updates updates)
{
    switch (type) {
    case PEAL_INT32:
        update_numbers_of(PEAL_INT32, op, updates);
        break;
    case PEAL_UINT32:
        update_numbers_of(PEAL_UINT32, op, updates);
        break;
    case PEAL_INT64:
        update_numbers_of(PEAL_INT64, op, updates);
        break;
    case PEAL_DOUBLE:
        update_numbers_of(PEAL_DOUBLE, op, updates);
        break;
    case PEAL_FLOAT:
        update_numbers_of(PEAL_FLOAT, op, updates);
        break;
    default:
        update_numbers_of(PEAL_UINT64, op, updates);
    }
}

static NOINLINE void update_bytes(const struct map *map, peal_map_op op, struct updates updates)
{
    const struct key_strip *strip = updates.strip;
    size_t size = map->value_size;
    for (size_t i = updates.first; i < updates.end; i++) {
        unsigned char *value = strip->values[i];
        if (UNLIKELY(!value))
            continue;
        if (op == PEAL_MAP_PUT || strip->is_new[i]) {
            item_copy(value, operand_of(strip, i), size);
        } else if (op == PEAL_MAP_COMBINE) {
            alignas(8) unsigned char operand[PEAL_MAX_VALUE];
            item_copy(operand, operand_of(strip, i), size);
            map->combine(value, operand, map->user);
            STOP_EXCEPTIONS(map_function);
        }
    }
}

static void update_values(const struct map *map, peal_map_op op, struct updates updates)
{
    if (map_op_needs_numbers(op))
        update_numbers(map->value_type, op, updates);
    else if (map->value_size)
        update_bytes(map, op, updates);
}

/* Returns false if any update was dropped. */
static bool update_strip(const struct map *map, struct map_part *part, peal_map_op op,
                         struct key_strip *strip)
{
    bool has_left_over = table_insert_strip(part->set, strip), all = true;
    update_values(map, op, (struct updates){strip, 0, strip->count});
    for (size_t i = 0; has_left_over && i < strip->count; i++) {
        if (strip->values[i])
            continue;
        strip->values[i] = map_part_insert(map, part, key_strip_key(strip, i),
                                           key_strip_size(strip, i), &strip->is_new[i]);
        update_values(map, op, (struct updates){strip, i, i + 1});
        all &= strip->values[i] != NULL;
    }
    return all;
}

static void erase_strip(struct table_set set, struct key_strip *strip)
{
    table_find_strip(set, strip);
    for (size_t i = 0; i < strip->count; i++)
        if (strip->values[i])
            table_erase(table_for_size(set, key_strip_size(strip, i)), key_strip_key(strip, i),
                        key_strip_size(strip, i));
}

static bool apply_run(struct map *map, const struct item_run *run)
{
    struct map_part *part = map->parts[run->context];
    peal_map_op op = (peal_map_op)run->tag;
    struct key_strip strip;

    for (struct item_run left = *run; left.count;) {
        if (!map_read_strip(map, &left, &strip))
            return false;
        if (op == PEAL_MAP_ERASE)
            erase_strip(part->set, &strip);
        else if (!update_strip(map, part, op, &strip))
            container_note_loss(run->context, map->handle);
    }
    return true;
}

/* Items of a fixed size cannot be malformed. */
static void apply_bin(void *map, const struct item_run *run)
{
    apply_run(map, run);
}

bool map_apply_updates(struct map *map, const struct item_run *run)
{
    if (run->tag == PEAL_MAP_ERASE && !map->parts[run->context])
        return true;
    struct map_part *part = map_part_of(map, run->context);
    if (!part) {
        container_note_loss(run->context, map->handle);
        return true;
    }
    /* A program that has been told of a loss may have freed memory since. */
    if (part->phase != context_phase(run->context))
        part->pool.refusals = 0;
    part->phase = context_phase(run->context);
    part->bins.apply = apply_bin;
    part->bins.argument = map;
    if (!map_has_strings(map) && map_bins_take(&part->bins, part->tables[0], run))
        return true;
    return apply_run(map, run);
}
