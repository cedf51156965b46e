/* From peal.h's places and global indices to the engine's spots and requests. */
#ifndef PEAL_AGGREGATE_PLACE_H
#define PEAL_AGGREGATE_PLACE_H

#include "aggregate/issue.h"
#include "batch/word.h"

struct division {
    uint64_t quotient, remainder;
};

/* The usual divisors are powers of two, and a shift is far quicker. */
ALWAYS_INLINE struct division divide(uint64_t number, uint64_t divisor)
{
    if (LIKELY((divisor & (divisor - 1)) == 0))
        return (struct division){number >> __builtin_ctzll(divisor), number & (divisor - 1)};
    return (struct division){number / divisor, number % divisor};
}

ALWAYS_INLINE struct spot spot_of_cyclic(unsigned array, uint64_t index)
{
    struct division parts = divide(index, (uint64_t)hosts.n_pes);
    return (struct spot){array, (int)parts.remainder, parts.quotient};
}

/* An index past the end gives a spot past the end of the last PE. */
static inline struct spot spot_of_block(unsigned id, uint64_t index)
{
    const struct array *array = &arrays[id];
    int pe = 0, last = hosts.n_pes - 1;
    if (!array->counts) {
        if (array->count)
            pe = (int)size_min(divide(index, array->count).quotient, (size_t)last);
        return (struct spot){id, pe, index - (uint64_t)pe * array->count};
    }
    while (pe < last) {
        int middle = pe + (last - pe) / 2;
        if (array->ends[middle] <= index)
            pe = middle + 1;
        else
            last = middle;
    }
    return (struct spot){id, pe, index - (array->ends[pe] - array->counts[pe])};
}

ALWAYS_INLINE struct spot spot_of_global(unsigned array, uint64_t index)
{
    return arrays[array].distribution == PEAL_CYCLIC ? spot_of_cyclic(array, index)
                                                     : spot_of_block(array, index);
}

ALWAYS_INLINE struct spot spot_of(peal_place place)
{
    unsigned array = array_id(place.array);
    return place.pe == PEAL_GLOBAL ? spot_of_global(array, place.index)
                                   : (struct spot){array, place.pe, place.index};
}

/* Global indices below this exist. For an uneven cyclic array, some later ones do too. */
static inline uint64_t global_count(const struct array *array)
{
    return array->counts && array->distribution == PEAL_BLOCK
               ? array->ends[hosts.n_pes - 1]
               : array->least * (uint64_t)hosts.n_pes;
}

static inline bool global_exists(unsigned array, uint64_t index)
{
    struct spot spot = spot_of_global(array, index);
    return spot.index < array_count_on(&arrays[array], spot.pe);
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
        request->reply = spot_of(*result);
    if (array == NO_ID)
        return PEAL_ERR_HANDLE;
    return word_op_exists(type, op) && (result || op != PEAL_GET) ? PEAL_OK : PEAL_ERR_ARGUMENT;
}

#endif
