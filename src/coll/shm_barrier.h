/* The barrier of a small job on one host, as flags in shared memory. It is the commonest
 * collective, and a schedule of messages takes three times as long. */
#ifndef PEAL_COLL_SHM_BARRIER_H
#define PEAL_COLL_SHM_BARRIER_H

#include <stdbool.h>
#include <stdint.h>

/* Collective on the host. */
void shm_barrier_open(void);
void shm_barrier_close(void);

/* A barrier of the world team, with a sequence number and a signature like any collective.
 * False, having done nothing, in a job that is too large or spans hosts. */
bool shm_barrier_wait(const char *routine, uint64_t signature);

#endif
