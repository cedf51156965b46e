/* A lock across the job, in a symmetric, aligned, zeroed long. PEs get it in the order they ask,
 * and so do the threads of a PE. `routine` names the caller in messages. */
#ifndef PEAL_RMA_MCS_LOCK_H
#define PEAL_RMA_MCS_LOCK_H

#include <stdbool.h>

void mcs_lock_acquire(const char *routine, long *lock);
bool mcs_lock_try(const char *routine, long *lock);

/* Completes this PE's one-sided operations first. False if this PE does not hold the lock. */
bool mcs_lock_release(const char *routine, long *lock);

#endif
