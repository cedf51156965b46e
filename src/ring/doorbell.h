/* One byte for each of a receiver's many senders, scanned with vector compares.
 *
 * The receiver leaves a busy sender's byte set and polls its ring directly. The sender then only
 * reads the byte, so no cache line moves but the ring's own. */
#ifndef PEAL_RING_DOORBELL_H
#define PEAL_RING_DOORBELL_H

#include <stdatomic.h>

#include "base/compiler.h"
#include "base/cpu.h"

/* The first set byte from `from` on, or `count` if there is none. The bytes start on a cache
 * line, and can be read to the end of one. */
typedef size_t doorbell_scan(const atomic_uchar *bytes, size_t from, size_t count);

doorbell_scan *doorbell_scan_for(enum cpu_vector vector);

/* After publishing. Ends with a full fence. Returns whether the byte was clear. */
static inline bool doorbell_ring(atomic_uchar *byte)
{
    /* Pairs with doorbell_clear: we see the byte cleared, or the receiver sees our message. */
    atomic_thread_fence(memory_order_seq_cst);
    if (atomic_load_explicit(byte, memory_order_relaxed))
        return false;
    /* Release: a receiver that acquires the byte sees the message. The fence orders the byte before
     * the caller's test for a sleeping receiver. */
    atomic_store_explicit(byte, 1, memory_order_release);
    atomic_thread_fence(memory_order_seq_cst);
    return true;
}

/* The receiver must poll the ring once more afterwards. The fence pairs with doorbell_ring. */
static inline void doorbell_clear(atomic_uchar *byte)
{
    atomic_store_explicit(byte, 0, memory_order_relaxed);
    atomic_thread_fence(memory_order_seq_cst);
}

#endif
