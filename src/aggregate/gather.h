/* Bulk calls that fetch, and the previous values on their way back.
 *
 * A gather is a numbered set of slots at the context that asks. A request carries a ticket for its
 * first slot, and its values come back in the order asked, with no index. When all have come, they
 * are put in the caller's order. */
#ifndef PEAL_AGGREGATE_GATHER_H
#define PEAL_AGGREGATE_GATHER_H

#include "aggregate/input.h"

static inline uint64_t gather_ticket(uint32_t gather, uint32_t slot)
{
    return (uint64_t)gather << 32 | slot;
}

/* Issues the input's operations in packed runs, as far as that pays, and advances its `first`. */
void gather_in_runs(struct input *input);

/* For operations that go one by one: a gather whose slots are `count` words of `size` bytes at
 * `memory`. Returns its number. */
uint32_t gather_into(struct context *context, void *memory, uint32_t count, size_t size);

/* Where so many bytes of values go, or NULL if the ticket is not for them. Once they are there,
 * gather_note_results is to be called. */
char *gather_slots(const struct context *context, uint64_t ticket, size_t bytes);
void gather_note_results(struct context *context, uint64_t ticket, size_t bytes);

void gathers_close(struct context *context);

#endif
