/* The arguments of a bulk call: checking them, and reading them a strip at a time. */
#ifndef PEAL_AGGREGATE_INPUT_H
#define PEAL_AGGREGATE_INPUT_H

#include "aggregate/gather.h"
#include "aggregate/partition.h"

struct input {
    const char *routine;
    struct context *context;
    unsigned array;
    peal_bulk *given;  /* with its defaults filled in */
    size_t first, end; /* positions in the indices */
    bool fetches;
    struct destination results;
    size_t row; /* the first row that the next strip may lie in */
};

/* Checks `given` but for its indices' values, and fills in its defaults, `first` and `end`. */
peal_status input_check(struct input *input);
bool input_indices_exist(const struct input *input);

ALWAYS_INLINE uint64_t input_index(const struct input *input, size_t position)
{
    size_t size = word_size(input->given->index_type);
    return word_load((const char *)input->given->indices + position * size, size);
}

/* Room for a strip of the widest operands, and for what fill_by_rows writes past its end. */
struct operand_strip {
    uint64_t words[2 * STRIP_LENGTH + 32];
};

/* Returns the operands of up to STRIP_LENGTH positions, in the array's type. Each call must start
 * where the last one ended, or later. */
struct operands input_operands(struct input *input, size_t position, size_t count,
                               struct operand_strip *strip);

/* Converts a number to another type, and returns its bits. Not from floating to integer. */
uint64_t input_convert(const void *number, peal_type from, peal_type to);

/* An element's sort key is (endpoint * step << shift) + offset, where the offset is into the share
 * of the endpoint that owns it. With `own_apart`, this context's own elements instead have keys
 * from `own_base` on, and the others' keys start at `base` and leave no gap for this context. */
struct key_plan {
    uint64_t base, own_base;
    uint32_t step, shift;
    bool own_apart;
};

/* Computes the sort keys of up to STRIP_LENGTH positions. It is in keys.c. */
void input_keys(const struct input *input, size_t position, size_t count,
                const struct key_plan *plan, uint64_t *keys);

/* What to prefetch for the strip after the one at `position`. */
ALWAYS_INLINE struct readahead input_readahead(const struct input *input, size_t position)
{
    const peal_bulk *given = input->given;
    size_t index_size = word_size(given->index_type);
    size_t operand_size = word_operand_count(given->op) * word_size(given->operand_type);
    struct readahead ahead = {
        {(uintptr_t)element_at(given->indices, position + STRIP_LENGTH, index_size)}, {index_size}};
    bool streams = operand_size && given->operand_layout == PEAL_PER_INDEX;
    ahead.next[1] =
        streams ? (uintptr_t)element_at(given->operands, position + STRIP_LENGTH, operand_size)
                : ahead.next[0];
    ahead.size[1] = streams ? operand_size : 0;
    return ahead;
}

/* Ends the job: an index that was checked is now out of range. */
_Noreturn COLD void bulk_refuse_changed_input(void);

#endif
