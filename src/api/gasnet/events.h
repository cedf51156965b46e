/* Events, and the one-sided operations on other hosts that they follow. */
#ifndef PEAL_API_GASNET_EVENTS_H
#define PEAL_API_GASNET_EVENTS_H

#include "api/gasnet/client.h"
#include "coll/schedule.h"
#include "rma/remote.h"

struct gex_impl_event {
    /* Whether the operation is complete; then a root has been freed. With `wait` it may wait. */
    bool (*settle)(const char *routine, gex_Event_t event, bool wait);
    gex_Event_t root; /* of a leaf; otherwise NULL */
};

void event_wait(const char *routine, gex_Event_t event);

/* Any number of operations. */
struct accesses {
    struct gex_impl_event event;
    struct completion completion;
    int last_pe;
    bool unhurried;  /* the last may still be gathering in its batch */
    bool has_large;  /* transfers that only a flush completes */
    int large_to_pe; /* or EVERY_PE */
};

/* The kinds of operation are the bit numbers of their GEX_EC categories. */
enum access_kind {
    PUTS,
    GETS,
    UPDATES,
    ACCESS_KINDS
};

struct access_set {
    struct gex_impl_event root;
    struct accesses leaves[ACCESS_KINDS];
};

void access_set_init(struct access_set *set);
bool access_set_settle(const char *routine, struct access_set *set, gex_EC_t categories, bool wait);

/* Where an operation is counted: under a new event, or among this thread's NBI operations. */
struct accesses *accesses_explicit(void);
struct accesses *accesses_implicit(enum access_kind kind);

/* The completion for a batched operation on `pe`. */
struct completion *accesses_add(struct accesses *accesses, int pe);
void accesses_add_large(struct accesses *accesses, int pe);

#endif
