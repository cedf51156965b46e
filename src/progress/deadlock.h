/* Deadlock detection. It relies on counting messages and not on a timeout, so a slow job is never
 * ended. */
#ifndef PEAL_PROGRESS_DEADLOCK_H
#define PEAL_PROGRESS_DEADLOCK_H

#include <sys/types.h>

#include "base/wait_description.h"

/* This PE's program is exiting without having finalized. One that finalizes does not call this: it
 * waits for the others, however long they work. */
void deadlock_note_exiting(void);

/* Open before any PE can send a message, and close after messages have ceased. */
void deadlock_open(void);
void deadlock_close(void);

/* A WAIT_ON_PEER wait that has lasted for WAIT_STALL_TIME, or a polling loop. */
struct stalled_wait {
    bool on_memory, on_user_word; /* as in enum wait_flag */
    int finalized_pe;             /* for peer_state_poll */

    bool is_polling;
    pid_t thread;
    uint64_t round_seen, round_tested;   /* it tested its condition between these two polls */
    struct wait_description description; /* as of the round tested */
    struct stalled_wait *next;
};

void deadlock_enter(struct stalled_wait *wait);
void deadlock_leave(struct stalled_wait *wait);

/* Call at each poll. True if the thread is to test its condition again before it sleeps. */
bool deadlock_poll(struct stalled_wait *wait, const struct wait_description *description);

/* For a thread that has long done nothing but poll, to call now and then while that lasts. The job
 * ends if every other PE is exiting, and nothing could still happen on any. */
void deadlock_note_polling(const struct wait_description *description);

#endif
