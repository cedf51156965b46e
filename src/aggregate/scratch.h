/* Memory for sorting, blocking and combining, within a budget. For each array, a context may use a
 * quarter of the size of its share. It may use SCRATCH_SHARED more for all arrays together.
 * PEAL_BUFFER_SIZE and the host's free memory may lower these limits. */
#ifndef PEAL_AGGREGATE_SCRATCH_H
#define PEAL_AGGREGATE_SCRATCH_H

#include "aggregate/context.h"

#define SCRATCH_SHARED ((size_t)3 << 20)

/* The most that scratch_take would give from the array's quarter alone. */
size_t scratch_room(struct context *context, unsigned array);

enum scratch_source {
    FROM_QUARTER,
    FROM_SHARED,
    FROM_ANYWHERE /* the shared budget first, then the quarter */
};

/* False if the budget or the memory is lacking. */
bool scratch_take(struct context *context, unsigned array, size_t size, enum scratch_source source,
                  struct scratch *scratch);
void scratch_give_back(struct context *context, struct scratch *scratch);

/* Frees the last large block that was given back, which is otherwise kept for the next call. */
void scratch_drop_spare(struct context *context);

#endif
