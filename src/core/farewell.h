/* Before one PE ends the job, the others get a moment to flush what they have written. */
#ifndef PEAL_CORE_FAREWELL_H
#define PEAL_CORE_FAREWELL_H

#include <stdbool.h>

void farewell_open(void);

/* Flushes this PE's streams, but gives up on any that another thread holds, as a reader does. */
void farewell_flush(void);

/* Returns when every PE has flushed and is idle. Failing that, it names the others after a fraction
 * of a second. `routine` and `status` say what ends the job. */
void farewell_announce(const char *routine, int status);

/* Whether another PE has said that it ends the job. */
bool farewell_is_near(void);

/* For a thread that has nothing to do until another PE acts. */
void farewell_note_idle(void);

#endif
