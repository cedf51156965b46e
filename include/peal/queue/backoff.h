/* Installed only for kernels to compile, and may change in any release. Include peal/queue_cuda.h.
 *
 * How the queue protocol's threads wait and contend: CPU threads sleep and are woken, and GPU
 * threads poll. */
#ifndef PEAL_QUEUE_BACKOFF_H
#define PEAL_QUEUE_BACKOFF_H

#include <peal/queue/layout.h>

/* One wait. `now` is the time of its latest poll. */
struct pealq_waiter {
    uint64_t since, now, deadline;
    uint32_t steps;
    bool extended; /* pealq_is_late has extended the deadline */
};

#ifdef __CUDACC__

/* Reading the completion queue crosses the bus, so only the thread that reaps reads it. */
#define PEALQ_CQ_IS_LOCAL 0

struct pealq_wakeups {
    uint32_t count;
};

PEALQ_FUNCTION uint64_t pealq_now(void)
{
    uint64_t nanoseconds;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
    return nanoseconds;
}

PEALQ_FUNCTION uint32_t pealq_thread_number(void)
{
    uint32_t block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    return ((block * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * blockDim.x +
           threadIdx.x;
}

/* With `warp_tickets`, the active lanes that use the same queue take consecutive tickets in one
 * atomic operation. The warp barriers extend the leader's acquire and release to the others. */
PEALQ_FUNCTION uint32_t pealq_take_ticket(struct pealq *queue)
{
    if (!queue->warp_tickets)
        return PEALQ_APPLY(fetch_add, &queue->tickets, 1, acq_rel);
    uint32_t lanes = __match_any_sync(__activemask(), (unsigned long long)queue), below, first = 0;
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(below));
    uint32_t rank = (uint32_t)__popc(lanes & below);
    __syncwarp(lanes);
    if (rank == 0)
        first = PEALQ_APPLY(fetch_add, &queue->tickets, (uint32_t)__popc(lanes), acq_rel);
    __syncwarp(lanes);
    return __shfl_sync(lanes, first, (int)PEALQ_LOWEST_BIT(lanes)) + rank;
}

PEALQ_FUNCTION void pealq_back_off(struct pealq_waiter *waiter, uint32_t max_doublings)
{
    __nanosleep(64U << waiter->steps);
    waiter->steps += waiter->steps < max_doublings;
}

PEALQ_FUNCTION void pealq_await_completion(struct pealq *, struct pealq_record *,
                                           struct pealq_waiter *waiter)
{
    pealq_back_off(waiter, 7);
}

/* Longer, since a whole GPU's threads may be waiting here. */
PEALQ_FUNCTION void pealq_await_room(struct pealq *, struct pealq_waiter *waiter)
{
    pealq_back_off(waiter, 12);
}

/* Those that wait for room poll, and so have the same chance as a newcomer. */
PEALQ_FUNCTION bool pealq_room_is_wanted(struct pealq *)
{
    return false;
}

PEALQ_FUNCTION void pealq_give_way(struct pealq *)
{
}

PEALQ_FUNCTION void pealq_wake_controller(struct pealq *)
{
}

PEALQ_FUNCTION void pealq_wake_for_room(struct pealq *)
{
}

PEALQ_FUNCTION void pealq_wake_later(struct pealq_wakeups *, struct pealq_record *)
{
}

PEALQ_FUNCTION void pealq_wake_owners(struct pealq_wakeups *)
{
}

#else

#define PEALQ_CQ_IS_LOCAL 1

/* Owners are woken only after the reaping, since a woken one may preempt the reaper. */
struct pealq_wakeups {
    uint32_t count;
    struct pealq_record *records[64];
};

PEALQ_FUNCTION uint32_t pealq_take_ticket(struct pealq *queue)
{
    return PEALQ_APPLY(fetch_add, &queue->tickets, 1, acq_rel);
}

/* These are in the library. Each pealq_await_ call waits a little, and may return early. */
uint64_t pealq_now(void);
uint32_t pealq_thread_number(void);
void pealq_await_completion(struct pealq *queue, struct pealq_record *record,
                            struct pealq_waiter *waiter);
void pealq_await_room(struct pealq *queue, struct pealq_waiter *waiter);
bool pealq_room_is_wanted(struct pealq *queue);
void pealq_give_way(struct pealq *queue);
void pealq_wake_controller(struct pealq *queue);
void pealq_wake_for_room(struct pealq *queue);
void pealq_wake_later(struct pealq_wakeups *wakeups, struct pealq_record *record);
void pealq_wake_owners(struct pealq_wakeups *wakeups);

#endif

#endif
