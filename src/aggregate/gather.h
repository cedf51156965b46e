/* Collecting the previous values that a bulk call has asked for.
 *
 * A gather is an array of slots at the requesting context. A request carries the id of its first
 * slot, and its values return in the order requested, with no index. When all have arrived, one
 * pass puts them in the caller's order. */
#ifndef PEAL_AGGREGATE_GATHER_H
#define PEAL_AGGREGATE_GATHER_H

#include "aggregate/registry.h"
#include "aggregate/scratch.h"

/* Where a call's first result goes: to `memory`, or if that is NULL, to an array's element. */
struct destination {
    char *memory;
    struct element_ref element;
};

struct gather {
    uint32_t awaited; /* values to come, plus any that the caller adds; 0 once ended */
    uint32_t n_slots;
    size_t size; /* of a value */
    char *values;
    /* For each of `count` results, its slot. NULL if `values` is where the results go. */
    uint32_t *slots, count;
    uint32_t next_free;
    struct destination results;
    struct scratch scratch; /* given back at its end */
};

static inline uint64_t gather_slot_id(uint32_t gather, uint32_t slot)
{
    return (uint64_t)gather << 32 | slot;
}

/* Returns the gather's number. It delivers its results and ends when `awaited` reaches 0. */
uint32_t gather_open(struct context *context, struct gather gather);
void gather_count_down(struct context *context, uint32_t number, uint32_t count);

/* Whether the gather expects so many bytes of values at this slot. The second also stores them. */
bool gather_expects(const struct context *context, uint64_t slot_id, size_t bytes);
bool gather_take_values(struct context *context, uint64_t slot_id, const void *values,
                        size_t bytes);

/* Where this context may write the results itself, or NULL if another owns them. */
char *destination_memory(const struct context *context, struct destination results);

#endif
