/* Finding, adding, erasing and visiting the entries of a table, one at a time. */
#include <stdlib.h>

#include "container/table_bucket.h"
#include "container/table_resize.h"

/* The code that every key has in a table's `zeros`. */
#define CODE_IN_ZEROS (UINT64_C(1) << 63)

/* Newton's method, which doubles the number of right bits at each step. */
static uint64_t inverse_of(uint64_t odd)
{
    uint64_t inverse = odd;
    for (int step = 0; step < 5; step++)
        inverse *= 2 - odd * inverse;
    return inverse;
}

void table_init(struct table *table, struct table_pool *pool, size_t key_size, size_t value_size,
                uint64_t salt)
{
    *table = (struct table){.layout = table_layout_of(key_size, value_size),
                            .salt = salt | 1,
                            .key_size = key_size,
                            .salt_inverse = inverse_of(salt | 1),
                            .pool = pool};
}

static uint64_t code_of(const struct table *table, const unsigned char *key, size_t size)
{
    return key_read_hash(key, size) * table->salt;
}

/* Where a search ended. If the key is absent, `slot` is BUCKET_SLOTS and the bucket is not full. */
struct search {
    struct subtable *subtable;
    unsigned char *bucket;
    size_t slot;
};

static struct search search(const struct table *table, uint64_t code, const unsigned char *key,
                            size_t size)
{
    if (!table || !table->n_buckets)
        return (struct search){NULL, NULL, BUCKET_SLOTS};
    const struct table_layout *layout = &table->layout;
    struct subtable *subtable = table_subtable_of(table, code);
    struct buckets buckets = table_buckets(table, subtable);
    for (unsigned char *bucket = bucket_home(layout, buckets, code);;
         bucket = bucket_next(layout, buckets, bucket)) {
        for (unsigned hits = bucket_match(layout, bucket, code); hits; hits &= hits - 1) {
            size_t slot = (size_t)__builtin_ctz(hits);
            if (slot_has_tail(layout, bucket, slot, key, size))
                return (struct search){subtable, bucket, slot};
        }
        if (!bucket_is_full(layout, bucket))
            return (struct search){subtable, bucket, BUCKET_SLOTS};
    }
}

unsigned char *table_find(const struct table *table, const unsigned char *key, size_t size)
{
    uint64_t code = code_of(table, key, size);
    struct search found =
        code ? search(table, code, key, size) : search(table->zeros, CODE_IN_ZEROS, key, size);
    return found.slot < BUCKET_SLOTS ? slot_value(&table->layout, found.bucket, found.slot) : NULL;
}

unsigned char *bucket_add(const struct table *table, struct subtable *subtable,
                          unsigned char *bucket, uint64_t code, const unsigned char *key,
                          size_t size)
{
    const struct table_layout *layout = &table->layout;
    size_t slot = bucket_count(layout, bucket);
    unsigned char *stored = slot_tail(layout, bucket, slot);
    if (layout->is_indirect) {
        uint16_t tail_size = (uint16_t)(size - KEY_HEAD);
        unsigned char *tail = table_pool_malloc(table->pool, tail_size);
        if (!tail)
            return NULL;
        memcpy(tail, key + KEY_HEAD, tail_size);
        memcpy(stored, &tail, sizeof tail);
        memcpy(stored + sizeof tail, &tail_size, sizeof tail_size);
    } else {
        item_copy(stored, key + size - layout->tail_size, layout->tail_size);
    }
    slot_set_code(layout, bucket, slot, code);
    subtable->room--;
    unsigned char *value = slot_value(layout, bucket, slot);
    if (layout->value_size <= 8)
        memset(value, 0, layout->value_size);
    return value;
}

static struct table *zeros_of(struct table *table)
{
    if (!table->zeros && (table->zeros = malloc(sizeof *table->zeros))) {
        table_init(table->zeros, table->pool, table->key_size, table->layout.value_size, 1);
        table->zeros->salt_inverse = 0; /* which turns any code into the hash 0 */
    }
    return table->zeros;
}

unsigned char *table_insert(struct table *table, const unsigned char *key, size_t size,
                            bool *is_new)
{
    uint64_t code = code_of(table, key, size);
    if (!code) {
        code = CODE_IN_ZEROS;
        if (!(table = zeros_of(table)))
            return NULL;
    }
    struct search found = search(table, code, key, size);
    *is_new = found.slot == BUCKET_SLOTS;
    if (!*is_new)
        return slot_value(&table->layout, found.bucket, found.slot);
    while (!found.subtable || !found.subtable->room) {
        if (!table_make_room(table, code))
            return NULL;
        found = search(table, code, key, size);
    }
    return bucket_add(table, found.subtable, found.bucket, code, key, size);
}

