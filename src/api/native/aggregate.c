/* peal.h: registering, and issuing one aggregated operation at a time. */
#include "aggregate/distribution.h"
#include "aggregate/issue.h"
#include "aggregate/registration.h"
#include "aggregate/termination.h"
#include "base/options.h"
#include "job/job.h"

peal_status peal_contexts_set(int count)
{
    struct setup_call call = {.routine = __func__};
    return setup_report(&call, engine_set_contexts(&call, count));
}

OPTIONS_END_WITH(peal_array_options, item_size);

static peal_status describe(struct array *array, const peal_array_options *given)
{
    peal_array_options options;
    if (!given || !options_read(&options, sizeof options, given) ||
        (unsigned)options.type > PEAL_FLOAT || (unsigned)options.distribution > PEAL_CYCLIC)
        return PEAL_ERR_ARGUMENT;
    array->type = options.type;
    array->distribution = options.distribution;
    array->item_size = options.type == PEAL_BYTES ? options.item_size : word_size(options.type);
    if (options.item_size && options.item_size != array->item_size)
        return PEAL_ERR_ARGUMENT;
    if (options.type != PEAL_BYTES && (uintptr_t)array->base % array->item_size)
        return PEAL_ERR_ALIGNMENT;
    return array->count == COUNT_UNKNOWN ? PEAL_ERR_OVERFLOW : PEAL_OK;
}

peal_status peal_array_register(void *memory, uint64_t count, const peal_array_options *options,
                                peal_array *handle)
{
    unsigned id;
    struct array array = {.base = memory, .count = count};
    struct setup_call call = {__func__,
                              .problem = handle ? describe(&array, options) : PEAL_ERR_ARGUMENT};
    peal_status status = setup_report(&call, array_add(&call, array, WIDE_ID, &id));
    if (status == PEAL_OK && handle)
        *handle = array_of(id)->handle;
    return status;
}

peal_status peal_array_unregister(peal_array array)
{
    struct setup_call call = {.routine = __func__};
    return setup_report(&call, array_remove(&call, array_id(array), COMPLETE_OPERATIONS));
}

peal_status peal_locate(peal_array array, uint64_t global_index, peal_place *place)
{
    if (!job_running())
        return PEAL_ERR_STATE;
    struct element_ref ref = element_of_place(peal_at(array, PEAL_GLOBAL, global_index));
    peal_status status = place ? element_check(ref, OP_BLOCK, 1) : PEAL_ERR_ARGUMENT;
    if (status == PEAL_OK)
        *place = peal_at(array, ref.pe, ref.index);
    return status;
}

peal_status peal_global_index(peal_place place, uint64_t *global_index)
{
    if (!job_running())
        return PEAL_ERR_STATE;
    struct element_ref ref = element_of_place(place);
    peal_status status = global_index ? element_check(ref, OP_BLOCK, 1) : PEAL_ERR_ARGUMENT;
    if (status == PEAL_OK)
        *global_index = element_global_index(ref);
    return status;
}

peal_status peal_handler_register(void (*function)(const peal_call *call), size_t payload_size,
                                  void *user, peal_handler *handler)
{
    unsigned id;
    struct user_op operation = {.replies = REPLIES_IF_ASKED, payload_size, function, user};
    struct setup_call call = {__func__,
                              .problem = function && handler ? PEAL_OK : PEAL_ERR_ARGUMENT};
    peal_status status = user_op_add(&call, operation, WIDE_ID, &id);
    if (status == PEAL_OK && handler)
        *handler = user_op_of(id)->handle;
    return setup_report(&call, status);
}

peal_status peal_handler_unregister(peal_handler handler)
{
    struct setup_call call = {.routine = __func__};
    return setup_report(&call, user_op_remove(&call, user_op_id(handler), COMPLETE_OPERATIONS));
}

/* If the array is registered, the job must be running. */
ALWAYS_INLINE bool is_registered(peal_place place)
{
    return array_id(place.array) != NO_ID;
}

