/* Active messages between host-mates. Each ordered pair has a ring of requests and one of replies.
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

struct active_mate {
    alignas(CACHE_LINE) struct lock requesting;
    struct ring_end requests_out;
    atomic_uchar *doorbell; /* ours, on its side */
    struct bell *bell;

    /* Replies are sent by whoever runs this mate's handlers. */
    alignas(CACHE_LINE) struct lock running;
    int pe;
    unsigned idle_polls, thin_bursts, streamed;
    bool hangs_back;
    uint64_t watched_until; /* 0 if never, or long ago; UINT64_MAX while it lasts */
    struct ring_end requests_in, replies_in, replies_out;
};

extern HIDDEN struct active_mate *active_mates;

void active_host_open(void);
void active_host_close(void);
bool active_host_progress(bool thorough);

/* NULL for a PE on another host. */
ALWAYS_INLINE struct active_mate *active_mate_of(int pe)
{
    int place = hosts.mate_of[pe];
    return place >= 0 ? &active_mates[place] : NULL;
}

ALWAYS_INLINE void active_host_abandon_request(struct active_mate *mate)
{
    if (active_client.threaded)
        lock_release(&mate->requesting);
}

/* Room for a record, which the caller must commit or abandon; NULL while there is none. */
ALWAYS_INLINE struct active_record *active_host_stage_request(struct active_mate *mate,
                                                              size_t length, bool insist)
{
    if (active_client.threaded && !lock_take(&mate->requesting, insist))
        return NULL;
    /* A ring holds two of the longest, so if it is full, the doorbell has been rung. */
    struct active_record *record = ring_stage(&mate->requests_out, length);
    if (UNLIKELY(!record))
        active_host_abandon_request(mate);
    return record;
}

/* Never fails: the request was run because there was room. */
ALWAYS_INLINE struct active_record *active_host_stage_reply(struct active_mate *mate, size_t length)
{
    struct active_record *record = ring_stage(&mate->replies_out, length);
    if (!record)
        __builtin_unreachable();
    return record;
}

/* A ring's kinds of message. */
enum {
    ANY_RECORD,
    SHORT_LINE /* a Short that fits one line, which both sides take a shorter way */
};
#define SHORT_LINE_ARGS \
    ((CACHE_LINE - RING_HEADER - sizeof(struct active_record)) / sizeof(int32_t))

/* After publishing a record. Unless the mate is watching, the caller must ring. */
ALWAYS_INLINE bool active_host_is_watching(struct active_mate *mate,
                                           const struct active_record *record)
{
    atomic_signal_fence(memory_order_seq_cst);
    if (atomic_load_explicit(mate->doorbell, memory_order_relaxed) != DOORBELL_WATCHED)
        return false;
    ring_claim_ahead(record, 8 * CACHE_LINE); /* it would put a miss in the way of a lone message */
    return true;
}

ALWAYS_INLINE void active_host_ring(struct active_mate *mate)
{
    doorbell_ring(mate->doorbell);
    bell_ring_fenced(mate->bell);
}

ALWAYS_INLINE void active_host_commit(struct active_mate *mate, bool is_request,
                                      const struct active_record *record, size_t length)
{
    ring_publish(is_request ? &mate->requests_out : &mate->replies_out, length, ANY_RECORD);
    if (is_request)
        active_host_abandon_request(mate);
    if (!active_host_is_watching(mate, record))
        active_host_ring(mate);
}

#endif
