/* habu.h. HABU's handles are aggregation's one-byte ids. It has no way to return an error, so a bad
 * argument ends the job. */
#include <habu.h>
#include <inttypes.h>

#include "aggregate/distribution.h"
#include "aggregate/issue.h"
#include "aggregate/registration.h"
#include "base/log.h"
#include "base/settings.h"
#include "batch/columns.h"
#include "job/job.h"

habu_op_t HABU_PUT = PEAL_PUT;
habu_op_t HABU_ADD = PEAL_ADD;
habu_op_t HABU_INC = PEAL_INC;
habu_op_t HABU_GET = PEAL_GET + OP_FETCHING;
habu_op_t HABU_FADD = PEAL_ADD + OP_FETCHING;

typedef void op_handler(habu_mem_t, int64_t, void *, void *, int);
typedef void fop_handler(habu_mem_t, int64_t, int, habu_mem_t, int64_t, void *, void *, int);

static int max_contexts;
static struct handler {
    op_handler *op;
    fop_handler *fop;
    void *local_args;
} handlers[NO_ID + 1];

static void require_habu(const char *routine)
{
    if (!job_running() && job_has_run())
        log_fatal("%s: HABU is not initialized: called after shmem_finalize", routine);
    if (!job_running() || !max_contexts)
        log_fatal("%s: HABU is not initialized: call shmem_init, then habu_init", routine);
}

static void require_context(const char *routine, int context)
{
    require_habu(routine);
    if (context_check(context) != PEAL_OK)
        log_fatal("%s: context %d is out of range: %d are active", routine, context,
                  contexts_count());
}

static _Noreturn COLD void refuse_memory(const char *routine, unsigned memory)
{
    require_habu(routine);
    log_fatal("%s: unknown memory handle %u: it was unregistered, or never registered", routine,
              memory);
}

static const struct array *require_memory(const char *routine, unsigned memory)
{
    if (UNLIKELY(!array_of(memory)->handle))
        refuse_memory(routine, memory);
    return array_of(memory);
}

static void require_element(const char *routine, const char *role, struct element_ref ref,
                            unsigned op, uint64_t count)
{
    const struct array *array = require_memory(routine, ref.array);
    peal_status status = element_check(ref, op, count);
    if (status == PEAL_ERR_HANDLE)
        log_fatal("%s: %s memory %u has been freed", routine, role, ref.array);
    if (status == PEAL_ERR_PE)
        log_fatal("%s: %s PE %d is out of range: the job has %d", routine, role, ref.pe,
                  topology()->n_pes);
    if (status == PEAL_ERR_OVERFLOW)
        log_fatal("%s: count %" PRId64 " is negative or overflows", routine, (int64_t)count);
    if (status != PEAL_OK)
        log_fatal("%s: %s index %" PRId64 " with count %" PRIu64
                  " is out of range: memory %u has %" PRIu64 " elements on PE %d",
                  routine, role, (int64_t)ref.index, count, ref.array,
                  array_bound(array, array_count_on(array, ref.pe), op), ref.pe);
}

static void require_ok(const char *routine, peal_status status)
{
    if (status == PEAL_ERR_STATE)
        log_fatal("%s: not allowed in a handler", routine);
    if (status == PEAL_ERR_ARGUMENT)
        log_fatal("%s: invalid argument: a NULL pointer, or item sizes that differ", routine);
    if (status < PEAL_OK)
        log_fatal("%s: %s", routine, peal_status_string(status));
}

static void require_set_up(const struct setup_call *call, peal_status status)
{
    if (call->mismatch.length)
        log_fatal("%s: the arguments differ between PEs: %s", call->routine, call->mismatch.chars);
    require_ok(call->routine, status);
}

static void forget_habu(void)
{
    max_contexts = 0;
}

int habu_init(int contexts)
{
    if (!job_running())
        log_fatal("%s: OpenSHMEM is not initialized: call shmem_init first", __func__);
    if (contexts < 1 || contexts > MAX_CONTEXTS)
        log_fatal("%s: %d contexts is out of range: 1 to %d", __func__, contexts, MAX_CONTEXTS);
    struct setup_call call = {.routine = __func__};
    require_set_up(&call, engine_set_contexts(&call, contexts));
    max_contexts = contexts;
    job_at_stop(forget_habu);
    return 0;
}

void habu_set_num_contexts(int count)
{
    require_habu(__func__);
    if (count < 1 || count > max_contexts)
        log_fatal("%s: %d contexts is out of range: 1 to %d", __func__, count, max_contexts);
    struct setup_call call = {.routine = __func__};
    require_set_up(&call, engine_set_contexts(&call, count));
}

int habu_get_max_contexts(void)
{
    return max_contexts;
}

int habu_get_num_contexts(void)
{
    return contexts_count();
}

static unsigned char handle_or_exhausted(const struct setup_call *call, peal_status status,
                                         unsigned id, int limit)
{
    if (status == PEAL_ERR_LIMIT) {
        if (topology()->pe == 0)
            log_line("%s: all %d handles are in use, so it returns %d", call->routine, limit,
                     NO_ID);
        return NO_ID;
    }
    require_set_up(call, status);
    return (unsigned char)id;
}

