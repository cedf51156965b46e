#include "aggregate/registry.h"

#include "transport/topology.h"

struct array arrays[ID_COUNT];
struct user_op user_ops[ID_COUNT];

uint64_t array_bound(const struct array *array, uint64_t count, unsigned op)
{
    if (count == COUNT_UNKNOWN || !op_is_on_word(op))
        return count;
    return word_size(array->type) == 4 ? count * array->item_size / 4
                                       : count * array->item_size / 8;
}

peal_status element_check(struct element_ref ref, unsigned op, uint64_t count)
{
    const struct array *array = &arrays[ref.array];
    if (!array->handle || array_is_freed(array))
        return PEAL_ERR_HANDLE;
    if (!topology_has_pe(ref.pe))
        return PEAL_ERR_PE;
    if (count > 1 && count > PTRDIFF_MAX / array->item_size)
        return PEAL_ERR_OVERFLOW;
    uint64_t bound = array_bound(array, array_count_on(array, ref.pe), op);
    return bound_holds(bound, ref.index, count) ? PEAL_OK : PEAL_ERR_RANGE;
}
