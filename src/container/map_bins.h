/* Propagation blocking for a large table. Updates are not applied on arrival, but sorted into bins
 * by the leading bits of their codes. A bin's updates then touch few pages, whose translations stay
 * in the TLB. So the time for a key hardly depends on the table's size. */
#ifndef PEAL_CONTAINER_MAP_BINS_H
#define PEAL_CONTAINER_MAP_BINS_H

#include "aggregate/container.h"
#include "container/table.h"

/* For one table. Zero it, and set `apply` and `argument`. */
struct map_bins {
    void (*apply)(void *argument, const struct item_run *run);
    void *argument;

    struct hold hold;
    uint64_t unbinned;   /* updates that were declined since the last barrier or poll */
    struct store *store; /* NULL while there are no bins */
};

/* Keeps a run of updates, and applies older ones if that takes their memory. Returns false if
 * binning would not pay, and the caller is to apply the run. Barriers and polls apply the rest, and
 * free the bins. */
bool map_bins_take(struct map_bins *bins, const struct table *table, const struct item_run *run);

#endif
