/* Which context owns which part of an array. Each context has an equal share of its PE's elements.
 * A byte has one owner, whether it is reached by item, by word or through another array. */
#ifndef PEAL_AGGREGATE_OWNERSHIP_H
#define PEAL_AGGREGATE_OWNERSHIP_H

#include "aggregate/context.h"
#include "aggregate/registry.h"

/* Collective. Divides every array among the contexts, whose number has changed. */
void arrays_assign_owners(const char *routine);

/* Collective. The first is for an array that has just been entered in `arrays`, and the second for
 * one that is about to leave. They may change how other arrays are divided. */
void ownership_add(const char *routine, unsigned id);
void ownership_remove(const char *routine, unsigned id);

/* Forgets every array, at the end of the job. */
void ownership_close(void);

size_t array_extent(const struct array *array);

/* Whether some array overlaps this memory. The second marks each such array as freed. */
bool arrays_overlap(const void *start, size_t size);
void arrays_note_freed(const void *start, size_t size);

/* The words that a context owns of an array whose length is known. */
struct word_range {
    uint64_t first, count;
};
struct word_range context_own_words(const struct context *context, unsigned id);

/* If the array's length is unknown, the contexts own its shares in rotation. */
ALWAYS_INLINE uint32_t owner_of(unsigned array, unsigned op, uint64_t index)
{
    if (engine.n_contexts == 1)
        return 0;
    uint64_t share =
        divide(index, op_is_on_word(op) ? arrays[array].word_share : arrays[array].item_share);
    if (UNLIKELY(share >= (unsigned)engine.n_contexts || index > INT64_MAX))
        return index > INT64_MAX ? 0 : (uint32_t)(share % (unsigned)engine.n_contexts);
    return (uint32_t)share;
}

ALWAYS_INLINE uint32_t endpoint_of(struct element_ref ref, unsigned op)
{
    return (uint32_t)ref.pe * (uint32_t)engine.n_contexts + owner_of(ref.array, op, ref.index);
}

/* How many items from this one on have the same owner, if they exist. */
static inline uint64_t owned_from(struct element_ref ref)
{
    if (engine.n_contexts == 1)
        return UINT64_MAX;
    if (ref.index > INT64_MAX) /* a negative index into HABU memory of unknown length */
        return -ref.index;
    struct divisor share = arrays[ref.array].item_share;
    return (divide(ref.index, share) + 1) * share.value - ref.index;
}

/* The index on its PE of the first word that an endpoint owns. `share` is array_max_share. */
ALWAYS_INLINE uint64_t endpoint_first_word(uint32_t endpoint, uint64_t share)
{
    return endpoint % (unsigned)engine.n_contexts * share;
}

#endif
