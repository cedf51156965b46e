/* The regions that this PE has registered. A region's id includes a generation, so a key that has
 * outlived its region finds nothing. */
#ifndef PEAL_RMA_REGION_H
#define PEAL_RMA_REGION_H

#include <peal.h>
#include <stdatomic.h>
#include <stdbool.h>

/* A segment's number, or generation << 16 | slot with a generation of 32 bits, never 0. */
typedef uint64_t region_id;

struct span {
    char *base;
    size_t size;
};

/* Collective on the host. */
void regions_open(void);
void regions_close(void);

/* A local PE's word for rma/exclusion.c: zeroed, and alone in its cache line. It lies in the
 * regions' shared memory, which saves a mapping at each start. */
_Atomic uint64_t *regions_exclusion_word(int local_rank);

/* They fail with PEAL_ERR_LIMIT and PEAL_ERR_HANDLE. */
peal_status region_add(struct span span, region_id *id);
peal_status region_remove(region_id id);

/* region_find needs the lock, and its result is valid until the unlock. It finds segments too. */
void regions_lock(void);
void regions_unlock(void);
bool region_find(region_id id, struct span *span);

/* These enclose an access in place to a local PE's region. False if the region has gone; otherwise
 * its owner's region_remove waits until region_leave. */
bool region_enter(int owner_pe, region_id id);
void region_leave(int owner_pe, region_id id);

#endif
