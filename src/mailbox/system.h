/* What both sides need from the process: settings, options, time, descriptors, sealed memory. */
#ifndef PEAL_MAILBOX_SYSTEM_H
#define PEAL_MAILBOX_SYSTEM_H

#include <peal/mailbox.h>
#include <stdbool.h>

#include "base/clock.h"

#define NEVER UINT64_MAX
#define ALL_FLAGS ((uint32_t)PEAL_MAILBOX_ANY_USER | PEAL_MAILBOX_NO_SHARED_MEMORY)
#define LOOKS_PER_CLOCK 64

/* Loads the settings, unless a job has. False after naming a bad one. */
bool mailbox_load_settings(void);

/* Any negative time-out is for ever. */
static inline uint64_t deadline_after(uint64_t now, int64_t timeout_ns)
{
    return timeout_ns < 0 ? NEVER : now + (uint64_t)timeout_ns;
}

static inline uint64_t spin_time(int64_t option)
{
    return option ? deadline_after(0, option) : 200 * MICROSECOND;
}

/* Between bouts of spinning: whether to go on, or sleep. It may yield, since the other side may be
 * waiting for this very core. */
bool keep_spinning(uint64_t now, uint64_t idle, uint64_t spin);

/* Sleeps until either descriptor has one of the events; -1 is none. False on a time-out. */
bool sleep_on(int fd, int other_fd, short events, uint64_t deadline);

/* Doubles the open-file limit, as far as the hard one allows. False if it is there already. */
bool files_raise_limit(void);

/* Whether, after opening `newest`, there is room for the few more that a connection needs. */
bool files_make_room(int newest);
uint64_t files_hard_limit(void);

/* A nameless file of zeroes whose size nobody can change. Returns -1 on failure. */
int sealed_memory(const char *label, size_t size);

/* Closes a descriptor, unless it is -1, and keeps errno. */
void close_quietly(int fd);

#endif
