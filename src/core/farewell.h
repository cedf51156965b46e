/* Before one PE ends the job, the others get a moment to flush what they have written. */
#ifndef PEAL_CORE_FAREWELL_H
#define PEAL_CORE_FAREWELL_H

void farewell_open(void);

/* Flushes this PE's streams, but gives up on any that another thread holds, as a reader does. */
void farewell_flush(void);

/* Returns when every PE has flushed, or after a fraction of a second: a host-mate that is
 * computing does not hear. */
void farewell_announce(void);

#endif
