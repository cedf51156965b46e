#include "aggregate/ownership.h"

#include "coll/collective.h"
#include "job/heap.h"
#include "memory/symmetric.h"

/* The items in a share, if the array's length is unknown. */
#define UNKNOWN_PERIOD 4096
#define UNDIVIDED (UINT64_C(1) << 63)

size_t array_extent(const struct array *array)
{
    if (array->count != COUNT_UNKNOWN || !array->base)
        return array->base ? array->count * array->item_size : 0;
    /* The length is unknown: take the end of its allocation, of the globals, or of memory. */
    size_t rest = heap_rest_of_block(array->base);
    if (rest)
        return rest;
    const struct segment *segment = segment_for(array->base);
    size_t offset = (uintptr_t)array->base - (uintptr_t)segment->base;
    size_t size = segment_size(segment);
    return offset < size ? size - offset : UINTPTR_MAX - (uintptr_t)array->base;
}

static bool ranges_overlap(const void *one, size_t one_size, const void *other, size_t other_size)
{
    uintptr_t distance = (uintptr_t)other - (uintptr_t)one;
    return one_size && other_size && (distance < one_size || -distance < other_size);
}

static bool is_symmetric(const void *address)
{
    return symmetric_check_segment(topology()->pe, address, 1) == PEAL_OK;
}

bool array_overlaps(const struct array *array, const void *start, size_t size)
{
    /* Private memory of unknown length is assumed to end before any symmetric segment. */
    if (array->count == COUNT_UNKNOWN && is_symmetric(start) != is_symmetric(array->base))
        return false;
    return ranges_overlap(array->base, array->extent, start, size);
}

static bool has_memory(const struct array *array)
{
    return array->handle && array->extent && !array_is_freed(array);
}

/* Memory of unknown length is assumed to end where the next registered array begins. */
static void find_reach(struct array *array)
{
    array->reach = array->extent;
    for (const struct array *other = arrays; other < arrays + NO_ID; other++) {
        uintptr_t distance = (uintptr_t)other->base - (uintptr_t)array->base;
        if (array->count == COUNT_UNKNOWN && engine.n_contexts > 1 && has_memory(other) && distance)
            array->reach = size_min(array->reach, distance);
    }
}

static size_t word_size_of(const struct array *array)
{
    return array->type == PEAL_BYTES ? 1 : word_size(array->type);
}

/* The fewest items that fill whole words. A share must not split a word, because HABU's built-in
 * operations index words whatever the item size. */
static uint64_t items_per_unit(const struct array *array)
{
    size_t word = word_size_of(array);
    return word / size_min(word, array->item_size & -array->item_size);
}

/* Arrays of one length are divided alike, so that a handler on a[i] may use b[i] too. */
static bool are_parallel(const struct array *array, const struct array *other)
{
    return other->handle && other->max_count == array->max_count;
}

static void divide_evenly(struct array *array)
{
    uint64_t unit = 1, items = array->max_count ? array->max_count : UNKNOWN_PERIOD;
    for (const struct array *other = arrays; other < arrays + NO_ID; other++)
        if (are_parallel(array, other))
            unit = size_max(unit, items_per_unit(other));
    uint64_t share = round_up((items - 1) / (unsigned)engine.n_contexts + 1, unit);
    array->item_share = divisor_of(share);
    array->word_share = divisor_of(share / unit * (unit * array->item_size / word_size_of(array)));
}

/* Whether dividing `array` would give some byte two owners, or divide parallel arrays
 * differently. */
static bool conflicts(const struct array *array, const struct array *other)
{
    bool is_undivided = other->item_share.value == UNDIVIDED;
    if (is_undivided && are_parallel(array, other))
        return true;
    if (!has_memory(array) || !has_memory(other) ||
        !ranges_overlap(array->base, array->reach, other->base, other->reach))
        return false;
    return is_undivided || array->base != other->base ||
           array->item_share.value * array->item_size != other->item_share.value * other->item_size;
}

static bool may_stay_divided(const struct array *array)
{
    if (!array->handle || array->item_share.value == UNDIVIDED)
        return true;
    for (const struct array *other = arrays; other < arrays + NO_ID; other++)
        if (conflicts(array, other))
            return false;
    return true;
}

/* Overlapping arrays that would be divided differently go whole to context 0. That may cause a
 * conflict with a third array on another PE, so it is repeated until nothing changes. */
void arrays_assign_owners(const char *routine)
{
    for (struct array *array = arrays; array < arrays + NO_ID; array++) {
        if (array->handle) {
            divide_evenly(array);
            find_reach(array);
        }
    }
    for (bool changed = engine.n_contexts > 1; changed;) {
        struct min_max stays[NO_ID];
        for (unsigned id = 0; id < NO_ID; id++)
            stays[id] = min_max_of(may_stay_divided(&arrays[id]));
        coll_min_max(routine, team_world(), signature_of(COLLECTIVE_SET_UP, 0, NO_ID), stays,
                     NO_ID);
        changed = false;
        for (unsigned id = 0; id < NO_ID; id++) {
            if (!stays[id].min) {
                arrays[id].item_share = arrays[id].word_share = divisor_of(UNDIVIDED);
                changed = true;
            }
        }
    }
}

struct word_range context_own_words(const struct context *context, unsigned id)
{
    const struct array *array = &arrays[id];
    uint64_t words = array_bound(array, array->count, PEAL_ADD), share = array->word_share.value;
    uint64_t first =
        context->number ? size_min(size_min(share, words) * (unsigned)context->number, words) : 0;
    return (struct word_range){first, size_min(share, words - first)};
}
