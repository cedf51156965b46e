/* Active messages between local PEs. Each ordered pair has a ring of requests and one of replies.
 * Payloads are written straight into a ring, and handlers run on them there. */
#ifndef PEAL_AM_SHM_H
#define PEAL_AM_SHM_H

#include "am/handler.h"
#include "base/event_count.h"
#include "base/lock.h"
#include "ring/doorbell.h"
#include "ring/ring.h"
#include "transport/topology.h"

/* A doorbell's value while its receiver promises to poll without being rung. See shm.c. */
#define DOORBELL_SUPPRESSED 2

struct am_local_pe {
    alignas(CACHE_LINE) struct lock requesting;
    struct ring_end requests_out;
    atomic_uchar *doorbell; /* the byte that we ring, in its memory */
    struct event_count *event;

    /* The rest belongs to the thread that runs this PE's messages, which also sends the replies. */
    alignas(CACHE_LINE) struct lock running;
    int pe;
    unsigned idle_polls, small_bursts;
    unsigned consecutive; /* messages since the last gap */
    bool backs_off;
    uint64_t suppressed_until; /* 0 if never, or long ago; UINT64_MAX while it lasts */
    struct ring_end requests_in, replies_in, replies_out;
};

extern HIDDEN struct am_local_pe *am_local_pes;

void am_shm_open(void);
void am_shm_close(void);
bool am_shm_progress(bool may_block);

/* As am_progress, but polls only the local PE that last sent to this thread, for some tens of
 * nanoseconds. */
bool am_shm_poll_last_sender(void);

/* NULL for a PE on another host. */
ALWAYS_INLINE struct am_local_pe *am_local_pe_of(int pe)
{
    int local_rank = topology()->local_rank_of[pe];
    return local_rank >= 0 ? &am_local_pes[local_rank] : NULL;
}

ALWAYS_INLINE void am_shm_unlock_requests(struct am_local_pe *local_pe)
{
    if (am_is_threaded())
        lock_release(&local_pe->requesting);
}

/* Room for a record, or NULL while there is none. The caller must then call am_shm_commit, or
 * am_shm_unlock_requests to cancel. */
ALWAYS_INLINE struct am_record *am_shm_stage_request(struct am_local_pe *local_pe, size_t length,
                                                     bool may_block)
{
    if (am_is_threaded() && !lock_take(&local_pe->requesting, may_block))
        return NULL;
    /* No doorbell is needed on failure. A ring holds two of the longest records, so if it is full
     * it holds an earlier message, for which the doorbell was rung. */
    struct am_record *record = ring_stage(&local_pe->requests_out, length);
    if (UNLIKELY(!record))
        am_shm_unlock_requests(local_pe);
    return record;
}

/* Never fails: the request was run because there was room. */
ALWAYS_INLINE struct am_record *am_shm_stage_reply(struct am_local_pe *local_pe, size_t length)
{
    struct am_record *record = ring_stage(&local_pe->replies_out, length);
    if (!record)
        __builtin_unreachable();
    return record;
}

/* A ring's kinds of message. */
enum {
    AM_ANY_RECORD,
    AM_SHORT_LINE /* a Short that fits one line, for which both sides have a faster path */
};
#define AM_SHORT_LINE_ARGS ((CACHE_LINE - RING_HEADER - sizeof(struct am_record)) / sizeof(int32_t))

/* After publishing a record. If this is false, the caller must call am_shm_ring. */
ALWAYS_INLINE bool am_shm_is_suppressed(struct am_local_pe *local_pe,
                                        const struct am_record *record)
{
    /* Only the compiler is kept from moving the load before the publishing. If the CPU does so, the
     * receiver's grace period after end_suppression covers it. */
    atomic_signal_fence(memory_order_seq_cst);
    if (atomic_load_explicit(local_pe->doorbell, memory_order_relaxed) != DOORBELL_SUPPRESSED)
        return false;
    ring_prefetch_to_write(record,
                           8 * CACHE_LINE); /* only in a flood: it would delay a lone message */
    return true;
}

ALWAYS_INLINE void am_shm_ring(struct am_local_pe *local_pe)
{
    doorbell_ring(local_pe->doorbell);
    event_count_notify_fenced(local_pe->event);
}

ALWAYS_INLINE void am_shm_commit(struct am_local_pe *local_pe, enum am_direction direction,
                                 const struct am_record *record, size_t length)
{
    bool is_request = direction == AM_REQUEST;
    ring_publish(is_request ? &local_pe->requests_out : &local_pe->replies_out, length,
                 AM_ANY_RECORD);
    if (is_request)
        am_shm_unlock_requests(local_pe);
    if (!am_shm_is_suppressed(local_pe, record))
        am_shm_ring(local_pe);
}

#endif
