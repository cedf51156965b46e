/* Cache blocking at the owner: propagation blocking (Beamer, Asanovic and Patterson, 2017).
 *
 * Operations on a large array are not applied on arrival, but collected in a bin for each tile of
 * the array. A tile is then read into the cache in order, which is much faster than at random, and
 * its bin is applied there. */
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

/* Puts a checked run that does not fetch in the bins, if that pays. */
enum blocking_verdict blocking_take_records(struct context *context, unsigned array, peal_op op,
                                            const struct records *run);

/* Puts a packed run in the bins, or applies it at once. False if an offset is out of range. */
bool blocking_run_packed(struct context *context, unsigned array, uint64_t window,
                         const struct packed_header *header, const char *records);

/* Applies the next bin of updates; false if all are empty. */
bool blocking_step(struct context *context);

/* Applies all bins of updates, and frees their memory; false if all were empty. */
bool blocking_release(struct context *context);

uint64_t blocking_count_operations(const struct context *context);

/* Gets are put in bins only between these two calls, which a context makes around a dense gather of
 * its own: at other times nothing is sure to answer them. All must be answered before the end. */
void blocking_begin_gets(struct context *context, unsigned array, size_t size, size_t run_length);
void blocking_end_gets(struct context *context, unsigned array);

bool blocking_has_gets(const struct context *context, unsigned array);

/* Answers some of the gets in the bins; false if there are none. */
bool blocking_answer_gets(struct context *context, unsigned array);

#endif
