/* What both sides need from the process: settings, options, time, descriptors, sealed memory. */
#ifndef PEAL_MAILBOX_SYSTEM_H
#define PEAL_MAILBOX_SYSTEM_H

#include <peal/mailbox.h>
#include <pthread.h>
#include <stdbool.h>

#include "base/clock.h"
#include "base/wait_outside.h"

#define NEVER UINT64_MAX
#define ALL_FLAGS ((uint32_t)PEAL_MAILBOX_ANY_USER | PEAL_MAILBOX_NO_SHARED_MEMORY)
#define POLLS_PER_CLOCK 64

/* Loads the settings, unless a job has. False after naming a bad one. */
bool mailbox_load_settings(void);

/* Guards what a process's mailboxes and connections share. A forked child finds it free. */
void mailbox_lock(void);
void mailbox_unlock(void);

/* A signal handler may call exit while its own thread holds a lock, so at exit a lock is waited for
 * only so long. These give false if it was not taken. */
#define EXIT_LOCK_TIMEOUT (500 * MILLISECOND)
bool mailbox_lock_at_exit(void);
bool lock_within(pthread_mutex_t *lock, uint64_t nanoseconds);

/* Counts the queues of accepted messages that only a later call can send, so that an exit which
 * discards some can say so. */
void mailbox_count_backlog(int change);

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

/* A closing side's wait for the other to take what is left. Zero it first. */
struct inactivity_timer {
    uint64_t progress, deadline;
};

/* False once `progress` has not grown for `limit` nanoseconds. */
bool inactivity_is_within(struct inactivity_timer *linger, uint64_t progress, uint64_t limit);

/* Between bouts of spinning: whether to go on, or sleep. It may yield, since the other side may be
 * waiting for this very core. */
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

/* Doubles the open-file limit, as far as the hard one allows. False if it is there already. */
bool files_raise_limit(void);

/* Whether, after opening `newest`, there is room for the few more that a connection needs. */
bool files_make_room(int newest);
uint64_t files_hard_limit(void);

/* The file-size limit, which Linux applies to sealed_memory too. */
uint64_t file_size_limit(void);

/* A nameless file of zeroes whose size nobody can change. Returns -1 on failure. */
int sealed_memory(const char *label, size_t size);

/* Closes a descriptor, unless it is -1, and keeps errno. */
void close_quietly(int fd);

#endif
