/* From peal.h's places and global indices to the engine's spots and requests. */
#ifndef PEAL_AGGREGATE_PLACE_H
#define PEAL_AGGREGATE_PLACE_H

#include "aggregate/issue.h"
#include "batch/word.h"

/* These give a spot that does not exist for an index that does not. */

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

/* A built-in operation on an array, all but its target. */
static inline peal_status request_for_word(struct request *request, unsigned array, peal_op op,
                                           const void *operand, const peal_place *result)
{
    peal_type type = arrays[array].type;
    *request = (struct request){.op = result ? op + OP_FETCHING : op,
                                .replies = result != NULL,
                                .payload = operand,
                                .payload_size = word_operand_count(op) * word_size(type)};
    if (result)
        request->reply = element_of_place(*result);
    if (array == NO_ID)
        return PEAL_ERR_HANDLE;
    return word_op_exists(type, op) && (result || op != PEAL_GET) ? PEAL_OK : PEAL_ERR_ARGUMENT;
}

#endif
