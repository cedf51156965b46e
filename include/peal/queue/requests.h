/* Installed only for kernels to compile, and may change in any release. Include peal/queue_cuda.h.
 *
 * The queue protocol, for CPU and GPU threads: sending an SQE, waiting, and giving up. */
#ifndef PEAL_QUEUE_REQUESTS_H
#define PEAL_QUEUE_REQUESTS_H

#include <peal/queue/rings.h>

/* How long a queue that is full of timed-out commands is given to recover. */
#define PEALQ_RECOVERY_NS UINT64_C(1000000)

PEALQ_FUNCTION void pealq_report(peal_completion *completion, uint32_t status, uint32_t result,
                                 peal_cause cause)
{
    if (!completion)
        return;
    completion->status = status;
    completion->result = result;
    completion->cause = cause;
}

/* Reports `suspect` as the cause, unless the controller's status shows a failure. */
PEALQ_FUNCTION peal_status pealq_time_out(struct pealq *queue, peal_cause suspect,
                                          peal_completion *completion)
{
    uint32_t status = PEALQ_LOAD(queue->controller_status, relaxed);
    if (status == UINT32_MAX)
        suspect = PEAL_CAUSE_GONE;
    else if ((status & (PEALQ_READY | PEALQ_FATAL)) != PEALQ_READY)
        suspect = PEAL_CAUSE_FAILED;
    pealq_report(completion, 0, 0, suspect);
    return PEAL_ERR_TIMEOUT;
}

PEALQ_FUNCTION struct pealq_waiter pealq_begin_wait(uint64_t now, uint64_t deadline)
{
    struct pealq_waiter waiter = {now, now, deadline, 0, false};
    return waiter;
}

/* The whole program may have been stopped past the deadline, as in a debugger. So unless a command
 * has timed out already, the deadline is extended once, by a sixteenth of the time-out. */
PEALQ_FUNCTION bool pealq_is_late(struct pealq *queue, struct pealq_waiter *waiter)
{
    if (waiter->now < waiter->deadline)
        return false;
    if (waiter->extended || PEALQ_LOAD(&queue->abandoned, relaxed))
        return true;
    waiter->extended = true;
    waiter->deadline = waiter->now + queue->timeout_ns / 16;
    return false;
}

PEALQ_FUNCTION uint64_t pealq_action(const peal_command *command)
{
    return command->opcode == PEAL_COMMAND_FLUSH ? 0 : command->offset + command->opcode;
}

/* Whether the record's command shares memory with another, or both write the same block. Acquire
 * pairs with pealq_encode. */
PEALQ_FUNCTION bool pealq_conflicts(const struct pealq_record *record, uint64_t begin, uint64_t end,
                                    uint64_t action)
{
    uint64_t its_begin = PEALQ_LOAD(&record->begin, acquire);
    uint64_t its_end = PEALQ_LOAD(&record->end, acquire);
    uint64_t its_action = PEALQ_LOAD(&record->action, acquire);
    if (its_begin < end && begin < its_end)
        return true;
    return pealq_opcode_of(action) == PEAL_COMMAND_WRITE &&
           pealq_opcode_of(its_action) == PEAL_COMMAND_WRITE &&
           (action - its_action < its_end - its_begin || its_action - action < end - begin);
}

/* Whether a command in flight conflicts: any, or only one that timed out. With an action of 0, only
 * memory counts. */
PEALQ_FUNCTION bool pealq_touches(const struct pealq_record *records, uint32_t count,
                                  uint64_t begin, uint64_t end, uint64_t action,
                                  bool only_abandoned)
{
    for (const struct pealq_record *record = records; record < records + count; record++) {
        uint32_t state = PEALQ_LOAD(&record->state, acquire);
        if (only_abandoned ? pealq_stage(state) != PEALQ_ABANDONED : !pealq_in_flight(state))
            continue;
        if (!pealq_conflicts(record, begin, end, action))
            continue;
        /* The record may have been reused while we read its range, so check its use count again. */
        uint32_t again = PEALQ_LOAD(&record->state, acquire);
        if (pealq_in_flight(again) && pealq_at_stage(again, 0) == pealq_at_stage(state, 0))
            return true;
    }
    return false;
}

