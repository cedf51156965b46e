#include "container/table_strip.h"

#include "container/table_bucket.h"

#ifdef __x86_64__
#include <emmintrin.h>
#endif

#define AHEAD 32 /* searches in the queue */
#define QUEUE_SIZE 64
/* A bucket up to this size is prefetched whole. Of a larger one, the codes come first. */
#define MAX_WHOLE_BUCKET (3 * CACHE_LINE)

/* The queue keeps the order of equal keys, so the first of them is the one that is new. */
struct probe {
    unsigned char *bucket;
    struct subtable *subtable;
    uint64_t code;
    uint32_t index; /* in the strip */
    uint32_t stage; /* how many of the bucket's further parts have been prefetched */
};

/* Constant in each copy of the loop. */
struct form {
    bool inserts;
    bool has_words;    /* one table, keys of 8 bytes and values of `value_size` */
    size_t value_size; /* at most 8 */
};

ALWAYS_INLINE void prefetch(const unsigned char *address)
{
    __builtin_prefetch(address, 0, 2);
}

ALWAYS_INLINE void prefetch_bucket(struct form form, const struct table_layout *layout,
                                   unsigned char *bucket)
{
    size_t size = layout->bucket_size;
    if (form.has_words) {
        prefetch(bucket);
        if (CACHE_LINE % size)
            prefetch(bucket + size - 1);
    } else if (LIKELY(size <= MAX_WHOLE_BUCKET)) {
        prefetch(bucket);
        prefetch(bucket + size_min(size - 1, CACHE_LINE));
        prefetch(bucket + size_min(size - 1, 2 * CACHE_LINE));
        prefetch(bucket + size - 1);
    } else {
        prefetch(slot_word(layout, bucket, 0));
        prefetch(bucket + layout->tails_at - 1);
    }
}

/* A bit for each slot that is free or has this code, of 8 bytes. */
ALWAYS_INLINE unsigned match_or_free(const struct table_layout *layout, unsigned char *bucket,
                                     uint64_t code)
{
#ifdef __x86_64__
    const float *codes = (const void *)slot_word(layout, bucket, 0);
    __m128 first = _mm_loadu_ps(codes), second = _mm_loadu_ps(codes + 4);
    __m128i lows = _mm_castps_si128(_mm_shuffle_ps(first, second, 0x88));
    __m128i highs = _mm_castps_si128(_mm_shuffle_ps(first, second, 0xdd));
    __m128i wanted = _mm_cvtsi64_si128((long long)code);
    __m128i equal = _mm_and_si128(_mm_cmpeq_epi32(lows, _mm_shuffle_epi32(wanted, 0x00)),
                                  _mm_cmpeq_epi32(highs, _mm_shuffle_epi32(wanted, 0x55)));
    __m128i is_free = _mm_cmpeq_epi32(_mm_or_si128(lows, highs), _mm_setzero_si128());
    return (unsigned)_mm_movemask_ps(_mm_castsi128_ps(_mm_or_si128(equal, is_free)));
#else
    return bucket_match(layout, bucket, code) | bucket_match(layout, bucket, 0);
#endif
}

enum step {
    STEP_DONE,
    STEP_NEXT_BUCKET,
    STEP_SAME_BUCKET,
    STEP_LEFT_OVER
};

/* Whether a key is new is unpredictable, so this has no branch on it. */
ALWAYS_INLINE enum step step_word(struct form form, const struct table_layout *layout,
                                  const struct probe *probe, struct key_strip *strip)
{
    unsigned hits = match_or_free(layout, probe->bucket, probe->code);
    if (UNLIKELY(!hits))
        return STEP_NEXT_BUCKET;
    size_t slot = (size_t)__builtin_ctz(hits);
    bool is_new = !slot_code(layout, probe->bucket, slot);
    unsigned char *value = slot_value(layout, probe->bucket, slot);
    if (form.inserts) {
        if (UNLIKELY(probe->subtable->room < is_new))
            return STEP_LEFT_OVER;
        probe->subtable->room -= is_new;
        slot_set_code(layout, probe->bucket, slot, probe->code);
        strip->is_new[probe->index] = is_new;
    }
    strip->values[probe->index] =
        form.inserts ? value : (unsigned char *)((uintptr_t)value & ((uintptr_t)is_new - 1));
    return STEP_DONE;
}

/* If the slot's tail may not be in the cache yet, prefetches the next part of the way to it. */
ALWAYS_INLINE bool prefetch_tail(const struct table_layout *layout, struct probe *probe,
                                 size_t slot)
{
    bool is_apart = layout->bucket_size > MAX_WHOLE_BUCKET && layout->tail_size;
    if (probe->stage >= (unsigned)is_apart + layout->is_indirect)
        return false;
    const unsigned char *tail = slot_tail(layout, probe->bucket, slot);
    size_t size = layout->tail_size;
    if (probe->stage++ == is_apart) {
        struct indirect_tail indirect = slot_indirect(layout, probe->bucket, slot);
        tail = indirect.bytes;
        size = indirect.size;
    }
    prefetch(tail);
    prefetch(tail + size_min(size - 1, CACHE_LINE));
    prefetch(tail + size - 1);
    return true;
}

