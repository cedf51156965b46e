/* A counting sort, for keys without values of which few are distinct. Each PE counts its keys in a
 * hash table, every PE gets all the counts, and each writes its own share. No key is moved. */
#ifndef PEAL_CONTAINER_SORT_COUNTING_H
#define PEAL_CONTAINER_SORT_COUNTING_H

#include "coll/agreement.h"
#include "container/sort_records.h"

/* Collective. `total` is the number of keys in the job. If the input does not suit it, every PE
 * returns PEAL_OK and leaves result->items NULL. The caller frees the result, even after an error.
 */
peal_status sort_by_counting(struct agreement *agreement, const struct sort_input *input,
                             size_t total, peal_result *result);

#endif
