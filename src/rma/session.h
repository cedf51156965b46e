/* Batch sessions on one host: posted puts and atomics on words are held back, so that their
 * targets can be prefetched together. Any wait, test, fetch, fence or quiet applies them. */
#ifndef PEAL_RMA_SESSION_H
#define PEAL_RMA_SESSION_H

#include "base/lock.h"
#include "batch/word.h"

#define SESSION_DEPTH 96

struct session_entry {
    void *word;
    uint64_t operand;
    peal_type type;
    peal_op op;
};

/* Closed when zeroed. Threads may share one, but only the operations of the thread that started
 * it are held, so that holding one takes no lock. Any thread may drain it. */
struct session {
    atomic_bool open; /* relaxed: a thread that shares the session may see a change late */
    struct lock lock;
    atomic_uint count;
    unsigned applied;
    const char *_Atomic poster; /* relaxed: it changes under the list's lock */
    struct session *next;
    struct session_entry entries[SESSION_DEPTH];
};

/* It changes under a lock. Relaxed: a call that must drain an operation is ordered after it by the
 * program, and so after the start of its session. */
extern HIDDEN atomic_bool sessions_are_listed;

/* Each does nothing if it has been done. Release a session, once no thread uses it, before its
 * memory or the heap goes. */
void session_start(struct session *session);
void session_stop(struct session *session);
void session_release(struct session *session);

ALWAYS_INLINE bool session_is_open(const struct session *session)
{
    return atomic_load_explicit(&session->open, memory_order_relaxed);
}

/* For a mapped, aligned word of PEAL_UINT32 or PEAL_UINT64, and an op with at most one operand. */
void session_post(struct session *session, void *word, uint64_t operand, peal_type type,
                  peal_op op);

ALWAYS_INLINE bool sessions_any_open(void)
{
    return atomic_load_explicit(&sessions_are_listed, memory_order_relaxed);
}

void sessions_drain_all(void);

/* The progress loop, fences, quiets and the slow path of every fetch call this. The inline path of
 * a fetch declines while a session is open. An interface calls it only in a test or a wait, which
 * may succeed without entering the progress loop. */
ALWAYS_INLINE void sessions_drain(void)
{
    if (UNLIKELY(sessions_any_open()))
        sessions_drain_all();
}

#endif
