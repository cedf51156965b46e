/* Symmetric addresses: which segment one lies in, and where a local PE's copy of it is mapped.
 * Messages carry an address as a segment and an offset, since each PE may load at a different
 * base. */
#ifndef PEAL_MEMORY_SYMMETRIC_H
#define PEAL_MEMORY_SYMMETRIC_H

#include <peal.h>
#include <stdalign.h>
#include <stdatomic.h>

#include "transport/topology.h"

enum {
    SEGMENT_HEAP,
    SEGMENT_GLOBALS,
    SEGMENT_COUNT
};

/* Empty when zeroed. */
struct guarded_range {
    atomic_size_t start, end;
};

/* Aligned so that its size is a power of two, which saves segment_for an instruction. */
struct segment {
    alignas(CACHE_LINE) char *base;
    atomic_size_t size; /* relaxed: a barrier separates growth from any use of the new part */
    size_t reserved;
    char **copies; /* for each PE: its base in this process, or NULL if it is not mapped */
    struct guarded_range guarded; /* spans all offsets that rma/exclusion.h guards */
};

extern HIDDEN struct segment segments[SEGMENT_COUNT];
/* The fast paths accept only PE numbers below these bounds, which are normally the job's size. A
 * bound of 0 closes them: every access takes the slow path, which can check or count it. The second
 * is for fetches, and is also 0 while a batch session is open. */
extern HIDDEN atomic_uint symmetric_fast_pes, symmetric_fetch_pes;
extern HIDDEN THREAD_LOCAL int symmetric_fetches_left;

/* `id` is a SEGMENT_ constant. */
ALWAYS_INLINE const struct segment *segment_get(size_t id)
{
    return &segments[id];
}

/* The bytes that may be accessed now. */
ALWAYS_INLINE size_t segment_size(const struct segment *segment)
{
    return atomic_load_explicit(&segment->size, memory_order_relaxed);
}

/* Only for the modules that set a segment up. */
static inline struct segment *segment_edit(size_t id)
{
    return &segments[id];
}

/* Counts one of this thread's fetches. True if progress/polling.c is to sample it. */
ALWAYS_INLINE bool symmetric_count_fetch(void)
{
    return UNLIKELY(--symmetric_fetches_left < 0);
}

static inline void symmetric_sample_after(int fetches)
{
    symmetric_fetches_left = fetches;
}

/* A symmetric address in the form that messages carry. */
struct location {
    uint64_t segment;
    uint64_t offset;
};

/* The only segment that an address could lie in. It has no branch, so that globals are as fast as
 * the heap. */
ALWAYS_INLINE const struct segment *segment_for(const void *address)
{
    const struct segment *segment = &segments[SEGMENT_HEAP];
    segment += (uintptr_t)address - (uintptr_t)segment->base >= segment->reserved;
    __asm__("" : "+r"(segment)); /* or GCC repeats the selection for each use */
    return segment;
}

ALWAYS_INLINE bool segment_holds(const struct segment *segment, size_t offset, size_t size)
{
    size_t end;
    return !__builtin_add_overflow(offset, size, &end) && end <= segment_size(segment);
}

/* An address as its segment and offset, so that a fast path looks it up only once. Unlike a
 * location, it cannot be sent to another PE. */
struct site {
    const struct segment *segment;
    size_t offset;
};

ALWAYS_INLINE struct site site_of(const void *address)
{
    const struct segment *segment = segment_for(address);
    return (struct site){segment, (uintptr_t)address - (uintptr_t)segment->base};
}

ALWAYS_INLINE struct location symmetric_locate(const void *address)
{
    struct site site = site_of(address);
    return (struct location){(uint64_t)(site.segment - segments), site.offset};
}

ALWAYS_INLINE void *symmetric_map_among(unsigned n_pes, int pe, struct site site, size_t size)
{
    if (UNLIKELY((unsigned)pe >= n_pes || !segment_holds(site.segment, site.offset, size)))
        return NULL;
    char *copy = site.segment->copies[pe];
    return LIKELY(copy) ? copy + site.offset : NULL;
}

/* Where this process can load and store `pe`'s copy of a range. NULL if it cannot, or if the PE
 * or the range is bad. */
ALWAYS_INLINE void *symmetric_map(int pe, const void *address, size_t size)
{
    return symmetric_map_among((unsigned)topology()->n_pes, pe, site_of(address), size);
}

/* symmetric_map for a fast path. It is also NULL while the fast paths are closed, so the caller
 * needs no separate test for that. */
ALWAYS_INLINE void *site_map_fast(int pe, struct site site, size_t size)
{
    /* Relaxed: both paths are correct, and a stale bound only delays a count. */
    return symmetric_map_among(atomic_load_explicit(&symmetric_fast_pes, memory_order_relaxed), pe,
                               site, size);
}

ALWAYS_INLINE void *symmetric_map_fast(int pe, const void *address, size_t size)
{
    return site_map_fast(pe, site_of(address), size);
}

/* site_map_fast for a get or a fetching atomic. Also NULL for a call that is to be sampled, and
 * while a batch session is open, so that the slow path drains the session first. */
ALWAYS_INLINE void *site_map_fast_to_fetch(int pe, struct site site, size_t size)
{
    if (symmetric_count_fetch())
        return NULL;
    /* Relaxed: a fetch that must follow a session's operations is already ordered after them. */
    return symmetric_map_among(atomic_load_explicit(&symmetric_fetch_pes, memory_order_relaxed), pe,
                               site, size);
}

ALWAYS_INLINE void *symmetric_map_fast_to_fetch(int pe, const void *address, size_t size)
{
    return site_map_fast_to_fetch(pe, site_of(address), size);
}

static inline bool symmetric_fast_paths_closed(void)
{
    return !atomic_load_explicit(&symmetric_fast_pes, memory_order_relaxed);
}

static inline bool symmetric_fetch_is_sampled(void)
{
    return symmetric_fetches_left < 0;
}

/* Returns a count that has changed since the last call if any thread has issued a put or a posted
 * atomic. The fast paths count nothing, so this closes them. The next write then takes the slow
 * path and calls symmetric_note_write, which counts it and opens them again. */
unsigned symmetric_count_writes(void);
void symmetric_note_write(void);

/* They stay closed outside a job, and in one whose accesses are checked or counted. */
void symmetric_set_fast_paths(bool open);

/* Sends gets and fetching atomics to the slow path, or stops doing so. */
void symmetric_divert_fetches(bool divert);

/* Such as "heap+0x40", or a variable's name. */
void symmetric_describe(char *text, size_t size, const void *address);

/* As symmetric_map, for a location that came in a message. */
void *symmetric_resolve(int pe, struct location at, size_t size);

/* PEAL_OK, or what is wrong: STATE, PE, OVERFLOW or ADDRESS. An empty range may be anywhere. */
ALWAYS_INLINE peal_status symmetric_check_segment(int pe, const void *address, size_t size)
{
    if (!topology_has_pe(pe))
        return topology()->n_pes ? PEAL_ERR_PE : PEAL_ERR_STATE;
    if (size > PTRDIFF_MAX)
        return PEAL_ERR_OVERFLOW;
    struct site site = site_of(address);
    return !size || segment_holds(site.segment, site.offset, size) ? PEAL_OK : PEAL_ERR_ADDRESS;
}

#endif