habu_mem_t habu_register_memory(void *memory, int item_size, int64_t num_local_elements)
{
    require_habu(__func__);
    if (item_size < 1)
        log_fatal("%s: item size %d is not positive", __func__, item_size);
    struct array array = {
        .type = PEAL_INT64,
        .distribution = PEAL_CYCLIC,
        .base = memory,
        .item_size = (size_t)item_size,
        .count = num_local_elements > 0 ? (uint64_t)num_local_elements : COUNT_UNKNOWN,
    };
    unsigned id = NO_ID;
    struct setup_call call = {.routine = __func__};
    peal_status status = array_add(&call, array, ONE_BYTE_ID, &id);
    return handle_or_exhausted(&call, status, id, NO_ID);
}

void habu_unregister_memory(habu_mem_t memory)
{
    require_habu(__func__);
    require_memory(__func__, memory);
    struct setup_call call = {.routine = __func__};
    require_set_up(&call, array_remove(&call, memory, FORBID_OPERATIONS));
}

static void call_op(const peal_call *call)
{
    const struct handler *handler = call->user;
    handler->op((habu_mem_t)call->target.array, (int64_t)call->target.index, (void *)call->payload,
                handler->local_args, call->context);
}

static void call_fop(const peal_call *call)
{
    const struct handler *handler = call->user;
    handler->fop((habu_mem_t)call->reply.array, (int64_t)call->reply.index, call->reply.pe,
                 (habu_mem_t)call->target.array, (int64_t)call->target.index, (void *)call->payload,
                 handler->local_args, call->context);
}

static habu_op_t add_handler(const char *routine, struct handler handler, int payload_size)
{
    require_habu(routine);
    if (!handler.op && !handler.fop)
        log_fatal("%s: the handler is NULL", routine);
    if (payload_size < 0 || payload_size > PEAL_MAX_PAYLOAD)
        log_fatal("%s: payload size %d is out of range: 0 to %d", routine, payload_size,
                  PEAL_MAX_PAYLOAD);
    unsigned id = user_op_next_id(ONE_BYTE_ID);
    handlers[id] = handler;
    struct user_op operation = {.replies = handler.op ? REPLIES_NEVER : REPLIES_ALWAYS,
                                (size_t)payload_size,
                                handler.op ? call_op : call_fop,
                                &handlers[id]};
    struct setup_call call = {.routine = routine};
    peal_status status = user_op_add(&call, operation, ONE_BYTE_ID, &id);
    return handle_or_exhausted(&call, status, id, NO_ID - OP_FIRST_USER);
}

habu_op_t habu_register_op(op_handler *handler, int payload_size, void *local_args)
{
    return add_handler(__func__, (struct handler){.op = handler, .local_args = local_args},
                       payload_size);
}

habu_op_t habu_register_fop(fop_handler *handler, int payload_size, void *local_args)
{
    return add_handler(__func__, (struct handler){.fop = handler, .local_args = local_args},
                       payload_size);
}

static void remove_handler(const char *routine, habu_op_t op)
{
    require_habu(routine);
    if (!user_op_of(op)->handle)
        log_fatal("%s: unknown operation handle %u", routine, op);
    struct setup_call call = {.routine = routine};
    require_set_up(&call, user_op_remove(&call, op, FORBID_OPERATIONS));
}

void habu_unregister_op(habu_op_t op)
{
    remove_handler(__func__, op);
}

void habu_unregister_fop(habu_op_t op)
{
    remove_handler(__func__, op);
}

void *habu_handle_to_pointer(habu_mem_t memory)
{
    return require_memory(__func__, memory)->base;
}

int habu_sizeof_item(habu_mem_t memory)
{
    return (int)require_memory(__func__, memory)->item_size;
}

int64_t habu_local_reference(habu_mem_t memory, int64_t index)
{
    require_element(__func__, "local",
                    (struct element_ref){memory, topology()->pe, (uint64_t)index}, PEAL_GET, 1);
    return (int64_t)word_load(element_at(array_of(memory)->base, (uint64_t)index, 8), 8);
}

/* HPE's library prints nothing here, and programs' output should not change. */
void habu_stats(int context)
{
    require_habu(__func__);
    if (setting_given(SETTING_DEBUG) && context_check(context) == PEAL_OK)
        log_line("context %d has sent %" PRIu64 " batches and run %" PRIu64, context,
                 context_of(context)->sent, context_of(context)->received);
}

/* A negative cyclic index keeps HABU_CDPE as its PE, which is out of range. */
ALWAYS_INLINE struct element_ref locate(habu_mem_t memory, int64_t index, int pe)
{
    if (pe == HABU_CDPE && index >= 0 && contexts_count())
        return element_of_cyclic(memory, (uint64_t)index);
    return (struct element_ref){memory, pe, (uint64_t)index};
}

