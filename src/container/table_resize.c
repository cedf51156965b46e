#include "container/table_resize.h"

#include <stdlib.h>

#include "container/table_bucket.h"

/* A block's two halves stay in the second-level cache while it splits. */
#define MIN_BLOCK_SIZE ((size_t)256 << 10)
#define MIN_BLOCK_BUCKETS 64
#define MAX_COUNTED (MIN_BLOCK_SIZE / BUCKET_SLOTS / KEY_HEAD)
#define BATCH 32 /* buckets */

size_t table_block_size(size_t key_size, size_t value_size)
{
    size_t bucket_size = table_layout_of(key_size, value_size).bucket_size, size = MIN_BLOCK_SIZE;
    while (size < SUBTABLE_MARGIN + MIN_BLOCK_BUCKETS * bucket_size)
        size *= 2;
    return size;
}

static size_t block_buckets(const struct table *table)
{
    return (table->pool->block_size - SUBTABLE_MARGIN) / table->layout.bucket_size;
}

bool table_has_blocks(const struct table *table)
{
    return table->n_buckets == block_buckets(table);
}

static unsigned char *new_buckets(const struct table *table, size_t count)
{
    size_t size = SUBTABLE_MARGIN + count * table->layout.bucket_size;
    bool is_block = count == block_buckets(table);
    unsigned char *memory =
        is_block ? table_pool_take(table->pool) : table_pool_malloc(table->pool, size);
    if (memory && !is_block)
        memset(memory, 0, size);
    return memory ? memory + SUBTABLE_MARGIN : NULL;
}

void table_free_buckets(const struct table *table, unsigned char *buckets)
{
    if (table_has_blocks(table))
        table_pool_give_back(table->pool, buckets - SUBTABLE_MARGIN);
    else
        table_pool_free(table->pool, buckets - SUBTABLE_MARGIN,
                        SUBTABLE_MARGIN + table->n_buckets * table->layout.bucket_size);
}

static uint32_t count_of(const struct table *table, const struct subtable *subtable)
{
    return table_limit(table->n_buckets) - subtable->room;
}

ALWAYS_INLINE unsigned char *first_with_room(const struct table_layout *layout,
                                             struct buckets buckets)
{
    unsigned char *bucket = buckets.first;
    while (bucket_is_full(layout, bucket))
        bucket += layout->bucket_size;
    return bucket;
}

/* Moves each entry of `source` to targets[1] if its code is above `highest`, and otherwise to
 * targets[0]. Returns how many went to the second.
 *
 * The source may be a target. The pass starts where no search wraps into, so an entry only ever
 * moves back, into a slot that the pass has already emptied. */
static uint32_t distribute_any(struct table_layout layout, struct buckets source,
                               const struct buckets targets[2], uint64_t highest)
{
    unsigned char *bucket = first_with_room(&layout, source);
    uint32_t moved = 0;
    for (size_t left = source.count; left; left--) {
        bucket = bucket_next(&layout, source, bucket);
        uint64_t codes[BUCKET_SLOTS + 1] = {0};
#pragma GCC unroll 4
        for (size_t slot = 0; slot < BUCKET_SLOTS; slot++)
            codes[slot] = slot_code(&layout, bucket, slot);
        memset(slot_value(&layout, bucket, BUCKET_SLOTS), 0, BUCKET_SLOTS * layout.code_size);
        for (size_t slot = 0; codes[slot]; slot++) {
            struct buckets target = targets[codes[slot] > highest];
            unsigned char *to = bucket_home(&layout, target, codes[slot]);
            while (UNLIKELY(bucket_is_full(&layout, to)))
                to = bucket_next(&layout, target, to);
            slot_move(&layout, to, bucket_count(&layout, to), bucket, slot, codes[slot]);
            moved += codes[slot] > highest;
        }
    }
    return moved;
}

/* Entries that have been taken out of some buckets. */
struct taken {
    size_t count;
    uint64_t codes[BATCH * BUCKET_SLOTS], values[BATCH * BUCKET_SLOTS];
    uint32_t places[BATCH * BUCKET_SLOTS]; /* first a bucket's number, and then a slot's */
};

ALWAYS_INLINE void take_out(const struct table_layout *layout, unsigned char *bucket,
                            struct taken *taken)
{
    size_t count = taken->count;
    taken->count += bucket_count(layout, bucket);
#pragma GCC unroll 4
    for (size_t slot = 0; slot < BUCKET_SLOTS; slot++) {
        taken->codes[count + slot] = slot_code(layout, bucket, slot);
        memcpy(&taken->values[count + slot], slot_value(layout, bucket, slot), layout->value_size);
    }
    memset(slot_value(layout, bucket, BUCKET_SLOTS), 0, BUCKET_SLOTS * layout->code_size);
}

/* The same for keys of 8 bytes with values of up to 8, and empty targets of at most MAX_COUNTED
 * buckets. It counts their entries apart, and works in passes for the reason given in
 * table_strip.c. Even numbers stand for the first target's buckets, and odd ones for the second's.
 */
