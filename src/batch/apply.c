#include "batch/apply.h"

struct loop {
    uint64_t *first;
    size_t count;
    void *base;
    uint64_t last;
    bool atomic;
};

ALWAYS_INLINE void *word_of(struct loop loop, const uint64_t *record, peal_type type)
{
    return element_at(loop.base, *record, loop.atomic ? 1 : word_size(type));
}

ALWAYS_INLINE size_t leading_words(struct loop loop, bool fetching)
{
    return fetching && !loop.atomic ? 2 : 1;
}

ALWAYS_INLINE void apply_record(struct loop loop, uint64_t *record, peal_type type, peal_op op,
                                bool fetching)
{
    size_t size = word_size(type), operands = word_operand_count(op);
    const char *payload = (const char *)(record + leading_words(loop, fetching));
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
    size_t stride =
        record_size(leading_words(loop, fetching), word_operand_count(op) * word_size(type)) / 8;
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

/* loop_TYPE_OP. It makes the other choices constants too, so that each loop is compiled alone. */
#define DEFINE_LOOP(TYPE, OP)                                                              \
    static size_t loop_##TYPE##_##OP(const struct records *run, void *base, uint64_t last, \
                                     bool atomic, bool fetching)                           \
    {                                                                                      \
        struct loop plain = {run->first, run->count, base, last, .atomic = false};         \
        struct loop shared = {run->first, run->count, base, UINT64_MAX, .atomic = true};   \
        if (atomic)                                                                        \
            return fetching ? apply_loop(shared, PEAL_##TYPE, PEAL_##OP, true)             \
                            : apply_loop(shared, PEAL_##TYPE, PEAL_##OP, false);           \
        return fetching ? apply_loop(plain, PEAL_##TYPE, PEAL_##OP, true)                  \
                        : apply_loop(plain, PEAL_##TYPE, PEAL_##OP, false);                \
    }
WORD_LOOPS(DEFINE_LOOP)

typedef size_t loop_function(const struct records *, void *, uint64_t, bool, bool);
static loop_function *const loops[PEAL_FLOAT + 1][PEAL_COMPARE_SWAP + 1] = {WORD_LOOPS(LIST_LOOP)};

size_t apply_plain(const struct records *records, void *base, uint64_t last, peal_type type,
                   peal_op op, bool fetching)
{
    return loops[loop_type(type, op)][op](records, base, last, false, fetching);
}

void apply_atomic(const struct records *records, void *base, peal_type type, peal_op op,
                  bool fetching)
{
    loops[loop_type(type, op)][op](records, base, UINT64_MAX, true, fetching);
}
