/* What each PE's threads are doing, from the wait-state table and from /proc. */
#ifndef PEALRUN_SNAPSHOT_H
#define PEALRUN_SNAPSHOT_H

#include "base/wait_table.h"

#include <sys/types.h>

struct job;

/* In the order of an explanation. The first four wait for others. */
enum activity {
    WAITING,
    AT_LAUNCHER, /* in its barrier */
    POLLING,
    OUTSIDE,     /* waiting for a mailbox, a queue or the like */
    WORKING,     /* in a wait or a loop of polls, but getting work done */
    PROGRESSING, /* from one short wait to the next */
    STARTING,
    COMPUTING,
    BLOCKED,
    STOPPED,
    UNINITIALIZED,
    FINALIZED,
    EXITED,
};

/* Which of its PE's threads a snapshot stands for. */
enum part {
    WHOLE_PE,
    MAIN_THREAD,
    OTHER_THREAD,
};

/* One thread. Every PE has one for its main thread, one for each other thread in Peal, and one for
 * all the others if any of them is running. */
struct snapshot {
    int pe;
    pid_t process;
    enum activity activity;
    enum part part;
    uint64_t ns;                  /* in this wait, or polling */
    struct wait_description wait; /* sanitized */
};

/* Samples twice, a fifth of a second apart. The caller frees the result. */
struct snapshot *snapshots_take(const struct job *job, size_t *count);

#endif
