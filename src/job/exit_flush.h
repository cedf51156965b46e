/* Before one PE ends the job, it asks the others to flush their output, and waits briefly for
 * them. */
#ifndef PEAL_JOB_EXIT_FLUSH_H
#define PEAL_JOB_EXIT_FLUSH_H

#include <stdbool.h>

void exit_flush_open(void);

/* Returns when every PE has flushed and is idle, or after a timeout, naming those that are not.
 * `routine` and `status` say what ends the job. False if any PE has lost writes. */
bool exit_flush_all_pes(const char *routine, int status);

#endif