/* A timed-out command may still run, so its memory and the blocks that it writes are quarantined.
 * It could otherwise change a new command's memory, or undo a new write that had succeeded. */
PEALQ_FUNCTION bool pealq_is_quarantined(struct pealq *queue, const peal_command *command)
{
    /* Acquire pairs with pealq_deliver: another thread may have seen the late command end, and the
     * caller's use of the memory must come after the controller's. */
    if (PEALQ_LOAD(&queue->abandoned, acquire) == 0)
        return false;
    pealq_reap(queue);
    uint64_t begin = (uintptr_t)command->buffer.data;
    return pealq_touches(queue->records, queue->depth, begin, begin + command->buffer.size,
                         pealq_action(command), true);
}

PEALQ_FUNCTION peal_cause pealq_why_no_room(struct pealq *queue)
{
    uint32_t tail = PEALQ_LOAD(&queue->tail, relaxed);
    if (tail != PEALQ_LOAD(&queue->tickets, relaxed))
        return PEAL_CAUSE_UNSENT;
    for (uint32_t id = 0; id < queue->depth; id++)
        if (pealq_in_flight(PEALQ_LOAD(&queue->records[id].state, relaxed)))
            return PEAL_CAUSE_SILENT;
    return PEAL_CAUSE_UNENDED;
}

/* The deadline restarts whenever another thread takes a ticket, so only a stalled queue times out.
 * A queue that is full of timed-out commands gets only PEALQ_RECOVERY_NS, or each wave of a
 * kernel's threads would wait a whole time-out. */
PEALQ_FUNCTION peal_status pealq_wait_for_room(struct pealq *queue, uint32_t *id,
                                               peal_completion *completion)
{
    uint64_t now = pealq_now();
    struct pealq_waiter waiter = pealq_begin_wait(now, now + queue->timeout_ns);
    uint32_t tickets = PEALQ_LOAD(&queue->tickets, relaxed);
    if (tickets != PEALQ_LOAD(&queue->tail, relaxed))
        pealq_publish(queue); /* an earlier command may have deferred its doorbell */
    for (;; waiter.now = pealq_now()) {
        uint32_t abandoned = PEALQ_LOAD(&queue->abandoned, relaxed);
        if (abandoned || waiter.now >= waiter.deadline)
            pealq_reap(queue);
        if (pealq_claim(queue, id))
            return PEAL_OK;
        uint32_t latest = PEALQ_LOAD(&queue->tickets, relaxed);
        if (latest != tickets) {
            tickets = latest;
            waiter.deadline = waiter.now + queue->timeout_ns;
            waiter.extended = false;
        }
        if (abandoned == queue->depth && waiter.deadline > waiter.now + PEALQ_RECOVERY_NS)
            waiter.deadline = waiter.now + PEALQ_RECOVERY_NS;
        if (pealq_is_late(queue, &waiter))
            return pealq_time_out(queue, pealq_why_no_room(queue), completion);
        pealq_await_room(queue, &waiter);
    }
}

/* Sends an SQE whose identifier the caller has claimed. Its time-out runs from the doorbell. */
PEALQ_FUNCTION void pealq_send(struct pealq *queue, const struct pealq_sqe *sqe, bool ring,
                               peal_queue_request *request)
{
    uint32_t state = pealq_take_slot(queue, sqe->id);
    pealq_finish_slot(queue, sqe, ring);
    request->opaque[PEALQ_REQUEST_QUEUE] = (uintptr_t)queue;
    request->opaque[PEALQ_REQUEST_RECORD] = (uint64_t)state << 32 | sqe->id;
    request->opaque[PEALQ_REQUEST_DEADLINE] = ring ? pealq_now() + queue->timeout_ns : 0;
    request->opaque[PEALQ_REQUEST_EXTENDED] = false;
}

