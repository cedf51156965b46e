/* The work is split into passes that have no unpredictable branch, and in which no store's address
 * depends on a bucket's contents. Many virtual machines turn speculative store bypass off, and such
 * a store would hold up every later load. One loop that did everything took twice as long. */
#include "container/table_strip.h"

#include "container/table_bucket.h"

#ifdef __x86_64__
#include <immintrin.h>
#define AVX2 __attribute__((target("avx2,bmi,bmi2")))
#endif

/* Keys are examined a group at a time, while the next group's buckets are prefetched. A mask has a
 * bit for each. */
#define GROUP 64
#define TAILS_AHEAD 16
/* A bucket up to this size is prefetched whole. Of a larger one, the codes come first. */
#define MAX_WHOLE_BUCKET (3 * CACHE_LINE)

/* Constant in each copy of the passes. */
struct form {
    bool inserts;
    bool has_words; /* one table, keys of 8 bytes and values of `value_size` */
    bool uses_avx2;
    unsigned char value_size;
};

/* Indices in the strip. Equal keys always share a list and keep their order in it, so the first of
 * them is the one that is new. */
struct list {
    size_t count;
    uint16_t items[KEY_STRIP_LENGTH];
};

/* Where each key's search has come to. */
struct searches {
    struct table_set set;
    struct key_strip *strip;
    bool has_left_over;
    uint64_t codes[KEY_STRIP_LENGTH];
    unsigned char *buckets[KEY_STRIP_LENGTH]; /* NULL for a key that is left over from the start */
    struct subtable *subtables[KEY_STRIP_LENGTH];
    uint8_t slots[KEY_STRIP_LENGTH];
    struct list absent;     /* the bucket has a free slot */
    struct list overflowed; /* the bucket is full */
    struct list pending;    /* the bucket is to be examined */
    struct list unchecked;  /* a slot has the code, and its tail is being prefetched */
};

ALWAYS_INLINE const struct table *table_of(struct form form, const struct searches *all, size_t i)
{
    return form.has_words ? all->set.tables[0]
                          : table_for_size(all->set, key_strip_size(all->strip, i));
}

ALWAYS_INLINE const struct table_layout *layout_of(struct form form, const struct table *table)
{
    static const struct table_layout of_words[] = {{0, 8, 0, 32, 32, false, UINT64_MAX},
                                                   {4, 8, 0, 48, 48, false, UINT64_MAX},
                                                   {8, 8, 0, 64, 64, false, UINT64_MAX}};
    return form.has_words ? &of_words[form.value_size / 4] : &table->layout;
}

ALWAYS_INLINE void prefetch(const unsigned char *address)
{
    __builtin_prefetch(address, 0, 2);
}

/* Up to MAX_WHOLE_BUCKET bytes of it. */
ALWAYS_INLINE void prefetch_range(const unsigned char *start, size_t size)
{
    prefetch(start);
    prefetch(start + size_min(size - 1, CACHE_LINE));
    prefetch(start + size_min(size - 1, 2 * CACHE_LINE));
    prefetch(start + size - 1);
}

ALWAYS_INLINE void prefetch_bucket(struct form form, const struct table_layout *layout,
                                   unsigned char *bucket)
{
    if (form.has_words) {
        prefetch(bucket);
        if (CACHE_LINE % layout->bucket_size)
            prefetch(bucket + layout->bucket_size - 1);
    } else if (LIKELY(layout->bucket_size <= MAX_WHOLE_BUCKET)) {
        prefetch_range(bucket, layout->bucket_size);
    } else {
        prefetch(slot_word(layout, bucket, 0));
        prefetch(bucket + layout->tails_at - 1);
    }
}

ALWAYS_INLINE void leave_over(struct searches *all, size_t i)
{
    all->has_left_over = true;
    all->strip->values[i] = NULL;
    all->buckets[i] = NULL;
}

/* Finds the key's first bucket, and prefetches it. */
ALWAYS_INLINE void locate(struct form form, struct searches *all, const struct table *table,
                          uint64_t hash, size_t i)
{
    uint64_t code = hash * table->salt;
    if (UNLIKELY(!code || (!form.has_words && !table->n_buckets))) {
        leave_over(all, i);
        return;
    }
    const struct table_layout *layout = layout_of(form, table);
    struct subtable *subtable = table_subtable_of(table, code);
    unsigned char *bucket = bucket_home(layout, table_buckets(table, subtable), code);
    prefetch_bucket(form, layout, bucket);
    all->codes[i] = code;
    all->buckets[i] = bucket;
    all->subtables[i] = subtable;
}

