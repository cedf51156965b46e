/* Handler-safe locks. A thread that holds one runs no handlers, so none can find it taken by the
 * code that it interrupted. */
#include "api/gasnet/client.h"
#include "base/lock.h"
#include "base/log.h"

struct safe_lock {
    struct lock lock;          /* taken only if the client is threaded */
    const void *_Atomic owner; /* relaxed: a thread only asks whether it is the owner itself */
} __attribute__((may_alias));

_Static_assert(sizeof(struct safe_lock) <= sizeof(gex_HSL_t), "the client allocates it");

ALWAYS_INLINE struct safe_lock *require_lock(const char *routine, gex_HSL_t *lock)
{
    if (UNLIKELY(!lock))
        log_fatal("%s: the lock is NULL", routine);
    return (struct safe_lock *)lock;
}

ALWAYS_INLINE const void *owner_of(const struct safe_lock *lock)
{
    return atomic_load_explicit(&lock->owner, memory_order_relaxed);
}

/* Threads may use a lock before the client says whether it has any. */
ALWAYS_INLINE bool is_shared(void)
{
    return !client_is_running() || am_is_threaded();
}

ALWAYS_INLINE bool take(const char *routine, gex_HSL_t *handle, bool may_block)
{
    struct safe_lock *lock = require_lock(routine, handle);
    if (UNLIKELY(owner_of(lock) == am_thread_id()))
        log_fatal("%s: this thread holds the lock already", routine);
    if (is_shared() && !lock_take(&lock->lock, may_block))
        return false;
    atomic_store_explicit(&lock->owner, am_thread_id(), memory_order_relaxed);
    am_disable_handlers();
    return true;
}

void gex_HSL_Init(gex_HSL_t *lock)
{
    memset(require_lock(__func__, lock), 0, sizeof *lock);
}

void gex_HSL_Destroy(gex_HSL_t *lock)
{
    if (owner_of(require_lock(__func__, lock)))
        log_fatal("%s: the lock is held", __func__);
}

void gex_HSL_Lock(gex_HSL_t *lock)
{
    take(__func__, lock, true);
}

int gex_HSL_Trylock(gex_HSL_t *lock)
{
    return take(__func__, lock, false) ? GASNET_OK : GASNET_ERR_NOT_READY;
}

void gex_HSL_Unlock(gex_HSL_t *handle)
{
    struct safe_lock *lock = require_lock(__func__, handle);
    if (UNLIKELY(owner_of(lock) != am_thread_id()))
        log_fatal("%s: this thread does not hold the lock", __func__);
    am_enable_handlers();
    atomic_store_explicit(&lock->owner, NULL, memory_order_relaxed);
    lock_release(&lock->lock);
}