static void free_tail(const struct table *table, unsigned char *bucket, size_t slot)
{
    struct indirect_tail tail = slot_indirect(&table->layout, bucket, slot);
    table_pool_free(table->pool, tail.bytes, tail.size);
}

/* Finds a later entry whose search passes through the bucket of `hole`. */
static bool find_displaced(const struct table *table, struct search hole, struct search *entry)
{
    const struct table_layout *layout = &table->layout;
    struct buckets buckets = table_buckets(table, hole.subtable);
    unsigned char *bucket = hole.bucket;
    do {
        bucket = bucket_next(layout, buckets, bucket);
        for (size_t slot = bucket_count(layout, bucket); slot-- > 0;) {
            unsigned char *home = bucket_home(layout, buckets, slot_code(layout, bucket, slot));
            /* Unsigned differences keep the cyclic order of the buckets. */
            if ((size_t)(bucket - home) >= (size_t)(bucket - hole.bucket)) {
                *entry = (struct search){hole.subtable, bucket, slot};
                return true;
            }
        }
    } while (bucket_is_full(layout, bucket));
    return false;
}

/* Backward-shift deletion (Knuth's Algorithm R), with buckets. */
static void fill_hole(const struct table *table, struct search hole)
{
    const struct table_layout *layout = &table->layout;
    for (struct search next;
         bucket_is_full(layout, hole.bucket) && find_displaced(table, hole, &next); hole = next)
        slot_move(layout, hole.bucket, hole.slot, next.bucket, next.slot,
                  slot_code(layout, next.bucket, next.slot));
    size_t last = bucket_count(layout, hole.bucket) - 1;
    slot_move(layout, hole.bucket, hole.slot, hole.bucket, last,
              slot_code(layout, hole.bucket, last));
    slot_set_code(layout, hole.bucket, last, 0);
}

void table_erase(struct table *table, const unsigned char *key, size_t size)
{
    uint64_t code = code_of(table, key, size);
    if (!code) {
        code = CODE_IN_ZEROS;
        table = table->zeros;
    }
    struct search found = search(table, code, key, size);
    if (found.slot == BUCKET_SLOTS)
        return;
    if (table->layout.is_indirect)
        free_tail(table, found.bucket, found.slot);
    fill_hole(table, found);
    found.subtable->room++;
    table_shrink(table, found.subtable);
}

uint64_t table_count(const struct table *table)
{
    uint64_t count = table->zeros ? table_count(table->zeros) : 0;
    for (size_t i = 0; i < table->n_subtables; i++)
        count += table_limit(table->n_buckets) - table->subtables[i].room;
    return count;
}

static void visit_subtable(const struct table *table, const struct subtable *subtable,
                           table_visitor *visit, void *argument)
{
    const struct table_layout layout = table->layout;
    unsigned char *bucket = subtable->buckets;
    for (size_t left = table->n_buckets; left; left--, bucket += layout.bucket_size) {
        for (size_t slot = 0, count = bucket_count(&layout, bucket); slot < count; slot++) {
            struct table_entry entry = {slot_code(&layout, bucket, slot) * table->salt_inverse,
                                        slot_tail(&layout, bucket, slot), table->key_size,
                                        slot_value(&layout, bucket, slot)};
            if (layout.is_indirect) {
                struct indirect_tail tail = slot_indirect(&layout, bucket, slot);
                entry.tail = tail.bytes;
                entry.key_size = KEY_HEAD + tail.size;
            }
            visit(&entry, argument);
        }
    }
}

void table_visit(const struct table *table, table_visitor *visit, void *argument)
{
    for (; table; table = table->zeros)
        for (size_t i = 0; i < table->n_subtables; i++)
            visit_subtable(table, &table->subtables[i], visit, argument);
}

static void free_entry(const struct table_entry *entry, void *argument)
{
    (void)argument;
    free((void *)entry->tail);
}

/* With no visitor, the blocks are left to the pool. */
static void take_apart(struct table *table, table_visitor *visit, void *argument)
{
    if (table->zeros)
        take_apart(table->zeros, visit, argument);
    for (size_t i = 0; i < table->n_subtables; i++) {
        if (visit)
            visit_subtable(table, &table->subtables[i], visit, argument);
        if (table->layout.is_indirect)
            visit_subtable(table, &table->subtables[i], free_entry, NULL);
        if (visit || !table_has_blocks(table))
            table_free_buckets(table, table->subtables[i].buckets);
    }
    free(table->zeros);
    free(table->directory);
    free(table->subtables);
    table_init(table, table->pool, table->key_size, table->layout.value_size, table->salt);
}

void table_drain(struct table *table, table_visitor *visit, void *argument)
{
    take_apart(table, visit, argument);
}

void table_release(struct table *table)
{
    take_apart(table, NULL, NULL);
}