/* Bits for the slots of a bucket. */
struct slots {
    uint64_t equal, free;
};

#ifdef __x86_64__
AVX2 static inline struct slots match_with_avx2(const unsigned char *first, const uint64_t *code)
{
    __m256i codes = _mm256_loadu_si256((const void *)first);
    __m256i equal = _mm256_cmpeq_epi64(codes, _mm256_set1_epi64x((long long)*code));
    __m256i is_free = _mm256_cmpeq_epi64(codes, _mm256_setzero_si256());
    return (struct slots){(unsigned)_mm256_movemask_pd(_mm256_castsi256_pd(equal)),
                          (unsigned)_mm256_movemask_pd(_mm256_castsi256_pd(is_free))};
}
#endif

ALWAYS_INLINE struct slots match(struct form form, const struct table_layout *layout,
                                 unsigned char *bucket, const uint64_t *code)
{
#ifdef __x86_64__
    if (form.uses_avx2)
        return match_with_avx2(slot_word(layout, bucket, 0), code);
#endif
    /* Only words need the first free slot, and the others have the last one stand for it. */
    return (struct slots){bucket_match(layout, bucket, *code),
                          form.has_words
                              ? bucket_match(layout, bucket, 0)
                              : (unsigned)!bucket_is_full(layout, bucket) << (BUCKET_SLOTS - 1)};
}

ALWAYS_INLINE bool has_tail(const struct searches *all, const struct table_layout *layout, size_t i,
                            size_t slot)
{
    return slot_has_tail(layout, all->buckets[i], slot, key_strip_key(all->strip, i),
                         key_strip_size(all->strip, i));
}

/* Looks for the key in its bucket. Only one slot with its code is tried, since hardly ever has
 * another key the same code. */
ALWAYS_INLINE struct slots examine(struct form form, struct searches *all, unsigned char **values,
                                   size_t i)
{
    const struct table_layout *layout = layout_of(form, table_of(form, all, i));
    unsigned char *bucket = all->buckets[i];
    if (UNLIKELY(!bucket))
        return (struct slots){1, 0};
    struct slots slots = match(form, layout, bucket, &all->codes[i]);
    size_t slot = (size_t)__builtin_ctzll(slots.equal | slots.free | 1 << (BUCKET_SLOTS - 1));
    uintptr_t value = (uintptr_t)slot_value(layout, bucket, slot);
    values[i] = (void *)(form.inserts ? value : value & -(uintptr_t)(slots.equal != 0));
    if (form.inserts || !form.has_words)
        all->slots[i] = (uint8_t)slot;
    if (form.has_words)
        return slots;
    if (LIKELY(layout->bucket_size <= MAX_WHOLE_BUCKET && !layout->is_indirect)) {
        if (UNLIKELY(has_tail(all, layout, i, slot) < (slots.equal != 0)))
            leave_over(all, i);
    } else if (slots.equal) {
        prefetch(slot_value(layout, bucket, slot));
        if (layout->tail_size)
            prefetch_range(slot_tail(layout, bucket, slot), layout->tail_size);
        all->unchecked.items[all->unchecked.count++] = (uint16_t)i;
    }
    return slots;
}

/* For each bit of the mask, appends the key that lies so far after `first`. */
ALWAYS_INLINE void append(struct list *list, const struct list *from, size_t first, uint64_t mask)
{
    size_t count = list->count;
    for (; mask; mask &= mask - 1) {
        size_t n = first + (unsigned)__builtin_ctzll(mask);
        list->items[count++] = from ? from->items[n] : (uint16_t)n;
    }
    list->count = count;
}

/* A bit for each key of a group. */
struct outcomes {
    uint64_t missed, full;
};

/* The group's keys are noted from last to first. */
ALWAYS_INLINE void note(struct outcomes *outcomes, struct slots slots)
{
    outcomes->missed = 2 * outcomes->missed + (slots.equal < 1);
    outcomes->full = 2 * outcomes->full + ((slots.equal | slots.free) < 1);
}

