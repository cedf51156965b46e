/* Every way in which a program can add 1 to a word with a direct atomic. */
#ifndef PEAL_TESTS_EXCLUSION_ROUTES_H
#define PEAL_TESTS_EXCLUSION_ROUTES_H

#include "harness/job.h"

typedef enum route {
    ROUTE_POSTED,
    ROUTE_FETCHING,
    ROUTE_FETCHING_NBI,
    ROUTE_SESSION,
    ROUTE_SIGNAL,
    ROUTE_PUT_SIGNAL,
    ROUTE_NATIVE,
    ROUTE_REGION,
    ROUTE_PRIVATE_REGION, /* the only one whose memory is not symmetric */
    ROUTE_COUNT
} route;

/* Zeroed words on every PE, and the route that reaches them. */
typedef struct target {
    route way;
    uint64_t *words;
    peal_key keys[MAX_PES];
} target;

/* Collective. */
target target_open(route way, size_t count);
void target_close(target *self);

/* Adds 1 to a word `times` times. The additions are complete on return. */
void target_add(const target *self, int pe, size_t index, int times);

#endif
