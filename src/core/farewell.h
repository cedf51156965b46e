/* Before one PE ends the job, the others get a moment to flush what they have written. */
#ifndef PEAL_CORE_FAREWELL_H
#define PEAL_CORE_FAREWELL_H

void farewell_open(void);

/* Returns when every PE has flushed, or after a fraction of a second: a host-mate that is
 * computing does not hear. */
void farewell_announce(void);

#endif
