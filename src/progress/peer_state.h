/* Finds that a PE waits for one that has finalized. A stalled wait sends a query to each PE that it
 * needs, which answers only once it is finalizing. The answer follows everything else that the PE
 * has sent, so a wait that still needs the PE then can never end. */
#ifndef PEAL_PROGRESS_PEER_STATE_H
#define PEAL_PROGRESS_PEER_STATE_H

#include "base/wait_description.h"

/* This PE has sent all that it will, but for its part in ending the job. */
void peer_state_finalize(bool by_exit);

/* From now on this PE may wait for one that has finalized, and that is no mistake. */
void peer_state_ignore_peers(void);

/* Open before any PE can send a message, and close after messages have ceased. */
void peer_state_open(void);
void peer_state_close(void);

/* Queries the wait's PEs, or answers queries if this PE is finalizing. True if one of those PEs has
 * finalized, and stores it in *finalized_pe. The caller must then test its condition again, since
 * that PE's last message may have satisfied it. If the next call finds the same PE, the job ends.
 */
bool peer_state_poll(const struct wait_description *wait, int *finalized_pe);

#endif
