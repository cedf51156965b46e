/* Installed only for kernels to compile, and may change in any release. Include peal/queue_cuda.h.
 *
 * The queue protocol, for CPU and GPU threads: identifiers, tickets, the tail and the head.
 *
 * A command takes an identifier, and then a ticket, which is its position in the submission queue.
 * The ticket's slot is always free: there are fewer identifiers than slots, so of any depth + 1
 * consecutive tickets one has completed, and a controller fetches in order. So no thread waits
 * while it holds a slot, and one that times out leaves no gap.
 *
 * Doorbell writes are combined. A thread that wants the tail or the head advanced increments its
 * combining counter. The thread that finds it 0 becomes the combiner, and advances the index for
 * every thread that arrives before it finishes. */
#ifndef PEAL_QUEUE_RINGS_H
#define PEAL_QUEUE_RINGS_H

#include <peal/queue/backoff.h>
#include <string.h>

/* ---- Identifiers ---- */

PEALQ_FUNCTION uint32_t pealq_stage(uint32_t state)
{
    return state & PEALQ_STAGE;
}

PEALQ_FUNCTION uint32_t pealq_at_stage(uint32_t state, uint32_t stage)
{
    return state - pealq_stage(state) + stage;
}

PEALQ_FUNCTION bool pealq_in_flight(uint32_t state)
{
    return pealq_stage(state) != PEALQ_VACANT && pealq_stage(state) != PEALQ_DONE;
}

PEALQ_FUNCTION uint32_t pealq_opcode_of(uint64_t action)
{
    return (uint32_t)(action & 3);
}

/* Each thread starts at a bit of its own, so threads seldom collide. */
PEALQ_FUNCTION bool pealq_claim(struct pealq *queue, uint32_t *id)
{
    uint32_t start = pealq_thread_number() % queue->depth, words = (queue->depth + 31) / 32;
    for (uint32_t word = start / 32, left = words; left; left--) {
        uint32_t bits = PEALQ_LOAD(&queue->vacant[word], relaxed);
        while (bits) {
            uint32_t onward = bits & (~0U << start % 32);
            uint32_t bit = PEALQ_LOWEST_BIT(onward ? onward : bits);
            uint32_t others = ~(1U << bit);
            /* Acquire pairs with pealq_vacate: the record's last use is over. */
            bits = PEALQ_APPLY(fetch_and, &queue->vacant[word], others, acquire);
            PEALQ_KEEP(others);
            if (bits >> bit & 1) {
                *id = word * 32 + bit;
                return true;
            }
        }
        word = word + 1 < words ? word + 1 : 0;
    }
    return false;
}

/* Each release puts this use of the record, and of its memory, before what another thread does
 * next. The first pairs with pealq_touches, and the second with pealq_claim. */
PEALQ_FUNCTION void pealq_vacate(struct pealq *queue, uint32_t id, uint32_t state)
{
    PEALQ_STORE(&queue->records[id].state, pealq_at_stage(state, PEALQ_VACANT), release);
    PEALQ_APPLY(fetch_or, &queue->vacant[id / 32], 1U << id % 32, release);
    pealq_wake_for_room(queue);
}

/* ---- Combining ---- */

/* True if this thread becomes the combiner. Release and acquire, here and in pealq_combine_leave,
 * pass each arriving thread's writes to the combiner, and the combiner's to the next one. */
PEALQ_FUNCTION bool pealq_combine_enter(pealq_atomic32 *counter)
{
    return PEALQ_APPLY(fetch_add, counter, 1, acq_rel) == 0;
}

/* Returns how many threads have arrived meanwhile. At 0 this thread is no longer the combiner. */
PEALQ_FUNCTION uint32_t pealq_combine_leave(pealq_atomic32 *counter, uint32_t served)
{
    return PEALQ_APPLY(fetch_sub, counter, served, acq_rel) - served;
}

/* Adds to a count that only the combiner writes. */
PEALQ_FUNCTION void pealq_count(pealq_atomic64 *count, uint32_t more)
{
    PEALQ_STORE(count, PEALQ_LOAD(count, relaxed) + more, relaxed);
}

/* Release pairs with the controller's read of the doorbell: it then sees the SQEs, or may reuse the
 * CQEs. */
PEALQ_FUNCTION void pealq_ring(const struct pealq *queue, pealq_register *doorbell,
                               uint32_t position)
{
    PEALQ_BUS_FENCE();
    PEALQ_STORE(doorbell, position & (queue->slots - 1), release);
}

/* ---- Submission ---- */

/* Returns the record's new state. Taking the ticket acquires and releases, so the slot is
 * overwritten only after the completion that proved it free, whichever thread reaped that. */
PEALQ_FUNCTION uint32_t pealq_take_slot(struct pealq *queue, uint32_t id)
{
    struct pealq_record *record = &queue->records[id];
    uint32_t state = PEALQ_LOAD(&record->state, relaxed) + PEALQ_STAGE + 1 + PEALQ_IN_FLIGHT;
    /* Release pairs with pealq_touches, which reads the record's range. */
    PEALQ_STORE(&record->state, state, release);
    record->ticket = pealq_take_ticket(queue);
    return state;
}

PEALQ_FUNCTION void pealq_fill_slot(struct pealq *queue, const struct pealq_sqe *sqe,
                                    uint32_t ticket)
{
    uint32_t slot = ticket & (queue->slots - 1);
    union pealq_slot *target = &queue->sq[slot], filled;
    memcpy(&filled, sqe, sizeof filled);
    for (int i = 0; i < 4; i++)
        target->quarters[i] = filled.quarters[i];
    PEALQ_STORE(&queue->sequences[slot], ticket, release); /* pairs with pealq_move_tail */
}

