#include "queue/finish.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/log.h"
#include "queue/explain.h"

#define MIN_SLEEP (10 * MICROSECOND)
#define MAX_SLEEP (5 * MILLISECOND)

static void log_failure(const peal_queue *queue, const char *what,
                        const peal_completion *completion)
{
    log_line("%s: %s: %s: %s", explain_routine, queue->device->name, what,
             peal_completion_string(completion));
}

/* Waits until the record's present command has completed. It polls, since only a request's owner
 * may sleep on the record. Acquire pairs with pealq_deliver. */
static peal_cause await_record(peal_queue *queue, struct pealq_record *record, uint64_t since,
                               uint64_t timeout_ns)
{
    struct pealq *state = &queue->state;
    uint32_t first = atomic_load_explicit(&record->state, memory_order_acquire);
    if (!pealq_in_flight(first))
        return PEAL_CAUSE_NONE;
    uint64_t start = clock_now();
    struct pealq_waiter waiter = {.since = since, .deadline = start + timeout_ns};
    for (;;) {
        waiter.now = clock_now();
        pealq_publish(state);
        uint32_t latest = pealq_poll_record(state, record);
        if (!pealq_in_flight(latest) || pealq_at_stage(latest, 0) != pealq_at_stage(first, 0))
            return PEAL_CAUSE_NONE;
        peal_completion why;
        pealq_time_out(state,
                       PEALQ_LOAD(&state->tail, relaxed) == PEALQ_LOAD(&state->tickets, relaxed)
                           ? PEAL_CAUSE_SILENT
                           : PEAL_CAUSE_UNSENT,
                       &why);
        if (why.cause == PEAL_CAUSE_FAILED || why.cause == PEAL_CAUSE_GONE ||
            pealq_is_late(state, &waiter))
            return why.cause;
        uint64_t interval = size_min(MIN_SLEEP + (waiter.now - start) / 8, MAX_SLEEP);
        explain_sleep(queue->device, AWAITED_COMPLETION, &waiter);
        nanosleep(&(struct timespec){0, (long)interval}, NULL);
        wait_outside_end();
    }
}

/* The time-out restarts for each command, so that a slow controller with a deep queue is not given
 * up on. */
peal_cause finish_commands(peal_queue *queue)
{
    struct pealq *state = &queue->state;
    uint64_t since = clock_now();
    peal_cause cause = PEAL_CAUSE_NONE;
    for (uint32_t id = 0; id < state->depth && !cause; id++)
        cause = await_record(queue, &state->records[id], since, queue->finish_ns);
    if (cause)
        log_failure(queue, "commands have not finished", &(peal_completion){.cause = cause});
    return cause;
}

bool finish_finds_failure(peal_queue *queue, bool reads_too)
{
    uint32_t failures = 0, shown_status = 0;
    uint64_t shown = 0;
    for (uint32_t id = 0; id < queue->state.depth; id++) {
        /* Acquire pairs with pealq_deliver and pealq_encode. If the owner has ended the request and
         * used the record again meanwhile, the last load shows it. */
        struct pealq_record *record = &queue->state.records[id];
        uint32_t state = atomic_load_explicit(&record->state, memory_order_acquire);
        uint32_t status = atomic_load_explicit(&record->status, memory_order_relaxed);
        uint64_t action = atomic_load_explicit(&record->action, memory_order_acquire);
        if (pealq_stage(state) != PEALQ_DONE || !status ||
            atomic_load_explicit(&record->state, memory_order_relaxed) != state ||
            (!reads_too && pealq_opcode_of(action) == PEAL_COMMAND_READ))
            continue;
        if (!failures++ || action < shown) {
            shown = action;
            shown_status = status;
        }
    }
    uint64_t late = PEALQ_LOAD(&queue->state.late_failures, relaxed);
    if (late)
        log_line("%s: %s: writes or flushes that had timed out went on to fail: %" PRIu64,
                 explain_routine, queue->device->name, late);
    if (!failures)
        return late != 0;
    static const char *const names[] = {[PEAL_COMMAND_FLUSH] = "flush",
                                        [PEAL_COMMAND_WRITE] = "write",
                                        [PEAL_COMMAND_READ] = "read"};
    char what[128];
    (void)snprintf(what, sizeof what,
                   "failed commands that nobody waited for: %" PRIu32
                   ", such as a %s at offset %" PRIu64,
                   failures, names[pealq_opcode_of(shown)], shown - pealq_opcode_of(shown));
    log_failure(queue, what, &(peal_completion){.status = shown_status});
    return true;
}

