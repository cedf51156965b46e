#include "base/event_count.h"

#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"

uint32_t event_count_prepare_wait(struct event_count *event)
{
    uint32_t ticket = atomic_fetch_or(&event->state, 1) | 1;
    atomic_thread_fence(memory_order_seq_cst);
    return ticket;
}

void event_count_wait(struct event_count *event, uint32_t ticket, uint64_t most_ns)
{
    struct timespec most = {(time_t)(most_ns / SECOND), (long)(most_ns % SECOND)};
    syscall(SYS_futex, &event->state, FUTEX_WAIT, ticket, &most, NULL, 0);
}

void event_count_wake(struct event_count *event, uint32_t armed_state)
{
    /* Whoever disarms the bell wakes everyone, so a burst of rings costs one system call. */
    if (atomic_compare_exchange_strong(&event->state, &armed_state, armed_state + 1))
        syscall(SYS_futex, &event->state, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}
