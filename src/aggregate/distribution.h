/* Where the element with a given global index lives. For an index that does not exist, the
 * functions here give an element that does not exist. */
#ifndef PEAL_AGGREGATE_DISTRIBUTION_H
#define PEAL_AGGREGATE_DISTRIBUTION_H

#include "aggregate/context.h"
#include "aggregate/registry.h"

/* Collective. Learns the other PEs' counts, and fills in the array's tables. */
void array_distribute(const char *routine, struct array *array);

/* For an element that exists. */
uint64_t element_global_index(struct element_ref ref);

ALWAYS_INLINE struct element_ref element_of_cyclic(unsigned array, uint64_t index)
{
    if (UNLIKELY(index > INT64_MAX))
        return (struct element_ref){array, 0, index};
    uint64_t round = divide(index, engine.pes);
    return (struct element_ref){array, (int)(index - round * engine.pes.value), round};
}

/* For an index that exists, in a block array with `counts`. */
ALWAYS_INLINE uint32_t pe_of_uneven(const struct array *array, uint64_t index)
{
    uint32_t pe = array->first_pes[index >> array->first_pe_shift];
    while (UNLIKELY(array->ends[pe] <= index))
        pe++;
    return pe;
}

ALWAYS_INLINE struct element_ref element_of_block(unsigned id, uint64_t index)
{
    const struct array *array = &arrays[id];
    if (UNLIKELY(index >= array->limit))
        return (struct element_ref){id, 0, UINT64_MAX};
    if (LIKELY(!array->counts)) {
        uint64_t pe = divide(index, array->block);
        return (struct element_ref){id, (int)pe, index - pe * array->count};
    }
    uint32_t pe = pe_of_uneven(array, index);
    return (struct element_ref){id, (int)pe, index - (array->ends[pe] - array->counts[pe])};
}

ALWAYS_INLINE struct element_ref element_of_global(unsigned array, uint64_t index)
{
    return arrays[array].distribution == PEAL_CYCLIC ? element_of_cyclic(array, index)
                                                     : element_of_block(array, index);
}

ALWAYS_INLINE struct element_ref element_of_place(peal_place place)
{
    unsigned array = array_id(place.array);
    return place.pe == PEAL_GLOBAL ? element_of_global(array, place.index)
                                   : (struct element_ref){array, place.pe, place.index};
}

static inline bool global_exists(unsigned array, uint64_t index)
{
    struct element_ref ref = element_of_global(array, index);
    return ref.index < array_count_on(&arrays[array], ref.pe);
}

/* Does not resolve PEAL_GLOBAL, which element_check then refuses as a PE. */
static inline struct element_ref element_as_given(peal_place place)
{
    return (struct element_ref){array_id(place.array), place.pe, place.index};
}

#endif
