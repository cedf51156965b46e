/* The barrier of a small job on one host, as flags in shared memory. It is the commonest
 * collective, and planning it and sending it as messages takes longer than the flags do. */
#ifndef PEAL_COLL_SHM_BARRIER_H
#define PEAL_COLL_SHM_BARRIER_H

#include <stdbool.h>
#include <stdint.h>

/* Collective on the host. */
void shm_barrier_open(void);
void shm_barrier_close(void);

/* A barrier of the world team, which takes its turn and has a signature as others do.
 * False, having done nothing, in a job that is too large or spans hosts. */
bool shm_barrier_wait(const char *routine, uint64_t signature);

#endif
