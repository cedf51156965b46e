/* The previous values that a bulk call has asked for, on their way back.
 *
 * A gather is a numbered set of slots at the context that asks. A request carries a ticket for its
 * first slot, and its values come back in the order asked, with no index. When all have come, they
 * are put in the caller's order. */
#ifndef PEAL_AGGREGATE_GATHER_H
#define PEAL_AGGREGATE_GATHER_H

#include "aggregate/registry.h"
#include "aggregate/scratch.h"

/* Where previous values go: to `memory`, or else from an element on. Either is that of index 0. */
struct destination {
    char *memory;
    struct element_ref element;
};

struct gather {
    uint32_t awaited; /* values, and any count that the caller adds; 0 once the gather has ended */
    uint32_t n_slots;
    size_t size; /* of a value */
    char *values;
    /* For each of `count` results, its slot. NULL if `values` is where the results go. */
    uint32_t *slots, count;
    uint32_t next_free;
    struct destination results;
    struct scratch scratch; /* given back at its end */
};

static inline uint64_t gather_ticket(uint32_t gather, uint32_t slot)
{
    return (uint64_t)gather << 32 | slot;
}

/* Returns its number. It ends, and delivers its results, when nothing is awaited any more. */
uint32_t gather_open(struct context *context, struct gather gather);
uint32_t gather_awaited(const struct context *context, uint32_t number);
void gather_count_down(struct context *context, uint32_t number, uint32_t count);

/* Whether so many bytes of values may come with this ticket. The second also takes them. */
bool gather_expects(const struct context *context, uint64_t slot_id, size_t bytes);
bool gather_take_values(struct context *context, uint64_t slot_id, const void *values,
                        size_t bytes);

uint32_t gathers_with_scratch(const struct context *context);
void gathers_close(struct context *context);

/* Where this context may write the results itself, or NULL if another owns them. */
char *destination_memory(const struct context *context, struct destination results);

#endif
