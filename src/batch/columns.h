/* A run of built-in operations whose indices and operands each lie a fixed stride apart, and may
 * be narrower than a word. One description serves packed records and a caller's own arrays. */
#ifndef PEAL_BATCH_COLUMNS_H
#define PEAL_BATCH_COLUMNS_H

#include "batch/word.h"

/* Narrow values are read as whole words, so this many bytes must be readable after the last narrow
 * index, and before the first narrow operand. */
#define COLUMNS_SLACK 8

/* A table of up to this size stays in a core's own caches. */
#define CACHED_BYTES ((size_t)512 << 10)

/* In records: enough cache misses in flight to keep memory busy. */
#define PREFETCH_DISTANCE 64

/* Indices from other processes may be out of range, so this uses integer arithmetic, which is
 * always defined. */
ALWAYS_INLINE void *element_at(const void *base, uint64_t index, size_t size)
{
    return (void *)((uintptr_t)base + index * size); // NOLINT(performance-no-int-to-ptr)
}

/* Each operation and type has a loop of its own. Where neither sign nor floating point matters, the
 * loop of the unsigned type of the same width serves. */
ALWAYS_INLINE peal_type loop_type(peal_type type, peal_op op)
{
    if (op == PEAL_MIN || op == PEAL_MAX || (op == PEAL_ADD && word_is_floating(type)))
        return type;
    return word_size(type) == 4 ? PEAL_UINT32 : PEAL_UINT64;
}

/* X(type, op) for each of those loops. LIST_LOOP makes a table of the functions loop_TYPE_OP. */
// clang-format off
#define UNSIGNED_LOOPS(X, TYPE) \
    X(TYPE, PUT) X(TYPE, GET) X(TYPE, ADD) X(TYPE, INC) \
    X(TYPE, AND) X(TYPE, OR) X(TYPE, XOR) X(TYPE, SWAP) X(TYPE, COMPARE_SWAP)
#define ORDER_LOOPS(X, TYPE) X(TYPE, MIN) X(TYPE, MAX)
#define WORD_LOOPS(X) \
    UNSIGNED_LOOPS(X, UINT32) ORDER_LOOPS(X, UINT32) ORDER_LOOPS(X, INT32) \
    UNSIGNED_LOOPS(X, UINT64) ORDER_LOOPS(X, UINT64) ORDER_LOOPS(X, INT64) \
    X(FLOAT, ADD) ORDER_LOOPS(X, FLOAT) \
    X(DOUBLE, ADD) ORDER_LOOPS(X, DOUBLE)
// clang-format on
#define LIST_LOOP(TYPE, OP) [PEAL_##TYPE][PEAL_##OP] = loop_##TYPE##_##OP,

struct columns {
    size_t count;
    const char *indices, *operands;
    size_t index_stride, operand_stride; /* operand_stride is 0 if one operand serves all */
    uint64_t index_mask;
    unsigned operand_shift; /* bits missing from a narrow operand, which is read with the bytes
                               before it */
    bool are_cached;        /* the elements are in the cache, so prefetching would only cost time */
    char *results;          /* unless NULL, gets the previous values, one after another */
};

/* `operand_size` is that of the type, twice that for a compare-swap, or less than it for operands
 * that are to be sign-extended. */
static inline void columns_set_operands(struct columns *columns, const void *operands,
                                        size_t stride, size_t operand_size, peal_type type)
{
    size_t missing = word_size(type) - size_min(operand_size, word_size(type));
    columns->operands = (const char *)operands - missing;
    columns->operand_stride = stride;
    columns->operand_shift = 8 * (unsigned)missing;
}

ALWAYS_INLINE uint64_t columns_index(const struct columns *columns, size_t i)
{
    return word_load(columns->indices + i * columns->index_stride, 8) & columns->index_mask;
}

ALWAYS_INLINE void columns_operands(const struct columns *columns, size_t i, peal_type type,
                                    peal_op op, uint64_t *operand, uint64_t *second)
{
    size_t size = word_size(type), count = word_operand_count(op);
    const char *at = columns->operands + i * columns->operand_stride;
    *operand = count > 0 ? word_load(at, size) : 0;
    *second = count > 1 ? word_load(at + size, size) : 0;
    if (count == 1 && !word_is_floating(type))
        *operand = size == 4 ? (uint32_t)((int32_t)*operand >> columns->operand_shift)
                             : (uint64_t)((int64_t)*operand >> columns->operand_shift);
}

/* Applies op, which must exist, to element `index` of `base` for each record. Stops at an index
 * past `last`, and returns how many it applied. The second uses atomics, and its results may lie
 * further apart. */
size_t apply_columns(const struct columns *columns, void *base, uint64_t last, peal_type type,
                     peal_op op);
size_t apply_columns_atomic(const struct columns *columns, size_t result_stride, void *base,
                            uint64_t last, peal_type type, peal_op op);

/* Like apply_columns, for records of a 16-bit index and then any operand, applied to 2^16 words
 * that are in the cache. It prefetches the records `ahead` bytes on. Only PEAL_GET has results. */
void apply_cached(const struct columns *columns, void *base, peal_type type, peal_op op,
                  ptrdiff_t ahead);

#endif