static size_t payload_size_of(const char *routine, unsigned op, bool replies)
{
    bool fetching =
        op < OP_FIRST_USER ? op >= OP_FETCHING : user_op_of(op)->replies == REPLIES_ALWAYS;
    bool has_operand = op == HABU_PUT || op == HABU_ADD || op == HABU_FADD;
    if (!has_operand && op != HABU_INC && op != HABU_GET &&
        (!user_op_of(op)->handle || user_op_of(op)->replies == REPLIES_IF_ASKED))
        log_fatal("%s: unknown operation handle %u", routine, op);
    if (fetching != replies)
        log_fatal("%s: operation handle %u is for %s", routine, op,
                  fetching ? "habu_fop" : "habu_op");
    return has_operand ? sizeof(int64_t) : user_op_of(op)->payload_size;
}

static COLD void explain(const char *routine, int context, const struct request *request,
                         uint64_t count, peal_status status)
{
    require_context(routine, context);
    if (request->target.pe == HABU_CDPE || (request->replies && request->reply.pe == HABU_CDPE))
        log_fatal("%s: a cyclic index is negative, so out of range", routine);
    require_element(routine, "target", request->target, request->op, count);
    if (request->replies)
        require_element(routine, "return", request->reply, request->op, count);
    if (!request->payload && (request->payload_size || request->op == OP_BLOCK))
        log_fatal("%s: the payload is NULL", routine);
    if (status == PEAL_ERR_LIMIT)
        log_fatal("%s: an item of %zu bytes is over the limit of %d", routine,
                  array_of(request->target.array)->item_size, PEAL_MAX_PAYLOAD);
    require_ok(routine, status);
}

static NOINLINE void issue_slowly(const char *routine, int context, struct request request)
{
    require_habu(routine);
    request.payload_size = payload_size_of(routine, request.op, request.replies);
    peal_status status = request_check(context, &request, 1);
    if (status != PEAL_OK)
        explain(routine, context, &request, 1, status);
    issue_request(routine, context, &request);
}

static NOINLINE void route_op(habu_mem_t memory, int64_t index, int pe, habu_op_t op, void *payload,
                              int context)
{
    struct element_ref target = locate(memory, index, pe);
    if (!stage_quickly(context, key_for(op, memory), target.pe, target.index, 0, payload,
                       SIZE_OF_OPEN_RUN))
        issue_slowly("habu_op", context,
                     (struct request){.op = op, .target = target, .payload = payload});
}

void habu_op(habu_mem_t memory, int64_t index, int pe, habu_op_t op, void *payload, int context)
{
    if (UNLIKELY(!stage_simply(context, key_for(op, memory), pe, (uint64_t)index, 0, payload)))
        route_op(memory, index, pe, op, payload, context);
}

static NOINLINE void route_fop(habu_mem_t return_memory, int64_t return_index, int return_pe,
                               habu_mem_t memory, int64_t index, int pe, habu_op_t op,
                               void *payload, int context)
{
    struct element_ref target = locate(memory, index, pe);
    struct element_ref reply = locate(return_memory, return_index, return_pe);
    uint64_t key = key_with_reply(key_for(op, memory), return_memory, reply.pe);
    if (UNLIKELY(!key_holds_pe(reply.pe)) ||
        UNLIKELY(!stage_quickly(context, key, target.pe, target.index, reply.index, payload,
                                SIZE_OF_OPEN_RUN)))
        issue_slowly(
            "habu_fop", context,
            (struct request){op, .replies = true, target, reply, payload, .payload_size = 0});
}

void habu_fop(habu_mem_t return_memory, int64_t return_index, int return_pe, habu_mem_t memory,
              int64_t index, int pe, habu_op_t op, void *payload, int context)
{
    uint64_t key = key_with_reply(key_for(op, memory), return_memory, return_pe);
    if (UNLIKELY(!key_holds_pe(return_pe)) ||
        UNLIKELY(!stage_simply(context, key, pe, (uint64_t)index, (uint64_t)return_index, payload)))
        route_fop(return_memory, return_index, return_pe, memory, index, pe, op, payload, context);
}

static void copy_block(const char *routine, int context, struct request request, int64_t count)
{
    peal_status status = request_check_block(context, &request, (uint64_t)count);
    if (status != PEAL_OK)
        explain(routine, context, &request, (uint64_t)count, status);
    issue_block(routine, context, request, (uint64_t)count);
}

void habu_putv(habu_mem_t memory, int64_t index, int pe, void *items, int64_t num_items,
               int context)
{
    struct request request = {
        .op = OP_BLOCK, .target = locate(memory, index, pe), .payload = items};
    copy_block(__func__, context, request, num_items);
}

void habu_getv(habu_mem_t return_memory, int64_t return_index, int return_pe, habu_mem_t memory,
               int64_t index, int pe, int64_t num_items, int context)
{
    struct request request = {.op = OP_BLOCK + OP_FETCHING,
                              .replies = true,
                              .target = locate(memory, index, pe),
                              .reply = locate(return_memory, return_index, return_pe)};
    copy_block(__func__, context, request, num_items);
}

void habu_barrier(int context)
{
    require_context(__func__, context);
    require_ok(__func__, context_barrier(__func__, context));
}

int64_t habu_poll(int context)
{
    require_context(__func__, context);
    /* In a handler the poll fails, and 1 is right: the context is not idle. */
    return context_poll(__func__, context) != PEAL_OK;
}
