#include "rma/session.h"

#include "memory/symmetric.h"

struct session *_Atomic open_sessions;
static struct lock list_lock; /* taken before a session's */
static THREAD_LOCAL char this_thread;

ALWAYS_INLINE void apply(const struct held *held)
{
    if (LIKELY(held->type == PEAL_UINT64 && held->op == PEAL_ADD))
        word_apply_atomic(held->word, PEAL_UINT64, PEAL_ADD, held->operand, 0);
    else if (held->type == PEAL_UINT64)
        word_apply_atomic(held->word, PEAL_UINT64, held->op, held->operand, 0);
    else
        word_apply_atomic(held->word, PEAL_UINT32, held->op, held->operand, 0);
}

/* With the session's lock. */
static void drain(struct session *session)
{
    /* Acquire pairs with session_post. */
    unsigned count = atomic_load_explicit(&session->count, memory_order_acquire);
    const struct held *first = session->held + session->applied, *end = session->held + count;
    for (const struct held *held = first; held < end; held++)
        apply(held);
    session->applied = count;
}

/* Only the thread that posts may do this, or one that knows that none does. */
static NOINLINE void empty(struct session *session)
{
    lock_acquire(&session->lock);
    drain(session);
    session->applied = 0;
    atomic_store_explicit(&session->count, 0, memory_order_relaxed);
    lock_release(&session->lock);
}

static NOINLINE void apply_now(void *word, uint64_t operand, peal_type type, peal_op op)
{
    apply(&(struct held){word, operand, type, op});
}

static bool is_mine(const struct session *session)
{
    return atomic_load_explicit(&session->poster, memory_order_relaxed) == &this_thread;
}

void session_post(struct session *session, void *word, uint64_t operand, peal_type type, peal_op op)
{
    if (UNLIKELY(!is_mine(session))) {
        apply_now(word, operand, type, op);
        return;
    }
    unsigned count = atomic_load_explicit(&session->count, memory_order_relaxed);
    /* An atomic waits for every prefetch before it, so none is applied until the session is full.
     */
    __builtin_prefetch(word, 1);
    session->held[count++] = (struct held){word, operand, type, op};
    atomic_store_explicit(&session->count, count, memory_order_release);
    if (UNLIKELY(count == SESSION_DEPTH))
        empty(session);
}

void sessions_drain_all(void)
{
    lock_acquire(&list_lock);
    for (struct session *session = open_sessions; session; session = session->next) {
        lock_acquire(&session->lock);
        drain(session);
        lock_release(&session->lock);
    }
    lock_release(&list_lock);
}

void session_start(struct session *session)
{
    lock_acquire(&list_lock);
    if (!session->poster) {
        session->poster = &this_thread;
        session->next = open_sessions;
        open_sessions = session;
        symmetric_divert_fetches(true);
    }
    session->open = true;
    lock_release(&list_lock);
}

void session_release(struct session *session)
{
    lock_acquire(&list_lock);
    session->open = false;
    if (session->poster) {
        empty(session);
        session->poster = NULL;
        struct session *before = open_sessions;
        while (before != session && before->next != session)
            before = before->next;
        if (before == session)
            open_sessions = session->next;
        else
            before->next = session->next;
        symmetric_divert_fetches(sessions_any_open());
    }
    lock_release(&list_lock);
}

void session_stop(struct session *session)
{
    if (is_mine(session)) {
        session_release(session);
        return;
    }
    /* Its poster may be adding one more just now, so it stays where later drains will look. */
    session->open = false;
    sessions_drain();
}
