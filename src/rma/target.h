/* The target's side of one-sided operations that travel as messages: its CPU applies them.
 *
 * Requests are a batch whose records start with a byte offset. Each batch is answered, in order, by
 * one message of results. That holds a struct target_results, then the fetched bytes back to back,
 * then the 16-bit numbers of the runs whose region had gone. Those runs fetched nothing. */
#ifndef PEAL_RMA_TARGET_H
#define PEAL_RMA_TARGET_H

#include "batch/batch.h"
#include "rma/region.h"

/* A run's key: op, type and flags in two bytes, then the region. With PEAL_BYTES a put's payload
 * is its data, and a get's is its size. */
enum {
    TARGET_FETCHES = 1 << 12,
    TARGET_TRACKED = 1 << 13 /* a completion reports its failure, so no flush needs to */
};

static inline uint64_t target_key(region_id region, peal_type type, peal_op op, unsigned flags)
{
    return region << 16 | flags | (unsigned)type << 8 | op;
}

struct target_results {
    uint32_t n_failed;
    uint32_t untracked_failed; /* whether any of those runs lacked TARGET_TRACKED */
};

#define TARGET_MAX_FETCHED 24576 /* bytes in a batch, which leaves room for every run's number */
#define TARGET_MAX_BYTES 16384   /* in one put or get */

/* Returns the results, or NULL if the batch is malformed and was not applied. */
struct buffer *target_serve(struct buffer *requests);

#endif
