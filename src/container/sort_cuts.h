/* Where each PE cuts its records, so that every PE receives exactly its share of the sorted keys.
 * It takes memory and messages in proportion to the number of PEs. */
#ifndef PEAL_CONTAINER_SORT_CUTS_H
#define PEAL_CONTAINER_SORT_CUTS_H

#include "container/sort_buckets.h"

/* One PE's records, grouped by bucket. */
struct bucketed {
    struct record_format format;
    struct buckets buckets;
    char *records;
    size_t *starts;     /* of each bucket in `records`, and then their count */
    size_t *job_starts; /* the same, summed over the PEs */
};

/* The rank, among the job's keys in order, of the first that `pe` gets. It may be one past the last
 * PE. */
size_t cuts_first_rank(size_t total, int pe);

/* Collective. Sets cuts[pe] to the index of the first record for that PE, and the entry after the
 * last PE's to the count. It sorts the buckets that it cuts. */
peal_status cuts_find(struct agreement *agreement, const struct bucketed *own,
                      struct work_array *spare, size_t *cuts);

#endif
