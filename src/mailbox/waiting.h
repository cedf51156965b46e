/* How a server or a client waits: it spins, then yields, then sleeps in poll. This is not the job's
 * wait, because there may be no job, and the wake-ups come over sockets. */
#ifndef PEAL_MAILBOX_WAITING_H
#define PEAL_MAILBOX_WAITING_H

#include "base/clock.h"
#include "base/wait_outside.h"

#define NEVER UINT64_MAX
#define POLLS_PER_CLOCK 64 /* between two readings of the clock */

/* Any negative time-out is for ever. */
static inline uint64_t deadline_after(uint64_t now, int64_t timeout_ns)
{
    return timeout_ns < 0 ? NEVER : now + (uint64_t)timeout_ns;
}

static inline uint64_t spin_time(int64_t option)
{
    return option ? deadline_after(0, option) : 200 * MICROSECOND;
}

static inline uint64_t linger_time(int64_t option)
{
    return option ? deadline_after(0, option) : 20 * SECOND;
}

/* Measures how long a count has not grown. Zero it first. */
struct inactivity_timer {
    uint64_t progress, deadline;
};

/* False once `progress` has not grown for `limit` nanoseconds. */
bool inactivity_is_within(struct inactivity_timer *timer, uint64_t progress, uint64_t limit);

/* Call after each POLLS_PER_CLOCK polls: whether to poll on rather than sleep. It may yield, since
 * the other side may be waiting for this core. `idle` and `spin` are the time spent and allowed. */
bool keep_spinning(uint64_t now, uint64_t idle, uint64_t spin);

/* What hang reports say of a wait: "in ROUTINE for AWAITED ADDRESS". */
struct wait_reason {
    const char *routine, *awaited, *address;
    uint64_t since;
    enum outside_kind kind;
};

/* A wait with a time-out of its own needs no warning. */
static inline enum outside_kind owed_if_endless(uint64_t deadline)
{
    return deadline == NEVER ? OUTSIDE_OWED : OUTSIDE_IDLE;
}

/* Sleeps until either descriptor has one of the events; -1 is none. It may return early, and gives
 * false once the deadline has passed. A wait that only spins calls it now and then with none. */
bool sleep_on(const struct wait_reason *reason, int fd, int other_fd, short events,
              uint64_t deadline);

#endif
