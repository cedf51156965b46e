/* PEAL_CHECK: a range of symmetric memory lies within one live allocation or one variable. */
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

/* When a job starts, and ends. */
void bounds_open(bool enabled);
void bounds_close(void);

/* The heap reports each block by its offset, with the size that was asked for. A freed block stays
 * known until it is forgotten, so that a late access can name it. These do nothing unless enabled.
 */
void bounds_note_allocated(size_t offset, size_t size);
void bounds_note_freed(size_t offset);
void bounds_forget(size_t offset);

/* symmetric_check_segment; and under PEAL_CHECK, PEAL_ERR_RANGE unless the bounds hold. */
peal_status symmetric_check(int pe, const void *address, size_t size);

/* True also of an empty range, and of memory that is not symmetric. */
bool bounds_hold(const void *address, size_t size);
void bounds_enforce(const char *routine, const char *name, const void *address, size_t size);

/* Under PEAL_CHECK, ends the job unless the bounds hold. `name` is the argument's. */
static inline void bounds_require(const char *routine, const char *name, const void *address,
                                  size_t size)
{
    if (bounds_enabled())
        bounds_enforce(routine, name, address, size);
}

#endif
