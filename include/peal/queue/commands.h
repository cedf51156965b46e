/* Installed only for kernels to compile, and may change in any release. Include peal/queue_cuda.h.
 *
 * The queue protocol, for CPU and GPU threads: checking a command and making its SQE. */
#ifndef PEAL_QUEUE_COMMANDS_H
#define PEAL_QUEUE_COMMANDS_H

#include <peal/queue/requests.h>

PEALQ_FUNCTION peal_command pealq_command(peal_opcode opcode, uint64_t offset, peal_buffer buffer)
{
    peal_command command = {opcode, 0, offset, buffer};
    return command;
}

PEALQ_FUNCTION peal_status pealq_check(struct pealq *queue, const peal_command *command)
{
    if (!queue || !command || (uint32_t)command->opcode > PEAL_COMMAND_READ ||
        command->flags > PEAL_SUBMIT_MORE)
        return PEAL_ERR_ARGUMENT;
    if (queue->version != PEALQ_VERSION)
        return PEAL_ERR_PROTOCOL;
    if (command->opcode == PEAL_COMMAND_FLUSH)
        return PEAL_OK;
    const uint64_t *whole = command->buffer.opaque;
    uint64_t begin = (uintptr_t)command->buffer.data, size = command->buffer.size;
    uint64_t within_block = (UINT64_C(1) << queue->block_shift) - 1;
    if (size == 0)
        return PEAL_ERR_ARGUMENT;
    if (whole[PEALQ_BUFFER_DEVICE] != queue->device || begin < whole[PEALQ_BUFFER_BEGIN] ||
        begin > whole[PEALQ_BUFFER_END] || size > whole[PEALQ_BUFFER_END] - begin)
        return PEAL_ERR_ADDRESS;
    if ((command->offset | size | begin % PEALQ_PAGE) & within_block)
        return PEAL_ERR_ALIGNMENT;
    if (command->opcode == PEAL_COMMAND_WRITE && !queue->writable)
        return PEAL_ERR_DENIED;
    return pealq_is_quarantined(queue, command) ? PEAL_ERR_IN_USE : PEAL_OK;
}

/* NVMe's second data pointer: nothing for one page, the second of two, or a list of all but the
 * first. A list never crosses a page, so none is chained. */
PEALQ_FUNCTION uint64_t pealq_further_pages(struct pealq *queue, uint32_t id, uint64_t bus,
                                            uint64_t size)
{
    uint64_t second = bus - bus % PEALQ_PAGE + PEALQ_PAGE, end = bus + size;
    if (end <= second || !queue->lists)
        return 0;
    if (end <= second + PEALQ_PAGE)
        return second;
    uint64_t first = (uint64_t)id * queue->list_length, *next = queue->lists + first;
    for (uint64_t page = second; page < end; page += PEALQ_PAGE)
        *next++ = page;
    return queue->lists_bus + first * sizeof *next;
}

PEALQ_FUNCTION struct pealq_sqe pealq_encode(struct pealq *queue, uint32_t id,
                                             const peal_command *command)
{
    struct pealq_sqe sqe = {
        (uint8_t)command->opcode, 0, (uint16_t)id, queue->namespace_id, 0, 0, 0, 0, {0}};
    uint64_t begin = 0, size = 0;
    if (command->opcode != PEAL_COMMAND_FLUSH) {
        const uint64_t *whole = command->buffer.opaque;
        uint64_t block = command->offset >> queue->block_shift;
        begin = (uintptr_t)command->buffer.data;
        size = command->buffer.size;
        sqe.prp1 = whole[PEALQ_BUFFER_BUS] + (begin - whole[PEALQ_BUFFER_BEGIN]);
        sqe.prp2 = pealq_further_pages(queue, id, sqe.prp1, size);
        sqe.words[0] = (uint32_t)block;
        sqe.words[1] = (uint32_t)(block >> 32);
        sqe.words[2] = (uint32_t)(size >> queue->block_shift) - 1;
    }
    /* Release pairs with pealq_touches: a thread that sees this range also sees that the record's
     * previous use has ended. */
    PEALQ_STORE(&queue->records[id].begin, begin, release);
    PEALQ_STORE(&queue->records[id].end, begin + size, release);
    PEALQ_STORE(&queue->records[id].action, pealq_action(command), release);
    return sqe;
}

PEALQ_FUNCTION peal_status pealq_submit(struct pealq *queue, const peal_command *command,
                                        peal_queue_request *request)
{
    peal_status status = request ? pealq_check(queue, command) : PEAL_ERR_ARGUMENT;
    if (status != PEAL_OK)
        return status;
    if (command->opcode != PEAL_COMMAND_FLUSH && command->buffer.size > queue->max_transfer)
        return PEAL_ERR_LIMIT;
    if (pealq_room_is_wanted(queue))
        return PEAL_ERR_FULL;
    uint32_t id;
    if (!pealq_claim(queue, &id)) {
        pealq_reap(queue); /* late completions may have made room */
        if (!pealq_claim(queue, &id))
            return PEAL_ERR_FULL;
    }
    struct pealq_sqe sqe = pealq_encode(queue, id, command);
    pealq_send(queue, &sqe, !(command->flags & PEAL_SUBMIT_MORE), request);
    return PEAL_OK;
}

PEALQ_FUNCTION peal_status pealq_execute_piece(struct pealq *queue, const peal_command *piece,
                                               peal_completion *completion)
{
    if (pealq_room_is_wanted(queue))
        pealq_give_way(queue);
    uint32_t id;
    if (!pealq_claim(queue, &id) && pealq_wait_for_room(queue, &id, completion) != PEAL_OK)
        return PEAL_ERR_TIMEOUT;
    struct pealq_sqe sqe = pealq_encode(queue, id, piece);
    peal_queue_request request;
    pealq_send(queue, &sqe, true, &request);
    return pealq_end(queue, &request, true, completion);
}

PEALQ_LONG_FUNCTION peal_status pealq_execute(struct pealq *queue, const peal_command *command,
                                              peal_completion *completion)
{
    peal_status status = pealq_check(queue, command);
    pealq_report(completion, status == PEAL_ERR_DENIED ? PEAL_NVME_WRITE_PROTECTED : 0, 0,
                 PEAL_CAUSE_NONE);
    if (status != PEAL_OK)
        return status;
    peal_command piece = *command;
    size_t left = command->opcode == PEAL_COMMAND_FLUSH ? 0 : command->buffer.size;
    do {
        piece.buffer.size = left < queue->max_transfer ? left : queue->max_transfer;
        status = pealq_execute_piece(queue, &piece, completion);
        left -= piece.buffer.size;
        piece.offset += piece.buffer.size;
        piece.buffer = peal_buffer_part(piece.buffer, piece.buffer.size, 0);
    } while (left && status == PEAL_OK);
    return status;
}

#endif
