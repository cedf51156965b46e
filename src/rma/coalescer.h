/* Coalescers: how small operations to one PE are gathered into batches. One-sided
 * operations and active messages between hosts both use them, each with its own record format.
 *
 * The rule is Nagle's algorithm. If everything sent has been acknowledged, a record is sent at
 * once. Otherwise records gather in the open batch, which is sent when it is full or when the last
 * acknowledgement arrives. So a lone operation has low latency, a loop gets full batches, and
 * there is no timer. Each batch costs credits until it is acknowledged, and a window limits them.
 *
 * The protocol serializes all calls on a set and its coalescers with a lock of its own. */
#ifndef PEAL_RMA_COALESCER_H
#define PEAL_RMA_COALESCER_H

#include <stdatomic.h>
#include <stdbool.h>

#include "base/buffer.h"
#include "base/compiler.h"

/* The first member of the protocol's own record for a PE. */
struct coalescer {
    struct buffer *open;         /* NULL if no batch is open; the protocol opens and fills it */
    uint32_t sent, acknowledged; /* total credits, modulo 2^32 */
    struct coalescer_set *set;
    struct coalescer *next_deferred;
    int pe;
    bool is_deferred; /* it is on its set's list */
};

/* A coalescer to each PE. The protocol fills in the first three fields. */
struct coalescer_set {
    size_t record_size; /* of the record that starts with a coalescer */
    uint32_t window;    /* in credits, for each coalescer */
    /* Sends a batch, and returns its cost in credits. */
    uint32_t (*transmit)(struct coalescer *coalescer, struct buffer *batch);

    struct coalescer **coalescers; /* each is NULL until its first use */
    /* Those that may have records waiting. Relaxed: it changes under the protocol's lock. */
    struct coalescer *_Atomic deferred;
};

void coalescer_set_open(struct coalescer_set *set);
void coalescer_set_close(struct coalescer_set *set);

/* The coalescer to `pe`, or NULL if there has been none. */
ALWAYS_INLINE struct coalescer *coalescer_find(const struct coalescer_set *set, int pe)
{
    return set->coalescers[pe];
}

/* Makes that coalescer. The rest of its record is zeroed. */
struct coalescer *coalescer_create(struct coalescer_set *set, int pe);

ALWAYS_INLINE uint32_t coalescer_unacknowledged(const struct coalescer *coalescer)
{
    return coalescer->sent - coalescer->acknowledged;
}

/* Whether the window is still open. The last message may pass its end. */
ALWAYS_INLINE bool coalescer_has_credit(const struct coalescer *coalescer)
{
    return coalescer_unacknowledged(coalescer) < coalescer->set->window;
}

/* Sends the open batch now, if there is one. */
void coalescer_send(struct coalescer *coalescer);

void coalescer_defer(struct coalescer *coalescer); /* for coalescer_submit */

/* Call after adding a record: it is sent now if the coalescer is idle, and otherwise later. */
ALWAYS_INLINE void coalescer_submit(struct coalescer *coalescer)
{
    if (UNLIKELY(!coalescer_unacknowledged(coalescer)))
        coalescer_send(coalescer);
    else if (UNLIKELY(!coalescer->is_deferred))
        coalescer_defer(coalescer);
}

/* Returns credits, and sends the submitted records if the coalescer is now idle. False if that many
 * credits are not outstanding. */
bool coalescer_acknowledge(struct coalescer *coalescer, uint32_t credits);

/* Sends every submitted record now, for a caller that is about to wait. */
void coalescer_set_send(struct coalescer_set *set);

/* False if none of the calling thread's records is waiting. It needs no lock. */
ALWAYS_INLINE bool coalescer_set_has_deferred(const struct coalescer_set *set)
{
    return atomic_load_explicit(&set->deferred, memory_order_relaxed);
}

#endif
