/* Before one PE ends the job, the others get a moment to flush what they have written. */
#ifndef PEAL_JOB_EXIT_FLUSH_H
#define PEAL_JOB_EXIT_FLUSH_H

#include <stdbool.h>

void exit_flush_open(void);

/* Flushes this PE's streams, but gives up on any that another thread holds, as a reader does. */
void exit_flush_streams(void);

/* Has `finish` called, here and on each waiting PE, before a PE ends the job: the launcher then
 * kills them, and no exit handler is sure to run. It returns false if it has lost something. */
void farewell_also_finish(bool (*finish)(void));

/* Calls that function, if there is one. */
void farewell_finish(void);

/* Whether it has failed, here or on a PE that has said so. */
bool farewell_has_failed(void);

/* Returns when every PE has flushed and is idle. Failing that, it names the others after a fraction
 * of a second. `routine` and `status` say what ends the job. */
void exit_flush_all_pes(const char *routine, int status);

/* Whether another PE has said that it ends the job. */
bool farewell_is_near(void);

/* For a thread that has nothing to do until another PE acts. */
void farewell_note_idle(void);

#endif