ALWAYS_INLINE void end_group(struct form form, struct searches *all, const struct list *from,
                             size_t first, struct outcomes outcomes)
{
    append(&all->overflowed, from, first, outcomes.full);
    if (form.inserts)
        append(&all->absent, from, first, outcomes.missed & ~outcomes.full);
}

ALWAYS_INLINE void examine_group(struct form form, struct searches *all, const struct list *from,
                                 size_t first, size_t end)
{
    unsigned char **values = all->strip->values;
    struct outcomes outcomes = {0, 0};
    for (size_t n = end; n-- > first;)
        note(&outcomes, examine(form, all, values, from ? from->items[n] : n));
    end_group(form, all, from, first, outcomes);
}

/* Copies, which no store can alias. */
struct words {
    struct table table;
    const unsigned char *base;
    size_t stride;
};

ALWAYS_INLINE void locate_key(struct form form, struct searches *all, const struct words *words,
                              size_t i)
{
    const struct key_strip *strip = all->strip;
    if (form.has_words)
        locate(form, all, &words->table, key_load(words->base + i * words->stride), i);
    else
        locate(form, all, table_of(form, all, i),
               key_read_hash(key_strip_key(strip, i), key_strip_size(strip, i)), i);
}

ALWAYS_INLINE void examine_first_buckets(struct form form, struct searches *all)
{
    struct key_strip *strip = all->strip;
    const struct words words = {*all->set.tables[0], strip->base, strip->stride};
    size_t count = strip->count, first = 0;
    for (size_t i = size_min(count, GROUP); i-- > 0;)
        locate_key(form, all, &words, i);
    for (; first + 2 * GROUP <= count; first += GROUP) {
        struct outcomes outcomes = {0, 0};
        for (size_t i = first + GROUP; i-- > first;) {
            locate_key(form, all, &words, i + GROUP);
            note(&outcomes, examine(form, all, strip->values, i));
        }
        end_group(form, all, NULL, first, outcomes);
    }
    for (size_t i = first + GROUP; i < count; i++)
        locate_key(form, all, &words, i);
    for (; first < count; first += GROUP)
        examine_group(form, all, NULL, first, size_min(first + GROUP, count));
}

/* The few searches that last for more rounds than this skip full buckets without further rounds. */
#define ROUNDS_BEFORE_SKIPPING 2

ALWAYS_INLINE void go_to_next_buckets(struct form form, struct searches *all, size_t round)
{
    for (size_t n = 0, count = all->overflowed.count; n < count; n++) {
        size_t i = all->pending.items[n] = all->overflowed.items[n];
        const struct table *table = table_of(form, all, i);
        const struct table_layout *layout = layout_of(form, table);
        struct buckets buckets = table_buckets(table, all->subtables[i]);
        unsigned char *bucket = bucket_next(layout, buckets, all->buckets[i]);
        while (round > ROUNDS_BEFORE_SKIPPING) {
            prefetch_bucket(form, layout, bucket + 3 * layout->bucket_size);
            struct slots slots = match(form, layout, bucket, &all->codes[i]);
            if (slots.equal | slots.free)
                break;
            bucket = bucket_next(layout, buckets, bucket);
        }
        all->buckets[i] = bucket;
        prefetch_bucket(form, layout, bucket);
        if (round > 1) { /* a search that has come this far is likely to go on */
            prefetch_bucket(form, layout, bucket + layout->bucket_size);
            prefetch_bucket(form, layout, bucket + 2 * layout->bucket_size);
        }
    }
    all->pending.count = all->overflowed.count;
}

