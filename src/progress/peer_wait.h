/* A wait that only another PE's program, or another thread, can end. If none ever can, the job
 * ends with a message: a PE that it waits for has finalized, or every PE waits so for good.
 *
 *     struct vigil vigil = {.waiter = {.what = "shmem_set_lock", .whom = WAIT_FOR_PE(holder)}};
 *     while (!done())
 *         vigil_step(&vigil);
 *     vigil_end(&vigil);
 *
 * The waiter names only PEs that it cannot do without. */
#ifndef PEAL_PROGRESS_PEER_WAIT_H
#define PEAL_PROGRESS_PEER_WAIT_H

#include "base/clock.h"
#include "base/wait.h"

#define VIGIL_PATIENCE (200 * MILLISECOND)

struct vigil {
    struct waiter waiter;
    bool on_any_store; /* it waits for a word of the program's, which anything may write */
    unsigned steps;
    uint64_t since;
    struct stall *stall; /* once it has lasted */
};

void vigils_open(void);
void vigils_close(void);

/* This PE has sent all that it will, but for its part in ending the job. */
void vigils_leave(bool by_exit);

/* From now on this PE may wait for what will never come, and that is no mistake. */
void vigils_abandon(void);

/* For a caller that polls. Whether the PE has left, and all that it sent has been handled; the
 * first call only asks it. If it is still needed after that, vigil_fail ends the job. */
bool vigil_has_lost(int pe);
_Noreturn void vigil_fail(const char *what, const struct wait_note *note, int pe);

bool vigil_step_slowly(struct vigil *vigil);
void vigil_dismiss(struct vigil *vigil);

/* Returns true once, when the wait has lasted a fraction of a second. */
static inline bool vigil_step(struct vigil *vigil)
{
    /* Other PEs' traffic may keep a waiter from ever being idle. */
    if (UNLIKELY(vigil->waiter.idle_ns > MILLISECOND || vigil->waiter.ticket || vigil->stall ||
                 ++vigil->steps % 1024 == 0))
        return vigil_step_slowly(vigil);
    wait_step(&vigil->waiter);
    return false;
}

static inline void vigil_end(struct vigil *vigil)
{
    if (vigil->steps)
        wait_note_work();
    if (UNLIKELY(vigil->stall))
        vigil_dismiss(vigil);
}

/* For a caller that did useful work of its own between steps. */
static inline void vigil_restart(struct vigil *vigil)
{
    vigil_end(vigil);
    vigil->since = 0;
    wait_restart(&vigil->waiter);
}

#endif
