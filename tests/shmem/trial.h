/* One collective call on seeded data, with every byte of its outcome checked. */
#ifndef PEAL_TESTS_SHMEM_TRIAL_H
#define PEAL_TESTS_SHMEM_TRIAL_H

#include "suites.h"

/* A team, or with SHMEM_TEAM_INVALID the active set (start, log_stride, size). */
typedef struct members {
    shmem_team_t team;
    int start, log_stride, size;
    int rank; /* -1 on a PE that is not one of them */
} members;

members team_members(shmem_team_t team);
members active_set(int start, int log_stride, int size);

typedef enum collective {
    BROADCAST,
    COLLECT,
    FCOLLECT,
    ALLTOALL,
    ALLTOALLS,
    SUM,
    INSCAN, /* the scans have no active-set form */
    EXSCAN,
    COLLECTIVES
} collective;

typedef struct trial {
    collective kind;
    size_t count; /* the routine's nelems; in a collect, the most that a member gives */
    size_t width; /* of an element: 4, 8, or on a team 1 */
    int root;
    bool in_place; /* heeded by broadcasts, sums and scans */
    uint64_t seed;
} trial;

/* The bytes that each of the two buffers must have. */
size_t trial_room(const trial *call, int members);

/* It has no barrier: a PE's buffers are its own until it calls, and again once it returns. */
void trial_run(const trial *call, const members *group, void *dest, void *source);

#endif
