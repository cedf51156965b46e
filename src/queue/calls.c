/* The queue protocol compiled for CPU threads. */
#include "queue/explain.h"

/* The protocol knows only its own queue's timed-out commands. */
static COLD bool is_quarantined_by_any_queue(peal_device *device, const peal_command *command)
{
    bool quarantined = false, any = false;
    pthread_mutex_lock(&device->lock);
    for (peal_queue *queue = device->queues; queue; queue = queue->next) {
        quarantined |= pealq_is_quarantined(&queue->state, command);
        any |= PEALQ_LOAD(&queue->state.abandoned, acquire) != 0;
    }
    /* Acquire above and release here pair with pealq_deliver and with check_call: a thread that
     * skips this check still uses the memory after the late command has. */
    PEALQ_STORE(&device->had_time_out, any, release);
    pthread_mutex_unlock(&device->lock);
    return quarantined;
}

static peal_status check_call(const peal_queue *queue, const peal_command *command)
{
    if (!queue)
        return PEAL_ERR_ARGUMENT;
    if (queue->on_gpu)
        return PEAL_ERR_STATE;
    if (UNLIKELY(PEALQ_LOAD(&queue->device->had_time_out, acquire)) && command &&
        command->opcode != PEAL_COMMAND_FLUSH &&
        is_quarantined_by_any_queue(queue->device, command))
        return PEAL_ERR_IN_USE;
    return PEAL_OK;
}

static peal_status note_time_out(const peal_queue *queue, peal_status status)
{
    if (UNLIKELY(status == PEAL_ERR_TIMEOUT)) {
        pthread_mutex_lock(&queue->device->lock);
        PEALQ_STORE(&queue->device->had_time_out, true, release);
        pthread_mutex_unlock(&queue->device->lock);
    }
    return status;
}

static peal_status refuse(peal_status status, peal_completion *completion)
{
    pealq_report(completion, 0, 0, PEAL_CAUSE_NONE);
    return status;
}

static peal_status execute(const char *routine, peal_queue *queue, const peal_command *command,
                           peal_completion *completion)
{
    explain_routine = routine;
    peal_status status = check_call(queue, command);
    if (status != PEAL_OK)
        return refuse(status, completion);
    return note_time_out(queue, pealq_execute(&queue->state, command, completion));
}

peal_status peal_queue_execute(peal_queue *queue, const peal_command *command,
                               peal_completion *completion)
{
    return execute(__func__, queue, command, completion);
}

peal_status peal_queue_read(peal_queue *queue, uint64_t offset, peal_buffer buffer,
                            peal_completion *completion)
{
    peal_command command = pealq_command(PEAL_COMMAND_READ, offset, buffer);
    return execute(__func__, queue, &command, completion);
}

peal_status peal_queue_write(peal_queue *queue, uint64_t offset, peal_buffer buffer,
                             peal_completion *completion)
{
    peal_command command = pealq_command(PEAL_COMMAND_WRITE, offset, buffer);
    return execute(__func__, queue, &command, completion);
}

peal_status peal_queue_flush(peal_queue *queue, peal_completion *completion)
{
    return execute(__func__, queue, &(peal_command){.opcode = PEAL_COMMAND_FLUSH}, completion);
}

peal_status peal_queue_submit(peal_queue *queue, const peal_command *command,
                              peal_queue_request *request)
{
    peal_status status = check_call(queue, command);
    return status == PEAL_OK ? pealq_submit(&queue->state, command, request) : status;
}

static peal_status end(peal_queue *queue, peal_queue_request *request, bool may_block,
                       peal_completion *completion)
{
    peal_status status = check_call(queue, NULL);
    if (status != PEAL_OK)
        return refuse(status, completion);
    return note_time_out(queue, pealq_end(&queue->state, request, may_block, completion));
}

peal_status peal_queue_test(peal_queue *queue, peal_queue_request *request,
                            peal_completion *completion)
{
    peal_status status = end(queue, request, false, completion);
    if (status == PEAL_PENDING) {
        explain_routine = __func__;
        explain_request_test(queue, request);
    }
    return status;
}

peal_status peal_queue_wait(peal_queue *queue, peal_queue_request *request,
                            peal_completion *completion)
{
    explain_routine = __func__;
    return end(queue, request, true, completion);
}

const char *peal_completion_string(const peal_completion *completion)
{
    static const char *const causes[] = {
        [PEAL_CAUSE_SILENT] = "the controller does not answer",
        [PEAL_CAUSE_FAILED] = "the controller has failed or been reset",
        [PEAL_CAUSE_GONE] = "the controller has left the bus",
        [PEAL_CAUSE_UNSENT] = "a thread ahead in the queue has not finished its slot",
        [PEAL_CAUSE_UNENDED] = "the queue is full of requests that nobody waits for"};
    if (!completion || (size_t)completion->cause >= COUNT_OF(causes))
        return "not a completion";
    if (completion->cause != PEAL_CAUSE_NONE)
        return causes[completion->cause];
    switch (completion->status) {
    case 0:
        return "no error from the device";
    case PEAL_NVME_INTERNAL_ERROR:
        return "internal error of the controller";
    case PEAL_NVME_WRITE_PROTECTED:
        return "the device is read-only";
    case PEAL_NVME_OUT_OF_RANGE:
        return "past the end of the device";
    case PEAL_NVME_CAPACITY_EXCEEDED:
        return "no space left on the device";
    case PEAL_NVME_WRITE_FAULT:
        return "the data could not be written";
    case PEAL_NVME_READ_ERROR:
        return "the data could not be read";
    default:
        return "the controller gave an error status";
    }
}
