/* A map's life, and the collective calls that read all of it. */
#include <stdlib.h>

#include "aggregate/container_setup.h"
#include "base/exceptions.h"
#include "base/log.h"
#include "coll/collective.h"
#include "container/map_part.h"

static bool handle_run(void *state, const struct item_run *run)
{
    if (run->tag == MAP_FIND)
        return map_answer_finds(state, run);
    return run->tag == MAP_ANSWER ? map_take_answers(state, run) : map_apply_updates(state, run);
}

static void destroy_parts(struct map *map)
{
    for (int context = 0; context < map->n_parts; context++) {
        map_part_destroy(map->parts[context]);
        map->parts[context] = NULL;
    }
}

static void release(void *state)
{
    struct map *map = state;
    destroy_parts(map);
    free(map->parts);
    free(map);
}

/* The entry's old memory is about to be freed, so it may use what is kept in reserve. */
static void move_entry(const struct table_entry *entry, void *argument)
{
    struct map *map = argument;
    struct key_buffer buffer;
    entry_read_tail(entry, &buffer);
    key_store(buffer.key, entry->hash >> key_head_shift(key_head_size(entry->key_size)));
    int context = (int)(map_endpoint_of(entry->hash) % (uint32_t)map->n_parts);
    struct map_part *part = map_part_of(map, context);
    unsigned char *value = NULL;
    if (part) {
        part->pool.is_moving = true;
        value = map_part_insert(map, part, buffer.key, entry->key_size, &(bool){false});
        part->pool.is_moving = false;
    }
    if (value)
        item_copy(value, entry->value, map->value_size);
    else
        container_note_loss(0, map->handle);
}

/* A key keeps its PE, so its entry only moves from one part here to another. */
static void resize(void *state, int old_count, int new_count)
{
    struct map *map = state;
    struct map_part **old = map->parts;
    if (old_count == new_count)
        return;
    map->parts = must_calloc((size_t)new_count, sizeof(struct map_part *));
    map->n_parts = new_count;
    for (int context = 0; context < old_count; context++)
        map_part_drain(old[context], move_entry, map);
    free(old);
}

const struct container_type map_type = {CONTAINER_MAP, handle_run, resize, NULL, release};

static uint32_t ops_of(const struct map *map)
{
    uint32_t ops = 1 << PEAL_MAP_PUT | 1 << PEAL_MAP_PUT_IF_ABSENT | 1 << PEAL_MAP_ERASE;
    if (map->value_type != PEAL_BYTES)
        ops |= 1 << PEAL_MAP_ADD | 1 << PEAL_MAP_INC | 1 << PEAL_MAP_MIN | 1 << PEAL_MAP_MAX;
    return map->combine ? ops | 1 << PEAL_MAP_COMBINE : ops;
}

static void describe_items(const struct map *map, struct container_description *description)
{
    for (unsigned tag = 0; tag <= MAP_FIND; tag++)
        if (tag == MAP_FIND || map_takes(map, (peal_map_op)tag))
            description->item_sizes[tag] =
                map_has_strings(map) ? ITEM_SIZE_VARIES
                                     : (uint16_t)(map->key_size + map_operand_size(map, tag));
    description->item_sizes[MAP_ANSWER] = (uint16_t)(sizeof(uint64_t) + map->value_size);
    description->uncounted_tags = 1 << MAP_ANSWER;
}

peal_status map_create(const char *routine, peal_status problem, struct map given, uint32_t *handle)
{
    given.ops = ops_of(&given);
    given.n_parts = container_contexts();
    given.parts = calloc((size_t)given.n_parts, sizeof(struct map_part *));
    struct map *map = malloc(sizeof *map);
    if (map)
        *map = given;
    if (problem == PEAL_OK && !(map && given.parts))
        problem = PEAL_ERR_MEMORY;
    struct container_description description = {
        &map_type, map ? map : &given,
        .arguments = {{"key size", given.key_size},
                      {"value type", given.value_type},
                      {"value size", given.value_size},
                      {"number of combining functions", given.combine != NULL}}};
    describe_items(&given, &description);
    peal_status status = container_create(routine, problem, &description, &given.handle);
    if (status == PEAL_OK && map) {
        *handle = map->handle = given.handle;
        return PEAL_OK;
    }
    free(given.parts);
    free(map);
    return status;
}

static peal_status complete(const char *routine, bool is_valid, uint32_t handle)
{
    return container_complete(routine, is_valid ? PEAL_OK : PEAL_ERR_ARGUMENT, handle, &map_type,
                              (struct checked_argument){0});
}

peal_status map_clear(const char *routine, uint32_t handle)
{
    peal_status status = complete(routine, true, handle);
    if (status == PEAL_OK) {
        destroy_parts(container_find(handle, &map_type));
        container_forget_loss(handle);
    }
    return status;
}

peal_status map_size(const char *routine, uint32_t handle, uint64_t *size)
{
    peal_status status = complete(routine, size != NULL, handle);
    if (status != PEAL_OK || !size)
        return status;
    const struct map *map = container_find(handle, &map_type);
    uint64_t count = 0;
    for (int context = 0; context < map->n_parts; context++)
        for (size_t i = 0; map->parts[context] && i <= map->parts[context]->set.last; i++)
            count += table_count(map->parts[context]->tables[i]);
    *size = coll_sum(routine, count);
    return container_report_loss(routine, handle);
}

struct visit {
    map_visitor *function;
    void *user;
    struct key_buffer buffer;
};

static void visit_entry(const struct table_entry *entry, void *argument)
{
    struct visit *visit = argument;
    entry_read_key(entry, &visit->buffer);
    visit->function(&(peal_map_entry){visit->buffer.key, entry->key_size, entry->value},
                    visit->user);
    STOP_EXCEPTIONS(map_function);
}

peal_status map_for_each(const char *routine, uint32_t handle, map_visitor *function, void *user)
{
    peal_status status = complete(routine, function != NULL, handle);
    if (status != PEAL_OK)
        return status;
    struct visit visit = {.function = function, .user = user};
    container_begin_visit(routine, handle);
    map_visit_parts(container_find(handle, &map_type), visit_entry, &visit);
    container_end_visit(routine);
    return container_report_loss(routine, handle);
}
