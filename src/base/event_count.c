#include "base/event_count.h"

#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"

uint32_t event_count_prepare_wait(struct event_count *event)
{
    uint32_t key = atomic_fetch_or_explicit(&event->state, 1, memory_order_relaxed) | 1;
    /* Pairs with the fence in event_count_notify, so that no wake-up is lost. */
    atomic_thread_fence(memory_order_seq_cst);
    return key;
}

void event_count_wait(struct event_count *event, uint32_t key, uint64_t timeout_ns)
{
    struct timespec timeout = clock_timespec(timeout_ns);
    syscall(SYS_futex, &event->state, FUTEX_WAIT, key, &timeout, NULL, 0);
}

void event_count_wake(struct event_count *event, uint32_t key)
{
    /* Whoever clears the low bit wakes everyone, so a burst of notifications costs one system call.
     * Release pairs with the fence in event_count_prepare_wait: a waiter whose key comes after this
     * sees the condition. */
    if (atomic_compare_exchange_strong_explicit(&event->state, &key, key + 1, memory_order_release,
                                                memory_order_relaxed))
        syscall(SYS_futex, &event->state, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}
