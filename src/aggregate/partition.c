#include "aggregate/partition.h"

struct format format_for(peal_type type, peal_op op, size_t offset_size, const void *operand)
{
    struct format format = {(uint8_t)op, (uint8_t)offset_size, 0, 0};
    if (op == PEAL_INC)
        return (struct format){PEAL_ADD, (uint8_t)offset_size, 0, 1};
    if (op == PEAL_COMPARE_SWAP)
        format.operand_size = (uint8_t)(2 * word_size(type));
    else if (op != PEAL_GET)
        format.shared = word_load(operand, word_size(type));
    return format;
}

/* The union of the bits of each operand plus `bias`. */
ALWAYS_INLINE uint64_t bits_of(struct operands operands, size_t count, size_t size, uint64_t bias)
{
    uint64_t bits = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        bits |= word_load(operands.first + i * operands.stride, size) + bias;
    return size == 4 ? (uint32_t)bits : bits;
}

static bool all_fit(const struct format *format, struct operands operands, size_t count,
                    size_t size)
{
    unsigned width = 8U * format->operand_size;
    uint64_t bias = width ? UINT64_C(1) << (width - 1) : -format->shared;
    count = operands.stride ? count : 1;
    if (size == 4)
        return !(bits_of(operands, count, 4, bias) >> width);
    if (operands.stride == 8 && count == STRIP_LENGTH) /* constants, so that it is vectorized */
        return !(bits_of((struct operands){operands.first, 8}, STRIP_LENGTH, 8, bias) >> width);
    return !(bits_of(operands, count, 8, bias) >> width);
}

struct format format_widened(struct format format, peal_type type, struct operands operands,
                             size_t count)
{
    size_t size = word_size(type);
    struct operands first = {(const char *)&format.shared, 0};
    while (format.op != PEAL_GET && format.operand_size < size &&
           !(all_fit(&format, operands, count, size) && all_fit(&format, first, 1, size)))
        format.operand_size =
            (uint8_t)(word_is_floating(type) ? size : size_max(2, 2U * format.operand_size));
    return format;
}

struct shape {
    size_t offset_size, operand_size;
    bool numbered;
    unsigned window_bits;
};

/* All of a group's cursors are advanced before any record is written, for the reason given at GROUP
 * in batch/columns.c. Returns whether some chunk has become full. */
ALWAYS_INLINE bool place_group(char *memory, uint64_t *cursors, const uint64_t *keys,
                               struct operands operands, uint32_t *slots, struct shape shape,
                               size_t count)
{
    size_t stride = shape.offset_size + shape.operand_size;
    uint64_t step = cursor_step(stride) + ((uint64_t)shape.numbered << CURSOR_SLOT_SHIFT);
    uint64_t place[PARTITION_GROUP], all = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        place[i] = keys[i] >> shape.window_bits;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        all |= place[i] = cursors[place[i]] += step;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) {
        char *record =
            memory + (shape.numbered ? place[i] % (1U << CURSOR_SLOT_SHIFT) : (uint32_t)place[i]) -
            stride;
        /* Prefetches the next line only when this one is nearly full, so that a bin takes one cache
         * line. */
        __builtin_prefetch(record + 3 * stride, 1);
        uint64_t offset = keys[i] & ((UINT64_C(1) << shape.window_bits) - 1);
        memcpy(record, &offset, shape.offset_size);
        if (shape.operand_size)
            memcpy(record + shape.offset_size, operands.first + i * operands.stride,
                   shape.operand_size);
        if (shape.numbered)
            slots[i] = (uint32_t)(place[i] >> CURSOR_SLOT_SHIFT) % MAX_SLOTS - 1;
    }
    return cursor_is_full(all);
}

static NOINLINE void replace_full_chunks(struct bins *bins, const uint64_t *keys, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t bin = keys[i] >> bins->window_bits;
        if (cursor_is_full(bins->cursors[bin]))
            bins->on_full(bins, bin);
    }
}

struct work {
    struct bins *bins;
    const uint64_t *keys;
    struct operands operands;
    size_t count;
    uint32_t *slots;
    struct readahead ahead;
};

ALWAYS_INLINE void place_some(struct work *work, char *memory, uint64_t *cursors,
                              struct shape shape, size_t count)
{
    if (UNLIKELY(
            place_group(memory, cursors, work->keys, work->operands, work->slots, shape, count)))
        replace_full_chunks(work->bins, work->keys, count);
    work->keys += count;
    if (shape.operand_size)
        work->operands.first += count * work->operands.stride;
    if (shape.numbered)
        work->slots += count;
}

ALWAYS_INLINE void place_all(struct work work, struct shape shape)
{
    char *memory = work.bins->memory;
    uint64_t *cursors = work.bins->cursors;
    for (size_t groups = work.count / PARTITION_GROUP; groups; groups--) {
        for (size_t i = 0; i < (shape.operand_size ? 2U : 1U); i++) {
            __builtin_prefetch((const void *)work.ahead.next[i], 0, 2);
            work.ahead.next[i] += PARTITION_GROUP * work.ahead.size[i];
        }
        if (shape.numbered)
            __builtin_prefetch(work.slots + STRIP_LENGTH, 1);
        place_some(&work, memory, cursors, shape, PARTITION_GROUP);
    }
    for (size_t rest = work.count % PARTITION_GROUP; rest; rest--)
        place_some(&work, memory, cursors, shape, 1);
}

/* These turn each size into a constant, so that each loop is compiled alone. */

ALWAYS_INLINE void choose_operand_size(struct work work, size_t offset_size, bool numbered)
{
    size_t size = work.bins->format.operand_size;
    unsigned bits = offset_size == 2 ? TILE_BITS : work.bins->window_bits;
    if (size == 0)
        place_all(work, (struct shape){offset_size, 0, numbered, bits});
    else if (size == 2)
        place_all(work, (struct shape){offset_size, 2, numbered, bits});
    else if (size == 4)
        place_all(work, (struct shape){offset_size, 4, numbered, bits});
    else if (size == 8)
        place_all(work, (struct shape){offset_size, 8, numbered, bits});
    else
        place_all(work, (struct shape){offset_size, 16, numbered, bits});
}

void partition(struct bins *bins, const uint64_t *keys, struct operands operands, size_t count,
               uint32_t *slots, const struct readahead *ahead)
{
    struct readahead none = {{(uintptr_t)keys, (uintptr_t)keys}, {0}};
    struct work work = {bins, keys, operands, count, slots, ahead ? *ahead : none};
    if (bins->format.offset_size == 2 && slots)
        choose_operand_size(work, 2, true);
    else if (bins->format.offset_size == 2)
        choose_operand_size(work, 2, false);
    else if (slots)
        choose_operand_size(work, 4, true);
    else
        choose_operand_size(work, 4, false);
}
