/* What the mailboxes and connections of one process share: settings, a lock, and descriptors. */
#ifndef PEAL_MAILBOX_PROCESS_H
#define PEAL_MAILBOX_PROCESS_H

#include <peal/mailbox.h>
#include <pthread.h>
#include <stdbool.h>

#include "base/clock.h"

#define ALL_FLAGS ((uint32_t)PEAL_MAILBOX_ANY_USER | PEAL_MAILBOX_NO_SHARED_MEMORY)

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

/* Adds to the number of queues of accepted messages that only a later call can send. If it is not 0
 * at exit, a warning says that messages were discarded. */
void mailbox_count_backlog(int change);

/* Doubles the open-file limit, as far as the hard one allows. False if it is there already. */
bool files_raise_limit(void);

/* Whether, after opening `newest`, there is room for the few more that a connection needs. */
bool files_make_room(int newest);

/* memory_create, which raises the open-file limit if it must. */
int mailbox_create_memory(const char *label, size_t size);

#endif
