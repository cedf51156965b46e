/* The segment: one block of the symmetric heap. A program names another PE's part by that PE's own
 * address, which we translate to this PE's symmetric one. */
#ifndef PEAL_API_GASNET_SEGMENT_H
#define PEAL_API_GASNET_SEGMENT_H

#include "api/gasnet/client.h"

struct segment_part {
    char *base;
    size_t size;  /* 0 until it is attached */
    char *mapped; /* in this process; NULL on another host */
};

struct gex_impl_segment {
    struct segment_part *parts; /* for each PE */
    char *own;
    const void *cdata;
};

extern HIDDEN struct gex_impl_segment the_segment;

/* Collective. */
void segment_agree_on_limit(const char *routine);

COLD _Noreturn void fail_outside_segment(const char *routine, int pe, const void *address,
                                         size_t size);

/* The offset of a range, not empty, in a PE's part. */
ALWAYS_INLINE size_t require_in_segment(const char *routine, int pe, const void *address,
                                        size_t size)
{
    const struct segment_part *part = &the_segment.parts[pe];
    size_t offset = (uintptr_t)address - (uintptr_t)part->base;
    if (UNLIKELY(offset > part->size || size > part->size - offset))
        fail_outside_segment(routine, pe, address, size);
    return offset;
}

#endif