/* Whether the command's CQE has been posted but not yet reaped. */
PEALQ_FUNCTION bool pealq_has_cqe(struct pealq *queue, uint32_t id)
{
    uint32_t head = PEALQ_LOAD(&queue->head, acquire); /* pairs with pealq_move_head */
    for (uint32_t position = head; position - head < queue->slots; position++) {
        uint32_t last = PEALQ_LOAD(&queue->cq[position & (queue->slots - 1)].last, acquire);
        if (!pealq_is_new(queue, position, last))
            break;
        if ((last & 0xffff) == id)
            return true;
    }
    return false;
}

/* The record stays taken until the completion comes. False if that has just happened. */
PEALQ_FUNCTION bool pealq_abandon(struct pealq *queue, struct pealq_record *record, uint32_t state)
{
    PEALQ_APPLY(fetch_add, &queue->abandoned, 1, relaxed); /* before the reaper can subtract it */
    if (PEALQ_COMPARE_EXCHANGE(&record->state, &state, pealq_at_stage(state, PEALQ_ABANDONED)))
        return true;
    PEALQ_APPLY(fetch_sub, &queue->abandoned, 1, relaxed);
    return false;
}

/* Acquire pairs with pealq_deliver. */
PEALQ_FUNCTION uint32_t pealq_poll_record(struct pealq *queue, struct pealq_record *record)
{
    if (pealq_stage(PEALQ_LOAD(&record->state, relaxed)) != PEALQ_DONE)
        pealq_reap(queue);
    return PEALQ_LOAD(&record->state, acquire);
}

/* Returns PEAL_PENDING only if `may_block` is false. */
PEALQ_LONG_FUNCTION peal_status pealq_end(struct pealq *queue, peal_queue_request *request,
                                          bool may_block, peal_completion *completion)
{
    pealq_report(completion, 0, 0, PEAL_CAUSE_NONE);
    if (!queue || !request)
        return PEAL_ERR_ARGUMENT;
    if (queue->version != PEALQ_VERSION)
        return PEAL_ERR_PROTOCOL;
    uint32_t id = (uint32_t)request->opaque[PEALQ_REQUEST_RECORD];
    uint32_t in_flight = (uint32_t)(request->opaque[PEALQ_REQUEST_RECORD] >> 32);
    if (request->opaque[PEALQ_REQUEST_QUEUE] != (uintptr_t)queue || id >= queue->depth)
        return PEAL_ERR_HANDLE;
    struct pealq_record *record = &queue->records[id];
    uint64_t *deadline = &request->opaque[PEALQ_REQUEST_DEADLINE];

    struct pealq_waiter waiter = pealq_begin_wait(0, 0);
    for (uint32_t state;
         (state = pealq_poll_record(queue, record)) != pealq_at_stage(in_flight, PEALQ_DONE);) {
        if (state != in_flight)
            return PEAL_ERR_HANDLE;
        if (!*deadline) {
            pealq_publish(queue);
            *deadline = pealq_now() + queue->timeout_ns;
        }
        waiter.now = pealq_now();
        if (!waiter.since) {
            waiter = pealq_begin_wait(waiter.now, *deadline);
            waiter.extended = request->opaque[PEALQ_REQUEST_EXTENDED];
        }
        if (pealq_is_late(queue, &waiter) && !pealq_has_cqe(queue, id)) {
            bool sent = (int32_t)(PEALQ_LOAD(&queue->tail, relaxed) - record->ticket) > 0;
            if (pealq_abandon(queue, record, state))
                return pealq_time_out(queue, sent ? PEAL_CAUSE_SILENT : PEAL_CAUSE_UNSENT,
                                      completion);
        } else if (may_block) {
            pealq_await_completion(queue, record, &waiter);
        } else {
            *deadline = waiter.deadline;
            request->opaque[PEALQ_REQUEST_EXTENDED] = waiter.extended;
            return PEAL_PENDING;
        }
    }
    uint32_t status = PEALQ_LOAD(&record->status, relaxed);
    pealq_report(completion, status, record->result, PEAL_CAUSE_NONE);
    pealq_vacate(queue, id, in_flight);
    return status ? PEAL_ERR_DEVICE : PEAL_OK;
}

#endif
