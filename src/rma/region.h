/* The regions that this PE has registered. A key carries the slot's generation, so one that has
 * outlived its region finds nothing. */
#ifndef PEAL_RMA_REGION_H
#define PEAL_RMA_REGION_H

#include "rma/target.h"

struct span {
    char *base;
    size_t size;
};

/* Collective on the host. */
void regions_open(void);
void regions_close(void);

/* A zeroed cache line for each local PE, by its place, that all of them map. It is
 * rma/exclusion.c's, and lies in the regions' shared memory to spare each start a mapping. */
void *regions_spare_line(int place);

/* Fail with PEAL_ERR_LIMIT and PEAL_ERR_HANDLE. */
peal_status region_add(struct span span, region_id *id);
peal_status region_remove(region_id id);

/* While held, no region comes or goes. The segments count as regions too. */
void regions_hold(void);
void regions_release(void);
bool region_find(region_id id, struct span *span);

/* For a local PE's region that this PE can map, and so need not ask about. False if it has gone;
 * otherwise its owner's region_remove waits until region_leave. */
bool region_enter(int owner_pe, region_id id);
void region_leave(int owner_pe, region_id id);

#endif