ALWAYS_INLINE enum step step_any(struct form form, const struct table *table, struct probe *probe,
                                 struct key_strip *strip)
{
    const struct table_layout *layout = &table->layout;
    const unsigned char *key = key_strip_key(strip, probe->index);
    size_t size = strip->sizes[probe->index];
    unsigned char *value = NULL;
    for (unsigned hits = bucket_match(layout, probe->bucket, probe->code); hits; hits &= hits - 1) {
        size_t slot = (size_t)__builtin_ctz(hits);
        if (UNLIKELY(layout->bucket_size > MAX_WHOLE_BUCKET || layout->is_indirect)) {
            prefetch(slot_value(layout, probe->bucket, slot));
            if (prefetch_tail(layout, probe, slot))
                return STEP_SAME_BUCKET;
        }
        if (LIKELY(slot_has_tail(layout, probe->bucket, slot, key, size))) {
            strip->values[probe->index] = slot_value(layout, probe->bucket, slot);
            strip->is_new[probe->index] = false;
            return STEP_DONE;
        }
    }
    if (bucket_is_full(layout, probe->bucket))
        return STEP_NEXT_BUCKET;
    if (form.inserts) {
        if (probe->subtable->room)
            value = bucket_add(table, probe->subtable, probe->bucket, probe->code, key, size);
        if (UNLIKELY(!value))
            return STEP_LEFT_OVER;
        prefetch(value);
        strip->is_new[probe->index] = true;
    }
    strip->values[probe->index] = value;
    return STEP_DONE;
}

struct searches {
    struct form form;
    struct table_set set;
    const struct table *word_table;
    struct table_layout word_layout;
    struct key_strip *strip;
    struct probe *queue;
    size_t head, tail;
    bool has_left_over;
};

ALWAYS_INLINE const struct table *table_of(const struct searches *all, size_t index)
{
    return all->form.has_words ? all->word_table
                               : table_for_size(all->set, all->strip->sizes[index]);
}

ALWAYS_INLINE const struct table_layout *layout_of(const struct searches *all,
                                                   const struct table *table)
{
    return all->form.has_words ? &all->word_layout : &table->layout;
}

ALWAYS_INLINE void start(struct searches *all, size_t index)
{
    const struct table *table = table_of(all, index);
    const unsigned char *key = key_strip_key(all->strip, index);
    size_t size = all->form.has_words ? KEY_HEAD : all->strip->sizes[index];
    uint64_t code = key_read_hash(key, size) * table->salt;
    if (UNLIKELY(!code || !table->n_buckets)) {
        all->strip->values[index] = all->form.inserts ? NULL : table_find(table, key, size);
        all->has_left_over = true;
        return;
    }
    struct subtable *subtable = table_subtable_of(table, code);
    const struct table_layout *layout = layout_of(all, table);
    unsigned char *bucket = bucket_home(layout, table_buckets(table, subtable), code);
    prefetch_bucket(all->form, layout, bucket);
    all->queue[all->tail++ % QUEUE_SIZE] =
        (struct probe){bucket, subtable, code, (uint32_t)index, 0};
}

/* Takes the oldest search one step further. Returns whether it has ended. */
ALWAYS_INLINE bool advance(struct searches *all)
{
    struct probe probe = all->queue[all->head++ % QUEUE_SIZE];
    const struct table *table = table_of(all, probe.index);
    const struct table_layout *layout = layout_of(all, table);
    enum step step = all->form.has_words ? step_word(all->form, layout, &probe, all->strip)
                                         : step_any(all->form, table, &probe, all->strip);
    if (LIKELY(step == STEP_DONE))
        return true;
    if (UNLIKELY(step == STEP_LEFT_OVER)) {
        all->strip->values[probe.index] = NULL;
        all->has_left_over = true;
        return true;
    }
    if (step == STEP_NEXT_BUCKET) {
        probe.bucket = bucket_next(layout, table_buckets(table, probe.subtable), probe.bucket);
        probe.stage = 0;
        prefetch_bucket(all->form, layout, probe.bucket);
    }
    all->queue[all->tail++ % QUEUE_SIZE] = probe;
    return false;
}

ALWAYS_INLINE bool search_as(struct form form, struct table_set set, struct key_strip *strip)
{
    struct probe queue[QUEUE_SIZE];
    struct searches all = {form,          set,
                           set.tables[0], table_layout_of(KEY_HEAD, form.value_size),
                           strip,         .queue = queue};
    for (size_t i = 0, count = strip->count; i < count || all.head != all.tail; i++) {
        if (LIKELY(i < count)) {
            start(&all, i);
            if (UNLIKELY(all.tail - all.head <= AHEAD))
                continue;
        }
        while (!advance(&all))
            continue;
    }
    return all.has_left_over;
}

ALWAYS_INLINE bool search(bool inserts, struct table_set set, struct key_strip *strip)
{
    bool has_words = !set.last && set.tables[0]->key_size == KEY_HEAD;
    size_t value_size = set.tables[0]->layout.value_size;
    if (has_words && value_size == 8)
        return search_as((struct form){inserts, true, 8}, set, strip);
    if (has_words && value_size == 4)
        return search_as((struct form){inserts, true, 4}, set, strip);
    if (has_words && value_size == 0)
        return search_as((struct form){inserts, true, 0}, set, strip);
    return search_as((struct form){inserts, false, 0}, set, strip);
}

void table_find_strip(struct table_set set, struct key_strip *strip)
{
    search(false, set, strip);
}

bool table_insert_strip(struct table_set set, struct key_strip *strip)
{
    return search(true, set, strip);
}
