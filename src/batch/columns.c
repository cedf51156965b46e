#include "batch/columns.h"

/* So many records are read before any of them is applied. Many virtual machines turn speculative
 * store bypass off, and a load then waits for the addresses of all earlier stores. */
#define GROUP 4

/* Applies the next `count` records and steps past them, or none and returns false. */
ALWAYS_INLINE bool apply_group(struct columns *columns, size_t count, void *base, uint64_t last,
                               peal_type type, peal_op op)
{
    size_t size = word_size(type);
    uint64_t index[GROUP], operand[GROUP], second[GROUP], old[GROUP];
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        index[i] = columns_index(columns, i);
        if (UNLIKELY(index[i] > last))
            return false;
        columns_operands(columns, i, type, op, &operand[i], &second[i]);
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        old[i] =
            word_apply_plain(element_at(base, index[i], size), type, op, operand[i], second[i]);
    if (columns->results) {
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++)
            word_store(columns->results + i * size, size, old[i]);
        columns->results += count * size;
    }
    columns->indices += count * columns->index_stride;
    columns->operands += count * columns->operand_stride;
    columns->count -= count;
    return true;
}

ALWAYS_INLINE void prefetch_elements(const struct columns *columns, size_t first, size_t count,
                                     const void *base, size_t size)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(element_at(base, columns_index(columns, first + i), size), 1);
}

static void prefetch_first(const struct columns *columns, const void *base, size_t size)
{
    if (!columns->are_cached)
        prefetch_elements(columns, 0, size_min(columns->count, PREFETCH_DISTANCE), base, size);
}

ALWAYS_INLINE size_t apply_loop(const struct columns *given, struct columns columns, void *base,
                                uint64_t last, peal_type type, peal_op op)
{
    size_t min_to_prefetch = columns.are_cached ? SIZE_MAX : PREFETCH_DISTANCE + GROUP;
    prefetch_first(given, base, word_size(type));
    while (columns.count >= GROUP) {
        if (columns.count >= min_to_prefetch)
            prefetch_elements(&columns, PREFETCH_DISTANCE, GROUP, base, word_size(type));
        if (!apply_group(&columns, GROUP, base, last, type, op))
            break;
    }
    while (columns.count && apply_group(&columns, 1, base, last, type, op))
        continue;
    return given->count - columns.count;
}

/* loop_TYPE_OP */
#define DEFINE_LOOP(TYPE, OP)                                                                  \
    static size_t loop_##TYPE##_##OP(const struct columns *columns, void *base, uint64_t last) \
    {                                                                                          \
        return apply_loop(columns, *columns, base, last, PEAL_##TYPE, PEAL_##OP);              \
    }
WORD_LOOPS(DEFINE_LOOP)

static size_t (*const loops[PEAL_FLOAT + 1][PEAL_COMPARE_SWAP + 1])(const struct columns *, void *,
                                                                    uint64_t) = {
    WORD_LOOPS(LIST_LOOP)};

/* Additions whose indices are addresses, as in combining. With constant fields, a combined call
 * takes about 40% fewer instructions. */
ALWAYS_INLINE size_t add_at_addresses(const struct columns *given, peal_type type)
{
    struct columns columns = *given;
    columns.index_stride = sizeof(uint64_t);
    columns.index_mask = UINT64_MAX;
    columns.operand_shift = 0;
    columns.results = NULL;
    return apply_loop(given, columns, NULL, UINT64_MAX, type, PEAL_ADD);
}

size_t apply_columns(const struct columns *columns, void *base, uint64_t last, peal_type type,
                     peal_op op)
{
    if (!base && op == PEAL_ADD && word_size(type) == 8 && last == UINT64_MAX &&
        !columns->results && columns->index_stride == sizeof(uint64_t) &&
        columns->index_mask == UINT64_MAX && !columns->operand_shift)
        return type == PEAL_DOUBLE ? add_at_addresses(columns, PEAL_DOUBLE)
                                   : add_at_addresses(columns, PEAL_UINT64);
    return loops[loop_type(type, op)][op](columns, base, last);
}

/* In the cache, speed depends on the instruction count, so common records get constant strides. */
ALWAYS_INLINE void cached_loop(const struct columns *given, void *base, peal_type type, peal_op op,
                               size_t operand_size, ptrdiff_t ahead)
{
    uint64_t shared =
        op == PEAL_GET || operand_size ? 0 : word_load(given->operands, word_size(type));
    struct columns columns = {.count = given->count,
                              .indices = given->indices,
                              .operands = (const char *)&shared,
                              .index_stride = sizeof(uint16_t) + operand_size,
                              .index_mask = UINT16_MAX,
                              .results = op == PEAL_GET ? given->results : NULL};
    if (operand_size)
        columns_set_operands(&columns, columns.indices + sizeof(uint16_t), columns.index_stride,
                             operand_size, type);
    while (columns.count >= GROUP) {
        __builtin_prefetch(columns.indices + ahead);
        apply_group(&columns, GROUP, base, UINT64_MAX, type, op);
    }
    while (columns.count)
        apply_group(&columns, 1, base, UINT64_MAX, type, op);
}

/* X(the type whose loop serves, op, bytes of an operand in each record) */
// clang-format off
#define CACHED_LOOPS(X) \
    X(UINT32, GET, 0) X(UINT32, ADD, 0) X(UINT32, ADD, 2) X(UINT32, ADD, 4) \
    X(UINT64, GET, 0) X(UINT64, ADD, 0) X(UINT64, ADD, 2) X(UINT64, ADD, 4) X(UINT64, ADD, 8) \
    X(FLOAT, ADD, 0) X(FLOAT, ADD, 4) X(DOUBLE, ADD, 0) X(DOUBLE, ADD, 8)
// clang-format on

/* cached_TYPE_OP_SIZE */
#define DEFINE_CACHED(TYPE, OP, SIZE)                                                    \
    static void cached_##TYPE##_##OP##_##SIZE(const struct columns *columns, void *base, \
                                              ptrdiff_t ahead)                           \
    {                                                                                    \
        cached_loop(columns, base, PEAL_##TYPE, PEAL_##OP, SIZE, ahead);                 \
    }
CACHED_LOOPS(DEFINE_CACHED)

#define LIST_CACHED(TYPE, OP, SIZE) \
    [PEAL_##TYPE][PEAL_##OP][SIZE / 2] = cached_##TYPE##_##OP##_##SIZE,
static void (*const cached_loops[PEAL_FLOAT + 1][PEAL_ADD + 1][5])(const struct columns *, void *,
                                                                   ptrdiff_t) = {
    CACHED_LOOPS(LIST_CACHED)};

void apply_cached(const struct columns *columns, void *base, peal_type type, peal_op op,
                  ptrdiff_t ahead)
{
    size_t operand_size = columns->index_stride - sizeof(uint16_t);
    peal_type serving = loop_type(type, op);
    if (op <= PEAL_ADD && cached_loops[serving][op][operand_size / 2]) {
        cached_loops[serving][op][operand_size / 2](columns, base, ahead);
        return;
    }
    struct columns cached = *columns;
    cached.are_cached = true;
    apply_columns(&cached, base, UINT16_MAX, type, op);
}

size_t apply_columns_atomic(const struct columns *columns, size_t result_stride, void *base,
                            uint64_t last, peal_type type, peal_op op)
{
    size_t size = word_size(type);
    op = op == PEAL_PUT && columns->results ? PEAL_SWAP : op;
    for (size_t i = 0; i < columns->count; i++) {
        if (i + PREFETCH_DISTANCE < columns->count)
            prefetch_elements(columns, i + PREFETCH_DISTANCE, 1, base, size);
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
