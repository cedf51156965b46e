#include "container/map_part.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/cpu.h"
#include "base/hash.h"

/* Never written. Searches so need no test for a missing table. */
static struct table empty_table;

struct map_part *map_part_of(struct map *map, int context)
{
    if (LIKELY(map->parts[context]))
        return map->parts[context];
    bool strings = map_has_strings(map);
    size_t last = strings ? MAX_INLINE_KEY + 1 : 0;
    size_t size = sizeof(struct map_part) + (last + 1) * sizeof(struct table *);
    struct map_part *part = aligned_alloc(CACHE_LINE, round_up(size, CACHE_LINE));
    if (!part)
        return NULL;
    size_t block_size = table_block_size(strings ? MAX_INLINE_KEY : map->key_size, map->value_size);
    *part = (struct map_part){.pool.block_size = block_size,
                              .set = {part->tables, last, cpu_vector() == CPU_AVX2}};
    for (size_t i = 0; i <= last; i++)
        part->tables[i] = &empty_table;
    return map->parts[context] = part;
}

static COLD struct table *create_table(const struct map *map, struct map_part *part, size_t size)
{
    struct table *table = malloc(sizeof *table);
    if (!table)
        return NULL;
    bool strings = map_has_strings(map);
    /* Keys may come in the order of another map, and even of one that an earlier job saved. */
    uint64_t salt = hash_mix(clock_now(), (uintptr_t)table);
    table_init(table, &part->pool, strings && size > MAX_INLINE_KEY ? TABLE_INDIRECT : size,
               map->value_size, salt);
    /* A hint says nothing of the lengths of strings, so it cannot size their tables. */
    if (map->expected && !strings && !part->pool.is_moving)
        table_reserve(table, map->expected / container_endpoints());
    return part->tables[size_min(size, part->set.last)] = table;
}

unsigned char *map_part_insert(const struct map *map, struct map_part *part,
                               const unsigned char *key, size_t size, bool *is_new)
{
    struct table *table = table_for_size(part->set, size);
    if (UNLIKELY(table == &empty_table) && !(table = create_table(map, part, size)))
        return NULL;
    return table_insert(table, key, size, is_new);
}

void map_part_destroy(struct map_part *part)
{
    if (!part)
        return;
    for (size_t i = 0; i <= part->set.last; i++) {
        if (part->tables[i] != &empty_table) {
            table_release(part->tables[i]);
            free(part->tables[i]);
        }
    }
    table_pool_release(&part->pool);
    free(part->tickets.all);
    free(part);
}

void map_part_drain(struct map_part *part, table_visitor *visit, void *argument)
{
    for (size_t i = 0; part && i <= part->set.last; i++)
        if (part->tables[i] != &empty_table)
            table_drain(part->tables[i], visit, argument);
    map_part_destroy(part);
}

void map_visit_parts(const struct map *map, table_visitor *visit, void *argument)
{
    for (int context = 0; context < map->n_parts; context++) {
        const struct map_part *part = map->parts[context];
        for (size_t i = 0; part && i <= part->set.last; i++)
            table_visit(part->tables[i], visit, argument);
    }
}

bool map_read_strip(const struct map *map, struct item_run *run, struct key_strip *strip)
{
    size_t operand_size = map_operand_size(map, run->tag), key_size = map->key_size;
    size_t count = size_min(run->count, KEY_STRIP_LENGTH);
    unsigned char *base = run->items, *cursor = base;
    strip->base = base;
    strip->key_size = key_size;
    strip->stride = map_has_strings(map) ? 0 : key_size + operand_size;
    if (map_has_strings(map)) {
        for (size_t i = 0, size; i < count; i++) {
            strip->offsets[i] = (uint16_t)(item_next(&cursor, &size) - base);
            strip->sizes[i] = (uint16_t)(size - operand_size);
            if (UNLIKELY(size - operand_size > PEAL_MAX_KEY))
                return false;
        }
    } else {
        cursor += count * strip->stride;
    }
    strip->count = count;
    run->items = cursor;
    run->count -= count;
    return true;
}
