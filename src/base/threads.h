/* This process's threads: cleaning up when one exits, and reading their state from /proc for
 * deadlock detection. */
#ifndef PEAL_BASE_THREADS_H
#define PEAL_BASE_THREADS_H

#include <pthread.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/lock.h"

/* Make it static, and initialize only `release`. */
struct thread_exit {
    void (*release)(void *value);
    struct lock lock;
    bool has_key;
    pthread_key_t key;
};

/* Calls hook->release(value) when this thread exits. A later call replaces the value, and NULL
 * cancels the call. The job ends if the process is out of thread-specific keys. */
void thread_at_exit(struct thread_exit *hook, void *value);

/* Call these before and after opening libraries such as UCX. A thread that starts in between, under
 * signals_block, counts as a helper thread: it never runs the program's code. */
void threads_expect_helpers(void);
void threads_note_helpers(void);

/* Whether the program handles a signal that a timer or another process might send. */
bool threads_may_be_signalled(void);

/* Whether every thread is parked: asleep until another thread of the process wakes it. Helpers and
 * those that `is_excused` names are skipped. False if it cannot be known. For each parked thread,
 * it mixes into *fingerprint a value that changes when that thread runs. */
bool threads_are_parked(bool (*is_excused)(pid_t thread), uint64_t *fingerprint);

#endif
