#include "aggregate/scatter.h"

#include "aggregate/place.h"
#include "batch/apply.h"

#define SIMPLE_PES 128
#define GROUP 4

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
    bool narrow;
};

ALWAYS_INLINE size_t stride_of(struct bulk bulk)
{
    return record_size(bulk.key & KEY_REPLY ? 2 : 1, bulk.narrow ? 0 : bulk.size);
}

/* Stages `count` records from i on, or none. A load may have to wait for the address of every
 * store before it, so first all places are claimed, and then all are filled. */
ALWAYS_INLINE bool stage_group(struct bulk bulk, struct slot *slots, size_t i, size_t count)
{
    struct slot *slot[GROUP];
    uintptr_t record[GROUP], room = 0;
    uint64_t index[GROUP], excess = 0;
#pragma GCC unroll 4
    for (size_t j = 0; j < count; j++) {
        uint64_t global = bulk.indices[i + j];
        slot[j] = &slots[global >> bulk.fields.pe_shift & bulk.fields.pe_mask];
        index[j] = global >> bulk.fields.index_shift & bulk.fields.index_mask;
        if (bulk.narrow) {
            uint64_t addend = word_load(bulk.operands + (i + j) * 8, 8);
            excess |= narrow_excess(index[j], addend);
            index[j] = narrow_add(index[j], addend);
        }
    }
    if (UNLIKELY(excess))
        return false;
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
        record_fill(element_at(NULL, record[j], 1), bulk.key, index[j], bulk.first_reply + i + j,
                    element_at(bulk.operands, i + j, bulk.size), bulk.narrow ? 0 : bulk.size);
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

/* One of the two shifts is 0, and a shift by a variable is dear. */
ALWAYS_INLINE size_t stage_posted(struct bulk bulk, size_t size, bool narrow, size_t i,
                                  size_t count)
{
    bulk.key &= ~KEY_REPLY;
    bulk.size = size;
    bulk.narrow = narrow;
    if (bulk.fields.index_shift) {
        bulk.fields.pe_shift = 0;
        bulk.fields.index_mask = UINT64_MAX;
        return stage_simply(bulk, i, count);
    }
    bulk.fields.index_shift = 0;
    return stage_simply(bulk, i, count);
}

/* The commonest shapes get loops of their own. */
static NOINLINE size_t stage_some(struct bulk bulk, size_t i, size_t count)
{
    if (bulk.narrow)
        return stage_posted(bulk, 8, true, i, count);
    if (!(bulk.key & KEY_REPLY) && bulk.size == 8)
        return stage_posted(bulk, 8, false, i, count);
    if (!(bulk.key & KEY_REPLY) && bulk.size == 0)
        return stage_posted(bulk, 0, false, i, count);
    bulk.narrow = false;
    return stage_simply(bulk, i, count);
}

void scatter(const char *routine, int context, struct request request, const uint64_t *indices,
             size_t count)
{
    unsigned array = request.target.array;
    struct bulk bulk = {.first_reply = request.reply.index,
                        .indices = indices,
                        .operands = request.payload,
                        .size = request.payload_size};
    bool simple = find_fields(&arrays[array], &bulk.fields) && count > (size_t)hosts.n_pes;
    /* Narrow until the first addend that does not fit. A short call would only split runs. */
    bulk.narrow = simple && count >= STREAM_AHEAD && request.op == PEAL_ADD &&
                  array_takes_narrow_adds(&arrays[array]);
    uint64_t key = request_key(&request);

    for (size_t i = 0; i < count; i++) {
        bulk.key = bulk.narrow ? key_for(OP_NARROW_ADD, array) : key;
        if (simple && (i = stage_some(bulk, i, count)) == count)
            break;
        struct spot spot = spot_of_global(array, indices[i]);
        const void *operand = element_at(bulk.operands, i, bulk.size);
        bulk.narrow = bulk.narrow && !narrow_excess(spot.index, word_load(operand, 8));
        if (!bulk.narrow && LIKELY(issue_quickly(context, key, spot.pe, spot.index,
                                                 bulk.first_reply + i, operand, bulk.size)))
            continue;
        request.target = spot;
        request.reply.index = bulk.first_reply + i;
        request.payload = operand;
        if (issue_check(context, &request, 1) != PEAL_OK)
            continue;    /* the input has changed since it was checked */
        if (bulk.narrow) /* with one context, the packed word routes as the index would */
            issue_checked(
                routine, context,
                &(struct request){
                    .op = OP_NARROW_ADD,
                    .target = {array, spot.pe, narrow_add(spot.index, word_load(operand, 8))}});
        else
            issue_checked(routine, context, &request);
    }
}
