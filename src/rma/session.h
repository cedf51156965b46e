/* Batch sessions on one host: posted puts and atomics on words are held back, so that their
 * targets can be prefetched together. Any wait, test, fetch, fence or quiet applies them. */
#ifndef PEAL_RMA_SESSION_H
#define PEAL_RMA_SESSION_H

#include "base/lock.h"
#include "batch/word.h"

#define SESSION_DEPTH 96

struct held {
    void *word;
    uint64_t operand;
    peal_type type;
    peal_op op;
};

/* Closed when zeroed. Threads may share one, but only the operations of the thread that started
 * it are held, so that holding one takes no lock. Any thread may drain it. */
struct session {
    atomic_bool open;
    struct lock lock;
    atomic_uint count;
    unsigned applied;
    const char *_Atomic poster;
    struct session *next;
    struct held held[SESSION_DEPTH];
};

extern HIDDEN struct session *_Atomic open_sessions;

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
    return atomic_load_explicit(&open_sessions, memory_order_relaxed) != NULL;
}

void sessions_drain_all(void);

/* The progress loop, fences and quiets call this, and so does each route that a get or a fetch can
 * take. Their short paths decline while a session is open. An interface calls it only for a test
 * or a wait, which may succeed without the progress loop. */
ALWAYS_INLINE void sessions_drain(void)
{
    if (UNLIKELY(sessions_any_open()))
        sessions_drain_all();
}

#endif
