/* The origin's side of small one-sided operations on memory that this PE cannot map. They are
 * coalesced as rma/coalescer.h describes, and rma/target.h applies them.
 *
 * Operations on one PE are applied in the order issued, with no further call. Issuing one waits
 * while too much is in flight. */
#ifndef PEAL_RMA_REMOTE_H
#define PEAL_RMA_REMOTE_H

#include "batch/word.h"
#include "memory/symmetric.h"
#include "rma/completion.h"
#include "rma/region.h"

#define EVERY_PE (-1)

struct remote {
    int pe;
    region_id region;
    uint64_t offset;
};

/* For a symmetric address. */
static inline struct remote remote_of(int pe, const void *address)
{
    struct location at = symmetric_locate(address);
    return (struct remote){pe, at.segment, at.offset};
}

void remote_open(void);
void remote_close(void);

/* The caller has checked the range. `completion` may be NULL. */
void remote_put(struct remote at, const void *source, size_t size, struct completion *completion);
void remote_get(struct remote at, void *target, size_t size, struct completion *completion);
void remote_atomic(struct remote at, peal_type type, const struct word_update *update, void *old,
                   struct completion *completion);

/* Sends the open batch for `pe`, the target of the completion's last operation, and waits. */
void remote_await(const char *routine, int pe, const struct completion *completion);

/* For a blocking call: releases the completion, awaits it, and returns its status. */
peal_status remote_wait(int pe, struct completion *completion);

/* Wait for what any thread has issued so far: to one PE or EVERY_PE, or to the local PEs. */
void remote_complete(const char *routine, int pe);
void remote_complete_local(const char *routine);

/* A fence completes the operations on local PEs, since a later store could overtake them. Only a
 * zero-copy transfer could overtake the rest, so it calls remote_complete_fenced first. */
void remote_fence(void);
void remote_complete_fenced(const char *routine, int pe);

/* Records that an operation with no completion found its region on `pe` gone. */
void remote_note_failure(int pe);

/* Clears such failures for one PE or EVERY_PE. Returns the lowest PE that had one, or -1. */
int remote_take_failure(int pe);

#endif
