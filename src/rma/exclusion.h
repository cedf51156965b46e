/* Keeps direct atomics exact on memory that its owner also updates with plain instructions.
 *
 * The owner does so only in a plain section. A thread that is about to use an atomic in a guarded
 * range first claims the range's PE: it waits for that PE's plain sections to end, and no further
 * one begins until the thread releases its claims. */
#ifndef PEAL_RMA_EXCLUSION_H
#define PEAL_RMA_EXCLUSION_H

#include <stdbool.h>
#include <stddef.h>

#include "base/intervals.h"
#include "memory/symmetric.h"

#define EXCLUSION_SLOTS MAX_INTERVALS

/* A range is offsets in a segment, or addresses in this PE's private memory. */
enum {
    EXCLUSION_PRIVATE = SEGMENT_COUNT,
    EXCLUSION_SPACES
};

/* After regions_open, and before regions_close. Closing cancels every thread's claims. */
void exclusion_open(void);
void exclusion_close(void);

/* Gives the bounds, in one space, of `size` bytes of this PE's memory: UINT64_MAX and 0 if there
 * are none there. A range is cut off at the end of its segment. */
void exclusion_bounds(unsigned space, const void *memory, size_t size, uint64_t *start,
                      uint64_t *end);

/* Guards a range. In a segment, every PE gives the same slot and bounds, which cover all their own.
 * After the next barrier, every atomic in the range takes a claim. */
void exclusion_set_range(unsigned slot, unsigned space, uint64_t start, uint64_t end);
void exclusion_unguard(unsigned slot);

/* Begins a plain section, which must not wait or run the program's code. False if this PE is
 * claimed: then the caller must use atomics, and has nothing to end. */
bool exclusion_begin_plain(void);
void exclusion_end_plain(void);

/* Gives up the calling thread's claims. Its next atomic in a guarded range claims again. */
void exclusion_release_claims(void);

/* ---- For the code that applies direct atomics ---- */

/* False if no atomic at this symmetric address needs a claim, on any PE. */
ALWAYS_INLINE bool exclusion_in_hull(struct site site)
{
    const struct guarded_range *hull = &site.segment->guarded;
    /* Relaxed: a barrier follows exclusion_set_range. While another range comes or goes, the old
     * and the new value of each bound both enclose the ranges that stay. */
    return UNLIKELY(site.offset < atomic_load_explicit(&hull->end, memory_order_relaxed)) &&
           site.offset >= atomic_load_explicit(&hull->start, memory_order_relaxed);
}

/* Claims a local PE for this thread if the word is guarded. `address` is this PE's own for the
 * word, and may be private if `pe` is this PE. It makes no progress while it waits. */
void exclusion_claim_word(int pe, const void *address);

/* Call before an atomic on a local PE's symmetric word. */
ALWAYS_INLINE void exclusion_before_atomic(int pe, const void *address)
{
    if (UNLIKELY(exclusion_in_hull(site_of(address))))
        exclusion_claim_word(pe, address);
}

/* For atomics that this PE applies for others. The thread that serves them may never reach a
 * barrier, so it claims this PE only while it applies them. */
bool exclusion_guards_any(void);
bool exclusion_guards(const void *address);
void exclusion_begin_serving(void);
void exclusion_end_serving(void);

#endif
