/* The sort's buckets: consecutive ranges of codes, the same on every PE. They are chosen from a
 * sample, so that each is likely to fit the cache. A poor choice only costs time.
 *
 * The sample's range is cut into cells. They are equal, or for keys with a long tail they double in
 * size at intervals. A cell with few of the sample's keys shares a bucket with its neighbours, and
 * one with many is cut evenly into several. So one look-up finds a key's bucket. */
#ifndef PEAL_CONTAINER_SORT_BUCKETS_H
#define PEAL_CONTAINER_SORT_BUCKETS_H

#include "coll/agreement.h"
#include "container/sort_records.h"

struct buckets {
    size_t count;
    uint64_t low, range; /* codes outside this count as its first or last */
    bool logarithmic;
    unsigned cell_shift; /* the logarithm of the size of equal cells */
    size_t zeroes;       /* of floating keys, the bucket for 0.0 and -0.0; the last is for NaNs */
    struct cell *cells;
};

/* Collective. `total` is the number of keys in the job. Call buckets_free even if it fails. */
peal_status buckets_choose(struct buckets *buckets, struct agreement *agreement,
                           const struct sort_input *input, size_t total);
void buckets_free(struct buckets *buckets);

/* Whether its keys count as equal whatever their codes, and so must keep their order. */
static inline bool bucket_is_tied(const struct buckets *buckets, size_t bucket,
                                  struct record_format format)
{
    return format.floating && (bucket == buckets->zeroes || bucket == buckets->count - 1);
}

/* Makes the input into records, grouped by bucket and otherwise in their order. `starts` is zeroed,
 * and gets the index at which each bucket starts, and then the count. False if memory is lacking.
 */
bool buckets_fill(const struct buckets *buckets, const struct sort_input *input, char *records,
                  size_t *starts);

/* How many of these records, which are grouped by bucket, are in `bucket` or one before it. */
size_t buckets_count_through(const struct buckets *buckets, size_t bucket, const char *records,
                             size_t count, struct record_format format);

#endif
