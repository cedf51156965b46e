/* PEAL_CHECK: a range of symmetric memory lies within one live allocation or one variable. */
#ifndef PEAL_MEMORY_BOUNDS_H
#define PEAL_MEMORY_BOUNDS_H

#include <stdbool.h>

#include "base/compiler.h"

extern HIDDEN bool bounds_checked;

ALWAYS_INLINE bool bounds_enabled(void)
{
    return UNLIKELY(bounds_checked);
}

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
