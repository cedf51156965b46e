/* Symmetric addresses: which segment one lies in, and where a host-mate's copy is mapped.
 * They travel as (segment, offset), so PIE and ASLR work. */
#ifndef PEAL_CORE_SYMMETRIC_H
#define PEAL_CORE_SYMMETRIC_H

#include <peal.h>
#include <stdatomic.h>

#include "transport/hosts.h"

enum {
    SEGMENT_HEAP,
    SEGMENT_GLOBALS,
    SEGMENT_COUNT
};

struct segment {
    char *base;
    atomic_size_t size; /* relaxed: a barrier separates growth from any use of the new part */
    size_t reserved;
    char **copies; /* for each PE: its base in this process, or NULL if it is not mapped */
};

extern HIDDEN struct segment segments[SEGMENT_COUNT];

struct location {
    uint64_t segment;
    uint64_t offset;
};

/* Without a branch, so that globals cost what the heap does. */
ALWAYS_INLINE struct location symmetric_locate(const void *address)
{
    const struct segment *heap = &segments[SEGMENT_HEAP];
    uint64_t segment = (uintptr_t)address - (uintptr_t)heap->base >= heap->reserved;
    return (struct location){segment, (uintptr_t)address - (uintptr_t)segments[segment].base};
}

ALWAYS_INLINE bool symmetric_holds(struct location at, size_t size)
{
    size_t limit = atomic_load_explicit(&segments[at.segment].size, memory_order_relaxed);
    return at.offset < limit && size <= limit - at.offset;
}

/* Where this process can load and store `pe`'s copy of a range. NULL if it cannot, or if the PE
 * or the range is bad. */
ALWAYS_INLINE void *symmetric_map(int pe, const void *address, size_t size)
{
    struct location at = symmetric_locate(address);
    if (UNLIKELY(!hosts_has_pe(pe) || !symmetric_holds(at, size)))
        return NULL;
    char *copy = segments[at.segment].copies[pe];
    return LIKELY(copy) ? copy + at.offset : NULL;
}

/* The same for a location that came in a message. */
void *symmetric_resolve(int pe, struct location at, size_t size);

/* PEAL_OK, or what is wrong: STATE, PE, OVERFLOW or ADDRESS. An empty range may be anywhere. */
peal_status symmetric_check(int pe, const void *address, size_t size);

#endif
