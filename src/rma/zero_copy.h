/* Large puts and gets between hosts, without a copy. A segment is registered with the network in
 * chunks, each when a PE first asks for its key, so a job of small operations pins no memory. */
#ifndef PEAL_RMA_ZERO_COPY_H
#define PEAL_RMA_ZERO_COPY_H

#include "memory/symmetric.h"

/* Smaller transfers gain more from batching than they lose by a copy. */
#define ZERO_COPY_MIN 16384

void zero_copy_open(void);
void zero_copy_close(void);

struct zero_copy {
    bool is_put;
    bool waits; /* until the local buffer is free or filled */
    int pe;     /* on another host */
    struct location at;
    char *local;
    size_t size;
};

/* The caller has checked the range. Returns how many bytes it moved, which is fewer than `size` if
 * the rest cannot be registered. */
size_t zero_copy_start(struct zero_copy transfer);

/* Waits until what any thread has started with one PE, or EVERY_PE, is complete. */
void zero_copy_complete(const char *routine, int pe);

#endif
