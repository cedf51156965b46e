/* The barrier of a small job on one host, as flags in shared memory. It is the commonest
 * collective, and a schedule of messages takes three times as long. */
#ifndef PEAL_COLL_SHM_BARRIER_H
#define PEAL_COLL_SHM_BARRIER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Collective on the host. */
void shm_barrier_open(void);
void shm_barrier_close(void);

/* A barrier of the world team, with a sequence number and a signature like any collective.
 * False, having done nothing, in a job that is too large or spans hosts. */
bool shm_barrier_wait(const char *routine, uint64_t signature);

/* Whether this job has that barrier. */
bool shm_barrier_exists(void);

#define SHM_BARRIER_MAX_PES 16 /* each PE reads every flag, so past this the schedule wins */
#define SHM_NOTE_SIZE 232
#define SHM_STAGE_SIZE ((size_t)128 << 10)

/* A barrier can carry data. What a PE writes here before one, every PE may read from then until it
 * enters the next. */
struct shm_post {
    void *note;  /* aligned to 8 bytes; it starts in the flag's own cache line */
    char *stage; /* aligned to a page */
};

/* This PE's for the next barrier, and any PE's from the last one. */
struct shm_post shm_barrier_next_post(void);
struct shm_post shm_barrier_last_post(int pe);

#endif