peal_status finish_with_flush(peal_queue *queue)
{
    struct pealq *state = &queue->state;
    peal_queue_request request;
    if (pealq_submit(state, &(peal_command){.opcode = PEAL_COMMAND_FLUSH}, &request) != PEAL_OK)
        return PEAL_ERR_FULL;
    struct pealq_record *record = &state->records[(uint32_t)request.opaque[PEALQ_REQUEST_RECORD]];
    peal_completion completion = {.cause =
                                      await_record(queue, record, clock_now(), queue->flush_ns)};
    if (!completion.cause && pealq_end(state, &request, true, &completion) == PEAL_OK)
        return PEAL_OK;
    log_failure(queue, "writes may not be durable", &completion);
    return completion.cause == PEAL_CAUSE_SILENT ? PEAL_ERR_TIMEOUT : PEAL_ERR_DEVICE;
}

/* Waits for a combiner that may be reaping a timed-out command, and has yet to count its failure
 * and free its identifier. A combiner never blocks, so this is short. Acquire pairs with
 * pealq_combine_leave. */
static void await_reaper(const struct pealq *state)
{
    while (PEALQ_LOAD(&state->head_combining, acquire))
        nanosleep(&(struct timespec){0, MIN_SLEEP}, NULL);
}

/* Frees the identifiers of finished requests, since the flush needs one. Acquire pairs with
 * pealq_deliver. */
static void end_requests(struct pealq *state)
{
    for (uint32_t id = 0; id < state->depth; id++) {
        uint32_t latest = PEALQ_LOAD(&state->records[id].state, acquire);
        if (pealq_stage(latest) == PEALQ_DONE)
            pealq_vacate(state, id, latest);
    }
}

static peal_status finish(peal_queue *queue)
{
    if (queue->on_gpu && !queue->taken_back && !pair_take_back(queue)) {
        log_line("%s: %s: commands may be lost, since the GPU cannot be read", explain_routine,
                 queue->device->name);
        return PEAL_ERR_DEVICE;
    }
    peal_cause cause = finish_commands(queue);
    if (cause)
        return cause == PEAL_CAUSE_SILENT ? PEAL_ERR_TIMEOUT : PEAL_ERR_DEVICE;
    await_reaper(&queue->state);
    queue->had_failure |= finish_finds_failure(queue, true);
    end_requests(&queue->state);
    if (!queue->state.writable || !PEALQ_LOAD(&queue->state.commands, relaxed))
        return PEAL_OK;
    return finish_with_flush(queue);
}

/* A controller that cannot abort its commands keeps the queue, so that a later call may still
 * finish them. */
peal_status finish_and_destroy(peal_queue *queue)
{
    peal_device *device = queue->device;
    /* Another thread's exit must not flush on this queue: each would end the other's request. */
    pthread_mutex_lock(&device->lock);
    queue->takes_no_flush = true;
    pthread_mutex_unlock(&device->lock);
    peal_status status = finish(queue);
    if (status == PEAL_ERR_TIMEOUT && !device->controller->aborts)
        return status;
    bool failed = queue->had_failure |= status != PEAL_OK;
    pthread_mutex_lock(&device->lock);
    status = pair_remove(queue);
    pthread_mutex_unlock(&device->lock);
    return status == PEAL_OK && failed ? PEAL_ERR_DEVICE : status;
}

peal_status peal_queue_destroy(peal_queue *queue)
{
    explain_routine = __func__;
    return queue ? finish_and_destroy(queue) : PEAL_ERR_ARGUMENT;
}
