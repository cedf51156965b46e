/* Small one-sided operations on memory that this PE cannot map. They batch themselves.
 *
 * With nothing in flight to a PE an operation leaves at once. Behind one in flight they gather,
 * and leave when the batch fills or the answer comes, with no further call. Those to one PE are
 * applied in the order issued. Issuing waits while too much is in flight. */
#ifndef PEAL_RMA_REMOTE_H
#define PEAL_RMA_REMOTE_H

#include "batch/word.h"
#include "rma/completion.h"
#include "rma/target.h"

#define EVERY_PE (-1)

struct remote {
    int pe;
    region_id region;
    uint64_t offset;
};

void remote_open(void);
void remote_close(void);

/* The caller has checked the range. `completion` may be NULL. */
void remote_put(struct remote at, const void *source, size_t size, struct completion *completion);
void remote_get(struct remote at, void *target, size_t size, struct completion *completion);
void remote_atomic(struct remote at, peal_type type, const struct word_update *update, void *old,
                   struct completion *completion);

/* Sends what has gathered for a PE without waiting for its answer to the last batch. */
void remote_hurry(int pe);

/* Releases a completion of operations on `pe`, waits for it, and returns its status. */
peal_status remote_wait(int pe, struct completion *completion);

/* Wait for what any thread has issued so far: to one PE or EVERY_PE, or to local PEs. */
void remote_complete(const char *routine, int pe);
void remote_complete_local(const char *routine);

/* Completes operations to local PEs, which a store could overtake. A large transfer could
 * overtake the others, so it first calls remote_complete_fenced. */
void remote_fence(void);
void remote_complete_fenced(const char *routine, int pe);

/* A posted operation has found its region gone; the next taking for that PE or EVERY_PE says so. */
void remote_note_failure(int pe);
peal_status remote_take_failure(int pe);

/* A PE with such a failure that has not been taken, or -1. */
int remote_first_failure(void);

bool remote_is_idle(void);

#endif
