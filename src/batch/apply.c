#include "batch/apply.h"

#include "batch/word.h"

/* Records that are read before any of them is applied. Where speculative store bypass is off, as
 * in many virtual machines, a load waits for the addresses of all earlier stores. */
#define GROUP 4

enum loop_kind {
    LOOP_RECORDS,
    LOOP_COLUMNS,
    LOOP_CACHED
};

struct loop {
    enum loop_kind kind;
    bool atomic;
    void *base;
    uint64_t last;
    uint64_t *first; /* these three are LOOP_RECORDS's */
    size_t count, words;
    struct columns columns;
    ptrdiff_t ahead;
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

/* A prefetch that misses the TLB holds its place in the pipeline, so the fewer instructions a
 * record takes, the more misses overlap. Hence the constant stride and the unrolling. */
ALWAYS_INLINE size_t records_loop(struct loop loop, peal_type type, peal_op op, bool fetching)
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

ALWAYS_INLINE uint64_t index_ahead(const struct loop *loop, size_t ahead)
{
    const char *index = loop->columns.indices + ahead * loop->columns.index_stride;
    if (loop->kind != LOOP_CACHED)
        return word_load(index, 8) & loop->columns.index_mask;
    uint16_t narrow;
    memcpy(&narrow, index, sizeof narrow);
    return narrow;
}

/* Applies the next `count` records of the columns and steps past them, or none and returns false.
 */
ALWAYS_INLINE bool apply_group(struct loop *loop, size_t count, peal_type type, peal_op op,
                               bool fetching)
{
    struct columns *columns = &loop->columns;
    size_t size = word_size(type);
    uint64_t index[GROUP], operand[GROUP], second[GROUP];
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        index[i] = index_ahead(loop, i);
        if (loop->kind != LOOP_CACHED && UNLIKELY(index[i] > loop->last))
            return false;
        columns_operands(columns, i, type, op, &operand[i], &second[i]);
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        uint64_t old = word_apply_plain(element_at(loop->base, index[i], size), type, op,
                                        operand[i], second[i]);
        if (fetching)
            word_store(columns->results + i * size, size, old);
    }
    columns->indices += count * columns->index_stride;
    columns->operands += count * columns->operand_stride;
    if (fetching)
        columns->results += count * size;
    columns->count -= count;
    return true;
}

ALWAYS_INLINE size_t columns_loop(struct loop loop, peal_type type, peal_op op, bool fetching)
{
    size_t size = word_size(type), count = loop.columns.count;
    if (loop.kind == LOOP_CACHED) {
        while (loop.columns.count >= GROUP) {
            __builtin_prefetch(loop.columns.indices + loop.ahead);
            apply_group(&loop, GROUP, type, op, fetching);
        }
    } else if (!loop.columns.are_cached) {
        for (size_t ahead = 0; ahead < size_min(count, PREFETCH_DISTANCE); ahead++)
            __builtin_prefetch(element_at(loop.base, index_ahead(&loop, ahead), size), 1);
        while (loop.columns.count >= PREFETCH_DISTANCE + GROUP) {
#pragma GCC unroll 4
            for (size_t ahead = PREFETCH_DISTANCE; ahead < PREFETCH_DISTANCE + GROUP; ahead++)
                __builtin_prefetch(element_at(loop.base, index_ahead(&loop, ahead), size), 1);
            if (!apply_group(&loop, GROUP, type, op, fetching))
                break;
        }
    }
    while (loop.columns.count >= GROUP && apply_group(&loop, GROUP, type, op, fetching))
        continue;
    while (loop.columns.count && apply_group(&loop, 1, type, op, fetching))
        continue;
    return count - loop.columns.count;
}

/* The functions below turn each choice into a constant, so that each loop is compiled alone. */

ALWAYS_INLINE size_t packed_loop(struct loop loop, peal_type type, peal_op op, size_t operand_size)
{
    loop.columns.index_stride = sizeof(uint16_t) + operand_size;
    columns_set_operands(&loop.columns, loop.columns.indices + sizeof(uint16_t),
                         loop.columns.index_stride, operand_size, type);
    return columns_loop(loop, type, op, op == PEAL_GET);
}

