/* peal.h: aggregated calls on many elements. Each checks them all before it stages any. */
#include "aggregate/place.h"
#include "aggregate/scatter.h"
#include "batch/apply.h"

static bool all_exist(unsigned array, const uint64_t *indices, size_t count)
{
    /* Without branches, so that it runs at the speed of memory. */
    uint64_t last = size_min(global_count(&arrays[array]), INT64_MAX) - 1, beyond = 0;
    size_t i = 0;
    for (; i + 8 <= count; i += 8) {
        __builtin_prefetch(element_at(indices, i + STREAM_AHEAD, sizeof *indices));
        const uint64_t *line = indices + i;
#pragma GCC unroll 8
        for (size_t j = 0; j < 8; j++)
            beyond |= line[j] | (last - line[j]);
    }
    for (i = beyond >> 63 ? 0 : i; i < count; i++)
        if (!global_exists(array, indices[i]))
            return false;
    return true;
}

static peal_status issue_many(const char *routine, int context, peal_array handle,
                              const uint64_t *indices, size_t count, peal_op op,
                              const void *operands, const peal_place *results)
{
    peal_status status = context_check(context);
    if (status != PEAL_OK)
        return status;
    struct request request;
    unsigned array = array_id(handle);
    status = request_for_word(&request, array, op, operands, results);
    if (status != PEAL_OK || !count)
        return status;
    if (count > PTRDIFF_MAX / (2 * sizeof *indices))
        return PEAL_ERR_OVERFLOW;
    if (!indices)
        return PEAL_ERR_ARGUMENT;
    if (results)
        status =
            results->pe == PEAL_GLOBAL ? PEAL_ERR_PE : spot_check(request.reply, request.op, count);
    request.target = spot_of_global(array, indices[0]);
    if (status == PEAL_OK)
        status = issue_check(context, &request, 1);
    if (status == PEAL_OK && !all_exist(array, indices, count))
        status = PEAL_ERR_RANGE;
    if (status == PEAL_OK)
        scatter(routine, context, request, indices, count);
    return status;
}

peal_status peal_update_many(int context, peal_array array, const uint64_t *indices, size_t count,
                             peal_op op, const void *operands)
{
    return issue_many(__func__, context, array, indices, count, op, operands, NULL);
}

peal_status peal_fetch_many(int context, peal_array array, const uint64_t *indices, size_t count,
                            peal_op op, const void *operands, peal_place results)
{
    return issue_many(__func__, context, array, indices, count, op, operands, &results);
}

static peal_status check_global_block(int context, struct request request, uint64_t first,
                                      uint64_t count)
{
    unsigned array = request.target.array;
    request.target = (struct spot){array, 0, 0};
    peal_status status = issue_check_block(context, &request, 0);
    if (status != PEAL_OK || !count)
        return status;
    if (count > PTRDIFF_MAX / arrays[array].item_size)
        return PEAL_ERR_OVERFLOW;
    if (first > UINT64_MAX - count)
        return PEAL_ERR_RANGE;
    /* Whatever the distribution, the last few hold the highest index on each PE. */
    for (uint64_t back = 1; back <= size_min(count, (size_t)hosts.n_pes); back++)
        if (!global_exists(array, first + count - back))
            return PEAL_ERR_RANGE;
    if (request.replies)
        return spot_check(request.reply, request.op, count);
    return request.payload ? PEAL_OK : PEAL_ERR_ARGUMENT;
}

static void issue_global_block(const char *routine, int context, struct request request,
                               uint64_t index, uint64_t count)
{
    const struct array *array = &arrays[request.target.array];
    while (count) {
        request.target = spot_of_global(request.target.array, index);
        uint64_t piece =
            array->distribution == PEAL_CYCLIC
                ? 1
                : size_min(count, array_count_on(array, request.target.pe) - request.target.index);
        issue_block(routine, context, request, piece);
        if (request.replies)
            request.reply.index += piece;
        else
            request.payload = (const char *)request.payload + piece * array->item_size;
        index += piece;
        count -= piece;
    }
}

static peal_status copy_block(const char *routine, int context, peal_place place,
                              struct request request, size_t count)
{
    request.target = (struct spot){array_id(place.array), place.pe, place.index};
    bool global = place.pe == PEAL_GLOBAL;
    peal_status status = global ? check_global_block(context, request, place.index, count)
                                : issue_check_block(context, &request, count);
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
    struct request request = {.op = OP_BLOCK + OP_FETCHING,
                              .replies = true,
                              .reply = {array_id(results.array), results.pe, results.index}};
    return copy_block(__func__, context, source, request, count);
}
