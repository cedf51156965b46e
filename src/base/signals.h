/* Peal's threads must not take the program's signals. A thread inherits its creator's mask, so
 * signals are blocked around any call that may start one. */
#ifndef PEAL_BASE_SIGNALS_H
#define PEAL_BASE_SIGNALS_H

#include <pthread.h>
#include <signal.h>

/* Linux never sends this one. Leaving it open marks the mask as Peal's, since a program that
 * blocks every signal blocks this too. */
#define SIGNAL_LEFT_OPEN SIGSTKFLT

/* Returns the mask to restore. */
static inline sigset_t signals_block(void)
{
    sigset_t all, before;
    sigfillset(&all);
    sigdelset(&all, SIGNAL_LEFT_OPEN);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    return before;
}

static inline void signals_restore(const sigset_t *mask)
{
    pthread_sigmask(SIG_SETMASK, mask, NULL);
}

/* pthread_create with signals blocked in the new thread. It gets the default stack if `stack_size`
 * is 0, or too small for the program's thread-local variables. Returns 0 or an error number. */
int thread_start_masked(pthread_t *thread, size_t stack_size, void *(*body)(void *),
                        void *argument);

#endif
