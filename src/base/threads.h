/* What the kernel says of this process's threads. */
#ifndef PEAL_BASE_THREADS_H
#define PEAL_BASE_THREADS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* Threads that start between these two under signals_block belong to the libraries that Peal
 * opens. Like its progress threads, they never run the program's code. */
void threads_expect_helpers(void);
void threads_note_helpers(void);

/* Whether the program handles a signal that a timer or another process might send. */
bool threads_may_be_signalled(void);

/* Whether each of the program's threads, but for those that `is_excused` names, sleeps until
 * another of them wakes it. False if that cannot be known. Mixes into *trace a value that changes
 * if any of them runs; with no such thread, nothing. */
bool threads_are_parked(bool (*is_excused)(pid_t thread), uint64_t *trace);

#endif