ALWAYS_INLINE uint32_t distribute_words(size_t value_size, struct buckets source,
                                        const struct buckets targets[2], uint64_t highest)
{
    const struct table_layout layout = table_layout_of(KEY_HEAD, value_size);
    unsigned char *bucket = first_with_room(&layout, source);
    unsigned char *const firsts[] = {targets[0].first, targets[1].first};
    size_t n_buckets = targets[0].count;
    uint8_t counts[2 * MAX_COUNTED];
    memset(counts, 0, 2 * n_buckets);
    uint32_t moved = 0;
    for (size_t done = 0; done < source.count; done += BATCH) {
        struct taken taken;
        taken.count = 0;
        for (size_t left = size_min(source.count - done, BATCH); left; left--) {
            take_out(&layout, bucket = bucket_next(&layout, source, bucket), &taken);
            __builtin_prefetch(bucket + 2 * BATCH * layout.bucket_size, 1, 2);
            __builtin_prefetch(firsts[1] + (bucket - source.first) + BATCH * layout.bucket_size, 1,
                               2);
        }
        for (size_t i = 0; i < taken.count; i++) {
            bool side = taken.codes[i] > highest;
            taken.places[i] = (uint32_t)(2 * code_home(taken.codes[i], n_buckets) + side);
            moved += side;
        }
        size_t next = taken.count ? taken.places[0] : 0;
        for (size_t i = 0; i < taken.count; i++) {
            size_t number = next;
            next = taken.places[i + 1 < taken.count ? i + 1 : i];
            while (UNLIKELY(counts[number] == BUCKET_SLOTS))
                number = number + 2 < 2 * n_buckets ? number + 2 : number % 2;
            taken.places[i] = (uint32_t)(number * BUCKET_SLOTS + counts[number]++);
        }
        for (size_t i = 0; i < taken.count; i += 2) {
            unsigned char *to[2];
            size_t pair[] = {i, size_min(i + 1, taken.count - 1)}, slots[2];
#pragma GCC unroll 2
            for (size_t j = 0; j < 2; j++) {
                size_t number = taken.places[pair[j]] / BUCKET_SLOTS;
                slots[j] = taken.places[pair[j]] % BUCKET_SLOTS;
                to[j] = firsts[number % 2] + number / 2 * layout.bucket_size;
            }
#pragma GCC unroll 2
            for (size_t j = 0; j < 2; j++) {
                key_store(slot_word(&layout, to[j], slots[j]), taken.codes[pair[j]]);
                memcpy(slot_value(&layout, to[j], slots[j]), &taken.values[pair[j]], value_size);
            }
        }
    }
    return moved;
}

/* Each target is empty, or is the subtable itself. */
static uint32_t distribute(const struct table *table, const struct subtable *subtable,
                           const struct buckets targets[2], uint64_t highest)
{
    struct buckets source = table_buckets(table, subtable);
    size_t value_size = table->layout.value_size;
    if (!count_of(table, subtable))
        return 0;
    if (table->key_size != KEY_HEAD || targets[0].count > MAX_COUNTED || value_size > 8 ||
        value_size % 4)
        return distribute_any(table->layout, source, targets, highest);
    if (value_size == 8)
        return distribute_words(8, source, targets, highest);
    return value_size ? distribute_words(4, source, targets, highest)
                      : distribute_words(0, source, targets, highest);
}

/* Gives a table with one subtable, or none yet, another number of buckets. */
static bool rebuild(struct table *table, size_t n_buckets)
{
    if (!table->directory && !(table->directory = calloc(1, sizeof *table->directory)))
        return false;
    if (!table->subtables && !(table->subtables = calloc(1, sizeof *table->subtables)))
        return false;
    struct buckets fresh = {new_buckets(table, n_buckets), n_buckets};
    if (!fresh.first)
        return false;
    struct subtable *only = table->subtables;
    uint32_t count = count_of(table, only);
    if (table->n_buckets) {
        distribute(table, only, (struct buckets[]){fresh, fresh}, UINT64_MAX);
        table_free_buckets(table, only->buckets);
    }
    *only = (struct subtable){fresh.first, table_limit(n_buckets) - count, 0, 0};
    table->n_buckets = n_buckets;
    table->n_subtables = table->max_subtables = 1;
    table->shift = POSITION_BITS;
    return true;
}

static unsigned directory_depth(const struct table *table)
{
    return POSITION_BITS - table->shift;
}

static void enter_in_directory(struct table *table, const struct subtable *subtable)
{
    unsigned below = directory_depth(table) - subtable->depth;
    for (size_t i = subtable->prefix << below; i < (subtable->prefix + 1) << below; i++)
        table->directory[i] = (uint32_t)(subtable - table->subtables);
}

static bool double_directory(struct table *table)
{
    size_t size = (size_t)1 << directory_depth(table);
    uint32_t *directory = table_pool_malloc(table->pool, 2 * size * sizeof *directory);
    if (!directory)
        return false;
    for (size_t i = 0; i < 2 * size; i++)
        directory[i] = table->directory[i / 2];
    table_pool_free(table->pool, table->directory, size * sizeof *directory);
    table->directory = directory;
    table->shift--;
    return true;
}

