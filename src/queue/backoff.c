/* How CPU threads wait on a queue: spin briefly, yield, then sleep until woken one by one. The
 * job's wait does not fit: there may be no job, and its event count wakes every sleeper. */
#include "queue/backoff.h"

#include <linux/futex.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/cpu.h"
#include "base/yield.h"
#include "queue/explain.h"

#define SPIN_TIME (4 * MICROSECOND)
#define YIELD_TIME (50 * MICROSECOND)
#define YIELDS 8 /* at least, since one may outlast YIELD_TIME */
#define MAX_SLEEP (250 * MILLISECOND)
#define GIVE_WAY_EVERY (100 * MICROSECOND)

uint64_t pealq_now(void)
{
    return clock_now();
}

uint32_t pealq_thread_number(void)
{
    static _Atomic uint32_t threads;
    static THREAD_LOCAL uint32_t number;
    if (UNLIKELY(!number))
        number = PEALQ_APPLY(fetch_add, &threads, 1, relaxed) + 1;
    return number;
}

bool backoff_yield(struct pealq_waiter *waiter, const pealq_atomic32 *tickets)
{
    if ((waiter->now - waiter->since > YIELD_TIME && waiter->steps >= YIELDS) ||
        !yield_try(waiter->now, tickets))
        return false;
    waiter->steps++;
    return true;
}

/* Spinning is of use only while the controller has a core. */
static bool stay_awake(const peal_queue *queue, struct pealq_waiter *waiter)
{
    if (waiter->now - waiter->since >= SPIN_TIME ||
        atomic_load_explicit(&queue->emulator_yielded, memory_order_relaxed))
        return backoff_yield(waiter, &queue->state.tickets);
    cpu_relax();
    return true;
}

/* Past the deadline the subtraction wraps to MAX_SLEEP. That happens only when the CQE has been
 * posted, so a reaper is about to wake this thread. */
static void futex_sleep(peal_queue *queue, enum awaited awaited, _Atomic uint32_t *word,
                        uint32_t value, const struct pealq_waiter *waiter)
{
    struct timespec longest = {0, (long)size_min(waiter->deadline - waiter->now, MAX_SLEEP)};
    explain_sleep(queue->device, awaited, waiter);
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, &longest, NULL, 0);
    wait_outside_end();
}

static void futex_wake_one(_Atomic uint32_t *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
}

static void join_sleepers(peal_queue *queue)
{
    PEALQ_APPLY(fetch_add, &queue->sleepers, 1, seq_cst);
    /* The fence in this call pairs with the one in backoff_serve_sleepers: either the controller
     * sees a sleeper, or the reap below sees its completions. */
    event_count_notify(&queue->first_sleeper);
    pealq_reap(&queue->state);
}

void backoff_serve_sleepers(peal_queue *queue)
{
    atomic_thread_fence(memory_order_seq_cst);
    if (atomic_load_explicit(&queue->sleepers, memory_order_relaxed))
        pealq_reap(&queue->state);
}

void pealq_await_completion(struct pealq *state, struct pealq_record *record,
                            struct pealq_waiter *waiter)
{
    peal_queue *queue = (peal_queue *)state;
    if (stay_awake(queue, waiter))
        return;
    join_sleepers(queue);
    uint32_t in_flight = pealq_at_stage(PEALQ_LOAD(&record->state, relaxed), PEALQ_IN_FLIGHT);
    uint32_t sleeping = pealq_at_stage(in_flight, PEALQ_SLEEPING);
    /* Races with the exchange in pealq_deliver: either this fails, or the reaper wakes us. */
    if (PEALQ_COMPARE_EXCHANGE(&record->state, &in_flight, sleeping)) {
        futex_sleep(queue, AWAITED_COMPLETION, &record->state, sleeping, waiter);
        PEALQ_COMPARE_EXCHANGE(&record->state, &sleeping, in_flight);
    }
    PEALQ_APPLY(fetch_sub, &queue->sleepers, 1, seq_cst);
}

void pealq_wake_later(struct pealq_wakeups *wakeups, struct pealq_record *record)
{
    if (wakeups->count == COUNT_OF(wakeups->records))
        pealq_wake_owners(wakeups);
    wakeups->records[wakeups->count++] = record;
}

