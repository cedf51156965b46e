/* One-sided operations that travel as messages and are applied by their target's CPU.
 *
 * Requests are a batch whose records hold a byte offset. Each is answered, in order, by one
 * message of results: the header, the fetched bytes back to back, then the numbers of the runs
 * whose region had gone, which fetched nothing. */
#ifndef PEAL_RMA_TARGET_H
#define PEAL_RMA_TARGET_H

#include <peal.h>

#include "batch/batch.h"

/* A region's id is a segment, or generation << 16 | slot. */
typedef uint64_t region_id;

/* A run's key: op, type and flags in two bytes, then the region. With PEAL_BYTES a put's payload
 * is its data, and a get's is its size. */
enum {
    ACCESS_FETCHES = 1 << 12,
    ACCESS_TRACKED = 1 << 13 /* a completion hears of its failure, so no flush needs to */
};

static inline uint64_t access_key(region_id region, peal_type type, peal_op op, unsigned flags)
{
    return region << 16 | flags | (unsigned)type << 8 | op;
}

struct results_header {
    uint32_t n_failed;
    uint32_t posted_failed; /* whether any of them was not tracked */
};

#define ACCESS_MAX_FETCHED 24576 /* bytes in a batch, which leaves room for every run's number */
#define ACCESS_MAX_BYTES 16384   /* in one put or get */

/* At the target. Returns the results, or NULL if the batch is malformed and was not applied. */
struct buffer *access_serve(struct buffer *requests);

#endif
