/* A spin lock for short sections, free when zeroed. Uncontended, it costs one exchange. */
#ifndef PEAL_BASE_LOCK_H
#define PEAL_BASE_LOCK_H

#include <stdatomic.h>
#include <stdbool.h>

#include "base/compiler.h"

struct lock {
    atomic_bool held;
};

void lock_contend(struct lock *lock);

static inline bool lock_try(struct lock *lock)
{
    /* Acquire pairs with lock_release, so we see what the last holder wrote. */
    return !atomic_exchange_explicit(&lock->held, true, memory_order_acquire);
}

static inline void lock_acquire(struct lock *lock)
{
    if (UNLIKELY(!lock_try(lock)))
        lock_contend(lock);
}

/* Waits for the lock only if `may_block`. Returns whether it now holds it. */
static inline bool lock_take(struct lock *lock, bool may_block)
{
    if (may_block)
        lock_acquire(lock);
    return may_block || lock_try(lock);
}

static inline void lock_release(struct lock *lock)
{
    atomic_store_explicit(&lock->held, false, memory_order_release);
}

#endif