void pealq_wake_owners(struct pealq_wakeups *wakeups)
{
    for (uint32_t i = 0; i < wakeups->count; i++)
        futex_wake_one(&wakeups->records[i]->state);
    wakeups->count = 0;
}

static bool has_room_for(const struct pealq *state, int commands)
{
    for (uint32_t id = 0; id < state->depth && commands > 0; id += 32)
        commands -= __builtin_popcount(PEALQ_LOAD(&state->vacant[id / 32], seq_cst));
    return commands <= 0;
}

/* Sleepers are woken one at a time, and each wakes the next if there is room for both. A wake-up
 * may have found no sleeper, so each thread clears `room_wake_pending` both before it sleeps and
 * after. The accesses are sequentially consistent, to pair with the fence in pealq_wake_for_room:
 * we see the freed identifier, or that thread sees a sleeper. */
static void sleep_for_room(peal_queue *queue, const struct pealq_waiter *waiter,
                           bool even_with_room)
{
    uint32_t seen = PEALQ_LOAD(&queue->room_futex, seq_cst);
    PEALQ_APPLY(fetch_add, &queue->room_sleepers, 1, seq_cst);
    PEALQ_STORE(&queue->room_wake_pending, false, seq_cst);
    join_sleepers(queue);
    if (even_with_room || !has_room_for(&queue->state, 1))
        futex_sleep(queue, AWAITED_ROOM, &queue->room_futex, seen, waiter);
    PEALQ_APPLY(fetch_sub, &queue->sleepers, 1, seq_cst);
    PEALQ_APPLY(fetch_sub, &queue->room_sleepers, 1, seq_cst);
    PEALQ_STORE(&queue->room_wake_pending, false, seq_cst);
    if (has_room_for(&queue->state, 2))
        pealq_wake_for_room(&queue->state);
}

/* Sleeps at once: a full queue has work enough for the controller, and whoever holds an identifier
 * needs the core more. */
void pealq_await_room(struct pealq *state, struct pealq_waiter *waiter)
{
    sleep_for_room((peal_queue *)state, waiter, false);
}

/* Relaxed: a caller that must not miss a sleeper makes a fence first. */
bool pealq_room_is_wanted(struct pealq *state)
{
    return atomic_load_explicit(&((peal_queue *)state)->room_sleepers, memory_order_relaxed);
}

/* A running thread reclaims the identifier that it freed before the sleeper that it woke can. That
 * is fast, but would starve the sleeper, so now and then a running thread sleeps too. */
void pealq_give_way(struct pealq *state)
{
    peal_queue *queue = (peal_queue *)state;
    uint64_t last = PEALQ_LOAD(&queue->gave_way, relaxed), now = clock_now();
    if (now - last > GIVE_WAY_EVERY &&
        atomic_compare_exchange_strong_explicit(&queue->gave_way, &last, now, memory_order_relaxed,
                                                memory_order_relaxed)) {
        struct pealq_waiter waiter = pealq_begin_wait(now, now + MILLISECOND);
        sleep_for_room(queue, &waiter, true);
    }
}

void pealq_wake_for_room(struct pealq *state)
{
    peal_queue *queue = (peal_queue *)state;
    atomic_thread_fence(memory_order_seq_cst); /* pairs with join_sleepers */
    if (UNLIKELY(pealq_room_is_wanted(state)) && !PEALQ_LOAD(&queue->room_wake_pending, relaxed) &&
        !PEALQ_APPLY(exchange, &queue->room_wake_pending, true, acq_rel)) {
        /* Release pairs with sleep_for_room: a thread that sees the new value clears the flag after
         * we set it, so the flag is never left set with no wake-up on its way. */
        PEALQ_APPLY(fetch_add, &queue->room_futex, 1, release);
        futex_wake_one(&queue->room_futex);
    }
}

void pealq_wake_controller(struct pealq *state)
{
    peal_queue *queue = (peal_queue *)state;
    atomic_thread_fence(memory_order_seq_cst); /* pairs with the one in sleep_until_work */
    if (atomic_load_explicit(&queue->emulator_asleep, memory_order_relaxed) &&
        PEALQ_APPLY(exchange, &queue->emulator_asleep, false, relaxed))
        eventfd_write(queue->wake_fd, 1);
}
