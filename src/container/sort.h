/* The distributed sort. */
#ifndef PEAL_CONTAINER_SORT_H
#define PEAL_CONTAINER_SORT_H

#include "container/sort_records.h"

#include "coll/agreement.h"

/* As peal_sort, for valid arguments. Its first step matches the agreement_reach of a PE whose
 * arguments are bad. `result` is written only on success. */
peal_status sort_all(struct agreement *agreement, const struct sort_input *input,
                     peal_result *result);

#endif
