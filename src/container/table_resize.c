#include "container/table_resize.h"

#include <stdlib.h>

#include "container/table_bucket.h"

/* A block's two halves stay in the second-level cache while it splits. */
#define MIN_BLOCK_SIZE ((size_t)256 << 10)
#define MIN_BLOCK_BUCKETS 64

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

ALWAYS_INLINE void place(const struct table_layout *layout, struct buckets target, uint64_t code,
                         unsigned char *from, size_t slot)
{
    unsigned char *bucket = bucket_home(layout, target, code);
    while (UNLIKELY(bucket_is_full(layout, bucket)))
        bucket = bucket_next(layout, target, bucket);
    slot_move(layout, bucket, bucket_count(layout, bucket), from, slot, code);
}

/* Moves each entry of `source` to targets[1] if its position has a bit of `mask`, and otherwise to
 * targets[0]. Returns how many went to the second.
 *
 * The source may be a target. The pass starts where no search wraps into, so an entry only ever
 * moves back, into a slot that the pass has already emptied. */
ALWAYS_INLINE uint32_t distribute_as(struct table_layout layout, struct buckets source,
                                     const struct buckets targets[2], uint64_t mask)
{
    unsigned char *bucket = source.first;
    while (bucket_is_full(&layout, bucket))
        bucket += layout.bucket_size;
    uint32_t moved = 0;
    for (size_t left = source.count; left; left--) {
        bucket = bucket_next(&layout, source, bucket);
        uint64_t codes[BUCKET_SLOTS + 1] = {0};
#pragma GCC unroll 4
        for (size_t slot = 0; slot < BUCKET_SLOTS; slot++)
            codes[slot] = slot_code(&layout, bucket, slot);
        memset(slot_value(&layout, bucket, BUCKET_SLOTS), 0, BUCKET_SLOTS * layout.code_size);
        for (size_t slot = 0; codes[slot]; slot++) {
            bool side = code_position(codes[slot]) & mask;
            place(&layout, targets[side], codes[slot], bucket, slot);
            moved += side;
        }
    }
    return moved;
}

static uint32_t distribute(const struct table *table, const struct subtable *subtable,
                           const struct buckets targets[2], uint64_t mask)
{
    struct buckets source = table_buckets(table, subtable);
    if (!count_of(table, subtable))
        return 0;
    if (table->key_size == 8 && table->layout.value_size == 8)
        return distribute_as(table_layout_of(8, 8), source, targets, mask);
    if (table->key_size == 8 && table->layout.value_size == 4)
        return distribute_as(table_layout_of(8, 4), source, targets, mask);
    return distribute_as(table->layout, source, targets, mask);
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
        distribute(table, only, (struct buckets[]){fresh, fresh}, 0);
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
    uint32_t moved = distribute(table, low, halves, UINT64_C(1) << (POSITION_BITS - low->depth));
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

/* The share of all codes whose positions lie below this one, by bisection. */
static double share_below(uint64_t position)
{
    uint64_t code = 0;
    for (uint64_t bit = UINT64_C(1) << 63; bit; bit >>= 1)
        code |= code_position(code | bit) < position ? bit : 0;
    return (double)code * 0x1p-64;
}

static double share_of(const struct subtable *subtable)
{
    unsigned below = POSITION_BITS - subtable->depth;
    return share_below((subtable->prefix + 1) << below) - share_below(subtable->prefix << below);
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
    distribute(table, emptied, (struct buckets[]){target, target}, 0);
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
