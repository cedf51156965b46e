/* peal.h: aggregated copies of consecutive items. Each checks them all before it stages any. */
#include "aggregate/distribution.h"
#include "aggregate/issue.h"

static peal_status check_global_block(int context, struct request request, uint64_t first,
                                      uint64_t count)
{
    unsigned array = request.target.array;
    request.target = (struct element_ref){array, 0, 0};
    peal_status status = request_check_block(context, &request, 0);
    if (status != PEAL_OK || !count)
        return status;
    if (count > PTRDIFF_MAX / array_of(array)->item_size)
        return PEAL_ERR_OVERFLOW;
    if (first > UINT64_MAX - count)
        return PEAL_ERR_RANGE;
    /* In either distribution, it is enough to check the last n_pes indices. */
    for (uint64_t back = 1; back <= size_min(count, (size_t)topology()->n_pes); back++)
        if (!global_exists(array, first + count - back))
            return PEAL_ERR_RANGE;
    if (request.replies)
        return element_check(request.reply, request.op, count);
    return request.payload ? PEAL_OK : PEAL_ERR_ARGUMENT;
}

static peal_status copy_block(const char *routine, int context, peal_place place,
                              struct request request, size_t count)
{
    request.target = element_as_given(place);
    bool global = place.pe == PEAL_GLOBAL;
    peal_status status = global ? check_global_block(context, request, place.index, count)
                                : request_check_block(context, &request, count);
    if (status == PEAL_OK && global)
        issue_global_block(routine, context, request, place.index, count);
    else if (status == PEAL_OK)
        issue_block(routine, context, request, count);
    return status;
}

peal_status peal_put_block(int context, peal_place target, const void *items, size_t count)
{
    return copy_block(__func__, context, target, (struct request){.op = OP_BLOCK, .payload = items},
                      count);
}

peal_status peal_get_block(int context, peal_place source, size_t count, peal_place results)
{
    struct request request = {
        .op = OP_BLOCK + OP_FETCHING, .replies = true, .reply = element_as_given(results)};
    return copy_block(__func__, context, source, request, count);
}
