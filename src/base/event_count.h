/* Where threads sleep until something happens; it may lie in memory shared between processes.
 * A sleeper arms the bell, checks its condition again, then sleeps. */
#ifndef PEAL_BASE_EVENT_COUNT_H
#define PEAL_BASE_EVENT_COUNT_H

#include <stdatomic.h>
#include <stdint.h>

#include "base/compiler.h"

struct event_count {
    _Atomic uint32_t state; /* twice the number of rings, plus 1 while armed */
};

/* Returns the ticket for event_count_wait. */
uint32_t event_count_prepare_wait(struct event_count *event);

/* Returns at once if the bell has rung since the ticket was taken. */
void event_count_wait(struct event_count *event, uint32_t ticket, uint64_t most_ns);

void event_count_wake(struct event_count *event, uint32_t armed_state);

/* For a caller that has issued a full fence since it made the condition true. */
static inline void event_count_notify_fenced(struct event_count *event)
{
    uint32_t state = atomic_load_explicit(&event->state, memory_order_relaxed);
    if (UNLIKELY(state & 1))
        event_count_wake(event, state);
}

static inline void event_count_notify(struct event_count *event)
{
    /* Pairs with the fence in event_count_prepare_wait: the sleeper sees the condition, or we see
     * the sleeper. */
    atomic_thread_fence(memory_order_seq_cst);
    event_count_notify_fenced(event);
}

#endif
