/* The collectives whose results have a block from each PE. Each is one of peal/collectives.h, and
 * the caller has put what is wrong with the arguments into the agreement. If nothing is, the sizes
 * of the items do not overflow. `result` is written only on success. */
#ifndef PEAL_CONTAINER_EXCHANGE_H
#define PEAL_CONTAINER_EXCHANGE_H

#include "coll/transfer.h"

/* `root` may be COLL_TO_ALL. */
peal_status exchange_gather(struct agreement *agreement, int root, const void *items, size_t count,
                            size_t item_size, peal_result *result);

peal_status exchange_blocks(struct agreement *agreement, const void *items, const size_t *counts,
                            size_t item_size, peal_result *result);

/* This one checks the PEs' numbers itself. */
peal_status exchange_by_pe(struct agreement *agreement, const void *items, const int *pes,
                           size_t count, size_t item_size, peal_result *result);

void exchange_result_free(peal_result *result);

#endif
