/* Cache blocking at the owner (propagation blocking; Beamer, Asanovic and Patterson, 2017).
 *
 * Operations on a large array are not applied as they come, but kept in a bin for each stretch of
 * the array. A stretch is then read in order, which memory does far faster than at random, and its
 * operations are applied in the cache. */
#ifndef PEAL_AGGREGATE_BLOCKING_H
#define PEAL_AGGREGATE_BLOCKING_H

#include "aggregate/packed.h"

/* Shorter runs are applied as they come. */
#define BLOCKING_MIN_RUN 16

enum blocking_verdict {
    BLOCKING_DECLINED, /* the caller is to apply them */
    BLOCKING_TAKEN,
    BLOCKING_OUT_OF_RANGE
};

/* Whether this context's part of the array is too large for the caches. */
bool blocking_suits(const struct context *context, unsigned array);

/* For a checked run that does not fetch. */
enum blocking_verdict blocking_take_records(struct context *context, unsigned array, peal_op op,
                                            const struct records *run);

/* Puts a packed run in the bins, or applies it at once. False if an offset is out of range. */
bool blocking_run_packed(struct context *context, unsigned array, uint64_t window,
                         const struct packed_header *header, const char *records);

/* Applies the next stretch of what is kept; false if nothing is. */
bool blocking_step(struct context *context);

/* Applies all that is kept, and gives the memory back; false if nothing was. */
bool blocking_release(struct context *context);

uint64_t blocking_count_operations(const struct context *context);

/* Gets are kept only between these calls, which a context makes around a dense gather of its own,
 * since nothing else is sure to answer them. All must have been answered before the end. */
void blocking_begin_gets(struct context *context, unsigned array, size_t size, size_t run_length);
void blocking_end_gets(struct context *context, unsigned array);

bool blocking_has_gets(const struct context *context, unsigned array);

/* Answers some of them; false if none is kept. */
bool blocking_answer_gets(struct context *context, unsigned array);

#endif
