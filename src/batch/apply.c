#include "batch/apply.h"

#include "batch/word.h"

struct loop {
    uint64_t *first;
    size_t count, words;
    void *base;
    uint64_t last;
    bool atomic;
};

ALWAYS_INLINE void *word_of(struct loop loop, const uint64_t *record, peal_type type)
{
    return element_at(loop.base, *record, loop.atomic ? 1 : word_size(type));
}

ALWAYS_INLINE void apply_record(struct loop loop, uint64_t *record, peal_type type, peal_op op,
                                bool fetching)
{
    size_t size = word_size(type), operands = word_operand_count(op);
    const char *payload = (const char *)(record + loop.words);
    uint64_t operand = operands > 0 ? word_load(payload, size) : 0;
    uint64_t second = operands > 1 ? word_load(payload + size, size) : 0;
    void *word = word_of(loop, record, type);
    uint64_t old = loop.atomic ? word_apply_atomic(word, type, op, operand, second)
                               : word_apply_plain(word, type, op, operand, second);
    if (fetching)
        *record = old;
}

/* A prefetch that misses the TLB stays in the pipeline until it is resolved, so the fewer
 * instructions a record takes, the more misses overlap. That is why the stride is a constant and
 * the loop is unrolled, and why these loops are kept beside the more general ones of columns.c. */
ALWAYS_INLINE size_t apply_loop(struct loop loop, peal_type type, peal_op op, bool fetching)
{
    size_t stride = record_size(loop.words, word_operand_count(op) * word_size(type)) / 8;
    size_t lead = PREFETCH_DISTANCE * stride;
    uint64_t *record = loop.first, *end = record + loop.count * stride;
    for (size_t ahead = 1; ahead < size_min(loop.count, PREFETCH_DISTANCE); ahead++)
        __builtin_prefetch(word_of(loop, record + ahead * stride, type), 1);
    for (size_t left = loop.count; left >= PREFETCH_DISTANCE + 4; left -= 4) {
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++, record += stride) {
            if (UNLIKELY(*record > loop.last))
                return (size_t)(record - loop.first) / stride;
            __builtin_prefetch(word_of(loop, record + lead, type), 1);
            apply_record(loop, record, type, op, fetching);
        }
    }
    for (; record < end && LIKELY(*record <= loop.last); record += stride)
        apply_record(loop, record, type, op, fetching);
    return (size_t)(record - loop.first) / stride;
}

/* The functions below turn each choice into a constant, so that each loop is compiled alone. */

ALWAYS_INLINE size_t choose_fetching(struct loop loop, peal_type type, peal_op op, bool fetching)
{
    if (!word_op_exists(type, op))
        return 0;
    if (fetching) {
        loop.words = loop.atomic ? 1 : 2;
        return apply_loop(loop, type, op, true);
    }
    loop.words = 1;
    return apply_loop(loop, type, op, false);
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

ALWAYS_INLINE struct loop loop_over(const struct records *records, void *base, uint64_t last,
                                    bool atomic)
{
    return (struct loop){records->first, records->count, records->words, base, last, atomic};
}

size_t apply_plain(const struct records *records, void *base, uint64_t last, peal_type type,
                   peal_op op, bool fetching)
{
    return choose_type(loop_over(records, base, last, false), type, op, fetching);
}

void apply_atomic(const struct records *records, void *base, peal_type type, peal_op op,
                  bool fetching)
{
    choose_type(loop_over(records, base, UINT64_MAX, true), type, op, fetching);
}
