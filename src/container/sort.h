/* The distributed sort. */
#ifndef PEAL_CONTAINER_SORT_H
#define PEAL_CONTAINER_SORT_H

#include "container/sort_records.h"

#include "coll/agreement.h"

/* As peal_sort. The caller has put what is wrong with the arguments into the agreement. `result` is
 * written only on success. */
peal_status sort_all(struct agreement *agreement, const struct sort_input *input,
                     peal_result *result);

#endif
