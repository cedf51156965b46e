/* Tells a caller when its one-sided operations are complete, and queues its callbacks. */
#ifndef PEAL_RMA_COMPLETION_H
#define PEAL_RMA_COMPLETION_H

#include <peal.h>
#include <stdatomic.h>
#include <stdbool.h>

/* Counts the operations of one call. The caller starts `pending` at 1 and calls completion_release
 * after its last operation, so that the count cannot reach 0 early. */
struct completion {
    atomic_size_t pending;
    _Atomic peal_status status; /* relaxed: `pending` publishes it */
    /* Unless NULL, this is queued when `pending` reaches 0. It may run the program's code. */
    void (*callback)(struct completion *completion);
    struct completion *next;
};

/* For one more operation. Relaxed, since the caller's own count keeps the completion pending. */
static inline void completion_retain(struct completion *completion)
{
    atomic_fetch_add_explicit(&completion->pending, 1, memory_order_relaxed);
}

void completion_release(struct completion *completion);

static inline bool completion_is_done(const struct completion *completion)
{
    /* Acquire pairs with completion_release, so that the fetched data and the status are there. */
    return !atomic_load_explicit(&completion->pending, memory_order_acquire);
}

static inline void completion_fail(struct completion *completion, peal_status status)
{
    atomic_store_explicit(&completion->status, status, memory_order_relaxed);
}

static inline peal_status completion_status(const struct completion *completion)
{
    return atomic_load_explicit(&completion->status, memory_order_relaxed);
}

/* Runs the queued callbacks, on one of the program's threads. True if there were any. */
bool completion_run_callbacks(void);

#endif
