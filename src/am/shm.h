/* Active messages between local PEs. Each ordered pair has a ring of requests and one of replies.
 * Payloads are written straight into a ring, and handlers run on them there. */
#ifndef PEAL_AM_SHM_H
#define PEAL_AM_SHM_H

#include "am/am.h"
#include "base/event_count.h"
#include "base/lock.h"
#include "ring/doorbell.h"
#include "ring/ring.h"

/* A doorbell's value while its receiver promises to look without being rung. */
#define DOORBELL_WATCHED 2

struct am_local_pe {
    alignas(CACHE_LINE) struct lock requesting;
    struct ring_end requests_out;
    atomic_uchar *doorbell; /* ours, on its side */
    struct event_count *event;

    /* Replies are sent by whoever runs this mate's handlers. */
    alignas(CACHE_LINE) struct lock running;
    int pe;
    unsigned idle_polls, thin_bursts, streamed;
    bool hangs_back;
    uint64_t watched_until; /* 0 if never, or long ago; UINT64_MAX while it lasts */
    struct ring_end requests_in, replies_in, replies_out;
};

extern HIDDEN struct am_local_pe *am_local_pes;

void am_shm_open(void);
void am_shm_close(void);
bool am_shm_progress(bool may_block);

/* NULL for a PE on another host. */
ALWAYS_INLINE struct am_local_pe *am_local_pe_of(int pe)
{
    int place = topology()->local_rank_of[pe];
    return place >= 0 ? &am_local_pes[place] : NULL;
}

ALWAYS_INLINE void am_shm_abandon_request(struct am_local_pe *local_pe)
{
    if (am_client.threaded)
        lock_release(&local_pe->requesting);
}

/* Room for a record, which the caller must commit or abandon; NULL while there is none. */
ALWAYS_INLINE struct am_record *am_shm_stage_request(struct am_local_pe *local_pe, size_t length,
                                                     bool may_block)
{
    if (am_client.threaded && !lock_take(&local_pe->requesting, may_block))
        return NULL;
    /* A ring holds two of the longest, so if it is full, the doorbell has been rung. */
    struct am_record *record = ring_stage(&local_pe->requests_out, length);
    if (UNLIKELY(!record))
        am_shm_abandon_request(local_pe);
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
    ANY_RECORD,
    SHORT_LINE /* a Short that fits one line, which both sides take a shorter way */
};
#define SHORT_LINE_ARGS ((CACHE_LINE - RING_HEADER - sizeof(struct am_record)) / sizeof(int32_t))

/* After publishing a record. Unless the mate is watching, the caller must ring. */
ALWAYS_INLINE bool am_shm_is_watching(struct am_local_pe *local_pe, const struct am_record *record)
{
    atomic_signal_fence(memory_order_seq_cst);
    if (atomic_load_explicit(local_pe->doorbell, memory_order_relaxed) != DOORBELL_WATCHED)
        return false;
    ring_claim_ahead(record, 8 * CACHE_LINE); /* it would put a miss in the way of a lone message */
    return true;
}

ALWAYS_INLINE void am_shm_ring(struct am_local_pe *local_pe)
{
    doorbell_ring(local_pe->doorbell);
    event_count_notify_fenced(local_pe->event);
}

ALWAYS_INLINE void am_shm_commit(struct am_local_pe *local_pe, bool is_request,
                                 const struct am_record *record, size_t length)
{
    ring_publish(is_request ? &local_pe->requests_out : &local_pe->replies_out, length, ANY_RECORD);
    if (is_request)
        am_shm_abandon_request(local_pe);
    if (!am_shm_is_watching(local_pe, record))
        am_shm_ring(local_pe);
}

#endif
