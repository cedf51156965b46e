/* An event count: threads sleep on it until a condition may have changed. A waiter prepares, tests
 * its condition again, then waits. It may lie in memory shared between processes. */
#ifndef PEAL_BASE_EVENT_COUNT_H
#define PEAL_BASE_EVENT_COUNT_H

#include <stdatomic.h>
#include <stdint.h>

#include "base/compiler.h"

struct event_count {
    _Atomic uint32_t state; /* twice the number of wake-ups, plus 1 while anyone has prepared */
};

/* Returns the key for event_count_wait, which is never 0. */
uint32_t event_count_prepare_wait(struct event_count *event);

/* Returns at once if there has been a notification since the key was taken. */
void event_count_wait(struct event_count *event, uint32_t key, uint64_t timeout_ns);

/* For the inline functions below. */
void event_count_wake(struct event_count *event, uint32_t key);

/* For a caller that has issued a full fence since it made the condition true. */
static inline void event_count_notify_fenced(struct event_count *event)
{
    uint32_t state = atomic_load_explicit(&event->state, memory_order_relaxed);
    if (UNLIKELY(state & 1))
        event_count_wake(event, state);
}

static inline void event_count_notify(struct event_count *event)
{
    /* Pairs with the fence in event_count_prepare_wait: the waiter sees the condition, or we see
     * the waiter. */
    atomic_thread_fence(memory_order_seq_cst);
    event_count_notify_fenced(event);
}

#endif
