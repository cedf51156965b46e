/* Where threads sleep until something happens; it may lie in memory shared between processes.
 * A sleeper arms the bell, checks its condition again, then sleeps. */
#ifndef PEAL_BASE_EVENT_COUNT_H
#define PEAL_BASE_EVENT_COUNT_H

#include <stdatomic.h>
#include <stdint.h>

#include "base/compiler.h"

struct bell {
    _Atomic uint32_t state; /* twice the number of rings, plus 1 while armed */
};

/* Returns the ticket for bell_sleep. */
uint32_t bell_arm(struct bell *bell);

/* Returns at once if the bell has rung since the ticket was taken. */
void bell_sleep(struct bell *bell, uint32_t ticket, uint64_t most_ns);

void bell_wake(struct bell *bell, uint32_t armed_state);

/* For a caller that has issued a full fence since it made the condition true. */
static inline void bell_ring_fenced(struct bell *bell)
{
    uint32_t state = atomic_load_explicit(&bell->state, memory_order_relaxed);
    if (UNLIKELY(state & 1))
        bell_wake(bell, state);
}

static inline void bell_ring(struct bell *bell)
{
    /* Pairs with the fence in bell_arm: the sleeper sees the condition, or we see the sleeper. */
    atomic_thread_fence(memory_order_seq_cst);
    bell_ring_fenced(bell);
}

#endif
