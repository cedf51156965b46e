/* The one waiting routine: make progress, spin briefly, yield, sleep.
 *
 *     struct waiter waiter = {.what = "shmem_quiet"};
 *     while (!done())
 *         wait_step(&waiter);
 */
#ifndef PEAL_BASE_WAIT_H
#define PEAL_BASE_WAIT_H

#include <stdbool.h>
#include <stdint.h>

#include "base/bell.h"

struct waiter {
    const char *what; /* completes "waiting in ..." */
    bool on_memory;   /* plain stores end this wait; they ring no bell, so sleeps are short */
    bool warned;
    unsigned spins;
    uint32_t ticket; /* 0 until the bell is armed */
    uint64_t idle_since, idle_ns;
};

/* What the job lends to the waiting routine. */
struct wait_hooks {
    /* Moves data; true if anything happened. Unless `thorough`, it skips whatever another thread
     * is already polling. */
    bool (*progress)(bool thorough);
    void (*before_sleep)(void); /* does not return if the job is dead */
    struct bell *bell;          /* rung for whatever may end a wait on this PE */
    bool crowded;               /* more PEs than cores */
    unsigned n_mates;           /* PEs on this host */
};

void wait_attach(const struct wait_hooks *hooks);

/* How this PE's waits pass the time between looks. */
enum wait_mode {
    WAIT_ADAPTIVE, /* spin, then yield, then sleep */
    WAIT_SLEEP     /* sleep at once */
};

void wait_set_mode(enum wait_mode mode);

void wait_step(struct waiter *waiter);

/* For a caller that did useful work of its own between steps. */
static inline void wait_restart(struct waiter *waiter)
{
    waiter->spins = 0;
    waiter->ticket = 0;
    waiter->idle_since = 0;
    waiter->idle_ns = 0;
}

/* Call after making true a condition that another thread of this PE may wait for. */
void wait_notify(void);

/* One round of progress, for a call that tests and returns. When it finds nothing on a crowded
 * host it yields, since the caller is probably in a loop. */
void wait_poll(void);

#endif
