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

/* Its highest bit is the highest that sign extension would not restore. */
ALWAYS_INLINE uint64_t magnitude(uint64_t value, size_t size)
{
    return size == 4 ? (uint32_t)(value ^ value << 1) : value ^ value << 1;
}

ALWAYS_INLINE struct format widen(struct format format, bool floating, struct operands operands,
                                  size_t count, size_t size)
{
    uint64_t differences = 0, magnitudes = magnitude(format.shared, size);
    for (size_t i = 0; i < count; i++) {
        uint64_t operand = word_load(operands.first + i * operands.stride, size);
        differences |= operand ^ format.shared;
        magnitudes |= magnitude(operand, size);
    }
    size_t needed = floating || magnitudes >> 32 ? size : magnitudes >> 16 ? 4 : 2;
    if (differences)
        format.operand_size = (uint8_t)size_max(format.operand_size, needed);
    return format;
}

struct format format_widened(struct format format, peal_type type, struct operands operands,
                             size_t count)
{
    size_t size = word_size(type);
    bool floating = word_is_floating(type);
    if (format.op == PEAL_GET || format.operand_size >= size)
        return format;
    if (size == 8 && operands.stride == 8 &&
        count == BLOCK) /* constants, so that it is vectorized */
        return widen(format, floating, (struct operands){operands.first, 8}, BLOCK, 8);
    count = operands.stride ? count : 1;
    return size == 4 ? widen(format, floating, operands, count, 4)
                     : widen(format, floating, operands, count, 8);
}

struct columns format_columns(const struct format *format, peal_type type, const char *records,
                              size_t count)
{
    struct columns columns = {.count = count,
                              .indices = records,
                              .index_stride = format_stride(*format),
                              .index_mask = format->offset_size == 2 ? UINT16_MAX : UINT32_MAX};
    if (format->operand_size)
        columns_set_operands(&columns, records + format->offset_size, columns.index_stride,
                             format->operand_size, type);
    else
        columns_set_operands(&columns, &format->shared, 0, word_size(type), type);
    return columns;
}

struct shape {
    size_t offset_size, operand_size;
    bool numbered;
};

/* A load may have to wait for the address of every store before it, so first all places are
 * claimed, and then all are filled. Returns whether some chunk has become full. */
ALWAYS_INLINE bool place_group(char *memory, uint64_t *cursors, const uint64_t *keys,
                               struct operands operands, uint32_t *slots, struct shape shape,
                               size_t count)
{
    size_t stride = shape.offset_size + shape.operand_size;
    uint64_t step = cursor_step(stride) + ((uint64_t)shape.numbered << CURSOR_SLOT_SHIFT);
    uint64_t place[PARTITION_GROUP], all = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        place[i] = keys[i] >> 8 * shape.offset_size;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        all |= place[i] = cursors[place[i]] += step;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) {
        char *record =
            memory + (shape.numbered ? place[i] % (1U << CURSOR_SLOT_SHIFT) : (uint32_t)place[i]) -
            stride;
        __builtin_prefetch(record + (stride > 4 ? 2 : 1) * CACHE_LINE, 1, 2);
        memcpy(record, &keys[i], shape.offset_size);
        if (shape.operand_size)
            memcpy(record + shape.offset_size, operands.first + i * operands.stride,
                   shape.operand_size);
        if (shape.numbered)
            slots[i] = (uint32_t)(place[i] >> CURSOR_SLOT_SHIFT) % MOST_SLOTS - 1;
    }
    return cursor_is_full(all);
}

static NOINLINE void renew_full(struct bins *bins, const uint64_t *keys, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t bin = keys[i] >> 8 * bins->format.offset_size;
        if (cursor_is_full(bins->cursors[bin]))
            bins->on_full(bins, bin);
    }
}

ALWAYS_INLINE void place_all(struct bins *bins, const uint64_t *keys, struct operands operands,
                             size_t count, uint32_t *slots, struct shape shape)
{
    char *memory = bins->memory;
    uint64_t *cursors = bins->cursors;
    for (size_t group = PARTITION_GROUP; count; count -= group) {
        bool full;
        if (LIKELY(count >= PARTITION_GROUP))
            full = place_group(memory, cursors, keys, operands, slots, shape, PARTITION_GROUP);
        else
            full = place_group(memory, cursors, keys, operands, slots, shape, group = 1);
        if (UNLIKELY(full))
            renew_full(bins, keys, group);
        keys += group;
        if (shape.operand_size)
            operands.first += group * operands.stride;
        if (shape.numbered)
            slots += group;
    }
}

/* These turn each size into a constant, so that each loop is compiled alone. */

ALWAYS_INLINE void choose_operand_size(struct bins *bins, const uint64_t *keys,
                                       struct operands operands, size_t count, uint32_t *slots,
                                       size_t offset_size, bool numbered)
{
    size_t size = bins->format.operand_size;
    if (size == 0)
        place_all(bins, keys, operands, count, slots, (struct shape){offset_size, 0, numbered});
    else if (size == 2)
        place_all(bins, keys, operands, count, slots, (struct shape){offset_size, 2, numbered});
    else if (size == 4)
        place_all(bins, keys, operands, count, slots, (struct shape){offset_size, 4, numbered});
    else if (size == 8)
        place_all(bins, keys, operands, count, slots, (struct shape){offset_size, 8, numbered});
    else
        place_all(bins, keys, operands, count, slots, (struct shape){offset_size, 16, numbered});
}

void partition(struct bins *bins, const uint64_t *keys, struct operands operands, size_t count,
               uint32_t *slots)
{
    if (bins->format.offset_size == 2 && slots)
        choose_operand_size(bins, keys, operands, count, slots, 2, true);
    else if (bins->format.offset_size == 2)
        choose_operand_size(bins, keys, operands, count, NULL, 2, false);
    else if (slots)
        choose_operand_size(bins, keys, operands, count, slots, 4, true);
    else
        choose_operand_size(bins, keys, operands, count, NULL, 4, false);
}
