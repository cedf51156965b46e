/* The update floor: random increments of a private huge-page table, with no library in the way. */
#ifndef BENCH_UPDATES_FLOOR_H
#define BENCH_UPDATES_FLOOR_H

#include "job.h"
#include "table.h"

struct update_floor {
    struct table table;
    size_t updates;
    uint64_t *offsets;
    bool huge;
};

void floor_create(struct update_floor *floor, size_t words, size_t updates, bool skewed);
void floor_destroy(struct update_floor *floor);

/* One pass of `updates` items; its argument is the floor. */
bench_kernel floor_kernel;

/* As model_check, but local. */
uint64_t floor_check(const struct update_floor *floor);

#endif
