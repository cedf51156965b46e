/* Events, and the one-sided operations on other hosts that they track. */
#ifndef PEAL_API_GASNET_EVENTS_H
#define PEAL_API_GASNET_EVENTS_H

#include "api/gasnet/client.h"
#include "rma/remote.h"

struct gex_impl_event {
    /* Returns whether the operation is complete. If so, and this is not a leaf, frees the event. */
    bool (*complete)(const char *routine, gex_Event_t event, bool may_block);
    gex_Event_t root; /* of a leaf; otherwise NULL */
};

void event_wait(const char *routine, gex_Event_t event);

/* In collectives.c. Runs the client's function for each reduction that waits for it. True if
 * anything happened. */
bool user_reductions_advance(void);

/* Tracks any number of one-sided operations. */
struct accesses {
    struct gex_impl_event event;
    struct completion completion;
    int last_pe;
    bool has_zero_copy; /* such transfers have no completion, and need a quiet */
    int zero_copy_pe;   /* or EVERY_PE */
};

/* When the caller learns that an operation is complete. */
enum access_style {
    BLOCKING,
    EXPLICIT, /* NB: from an event */
    IMPLICIT  /* NBI */
};

/* The kinds of operation are the bit numbers of their GEX_EC categories. */
enum access_kind {
    PUTS,
    GETS,
    UPDATES,
    ACCESS_KINDS
};

/* Where an operation is counted: among this thread's NBI operations, or under a new event. */
struct accesses *accesses_for(enum access_style style, enum access_kind kind);

/* The completion for a batched operation on `pe`. */
struct completion *accesses_add(struct accesses *accesses, int pe);
void accesses_add_zero_copy(struct accesses *accesses, int pe);

#endif
