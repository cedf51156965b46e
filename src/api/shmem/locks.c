/* OpenSHMEM: distributed locks. */
#include "api/shmem/require.h"
#include "api/shmem/routine.h"
#include "rma/mcs_lock.h"

ROUTINE(void, shmem_set_lock, long *lock)
{
    require_word(CALLER, "lock", lock, sizeof *lock, topology()->pe);
    mcs_lock_acquire(CALLER, lock);
}

ROUTINE(int, shmem_test_lock, long *lock)
{
    require_word(CALLER, "lock", lock, sizeof *lock, topology()->pe);
    return !mcs_lock_try(CALLER, lock);
}

ROUTINE(void, shmem_clear_lock, long *lock)
{
    require_word(CALLER, "lock", lock, sizeof *lock, topology()->pe);
    if (!mcs_lock_release(CALLER, lock))
        log_fatal("%s: lock %p is not held by this PE", CALLER, (void *)lock);
}