/* In the cache it is instructions that count, so the commonest records get loops of their own. */
ALWAYS_INLINE size_t choose_strides(struct loop loop, peal_type type, peal_op op)
{
    size_t operand_size = loop.columns.index_stride - sizeof(uint16_t);
    if (op == PEAL_GET)
        return packed_loop(loop, type, op, 0);
    if (op == PEAL_ADD && operand_size == 0) {
        uint64_t operand = word_load(loop.columns.operands, word_size(type));
        loop.columns.index_stride = sizeof(uint16_t);
        columns_set_operands(&loop.columns, &operand, 0, word_size(type), type);
        return columns_loop(loop, type, op, false);
    }
    if (op == PEAL_ADD && operand_size == word_size(type))
        return packed_loop(loop, type, op, word_size(type));
    if (op == PEAL_ADD && operand_size == 2 && !word_is_floating(type))
        return packed_loop(loop, type, op, 2);
    return columns_loop(loop, type, op, false);
}

ALWAYS_INLINE size_t choose_fetching(struct loop loop, peal_type type, peal_op op, bool fetching)
{
    if (!word_op_exists(type, op))
        return 0;
    if (loop.kind == LOOP_CACHED)
        return choose_strides(loop, type, op);
    if (loop.kind == LOOP_COLUMNS && op == PEAL_ADD && !fetching && loop.last == UINT64_MAX &&
        loop.columns.index_stride == 8 && !~loop.columns.index_mask &&
        !loop.columns.operand_shift) {
        /* Whole addresses, as from combining. Saying so again spares the loop their tests. */
        loop.last = loop.columns.index_mask = UINT64_MAX;
        loop.columns.index_stride = 8;
        loop.columns.operand_shift = 0;
        return columns_loop(loop, type, op, false);
    }
    if (loop.kind == LOOP_COLUMNS)
        return fetching ? columns_loop(loop, type, op, true) : columns_loop(loop, type, op, false);
    if (fetching) {
        loop.words = loop.atomic ? 1 : 2;
        return records_loop(loop, type, op, true);
    }
    loop.words = 1;
    return records_loop(loop, type, op, false);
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
    return (struct loop){.kind = LOOP_RECORDS,
                         .atomic = atomic,
                         .base = base,
                         .last = last,
                         .first = records->first,
                         .count = records->count};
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

size_t apply_columns(const struct columns *columns, void *base, uint64_t last, peal_type type,
                     peal_op op)
{
    struct loop loop = {.kind = LOOP_COLUMNS, .base = base, .last = last, .columns = *columns};
    return choose_type(loop, type, op, columns->results);
}

void apply_cached(const struct columns *columns, void *base, peal_type type, peal_op op,
                  ptrdiff_t ahead)
{
    struct loop loop = {.kind = LOOP_CACHED, .base = base, .columns = *columns, .ahead = ahead};
    choose_type(loop, type, op, op == PEAL_GET);
}

size_t apply_columns_atomic(const struct columns *columns, size_t result_stride, void *base,
                            uint64_t last, peal_type type, peal_op op)
{
    size_t size = word_size(type);
    op = op == PEAL_PUT && columns->results ? PEAL_SWAP : op;
    for (size_t i = 0; i < columns->count; i++) {
        if (i + PREFETCH_DISTANCE < columns->count)
            __builtin_prefetch(
                element_at(base, columns_index(columns, i + PREFETCH_DISTANCE), size), 1);
        uint64_t index = columns_index(columns, i), operand, second;
        if (index > last)
            return i;
        columns_operands(columns, i, type, op, &operand, &second);
        uint64_t old = word_apply_atomic(element_at(base, index, size), type, op, operand, second);
        if (columns->results)
            word_store(columns->results + i * result_stride, size, old);
    }
    return columns->count;
}