/* Adds the absent keys. One whose bucket an earlier key has just changed is examined again. */
ALWAYS_INLINE void add_absent(struct form form, struct searches *all)
{
    struct key_strip *strip = all->strip;
    for (size_t n = 0, count = all->absent.count; n < count; n++) {
        size_t i = all->absent.items[n], slot = all->slots[i];
        const struct table *table = table_of(form, all, i);
        const struct table_layout *layout = layout_of(form, table);
        struct subtable *subtable = all->subtables[i];
        unsigned char *bucket = all->buckets[i];
        uint64_t code = all->codes[i];
        if (UNLIKELY(slot_code(layout, bucket, slot) ||
                     (!form.has_words && bucket_match(layout, bucket, code)))) {
            all->pending.items[all->pending.count++] = (uint16_t)i;
        } else if (UNLIKELY(!subtable->room)) {
            leave_over(all, i);
        } else if (form.has_words) {
            subtable->room--;
            slot_set_code(layout, bucket, slot, code);
            memset(slot_value(layout, bucket, slot), 0, form.value_size);
            strip->is_new[i] = true;
        } else {
            unsigned char *value = bucket_add(table, subtable, bucket, code,
                                              key_strip_key(strip, i), key_strip_size(strip, i));
            prefetch(strip->values[i] = value);
            all->has_left_over |= !value;
            strip->is_new[i] = true;
        }
    }
}

ALWAYS_INLINE void check_tails(struct form form, struct searches *all)
{
    const struct list *list = &all->unchecked;
    for (size_t n = 0, ahead = 0; n < list->count; n++) {
        for (; ahead < size_min(n + TAILS_AHEAD, list->count); ahead++) {
            size_t i = list->items[ahead];
            const struct table_layout *layout = &table_of(form, all, i)->layout;
            if (layout->is_indirect) {
                struct indirect_tail tail = slot_indirect(layout, all->buckets[i], all->slots[i]);
                prefetch_range(tail.bytes, tail.size);
            }
        }
        size_t i = list->items[n];
        if (UNLIKELY(!has_tail(all, &table_of(form, all, i)->layout, i, all->slots[i])))
            leave_over(all, i);
    }
}

ALWAYS_INLINE void search_as(struct form form, struct searches *all)
{
    all->absent.count = all->overflowed.count = 0;
    examine_first_buckets(form, all);
    for (size_t round = 1;; round++) {
        go_to_next_buckets(form, all, round);
        if (form.inserts)
            add_absent(form, all);
        if (!all->pending.count)
            break;
        all->absent.count = all->overflowed.count = 0;
        for (size_t first = 0, count = all->pending.count; first < count; first += GROUP)
            examine_group(form, all, &all->pending, first, size_min(first + GROUP, count));
    }
    if (!form.has_words)
        check_tails(form, all);
}

ALWAYS_INLINE void search_for_words(bool inserts, bool uses_avx2, struct searches *all)
{
    size_t value_size = all->set.tables[0]->layout.value_size;
    if (value_size == 8)
        search_as((struct form){inserts, true, uses_avx2, 8}, all);
    else if (value_size == 4)
        search_as((struct form){inserts, true, uses_avx2, 4}, all);
    else
        search_as((struct form){inserts, true, uses_avx2, 0}, all);
}

#ifdef __x86_64__
AVX2 __attribute__((flatten)) static void search_with_avx2(bool inserts, struct searches *all)
{
    if (inserts)
        search_for_words(true, true, all);
    else
        search_for_words(false, true, all);
}
#endif

ALWAYS_INLINE void search(bool inserts, struct searches *all, struct table_set set,
                          struct key_strip *strip)
{
    all->set = set;
    all->strip = strip;
    all->has_left_over = false;
    all->unchecked.count = 0;
    const struct table *first = set.tables[0];
    if (set.last || !first->n_buckets || first->key_size != KEY_HEAD ||
        first->layout.value_size > 8 || first->layout.value_size % 4)
        search_as((struct form){.inserts = inserts}, all);
#ifdef __x86_64__
    else if (set.uses_avx2 && __builtin_cpu_supports("bmi2"))
        search_with_avx2(inserts, all);
#endif
    else
        search_for_words(inserts, false, all);
}

void table_find_strip(struct table_set set, struct key_strip *strip)
{
    struct searches all;
    search(false, &all, set, strip);
    for (size_t i = 0; all.has_left_over && i < strip->count; i++) {
        size_t size = key_strip_size(strip, i);
        if (!all.buckets[i])
            strip->values[i] = table_find(table_for_size(set, size), key_strip_key(strip, i), size);
    }
}

bool table_insert_strip(struct table_set set, struct key_strip *strip)
{
    struct searches all;
    memset(strip->is_new, false, strip->count);
    search(true, &all, set, strip);
    return all.has_left_over;
}
