/* A set of numbered intervals, which may overlap. It is a treap ordered by their starts, in which
 * each node knows the highest end below it. So a change takes logarithmic time, and so does finding
 * each interval that overlaps a range.
 *
 * The caller serializes changes. Only intervals_may_cover may run during one. */
#ifndef PEAL_BASE_INTERVALS_H
#define PEAL_BASE_INTERVALS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#define MAX_INTERVALS 16384

/* Empty when zeroed. Make it static: only the pages in use then take memory. */
struct intervals {
    atomic_size_t version; /* odd during a change */
    atomic_size_t root;
    /* Interval i is node i + 1, and 0 stands for no node. */
    struct interval_node {
        atomic_size_t start, end, highest_end;
        atomic_size_t children[2];
    } nodes[MAX_INTERVALS + 1];
};

/* Makes interval `number` the range from `start` up to `end`. An empty range removes it. */
void intervals_set(struct intervals *set, unsigned number, size_t start, size_t end);

/* The lowest start and the highest end, or SIZE_MAX and 0 if the set is empty. */
size_t intervals_lowest(const struct intervals *set);
size_t intervals_highest(const struct intervals *set);

/* Calls `visit` for each interval that overlaps the range, until it returns false. Returns false if
 * it did. `visit` may not change the set. */
bool intervals_visit(const struct intervals *set, size_t start, size_t end,
                     bool (*visit)(unsigned number, void *argument), void *argument);

/* Whether some interval has this point. Any thread may ask, and during a change gets true. */
bool intervals_may_cover(const struct intervals *set, size_t point);

#endif
