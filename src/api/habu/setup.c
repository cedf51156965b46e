/* habu.h: starting, registering, and queries. HABU's handles are aggregation's one-byte ids. */
#include <habu.h>
#include <inttypes.h>

#include "api/habu/fail.h"
#include "base/log.h"
#include "base/settings.h"
#include "batch/columns.h"
#include "job/job.h"

typedef void op_handler(habu_mem_t, int64_t, void *, void *, int);
typedef void fop_handler(habu_mem_t, int64_t, int, habu_mem_t, int64_t, void *, void *, int);

static int max_contexts;
static struct handler {
    op_handler *op;
    fop_handler *fop;
    void *local_args;
} handlers[NO_ID + 1];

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
    peal_status status = array_add(&call, array, &id);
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
    unsigned id = user_op_next_id();
    handlers[id] = handler;
    struct user_op operation = {.replies = handler.op ? REPLIES_NEVER : REPLIES_ALWAYS,
                                (size_t)payload_size,
                                handler.op ? call_op : call_fop,
                                &handlers[id]};
    struct setup_call call = {.routine = routine};
    peal_status status = user_op_add(&call, operation, &id);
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
    return LIKELY(array_of(memory)->handle) ? array_of(memory)->base
                                            : require_memory(__func__, memory)->base;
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
