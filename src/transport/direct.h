/* Large transfers between hosts, straight from one PE's memory to another's.
 * UCX checks no ranges, so only memory that lasts as long as the job is exposed. */
#ifndef PEAL_TRANSPORT_DIRECT_H
#define PEAL_TRANSPORT_DIRECT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Another PE's exposed memory. It lasts until the transport closes. */
struct direct_window;

struct direct {
    /* Registers memory with the network, and returns a key for other PEs that lasts until the
     * transport closes; NULL if the network will not take it. */
    const void *(*expose)(void *base, size_t size, size_t *key_size);

    struct direct_window *(*attach)(int pe, const void *key);

    /* Each adds 1 to `pending`, unless it is NULL, and subtracts it with release order when the
     * local buffer is free or filled. `address` is in the owner's address space. A put is complete
     * at its target only after a flush. False if the network cannot register the local buffer, as
     * when it is read-only. */
    bool (*put)(struct direct_window *window, uint64_t address, const void *source, size_t size,
                atomic_size_t *pending);
    bool (*get)(struct direct_window *window, uint64_t address, void *target, size_t size,
                atomic_size_t *pending);

    /* Counts in `pending` until all earlier transfers with `pe` are complete. */
    void (*flush)(int pe, atomic_size_t *pending);

    /* Whether so much is under way that a caller should wait before it adds more. */
    bool (*is_full)(void);
};

/* Valid while ucx_transport is open. */
extern const struct direct ucx_direct;

/* For ucx.c, as it closes: releases every window and registration. */
void ucx_direct_close(void);

#endif
