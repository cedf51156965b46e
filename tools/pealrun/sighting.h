/* What each PE's threads are doing, from the board that they post on and from /proc. */
#ifndef PEALRUN_SIGHTING_H
#define PEALRUN_SIGHTING_H

#include "base/wait_board.h"
#include "job.h"

/* In the order of an explanation. The first three wait for others. */
enum activity {
    WAITING,
    AT_LAUNCHER, /* in its barrier */
    POLLING,
    ADVANCING, /* from one short wait to the next */
    STARTING,
    COMPUTING,
    BLOCKED,
    STOPPED,
    UNINITIALIZED,
    FINALIZED,
    EXITED,
};

/* One thread. Every PE has one for its main thread, and one for each other thread in Peal. */
struct sighting {
    int pe;
    pid_t process;
    enum activity activity;
    bool has_company; /* the PE has other sightings */
    uint64_t ns;      /* in this wait, or polling */
    struct post post; /* checked, and printable */
};

/* Returns the board's descriptor, which is closed on exec. */
int sightings_open(int n_pes);

/* Watches for a fifth of a second. The caller frees the result. */
struct sighting *sightings_take(const struct job *job, size_t *count);

#endif
