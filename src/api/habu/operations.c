/* habu.h: issuing operations and completing them. */
#include <habu.h>
#include <inttypes.h>

#include "aggregate/distribution.h"
#include "aggregate/issue.h"
#include "api/habu/fail.h"
#include "base/log.h"

habu_op_t HABU_PUT = PEAL_PUT;
habu_op_t HABU_ADD = PEAL_ADD;
habu_op_t HABU_INC = PEAL_INC;
habu_op_t HABU_GET = PEAL_GET + OP_FETCHING;
habu_op_t HABU_FADD = PEAL_ADD + OP_FETCHING;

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
    if (UNLIKELY(!stage_quickly(context, key, target.pe, target.index, reply.index, payload,
                                SIZE_OF_OPEN_RUN)))
        issue_slowly(
            "habu_fop", context,
            (struct request){op, .replies = true, target, reply, payload, .payload_size = 0});
}

void habu_fop(habu_mem_t return_memory, int64_t return_index, int return_pe, habu_mem_t memory,
              int64_t index, int pe, habu_op_t op, void *payload, int context)
{
    uint64_t key = key_with_reply(key_for(op, memory), return_memory, return_pe);
    if (UNLIKELY(!stage_simply(context, key, pe, (uint64_t)index, (uint64_t)return_index, payload)))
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
