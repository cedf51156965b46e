#include "base/lock.h"

#include <sched.h>

#include "base/cpu.h"

void lock_contend(struct lock *lock)
{
    /* The holder may be off its core, and may need this one. */
    for (unsigned spins = 0;
         atomic_load_explicit(&lock->held, memory_order_relaxed) || !lock_try(lock); spins++) {
        if (spins < 64)
            cpu_relax();
        else
            sched_yield();
    }
}
