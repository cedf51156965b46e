#include "progress/peer_state.h"

#include <stdlib.h>

#include "base/lock.h"
#include "base/log.h"
#include "progress/progress.h"
#include "transport/topology.h"

enum peer_state {
    RUNNING,
    QUERIED, /* and not yet answered */
    FINALIZING,
    EXITING
};

static struct {
    /* An enum peer_state for each PE. The handler's release pairs with the acquire in
     * has_finalized: whoever sees an answer also sees the effects of that PE's earlier messages. */
    atomic_uchar *peers;
    /* Release and acquire, so that another thread's answers follow all that this PE has sent. */
    _Atomic enum peer_state own;
    atomic_bool ignores_peers; /* relaxed: it guards no data */
    struct lock lock;
    struct buffer_queue queries; /* under the lock */
} state;

/* A query is empty, and an answer is one byte of enum peer_state. */
static void handle_message(struct buffer *message)
{
    if (message->size == 0) {
        lock_acquire(&state.lock);
        buffer_queue_push(&state.queries, message);
        lock_release(&state.lock);
        return;
    }
    atomic_store_explicit(&state.peers[message->pe],
                          message->data[0] == EXITING ? EXITING : FINALIZING, memory_order_release);
    buffer_put(message);
}

void peer_state_open(void)
{
    static const struct progress_source source = {.handlers[MESSAGE_PEER_STATE] = handle_message};
    state.peers = must_calloc((size_t)topology()->n_pes, sizeof *state.peers);
    atomic_store_explicit(&state.own, RUNNING, memory_order_release);
    progress_add_source(&source);
}

void peer_state_close(void)
{
    buffer_queue_discard(&state.queries);
    free((void *)state.peers);
}

void peer_state_finalize(bool by_exit)
{
    atomic_store_explicit(&state.own, by_exit ? EXITING : FINALIZING, memory_order_release);
}

void peer_state_ignore_peers(void)
{
    atomic_store_explicit(&state.ignores_peers, true, memory_order_relaxed);
}

static void answer_queries(enum peer_state own)
{
    lock_acquire(&state.lock);
    struct buffer_queue queries = buffer_queue_take(&state.queries);
    lock_release(&state.lock);
    for (struct buffer *query; (query = buffer_queue_pop(&queries)); buffer_put(query)) {
        struct buffer *answer = buffer_get(1);
        answer->data[0] = (unsigned char)own;
        message_send(query->pe, MESSAGE_PEER_STATE, answer);
    }
}

static bool has_finalized(int pe)
{
    unsigned char seen = RUNNING;
    if (pe != topology()->pe &&
        atomic_compare_exchange_strong_explicit(&state.peers[pe], &seen, QUERIED,
                                                memory_order_acquire, memory_order_acquire))
        message_send(pe, MESSAGE_PEER_STATE, buffer_get(0));
    return seen > QUERIED;
}

static _Noreturn void fail(const struct wait_description *wait, int pe)
{
    struct text text = {0};
    wait_format(&text, wait);
    bool exits = atomic_load_explicit(&state.peers[pe], memory_order_relaxed) == EXITING;
    log_fatal("%s: PE %d %s while PE %d waits for it in %s", wait->routine, pe,
              exits ? "is exiting" : "has called finalize", topology()->pe, text.chars);
}

bool peer_state_poll(const struct wait_description *wait, int *finalized_pe)
{
    enum peer_state own = atomic_load_explicit(&state.own, memory_order_acquire);
    if (own != RUNNING)
        answer_queries(own);
    /* In the last barrier it is right to wait for PEs that are finalizing. */
    if (own != RUNNING || atomic_load_explicit(&state.ignores_peers, memory_order_relaxed))
        return false;
    for (const int *pe = wait->pes; pe < wait->pes + wait->n_pes; pe++) {
        if (!has_finalized(*pe))
            continue;
        if (*finalized_pe == *pe)
            fail(wait, *pe);
        *finalized_pe = *pe;
        return true;
    }
    return false;
}
