/* Regions for the tests, and the ways in which an access to one can complete. */
#ifndef PEAL_TESTS_KEYS_H
#define PEAL_TESTS_KEYS_H

#include "harness/job.h"

#include <stdatomic.h>

#define LARGEST_REGION (3 * MIB + 64)

typedef enum home {
    HOME_HEAP,
    HOME_GLOBALS, /* one region at a time */
    HOME_MALLOC,
    HOME_MMAP,
    HOME_ODD, /* malloc's, from an odd address */
    HOME_COUNT
} home;

/* Zeroed memory of one size on every PE, between guards that closing checks. */
typedef struct region {
    home where;
    char *memory;
    size_t size;
    size_t aligned; /* the first offset that suits any word */
    bool withdrawn;
    peal_key keys[MAX_PES];
} region;

/* Collective. A withdrawn region is unregistered, but keeps its memory until it is closed. */
region region_open(home where, size_t size);
void region_withdraw(region *self);
void region_close(region *self);

/* Gives every PE's key to every other. Collective. */
void keys_exchange(peal_key mine, peal_key *all);

typedef enum manner {
    MANNER_PLAIN,  /* no peal_async */
    MANNER_POSTED, /* one with neither a request nor a callback */
    MANNER_TEST,
    MANNER_WAIT,
    MANNER_CALLBACK,
    MANNER_BOTH, /* a request and a callback */
    MANNER_COUNT
} manner;

/* Follows one access. */
typedef struct ticket {
    manner how;
    peal_async async;
    peal_request *request;
    peal_status reported;
    atomic_int callbacks;
} ticket;

const peal_async *ticket_begin(ticket *self, manner how);

/* Waits for the access in its own manner, flushing only if it has no other, and gives its status.
 */
peal_status ticket_end(ticket *self, int pe);

#endif
