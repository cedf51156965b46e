/* Finds that no PE can ever go on. The verdict rests on counting, and not on time. */
#ifndef PEAL_PROGRESS_DEADLOCK_H
#define PEAL_PROGRESS_DEADLOCK_H

#include <sys/types.h>

#include "base/text.h"
#include "base/wait.h"

void deadlock_open(void);
void deadlock_close(void);

/* A layer whose messages can end a vigil counts each: before it is sent, and after its handler
 * has done all that it will. Collectives and one-sided operations are counted already. */
void deadlock_count_sent(void);
void deadlock_count_handled(void);

/* For a layer that runs the program's handlers inside any wait, and does not count their messages.
 * From now on a PE with a wait on memory, or a thread outside Peal, is never taken as stuck. */
void deadlock_expect_handlers(void);

/* This PE's program is exiting without having finalized. One that finalizes is not leaving: it
 * waits for the others, however long they work. */
void deadlock_note_leaving(void);

/* For a thread that has long done nothing but poll, to call now and then while that lasts. The job
 * ends if every other PE is leaving, and nothing could still happen on any. */
void deadlock_note_poller(const char *routine, const struct wait_note *note);

/* The rest is for vigil.c. A stall is a thread's vigil that has lasted. */
struct stall {
    struct stall *next;
    const char *what;
    bool on_memory, on_any_store, polls;
    pid_t thread;
    int leaver; /* plus one: a PE that it waited for at the last step, and that had left */
    uint64_t visit_seen, visit_checked;
    struct wait_note note; /* as of the visit checked */
};

void deadlock_enter(struct stall *stall);
void deadlock_leave(struct stall *stall);

/* At each step. True if the thread is to test its condition again before it sleeps. */
bool deadlock_wants_a_look(struct stall *stall, const struct wait_note *note);

/* "shmem_set_lock (the lock at heap+0x40)" */
void deadlock_describe(struct text *text, const char *what, const struct wait_note *note);

#endif
