/* How messages travel between PEs. Each transport keeps these promises:
 *
 * - messages from one PE to another arrive in the order sent, one at a time;
 * - sending never waits and never fails: what does not fit is queued, so senders must bound
 *   what they have outstanding;
 * - any thread may call, and `deliver` may send. */
#ifndef PEAL_TRANSPORT_TRANSPORT_H
#define PEAL_TRANSPORT_TRANSPORT_H

#include <stdatomic.h>
#include <stdbool.h>

#include "base/buffer.h"
#include "base/compiler.h"
#include "base/event_count.h"
#include "ucx/ucx.h"

/* Four of these fill a shared-memory ring. */
#define MESSAGE_MAX (32768 - 64)
/* To another host, where each costs a system call, one may be this long. */
#define NET_MESSAGE_MAX BUFFER_MAX

struct transport {
    /* Collective. `deliver` takes over each message that arrives, with `pe` set to its sender. */
    void (*open)(void (*deliver)(struct buffer *message));
    void (*close)(void);

    /* Takes over a message, and sends it to message->pe. */
    void (*send)(struct buffer *message);

    /* The same for a message of at most 32 bytes that is followed by `tail`. The tail is not
     * copied, so it must stay unchanged until the receiver has it, and be writable memory. NULL in
     * a transport that would gain nothing. */
    void (*send_with_tail)(struct buffer *message, const void *tail, size_t size);

    /* Whether messages to `pe` are queued here, and will not leave without a further call. NULL
     * between hosts, where the progress thread sends what is left. */
    bool (*holds_back)(int pe);

    /* Sends and delivers what it can; true if anything moved. Unless `may_block`, it skips whatever
     * another thread is already polling. */
    bool (*progress)(bool may_block);

    /* For the progress thread. `sleep` makes progress and returns true. If there is none to make,
     * it sleeps until a message may have come, `wake` is called, or a fraction of a second has
     * passed. `check_peers`, unless NULL, is called at least as often, and ends the job if a peer
     * has gone. */
    bool (*sleep)(void);
    void (*wake)(void);
    void (*check_peers)(void);
};

extern const struct transport shm_transport, ucx_transport;

/* A local PE's event count, which senders notify for each message. Valid while shm_transport is
 * open. */
struct event_count *shm_event_count(void);
struct event_count *shm_event_count_of(int pe);

/* Wakes a local PE, after a store that it may be waiting for. */
void shm_wake_pe(int pe);

/* ---- Copies straight between the memories of two hosts, while ucx_transport is open ---- */

/* Returns a key for other PEs, or NULL if the network will not take the memory. UCX checks no
 * ranges, so expose only memory that lasts as long as the job. */
const void *net_expose(void *base, size_t size, size_t *key_size);
const struct ucx_rkey *net_attach(int pe, const void *key);

/* Starts a copy. It adds 1 to `pending`, unless that is NULL, and subtracts it with release order
 * when the local buffer is free or filled. A put, or a get without `pending`, then needs a flush.
 * False if the network cannot register the local buffer, as when it is read-only. */
bool net_copy(int pe, const struct ucx_copy *copy, atomic_size_t *pending);

/* Whether so much is in flight that a caller should wait before it starts another copy. */
bool net_is_full(void);

/* Counts in `pending` until the earlier copies with `pe` are complete; with every PE, if `pe` is
 * negative. Returns the PE that it flushed if there was just one, and otherwise `pe`. */
int net_flush(int pe, atomic_size_t *pending);

extern HIDDEN atomic_uint net_unflushed_peers;

/* Acquire pairs with the end of a flush, so that we see the data of the gets that it covered. */
static inline bool net_is_flushed(void)
{
    return !atomic_load_explicit(&net_unflushed_peers, memory_order_acquire);
}

#endif
