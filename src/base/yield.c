#include "base/yield.h"

#include <sched.h>

#include "base/clock.h"
#include "base/compiler.h"

#define SLOW_YIELD MILLISECOND
#define BUSY_PACE (50 * MICROSECOND) /* between commands */

/* Relaxed: it is only a hint. */
static uint32_t count(const _Atomic uint32_t *commands)
{
    return commands ? atomic_load_explicit(commands, memory_order_relaxed) : 0;
}

bool yield_try(uint64_t now, const _Atomic uint32_t *commands)
{
    static THREAD_LOCAL uint64_t no_yield_until;
    if (now < no_yield_until)
        return false;
    uint32_t before = count(commands);
    sched_yield();
    uint64_t lost = clock_now() - now;
    if (lost > SLOW_YIELD && count(commands) - before < lost / BUSY_PACE)
        no_yield_until = now + 8 * size_min(lost, 4 * MILLISECOND);
    return true;
}