static bool make_room_for_subtable(struct table *table)
{
    if (table->n_subtables < table->max_subtables)
        return true;
    struct subtable *more = realloc(table->subtables, 2 * table->n_subtables * sizeof *more);
    if (!more)
        return false;
    table->subtables = more;
    table->max_subtables = 2 * table->n_subtables;
    return true;
}

/* The highest code whose position has a lower prefix than this, or 0. By bisection. */
static uint64_t code_below(uint64_t prefix, unsigned depth)
{
    uint64_t code = 0;
    for (uint64_t bit = UINT64_C(1) << 63; bit; bit >>= 1)
        code |= code_position(code | bit) >> (POSITION_BITS - depth) < prefix ? bit : 0;
    return code;
}

static bool split(struct table *table, size_t number)
{
    if (!make_room_for_subtable(table) ||
        (table->subtables[number].depth == directory_depth(table) && !double_directory(table)))
        return false;
    unsigned char *buckets = new_buckets(table, table->n_buckets);
    if (!buckets)
        return false;
    struct subtable *low = &table->subtables[number];
    struct subtable *high = &table->subtables[table->n_subtables++];
    low->depth++;
    low->prefix *= 2;
    *high = (struct subtable){buckets, table_limit(table->n_buckets), low->depth, low->prefix + 1};
    struct buckets halves[] = {table_buckets(table, low), table_buckets(table, high)};
    uint32_t moved = distribute(table, low, halves, code_below(high->prefix, high->depth));
    low->room += moved;
    high->room -= moved;
    enter_in_directory(table, high);
    return true;
}

/* No split can part keys that have one position, and trying would double the directory without end.
 * Only keys that were made to collide can fill a subtable so. */
static bool has_one_position(const struct table *table, const struct subtable *subtable)
{
    uint64_t first = 0;
    for (size_t i = 0; i < table->n_buckets * BUCKET_SLOTS; i++) {
        unsigned char *bucket = subtable->buckets + i / BUCKET_SLOTS * table->layout.bucket_size;
        uint64_t code = slot_code(&table->layout, bucket, i % BUCKET_SLOTS);
        first = first ? first : code;
        if (code && code_position(code) != code_position(first))
            return false;
    }
    return true;
}

bool table_make_room(struct table *table, uint64_t code)
{
    if (!table_has_blocks(table))
        return rebuild(table, size_min(table->n_buckets * 3 / 2 + 1, block_buckets(table)));
    for (struct subtable *subtable; !(subtable = table_subtable_of(table, code))->room;)
        if (has_one_position(table, subtable) ||
            !split(table, (size_t)(subtable - table->subtables)))
            return false;
    return true;
}

static double share_of(const struct subtable *subtable)
{
    uint64_t codes = code_below(subtable->prefix + 1, subtable->depth) -
                     code_below(subtable->prefix, subtable->depth);
    return (double)codes * 0x1p-64;
}

void table_reserve(struct table *table, uint64_t count)
{
    /* Chance gives some subtables more than their share. */
    double entries = 1.02 * (double)count, buckets = entries * 16 / table_limit(16) + 1;
    double size = 1.5 * buckets * table->layout.bucket_size;
    if (size >= 0x1p60 || (size >= MIN_BLOCK_SIZE && !table_pool_could_supply((size_t)size)) ||
        !rebuild(table, size_min((size_t)buckets, block_buckets(table))))
        return;
    for (size_t i = 0; table_has_blocks(table) && i < table->n_subtables; i++)
        while (entries * share_of(&table->subtables[i]) > table_limit(table->n_buckets))
            if (!split(table, i))
                return;
}

/* Undoes a split. */
static void merge(struct table *table, struct subtable *kept, struct subtable *emptied)
{
    struct buckets target = table_buckets(table, kept);
    kept->room -= count_of(table, emptied);
    distribute_any(table->layout, table_buckets(table, emptied), (struct buckets[]){target, target},
                   UINT64_MAX);
    table_free_buckets(table, emptied->buckets);
    kept->depth--;
    kept->prefix /= 2;
    enter_in_directory(table, kept);
    if (emptied != &table->subtables[--table->n_subtables]) {
        *emptied = table->subtables[table->n_subtables];
        enter_in_directory(table, emptied);
    }
}

void table_shrink(struct table *table, struct subtable *subtable)
{
    uint32_t limit = table_limit(table->n_buckets), count = count_of(table, subtable);
    if (!subtable->depth) {
        if (count < limit / 4)
            rebuild(table, table->n_buckets / 2);
        return;
    }
    size_t index = (subtable->prefix ^ 1) << (directory_depth(table) - subtable->depth);
    struct subtable *buddy = &table->subtables[table->directory[index]];
    /* The older one is kept, so that the pool's latest chunks are the first to empty. */
    if (buddy->depth == subtable->depth && count + count_of(table, buddy) <= limit / 4 * 3)
        merge(table, buddy < subtable ? buddy : subtable, buddy < subtable ? subtable : buddy);
}
