/* Large puts and gets between hosts, without a copy. A segment is registered with the network in
 * chunks, each when a PE first asks for its key, so a job of small operations pins nothing. */
#ifndef PEAL_RMA_ZERO_COPY_H
#define PEAL_RMA_ZERO_COPY_H

#include "memory/symmetric.h"

/* Smaller ones gain more from batching than they lose by a copy. */
#define TRANSFER_MIN 16384

void transfers_open(void);
void transfers_close(void);

/* Moves a checked range of another host's PE, from `local` or to it. With `wait`, returns when the
 * local buffer is free or filled. Returns how many bytes it moved: fewer than `size` if the rest
 * cannot be registered. */
size_t transfer(bool put, int pe, struct location at, void *local, size_t size, bool wait);

/* Waits until what any thread has started with one PE, or EVERY_PE, is complete. */
void transfers_complete(const char *routine, int pe);

bool transfers_are_idle(void);

#endif
