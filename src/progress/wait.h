/* How a PE waits: make progress, spin briefly, yield, then sleep on the PE's event count.
 *
 *     struct wait wait = wait_begin("shmem_set_lock", WAIT_ON_PEER | WAIT_ON_MEMORY, holder);
 *     while (!done())
 *         wait_poll(&wait);
 *     wait_end(&wait);
 */
#ifndef PEAL_PROGRESS_WAIT_H
#define PEAL_PROGRESS_WAIT_H

#include "base/clock.h"
#include "base/wait_table.h"

/* A WAIT_ON_PEER wait that has lasted this long is stalled, and hang detection takes it up. */
#define WAIT_STALL_TIME (200 * MILLISECOND)

#define WAIT_NO_PE (-1)

/* With none of these, the library itself is sure to end the wait, as by answering a get. */
enum wait_flag {
    /* Only another PE's program, or another thread, can end it. If none ever can, the job ends with
     * a message: a PE that the wait names has finalized, or all are deadlocked. So it must name
     * only PEs that it cannot do without. */
    WAIT_ON_PEER = 1,
    /* A plain store can end it. That wakes nobody, so its sleeps are short. */
    WAIT_ON_MEMORY = 2,
    /* The word is the program's own, which a signal handler or a forked child could write too. */
    WAIT_ON_USER_WORD = 4,
};

/* Adds to a description. It runs inside wait_poll, once the wait is long, and must not wait. */
typedef void wait_describer(const void *subject, struct wait_description *description);

/* The caller may change the first four between polls. */
struct wait {
    const char *routine; /* completes "waiting in ..."; it lasts as long as the process */
    wait_describer *describe;
    const void *subject;
    int pe; /* that it waits for, or negative */

    uint8_t flags;
    bool warned, is_long_idle;
    uint8_t wakeups;       /* modulo 256 */
    unsigned polls, spins; /* polls count only with WAIT_ON_PEER */
    uint32_t key;          /* from event_count_prepare_wait; 0 unless it is about to sleep */
    unsigned work;         /* wait_work_count(), as last seen */
    uint64_t worked_at;    /* when that last changed */
    uint64_t idle_since;   /* 0 while it spins */
    uint64_t since;        /* when it was first past spinning */
    uint64_t stalls_at;
    uint64_t timed_until; /* for the report */
    struct stalled_wait *stalled;
};

static inline struct wait wait_begin(const char *routine, unsigned flags, int pe)
{
    return (struct wait){.routine = routine, .pe = pe, .flags = (uint8_t)flags};
}

static inline struct wait wait_begin_described(const char *routine, unsigned flags,
                                               wait_describer *describe, const void *subject)
{
    return (struct wait){.routine = routine,
                         .describe = describe,
                         .subject = subject,
                         .pe = WAIT_NO_PE,
                         .flags = (uint8_t)flags};
}

/* Call each time the condition is found false. Returns true once, when the wait stalls. */
bool wait_poll(struct wait *wait);

/* For the inline functions below. */
void wait_unstall(struct wait *wait);
void wait_publish_busy(struct wait *wait);

static inline void wait_end(struct wait *wait)
{
    if (wait->polls)
        wait_note_work();
    if (UNLIKELY(wait->stalled))
        wait_unstall(wait);
}

/* Goes back to spinning. A wait that is too busy ever to yield must still show in the table. */
static inline void wait_reset_backoff(struct wait *wait)
{
    wait->is_long_idle = false;
    wait->spins = wait->key = 0;
    wait->idle_since = wait->timed_until = 0;
    if (UNLIKELY(++wait->wakeups % 64 == 0))
        wait_publish_busy(wait);
}

/* For a caller that has done useful work of its own since the last poll. */
static inline void wait_restart(struct wait *wait)
{
    wait_note_work();
    if (UNLIKELY(wait->stalled))
        wait_unstall(wait);
    wait->stalls_at = 0;
    wait_reset_backoff(wait);
}

/* Call after making true a condition that another thread of this PE may wait for. */
void wait_notify(void);

struct wait_description wait_describe(const struct wait *wait);

/* For a caller that tests a condition rather than waiting, to call every WAIT_STALL_TIME or so.
 * Ends the job if the wait names a PE that has finalized. */
void wait_require_peers(const struct wait *wait);

/* How this PE's waits pass the time between polls. */
enum wait_mode {
    WAIT_ADAPTIVE, /* spin, then yield, then sleep */
    WAIT_SLEEP     /* sleep at once */
};

void wait_set_mode(enum wait_mode mode);

/* Call when a job starts. Waits do not spin on an oversubscribed host. */
void wait_choose_spin_limit(void);

/* The rest is for progress/polling.c. One turn of the progress loop for a test; true if anything
 * happened. If not, it yields on an oversubscribed host, since the caller is probably in a loop. */
bool wait_poll_for_test(const char *routine);

/* Shows pealrun a test that does not run the progress loop. */
void wait_publish_polling(const char *routine);

/* How often this thread has slept in wait_poll. */
long wait_count_sleeps(void);

#endif
