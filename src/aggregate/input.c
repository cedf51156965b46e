#include "aggregate/input.h"

#include "aggregate/distribution.h"
#include "base/log.h"

/* A row's operand is written this many times however short the row is, which avoids an
 * unpredictable branch. */
#define ROW_FILL 16

/* Whether all numbers are below `bound`, which is at most 2^63, or 2^31 for 4-byte numbers. It
 * reads several streams at once, because one alone does not use the memory's full bandwidth. */
ALWAYS_INLINE bool all_below(const char *numbers, size_t count, size_t size, uint64_t bound)
{
    enum {
        STREAMS = 4,
        STEP = 16
    };
    typedef uint64_t pair __attribute__((vector_size(16)));
    uint64_t last = bound - 1;
    pair beyond = {0};
    size_t each = count * size / 8 / (STREAMS * STEP) * STEP;
    /* Two 4-byte numbers are subtracted as one word. The lower borrows from the upper only if it is
     * itself out of range. */
    uint64_t lasts = size == 4 ? last << 32 | last : last;
    for (size_t i = 0; i < each; i += STEP) {
        for (size_t stream = 0; stream < STREAMS; stream++) {
            const char *words = numbers + (stream * each + i) * 8;
#pragma GCC unroll 8
            for (size_t j = 0; j < STEP; j += 2) {
                pair both;
                memcpy(&both, words + j * 8, sizeof both);
                beyond |= both | (lasts - both);
            }
        }
    }
    beyond[0] |= beyond[1];
    if (!bound || beyond[0] >> 63 || (size == 4 && beyond[0] >> 31 & 1))
        return false;
    for (size_t i = STREAMS * each * 8 / size; i < count; i++)
        if (word_load(numbers + i * size, size) > last)
            return false;
    return true;
}

bool input_indices_exist(const struct input *input)
{
    const peal_bulk *given = input->given;
    size_t size = word_size(given->index_type), count = input->end - input->first;
    const char *first = (const char *)given->indices + input->first * size;
    uint64_t first_gap = arrays[input->array].first_gap;
    if (size == 4 ? all_below(first, count, 4, size_min(first_gap, UINT64_C(1) << 31))
                  : all_below(first, count, 8, first_gap))
        return true;
    for (size_t i = input->first; i < input->end; i++) {
        uint64_t index = input_index(input, i);
        if ((word_is_signed(given->index_type) && index >> (8 * size - 1)) ||
            (index >= first_gap && !global_exists(input->array, index)))
            return false;
    }
    return true;
}

ALWAYS_INLINE uint64_t row_start(const peal_bulk *given, size_t row)
{
    size_t size = word_size(given->row_start_type);
    return word_load((const char *)given->row_starts + row * size, size);
}

static peal_status check_rows(struct input *input)
{
    const peal_bulk *given = input->given;
    if (!given->row_starts)
        return PEAL_ERR_ARGUMENT;
    bool falls = false;
    for (size_t row = 0; row < given->count; row++)
        falls |= row_start(given, row + 1) < row_start(given, row);
    input->first = row_start(given, 0);
    input->end = row_start(given, given->count);
    bool negative = word_is_signed(given->row_start_type) &&
                    input->end >> (8 * word_size(given->row_start_type) - 1);
    return falls || negative ? PEAL_ERR_ARGUMENT : PEAL_OK;
}

static bool has_valid_types(peal_bulk *given, peal_type type)
{
    given->index_type = given->index_type ? given->index_type : PEAL_UINT64;
    given->row_start_type = given->row_start_type ? given->row_start_type : PEAL_UINT64;
    given->operand_type = given->operand_type ? given->operand_type : type;
    return word_op_exists(type, given->op) && word_is_integer(given->index_type) &&
           word_is_integer(given->row_start_type) &&
           (unsigned)given->operand_layout <= PEAL_PER_ROW &&
           (word_is_integer(given->operand_type) ||
            (word_is_floating(given->operand_type) && word_is_floating(type))) &&
           (!given->result_type || given->result_type == type);
}

