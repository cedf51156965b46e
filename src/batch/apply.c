#include "batch/apply.h"

#include "batch/word.h"

struct loop {
    uint64_t *first;
    size_t count, stride, words;
    void *base;
    uint64_t last;
};

ALWAYS_INLINE void apply_record(struct loop loop, uint64_t *record, peal_type type, peal_op op,
                                bool fetching)
{
    size_t size = word_size(type), operands = word_operand_count(op);
    const char *payload = (const char *)(record + loop.words);
    uint64_t operand = operands > 0 ? word_load(payload, size) : 0;
    uint64_t second = operands > 1 ? word_load(payload + size, size) : 0;
    uint64_t old =
        word_apply_plain(element_at(loop.base, *record, size), type, op, operand, second);
    if (fetching)
        *record = old;
}

ALWAYS_INLINE size_t apply_loop(struct loop loop, peal_type type, peal_op op, bool fetching)
{
    size_t size = word_size(type), lead = size_min(loop.count, PREFETCH_DISTANCE) * loop.stride;
    uint64_t *record = loop.first, *end = record + loop.count * loop.stride;
    for (size_t ahead = loop.stride; ahead < lead; ahead += loop.stride)
        __builtin_prefetch(element_at(loop.base, record[ahead], size), 1);
    for (; record < end - lead && LIKELY(*record <= loop.last); record += loop.stride) {
        __builtin_prefetch(element_at(loop.base, record[lead], size), 1);
        apply_record(loop, record, type, op, fetching);
    }
    for (; record < end && LIKELY(*record <= loop.last); record += loop.stride)
        apply_record(loop, record, type, op, fetching);
    return record == end ? loop.count : (size_t)(record - loop.first) / loop.stride;
}

/* The functions below turn each choice into a constant, so that each loop is compiled alone. */

ALWAYS_INLINE size_t choose_fetching(struct loop loop, peal_type type, peal_op op, bool fetching)
{
    if (!word_op_exists(type, op))
        return 0;
    return fetching ? apply_loop(loop, type, op, true) : apply_loop(loop, type, op, false);
}

ALWAYS_INLINE size_t choose_op(struct loop loop, peal_type type, peal_op op, bool fetching)
{
#define OP_CASE(OP) \
    case OP:        \
        return choose_fetching(loop, type, OP, fetching)
    switch (op) {
        OP_CASE(PEAL_PUT);
        OP_CASE(PEAL_GET);
        OP_CASE(PEAL_ADD);
        OP_CASE(PEAL_INC);
        OP_CASE(PEAL_AND);
        OP_CASE(PEAL_OR);
        OP_CASE(PEAL_XOR);
        OP_CASE(PEAL_MIN);
        OP_CASE(PEAL_MAX);
        OP_CASE(PEAL_SWAP);
        OP_CASE(PEAL_COMPARE_SWAP);
    }
    return 0;
}

/* Where neither sign nor floating point matters, the unsigned loop of the same width serves. */
ALWAYS_INLINE size_t choose_arithmetic(struct loop loop, peal_type type, peal_op op, bool fetching)
{
    if (op == PEAL_MIN)
        return choose_fetching(loop, type, PEAL_MIN, fetching);
    if (op == PEAL_MAX || type == PEAL_INT32 || type == PEAL_INT64)
        return choose_fetching(loop, type, PEAL_MAX, fetching);
    return choose_fetching(loop, type, PEAL_ADD, fetching);
}

ALWAYS_INLINE size_t choose_type(struct loop loop, peal_type type, peal_op op, bool fetching)
{
    bool compares = op == PEAL_MIN || op == PEAL_MAX;
    if (type == PEAL_INT32 && compares)
        return choose_arithmetic(loop, PEAL_INT32, op, fetching);
    if (type == PEAL_INT64 && compares)
        return choose_arithmetic(loop, PEAL_INT64, op, fetching);
    if (type == PEAL_DOUBLE && (compares || op == PEAL_ADD))
        return choose_arithmetic(loop, PEAL_DOUBLE, op, fetching);
    if (type == PEAL_FLOAT && (compares || op == PEAL_ADD))
        return choose_arithmetic(loop, PEAL_FLOAT, op, fetching);
    return word_size(type) == 4 ? choose_op(loop, PEAL_UINT32, op, fetching)
                                : choose_op(loop, PEAL_UINT64, op, fetching);
}

size_t apply_plain(const struct records *records, void *base, uint64_t last, peal_type type,
                   peal_op op, bool fetching)
{
    struct loop loop = {records->first, records->count, records->stride,
                        records->words, base,           last};
    return choose_type(loop, type, op, fetching);
}
