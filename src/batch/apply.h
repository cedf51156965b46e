/* The loops that apply a run of built-in operations, prefetching ahead. */
#ifndef PEAL_BATCH_APPLY_H
#define PEAL_BATCH_APPLY_H

#include <peal.h>

#include "batch/batch.h"

/* Enough misses in flight to keep memory busy. */
#define PREFETCH_DISTANCE 64

/* Indices come from other processes and may be wild, so this is arithmetic on numbers. */
ALWAYS_INLINE void *element_at(const void *base, uint64_t index, size_t size)
{
    return (void *)((uintptr_t)base + index * size); // NOLINT(performance-no-int-to-ptr)
}

/* Call before record i of a loop over a run. */
ALWAYS_INLINE void records_prefetch(const struct records *records, size_t i, const void *base,
                                    size_t size)
{
    size_t end = size_min(records->count, i + PREFETCH_DISTANCE + 1);
    for (size_t ahead = i ? i + PREFETCH_DISTANCE : 1; ahead < end; ahead++)
        __builtin_prefetch(element_at(base, records->first[ahead * records->stride], size), 1);
}

/* Applies op, which must exist, to element `index` of `base`, for each record's first word. The
 * payload is the operands. With `fetching` a record has a second leading word, and its index is
 * replaced by the element's previous value. Stops at an index past `last`, and returns how many
 * records it applied. */
size_t apply_plain(const struct records *records, void *base, uint64_t last, peal_type type,
                   peal_op op, bool fetching);

/* The same for additions to 64-bit integers whose records are one word: the index in its low
 * half and a signed addend in its high half. Most counting fits, and moves half the bytes. */
size_t apply_narrow_adds(const struct records *records, void *base, uint64_t last);

static inline uint64_t narrow_add(uint64_t index, uint64_t addend)
{
    return index | addend << 32;
}

/* Not 0 if the two do not fit. */
static inline uint64_t narrow_excess(uint64_t index, uint64_t addend)
{
    return (index | (addend + (UINT64_C(1) << 31))) >> 32;
}

/* apply_plain with atomics, for anyone's memory. Here an index counts bytes, and the caller has
 * checked it, and it is a record's only leading word. */
void apply_atomic(const struct records *records, void *base, peal_type type, peal_op op,
                  bool fetching);

#endif