/* For the combiner. Acquire pairs with pealq_fill_slot, so the doorbell follows whole SQEs. */
PEALQ_FUNCTION void pealq_move_tail(struct pealq *queue)
{
    uint32_t first = PEALQ_LOAD(&queue->tail, relaxed), tail = first;
    while (PEALQ_LOAD(&queue->sequences[tail & (queue->slots - 1)], acquire) == tail)
        tail++;
    if (tail == first)
        return;
    PEALQ_STORE(&queue->tail, tail, relaxed);
    pealq_count(&queue->commands, tail - first);
    pealq_count(&queue->doorbells, 1);
    pealq_ring(queue, queue->tail_doorbell, tail);
}

/* Rings the doorbell for every filled slot that has no unfilled one before it, or leaves that to
 * the combiner. */
PEALQ_FUNCTION void pealq_publish(struct pealq *queue)
{
    if (!pealq_combine_enter(&queue->tail_combining))
        return;
    for (uint32_t arrivals = 1; arrivals;
         arrivals = pealq_combine_leave(&queue->tail_combining, arrivals))
        pealq_move_tail(queue);
    pealq_wake_controller(queue);
}

/* Publishes even without `ring` if a later ticket has been taken: its thread may have tried to
 * publish while this slot was unfilled, and will not try again. The add of 0 releases this slot's
 * sequence to any thread that takes a ticket afterwards. */
PEALQ_FUNCTION void pealq_finish_slot(struct pealq *queue, const struct pealq_sqe *sqe, bool ring)
{
    uint32_t ticket = queue->records[sqe->id].ticket;
    pealq_fill_slot(queue, sqe, ticket);
    if (ring || PEALQ_APPLY(fetch_add, &queue->tickets, 0, acq_rel) != ticket + 1)
        pealq_publish(queue);
}

/* ---- Completion ---- */

/* The phase is 1 on the first lap, and flips on each. */
PEALQ_FUNCTION bool pealq_is_new(const struct pealq *queue, uint32_t position, uint32_t last)
{
    return (last >> 16 & 1) == ((position & queue->slots) == 0);
}

PEALQ_FUNCTION void pealq_deliver(struct pealq *queue, uint32_t last, uint32_t result,
                                  struct pealq_wakeups *wakeups)
{
    uint32_t id = last & 0xffff;
    uint32_t state = id < queue->depth ? PEALQ_LOAD(&queue->records[id].state, acquire) : 0;
    if (!pealq_in_flight(state)) {
        pealq_count(&queue->strays, 1);
        return;
    }
    struct pealq_record *record = &queue->records[id];
    uint32_t status = last >> 17 & 0x7ff;
    PEALQ_STORE(&record->status, status, relaxed); /* exit may read it while the record is reused */
    record->result = result;
    /* Release gives the owner the status and the data. Acquire pairs with pealq_abandon. */
    state = PEALQ_APPLY(exchange, &record->state, pealq_at_stage(state, PEALQ_DONE), acq_rel);
    if (pealq_stage(state) == PEALQ_SLEEPING) {
        pealq_wake_later(wakeups, record);
    } else if (pealq_stage(state) == PEALQ_ABANDONED) {
        if (status && pealq_opcode_of(PEALQ_LOAD(&record->action, relaxed)) != PEAL_COMMAND_READ)
            pealq_count(&queue->late_failures, 1);
        PEALQ_APPLY(fetch_sub, &queue->abandoned, 1, release);
        pealq_vacate(queue, id, state);
    }
}

PEALQ_FUNCTION void pealq_move_head(struct pealq *queue, struct pealq_wakeups *wakeups)
{
    uint32_t first = PEALQ_LOAD(&queue->head, relaxed), head = first;
    for (; head - first < queue->slots - 1; head++) {
        const struct pealq_cqe *cqe = &queue->cq[head & (queue->slots - 1)];
        /* The controller writes the phase after the rest of the entry, and after the data. */
        uint32_t last = PEALQ_LOAD(&cqe->last, acquire);
        if (!pealq_is_new(queue, head, last))
            break;
        PEALQ_BUS_FENCE();
        pealq_deliver(queue, last, cqe->result, wakeups);
    }
    if (head == first)
        return;
    PEALQ_STORE(&queue->head, head, release); /* pairs with pealq_has_cqe */
    pealq_count(&queue->completions, head - first);
    pealq_count(&queue->head_doorbells, 1);
    pealq_ring(queue, queue->head_doorbell, head);
}

/* Relaxed, since it is only a hint: pealq_move_head reads the CQE again. */
PEALQ_FUNCTION bool pealq_worth_reaping(struct pealq *queue)
{
    if (!PEALQ_CQ_IS_LOCAL)
        return PEALQ_LOAD(&queue->head_combining, relaxed) == 0;
    uint32_t head = PEALQ_LOAD(&queue->head, relaxed);
    uint32_t last = PEALQ_LOAD(&queue->cq[head & (queue->slots - 1)].last, relaxed);
    return pealq_is_new(queue, head, last);
}

/* Delivers new CQEs to their records, or leaves that to the combiner. */
PEALQ_FUNCTION void pealq_reap(struct pealq *queue)
{
    if (!pealq_worth_reaping(queue) || !pealq_combine_enter(&queue->head_combining))
        return;
    struct pealq_wakeups wakeups;
    wakeups.count = 0;
    for (uint32_t arrivals = 1; arrivals;
         arrivals = pealq_combine_leave(&queue->head_combining, arrivals))
        pealq_move_head(queue, &wakeups);
    if (wakeups.count)
        pealq_wake_owners(&wakeups);
}

#endif
