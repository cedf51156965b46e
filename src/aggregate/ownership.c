/* Which context owns which part of an array. Each byte has one owner, whether it is reached by
 * item, by word or through another array. */
#include "aggregate/engine.h"
#include "aggregate/registry.h"
#include "batch/word.h"
#include "core/collective.h"
#include "core/heap.h"
#include "core/symmetric.h"

/* With no length to divide, contexts take turns owning parts of this many items. */
#define UNKNOWN_PERIOD 4096

size_t array_extent(const struct array *array)
{
    if (array->count != COUNT_UNKNOWN)
        return array->count * array->item_size;
    /* As far as it could go: to the end of its allocation, of the globals, or of memory. */
    size_t rest = heap_rest_of_block(array->base);
    if (rest)
        return rest;
    const struct segment *segment = segment_for(array->base);
    size_t offset = (uintptr_t)array->base - (uintptr_t)segment->base;
    return offset < segment->size ? segment->size - offset : UINTPTR_MAX - (uintptr_t)array->base;
}

static bool is_symmetric(const void *address)
{
    return symmetric_check_segment(hosts.pe, address, 1) == PEAL_OK;
}

bool array_overlaps(const struct array *array, const void *start, size_t size)
{
    /* Private memory of unknown length does not run on into a segment. */
    if (array->count == COUNT_UNKNOWN && array->base &&
        is_symmetric(start) != is_symmetric(array->base))
        return false;
    uintptr_t base = (uintptr_t)array->base, other = (uintptr_t)start;
    return size && array->extent && (other - base < array->extent || base - other < size);
}

static void set_share(struct array *array, bool undivided)
{
    if (undivided) {
        array->item_share = array->word_share = divisor_of(UINT64_C(1) << 63);
        return;
    }
    /* HABU's built-in operations index words whatever the item, so a share holds whole words. */
    size_t word = array->type == PEAL_BYTES ? 1 : word_size(array->type);
    uint64_t unit = word / size_min(word, array->item_size & -array->item_size);
    uint64_t items = array->most ? array->most : UNKNOWN_PERIOD;
    uint64_t share = round_up((items - 1) / (unsigned)engine.n_contexts + 1, unit);
    array->item_share = divisor_of(share);
    array->word_share = divisor_of(share / unit * (unit * array->item_size / word));
}

static bool is_undivided(const struct array *array)
{
    return array->item_share.value > INT64_MAX;
}

static bool is_live(const struct array *array)
{
    return array->handle && !array_is_freed(array);
}

/* Whether some byte of `array`, which is divided, would have another owner through `other`. */
static bool disagree(const struct array *array, const struct array *other)
{
    if (!array_overlaps(array, other->base, other->extent) ||
        !array_overlaps(other, array->base, array->extent))
        return false;
    return is_undivided(other) || array->base != other->base ||
           array->item_share.value * array->item_size != other->item_share.value * other->item_size;
}

/* Overlapping arrays that would be divided differently go whole to context 0. That may put one at
 * odds with a third, on another PE, so it is repeated until nothing changes. */
void arrays_assign_owners(const char *routine)
{
    for (struct array *array = arrays; array < arrays + NO_ID; array++)
        if (array->handle)
            set_share(array, false);
    for (bool changed = engine.n_contexts > 1; changed;) {
        uint64_t may_divide[NO_ID];
        for (unsigned id = 0; id < NO_ID; id++) {
            may_divide[id] = true;
            for (unsigned other = 0;
                 other < NO_ID && is_live(&arrays[id]) && !is_undivided(&arrays[id]); other++)
                may_divide[id] &=
                    !is_live(&arrays[other]) || !disagree(&arrays[id], &arrays[other]);
        }
        collective_least(routine, may_divide, NO_ID);
        changed = false;
        for (unsigned id = 0; id < NO_ID; id++) {
            if (!may_divide[id])
                set_share(&arrays[id], changed = true);
        }
    }
}
