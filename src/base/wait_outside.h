/* For code that sleeps in its own way, with or without a job, until something outside the job
 * wakes it: a mailbox's peer, or a queue's device. Such a wait shows in pealrun's account of a
 * hang, and never counts towards a deadlock.
 *
 *     uint64_t since = clock_now();
 *     while (!done()) {
 *         uint64_t wake_at = wait_outside_begin(routine, "the device", since, OUTSIDE_OWED);
 *         sleep_until(size_min(deadline, wake_at));
 *         wait_outside_end();
 *     }
 */
#ifndef PEAL_BASE_WAIT_OUTSIDE_H
#define PEAL_BASE_WAIT_OUTSIDE_H

#include <stdbool.h>
#include <stdint.h>

enum outside_kind {
    OUTSIDE_OWED, /* an answer or room is due, so a long wait gets a warning */
    OUTSIDE_IDLE, /* nothing is due, as for a server without requests */
};

/* Call just before each sleep. `awaited` completes "waiting in ROUTINE for ...", and both strings
 * are copied. `since` is when the wait began, by clock_now, and is the same for all its sleeps.
 * Returns the time by which the sleep must end if the warning is not to be late, or UINT64_MAX. */
uint64_t wait_outside_begin(const char *routine, const char *awaited, uint64_t since,
                            enum outside_kind kind);

/* Call after each sleep. Leaves errno alone. */
void wait_outside_end(void);

/* Call when a mailbox is opened. A loop that polls the job may then be serving the mailbox too, so
 * it must not be ended when every other PE exits. */
void wait_outside_expect(void);
bool wait_outside_is_expected(void);

/* One sleep of an OUTSIDE_OWED wait, for a fraction of a second. True if a read would not block. */
bool wait_outside_for_input(int descriptor, const char *routine, const char *awaited,
                            uint64_t since);

#endif
