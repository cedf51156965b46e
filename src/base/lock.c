#include "base/lock.h"

#include <sched.h>

#include "base/cpu.h"

void lock_contend(struct lock *lock)
{
    /* Test and test-and-set: the relaxed load only avoids futile exchanges. We soon yield, since
     * the holder may be waiting for this core. */
    for (unsigned spins = 0;
         atomic_load_explicit(&lock->held, memory_order_relaxed) || !lock_try(lock); spins++) {
        if (spins < 64)
            cpu_relax();
        else
            sched_yield();
    }
}
