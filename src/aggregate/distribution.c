#include "aggregate/distribution.h"

#include "base/log.h"
#include "coll/collective.h"

/* The table of first PEs has many more entries than there are PEs, so its guess is nearly always
 * right. */
#define MIN_FIRST_PES 1024

static uint64_t capped(__uint128_t count)
{
    return count < INT64_MAX ? (uint64_t)count : INT64_MAX;
}

static void index_blocks(struct array *array)
{
    size_t n_pes = (size_t)topology()->n_pes;
    array->ends = must_calloc(n_pes, sizeof *array->ends);
    for (size_t pe = 0; pe < n_pes; pe++)
        array->ends[pe] = capped((__uint128_t)(pe ? array->ends[pe - 1] : 0) + array->counts[pe]);
    array->first_gap = array->limit = array->ends[n_pes - 1];

    uint64_t last = array->limit - 1;
    while (last >> array->first_pe_shift >= size_max(MIN_FIRST_PES, 4 * n_pes))
        array->first_pe_shift++;
    array->first_pes = must_calloc((last >> array->first_pe_shift) + 1, sizeof *array->first_pes);
    uint32_t pe = 0;
    for (uint64_t entry = 0; entry <= last >> array->first_pe_shift; entry++) {
        while (array->ends[pe] <= entry << array->first_pe_shift)
            pe++;
        array->first_pes[entry] = pe;
    }
}

static void bound_cycles(struct array *array)
{
    array->first_gap = INT64_MAX;
    array->limit = 0;
    for (int pe = 0; pe < topology()->n_pes; pe++) {
        __uint128_t missing =
            (__uint128_t)array->counts[pe] * (unsigned)topology()->n_pes + (unsigned)pe;
        array->first_gap = size_min(array->first_gap, capped(missing));
        if (array->counts[pe])
            array->limit =
                size_max(array->limit, capped(missing - (unsigned)topology()->n_pes + 1));
    }
}

void array_distribute(const char *routine, struct array *array)
{
    struct min_max all[] = {min_max_of(array->count),
                            min_max_of(array->count == COUNT_UNKNOWN ? 0 : array->count)};
    coll_min_max(routine, team_world(), signature_of(COLLECTIVE_SET_UP, 0, 0), all, COUNT_OF(all));
    array->min_count = all[0].min;
    array->max_count = all[1].max;
    array->is_unbounded = all[0].max == COUNT_UNKNOWN;
    if (all[0].min == all[0].max) {
        array->first_gap = array->limit =
            capped((__uint128_t)array->max_count * (unsigned)topology()->n_pes);
        array->block = divisor_of(size_max(array->max_count, 1));
        return;
    }
    array->counts = must_calloc((size_t)topology()->n_pes, sizeof *array->counts);
    struct collective gather;
    coll_allgather_start(&gather, routine, team_world(), array->counts, &array->count,
                         sizeof array->count);
    schedule_wait(&gather);
    if (array->distribution == PEAL_BLOCK)
        index_blocks(array);
    else
        bound_cycles(array);
}

uint64_t element_global_index(struct element_ref ref)
{
    const struct array *array = &arrays[ref.array];
    uint64_t pe = (uint64_t)ref.pe;
    if (array->distribution == PEAL_CYCLIC)
        return ref.index * (uint64_t)topology()->n_pes + pe;
    return ref.index + (array->counts ? array->ends[pe] - array->counts[pe] : pe * array->count);
}