peal_status input_check(struct input *input)
{
    peal_bulk *given = input->given;
    const size_t max_count = PTRDIFF_MAX / (2 * sizeof(uint64_t));
    if (input->array == NO_ID || array_is_freed(&arrays[input->array]))
        return PEAL_ERR_HANDLE;
    if (!has_valid_types(given, arrays[input->array].type) ||
        (given->op == PEAL_GET && !input->fetches && given->count))
        return PEAL_ERR_ARGUMENT;
    if (given->count > max_count)
        return PEAL_ERR_OVERFLOW;
    input->end = given->count;
    peal_status status =
        given->operand_layout == PEAL_PER_ROW && given->count ? check_rows(input) : PEAL_OK;
    if (status != PEAL_OK || input->first == input->end)
        return status;
    if (input->end > max_count)
        return PEAL_ERR_OVERFLOW;
    return given->indices && (given->operands || !word_operand_count(given->op))
               ? PEAL_OK
               : PEAL_ERR_ARGUMENT;
}

uint64_t input_convert(const void *number, peal_type from, peal_type to)
{
    union word in = {word_load(number, word_size(from))}, out = {0};
    if (from == to)
        return in.bits;
    if (from == PEAL_INT32)
        in.i64 = in.i32;
    if (to == PEAL_DOUBLE)
        out.f64 = from == PEAL_FLOAT     ? in.f32
                  : word_is_signed(from) ? (double)in.i64
                                         : (double)in.bits;
    else if (to == PEAL_FLOAT)
        out.f32 = from == PEAL_DOUBLE    ? (float)in.f64
                  : word_is_signed(from) ? (float)in.i64
                                         : (float)in.bits;
    else
        out = in;
    return out.bits;
}

/* Converts `count` numbers, starting with operand `first`, to the array's type. */
static void convert(const struct input *input, size_t first, size_t count, char *out)
{
    peal_type from = input->given->operand_type, to = arrays[input->array].type;
    const char *in = (const char *)input->given->operands +
                     first * word_operand_count(input->given->op) * word_size(from);
    for (size_t i = 0; i < count; i++)
        word_store(out + i * word_size(to), word_size(to),
                   input_convert(in + i * word_size(from), from, to));
}

/* `size` is that of an index's operands together. */
ALWAYS_INLINE void fill_by_rows(struct input *input, size_t position, size_t count, char *out,
                                size_t size)
{
    const peal_bulk given = *input->given;
    bool converts = given.operand_type != arrays[input->array].type;
    size_t row = input->row;
    for (size_t filled = 0;; row++) {
        uint64_t operand[2], converted[2];
        if (UNLIKELY(converts))
            convert(input, row, word_operand_count(given.op), (char *)converted);
        memcpy(operand,
               converts ? (const char *)converted : (const char *)given.operands + row * size,
               size);
        /* The bounds hold even if the row starts have changed since their check. */
        size_t end =
            row + 1 < given.count ? size_min(row_start(&given, row + 1) - position, count) : count;
        do {
#pragma GCC unroll 16
            for (size_t i = 0; i < ROW_FILL; i++)
                memcpy(out + (filled + i) * size, operand, size);
            filled += ROW_FILL;
        } while (filled < end);
        if ((filled = end) == count)
            break;
    }
    input->row = row;
}

struct operands input_operands(struct input *input, size_t position, size_t count,
                               struct operand_strip *strip)
{
    const peal_bulk *given = input->given;
    peal_type type = arrays[input->array].type;
    size_t numbers = word_operand_count(given->op), size = numbers * word_size(type);
    char *out = (char *)strip->words;
    if (!numbers || given->operand_layout == PEAL_PER_CALL) {
        strip->words[0] = 1; /* for an increment */
        if (numbers)
            convert(input, 0, numbers, out);
        return (struct operands){out, 0};
    }
    if (given->operand_layout == PEAL_PER_ROW) {
        if (size == 4)
            fill_by_rows(input, position, count, out, 4);
        else if (size == 8)
            fill_by_rows(input, position, count, out, 8);
        else
            fill_by_rows(input, position, count, out, 16);
    } else if (given->operand_type != type) {
        convert(input, position, count * numbers, out);
    } else {
        return (struct operands){(const char *)given->operands + position * size, size};
    }
    return (struct operands){out, size};
}

void bulk_refuse_changed_input(void)
{
    log_fatal("the indices of a bulk call have changed while it ran");
}
