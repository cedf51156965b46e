/* One context's part of a map. Only the map's own files use this.
 *
 * Strings have a table for each length up to MAX_INLINE_KEY, in which they are keys of a fixed
 * size. A short string so needs no pointer, no length and no second cache miss. Longer ones share
 * an indirect table. */
#ifndef PEAL_CONTAINER_MAP_PART_H
#define PEAL_CONTAINER_MAP_PART_H

#include "container/map.h"
#include "container/map_bins.h"
#include "container/table_strip.h"

/* From here on, a string's pointer and allocation cost less than the free slots of a table would.
 */
#define MAX_INLINE_KEY 48

/* The look-ups that this context has issued, and that are not yet answered. */
struct tickets {
    struct ticket *all;
    size_t count, capacity, n_free;
    uint32_t first_free, latest;
};

struct map_part {
    alignas(CACHE_LINE) struct table_pool pool;
    struct table_set set;
    struct tickets tickets;
    struct map_bins bins;
    uint64_t phase;         /* the context's, at the last update */
    struct table *tables[]; /* until each is needed, it is a table that all parts share */
};

/* Creates the part if need be. Returns NULL if there is no memory. */
struct map_part *map_part_of(struct map *map, int context);
void map_part_destroy(struct map_part *part);

/* table_insert, in the table for the key's size. */
unsigned char *map_part_insert(const struct map *map, struct map_part *part,
                               const unsigned char *key, size_t size, bool *is_new);

/* Calls table_drain for each table, and destroys the part. */
void map_part_drain(struct map_part *part, table_visitor *visit, void *argument);

/* Calls `visit` for each entry on this PE. */
void map_visit_parts(const struct map *map, table_visitor *visit, void *argument);

/* Room for any key, and for the masked accesses around it. */
struct key_buffer {
    unsigned char before[KEY_BLOCK];
    alignas(8) unsigned char key[PEAL_MAX_KEY + KEY_SLACK];
};

ALWAYS_INLINE void entry_read_tail(const struct table_entry *entry, struct key_buffer *buffer)
{
    item_copy(buffer->key + KEY_HEAD, entry->tail,
              entry->key_size - key_head_size(entry->key_size));
}

ALWAYS_INLINE void entry_read_key(const struct table_entry *entry, struct key_buffer *buffer)
{
    entry_read_tail(entry, buffer);
    key_restore(buffer->key, entry->key_size, entry->hash);
}

/* Takes the next keys from a run of updates or look-ups, and shortens the run. False if an item is
 * malformed.  */
bool map_read_strip(const struct map *map, struct item_run *run, struct key_strip *strip);

/* Handlers for each kind of run. They return false if it is malformed. */
bool map_apply_updates(struct map *map, const struct item_run *run);
bool map_answer_finds(const struct map *map, const struct item_run *run);
bool map_take_answers(const struct map *map, const struct item_run *run);

#endif
