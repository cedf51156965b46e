/* peal.h: aggregated calls on many elements. Each checks them all before it stages any. */
#include "aggregate/place.h"
#include "batch/apply.h"

/* Hardware prefetchers stop at the edge of a page. */
#define STREAM_AHEAD 256
#define SIMPLE_PES 128
#define GROUP 4

static bool all_exist(unsigned array, const uint64_t *indices, size_t count)
{
    /* Without branches, so that it runs at the speed of memory. */
    uint64_t last = size_min(global_count(&arrays[array]), INT64_MAX) - 1, beyond = 0;
    size_t i = 0;
    for (; i + 8 <= count; i += 8) {
        __builtin_prefetch(element_at(indices, i + 2 * STREAM_AHEAD, sizeof *indices));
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

/* Where both the PE and its index are bit fields of the global index. */
struct fields {
    unsigned pe_shift, index_shift;
    uint64_t pe_mask, index_mask;
};

static bool find_fields(const struct array *array, struct fields *fields)
{
    bool cyclic = array->distribution == PEAL_CYCLIC;
    uint64_t divisor = cyclic ? (uint64_t)hosts.n_pes : array->count;
    if (!engine.simple_pes || engine.simple_pes >= SIMPLE_PES || (!cyclic && array->counts) ||
        !divisor || (divisor & (divisor - 1)))
        return false;
    unsigned bits = (unsigned)__builtin_ctzll(divisor);
    *fields = cyclic ? (struct fields){0, bits, divisor - 1, UINT64_MAX}
                     : (struct fields){bits, 0, UINT32_MAX >> __builtin_clz((unsigned)hosts.n_pes),
                                       divisor - 1};
    return true;
}

/* Where the next record for a PE goes, and the last place that one may. Numbers rather than
 * pointers, since `next` overshoots. */
struct slot {
    uintptr_t next, last;
};

struct bulk {
    struct fields fields;
    uint64_t key, first_reply;
    const uint64_t *indices;
    const char *operands;
    size_t size; /* of an operand */
};

ALWAYS_INLINE size_t stride_of(struct bulk bulk)
{
    return record_size(bulk.key & KEY_REPLY ? 2 : 1, bulk.size);
}

/* Stages `count` records from i on, or none. A load may have to wait for the address of every
 * store before it, so first all places are claimed, and then all are filled. */
ALWAYS_INLINE bool stage_group(struct bulk bulk, struct slot *slots, size_t i, size_t count)
{
    struct slot *slot[GROUP];
    uintptr_t record[GROUP], room = 0;
    uint64_t global[GROUP];
#pragma GCC unroll 4
    for (size_t j = 0; j < count; j++) {
        global[j] = bulk.indices[i + j];
        slot[j] = &slots[global[j] >> bulk.fields.pe_shift & bulk.fields.pe_mask];
    }
#pragma GCC unroll 4
    for (size_t j = 0; j < count; j++) {
        record[j] = slot[j]->next;
        slot[j]->next = record[j] + stride_of(bulk);
        room |= slot[j]->last - record[j];
    }
    if (UNLIKELY(room > INTPTR_MAX)) {
        for (size_t j = 0; j < count; j++)
            slot[j]->next -= stride_of(bulk);
        return false;
    }
#pragma GCC unroll 4
    for (size_t j = 0; j < count; j++)
        record_fill(element_at(NULL, record[j], 1), bulk.key,
                    global[j] >> bulk.fields.index_shift & bulk.fields.index_mask,
                    bulk.first_reply + i + j, element_at(bulk.operands, i + j, bulk.size),
                    bulk.size);
    return true;
}

/* Stages records from i on, until one finds no room in an open run. */
ALWAYS_INLINE size_t stage_simply(struct bulk bulk, size_t i, size_t count)
{
    /* The mask keeps an index that has changed since its check inside this table. */
    struct slot slots[SIMPLE_PES];
    for (int pe = 0; pe <= (int)bulk.fields.pe_mask; pe++) {
        const struct lane *lane = pe < hosts.n_pes ? simple_lane(pe, bulk.key) : NULL;
        slots[pe] = lane && lane_admits(lane, bulk.key, 0, 0)
                        ? (struct slot){(uintptr_t)lane->writer.cursor,
                                        (uintptr_t)lane->writer.end - stride_of(bulk)}
                        : (struct slot){1, 0};
    }
    for (; count - i >= GROUP && stage_group(bulk, slots, i, GROUP); i += GROUP) {
        __builtin_prefetch(element_at(bulk.indices, i + STREAM_AHEAD, sizeof *bulk.indices));
        __builtin_prefetch(element_at(bulk.size ? bulk.operands : (const char *)slots,
                                      i + STREAM_AHEAD, bulk.size));
    }
    while (i < count && stage_group(bulk, slots, i, 1))
        i++;
    for (int pe = 0; pe <= (int)bulk.fields.pe_mask; pe++)
        if (slots[pe].last)
            simple_lane(pe, bulk.key)->writer.cursor = element_at(NULL, slots[pe].next, 1);
    return i;
}

/* The commonest shapes get loops of their own. */
static NOINLINE size_t stage_some(struct bulk bulk, size_t i, size_t count)
{
    if (bulk.key &
        KEY_REPLY) /* NOLINTBEGIN(bugprone-branch-clone): each is compiled for its case */
        return stage_simply(bulk, i, count);
    if (bulk.size == 8 && bulk.fields.index_shift == 0)
        return stage_simply(bulk, i, count);
    if (bulk.size == 8)
        return stage_simply(bulk, i, count);
    return stage_simply(bulk, i, count); /* NOLINTEND(bugprone-branch-clone) */
}

static void stage_all(const char *routine, int context, struct request request,
                      const uint64_t *indices, size_t count)
{
    struct fields fields = {0};
    unsigned array = request.target.array;
    bool simple = find_fields(&arrays[array], &fields);
    uint64_t key = request_key(&request), first_reply = request.reply.index;
    const char *operands = request.payload;
    size_t size = request.payload_size;
    for (size_t i = 0; i < count; i++) {
        if (simple && count - i > (size_t)hosts.n_pes)
            i = stage_some((struct bulk){fields, key, first_reply, indices, operands, size}, i,
                           count);
        if (i == count)
            break;
        struct spot spot = spot_of_global(array, indices[i]);
        const char *operand = size ? operands + i * size : NULL;
        if (LIKELY(
                issue_quickly(context, key, spot.pe, spot.index, first_reply + i, operand, size)))
            continue;
        request.target = spot;
        request.reply.index = first_reply + i;
        request.payload = operand;
        if (issue_check(context, &request, 1) == PEAL_OK) /* unless the input has changed */
            issue_checked(routine, context, &request);
    }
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
        stage_all(routine, context, request, indices, count);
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
