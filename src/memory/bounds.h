/* Under PEAL_CHECK, checks that each access lies within one live allocation or one variable. */
#ifndef PEAL_MEMORY_BOUNDS_H
#define PEAL_MEMORY_BOUNDS_H

#include <peal.h>
#include <stdbool.h>

#include "base/compiler.h"

extern HIDDEN bool bounds_checked;

ALWAYS_INLINE bool bounds_enabled(void)
{
    return UNLIKELY(bounds_checked);
}

void bounds_open(bool enabled);
void bounds_close(void);

/* The heap reports each block by its offset, with the size that the program asked for. A freed
 * block stays on record until bounds_forget, so that a use after free can be reported. Call
 * bounds_note_freed only if bounds_enabled(); the other two test that themselves. */
void bounds_note_allocated(size_t offset, size_t size);
void bounds_note_freed(size_t offset);
void bounds_forget(size_t offset);

/* As symmetric_check_segment. Under PEAL_CHECK it also returns PEAL_ERR_RANGE for a range that is
 * out of bounds. */
peal_status symmetric_check(int pe, const void *address, size_t size);

/* Whether a range is in bounds. An empty range is, and so is one outside symmetric memory.
 * bounds_enforce ends the job if it is not. */
bool bounds_hold(const void *address, size_t size);
void bounds_enforce(const char *routine, const char *name, const void *address, size_t size);

/* bounds_enforce, if PEAL_CHECK is on. `name` is the argument's name, for the message. */
static inline void bounds_require(const char *routine, const char *name, const void *address,
                                  size_t size)
{
    if (bounds_enabled())
        bounds_enforce(routine, name, address, size);
}

#endif