static NOINLINE peal_status issue_word(const char *routine, int context, peal_place target,
                                       peal_op op, const void *operand, const peal_place *result)
{
    peal_status status = context_check(context);
    if (status != PEAL_OK)
        return status;
    if (!is_registered(target))
        return PEAL_ERR_HANDLE;
    peal_type type = array_of(array_id(target.array))->type;
    if (!word_op_exists(type, op) || (op == PEAL_GET && !result))
        return PEAL_ERR_ARGUMENT;
    struct request request = {.op = result ? op + OP_FETCHING : op,
                              .replies = result != NULL,
                              .target = element_of_place(target),
                              .payload = operand,
                              .payload_size = word_operand_count(op) * word_size(type)};
    if (result)
        request.reply = element_of_place(*result);
    status = request_check(context, &request, 1);
    if (status == PEAL_OK)
        issue_request(routine, context, &request);
    return status;
}

peal_status peal_update(int context, peal_place target, peal_op op, const void *operand)
{
    if (LIKELY(is_registered(target) && (unsigned)op < OP_BLOCK)) {
        struct element_ref ref = element_of_place(target);
        uint64_t key = key_for(op, ref.array);
        if (LIKELY(stage_simply(context, key, ref.pe, ref.index, 0, operand)) ||
            stage_quickly(context, key, ref.pe, ref.index, 0, operand, SIZE_OF_OPEN_RUN))
            return PEAL_OK;
    }
    return issue_word(__func__, context, target, op, operand, NULL);
}

peal_status peal_fetch(int context, peal_place target, peal_op op, const void *operand,
                       peal_place result)
{
    if (LIKELY(is_registered(target) && is_registered(result) && (unsigned)op < OP_BLOCK)) {
        struct element_ref ref = element_of_place(target), reply = element_of_place(result);
        uint64_t key = key_with_reply(key_for(op + OP_FETCHING, ref.array), reply.array, reply.pe);
        if (LIKELY(key_holds_pe(reply.pe)) &&
            LIKELY(stage_quickly(context, key, ref.pe, ref.index, reply.index, operand,
                                 SIZE_OF_OPEN_RUN)))
            return PEAL_OK;
    }
    return issue_word(__func__, context, target, op, operand, &result);
}

peal_status peal_invoke(int context, peal_place target, peal_handler handler, const void *payload,
                        size_t payload_size, const peal_place *reply)
{
    if (UNLIKELY(!topology()->n_pes))
        return PEAL_ERR_STATE;
    struct request request = {.op = user_op_id(handler),
                              .replies = reply && reply->array,
                              .target = element_of_place(target),
                              .payload = payload,
                              .payload_size = payload_size};
    if (request.replies)
        request.reply = element_of_place(*reply);
    if (UNLIKELY(request.op == NO_ID))
        return PEAL_ERR_HANDLE;
    if (UNLIKELY(payload_size > PEAL_MAX_PAYLOAD))
        return PEAL_ERR_LIMIT;
    size_t expected = user_op_of(request.op)->payload_size;
    if (UNLIKELY(expected != payload_size && expected != PEAL_VARIABLE_SIZE))
        return PEAL_ERR_ARGUMENT;
    if (LIKELY(key_holds_pe(request.reply.pe)) &&
        LIKELY(stage_quickly(context, request_key(&request), request.target.pe,
                             request.target.index, request.reply.index, payload, payload_size)))
        return PEAL_OK;
    peal_status status = request_check(context, &request, 1);
    if (status == PEAL_OK)
        issue_request(__func__, context, &request);
    return status;
}

peal_status peal_reply(const peal_call *call, const void *item)
{
    if (!call || !call->reply.array)
        return PEAL_ERR_ARGUMENT;
    const struct array *array = array_of(array_id(call->reply.array));
    if (array->type != PEAL_BYTES && array->item_size == word_size(array->type))
        return peal_update(call->context, call->reply, PEAL_PUT, item);
    return peal_put_block(call->context, call->reply, item, 1);
}

peal_status peal_context_poll(int context)
{
    peal_status status = context_check(context);
    return status == PEAL_OK ? context_poll(__func__, context) : status;
}

peal_status peal_context_barrier(int context)
{
    peal_status status = context_check(context);
    return status == PEAL_OK ? context_barrier(__func__, context) : status;
}

uint64_t peal_context_phase(int context)
{
    return context_phase(context);
}
