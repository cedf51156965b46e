#include "rma/session.h"

#include "memory/symmetric.h"
#include "progress/progress.h"

atomic_bool sessions_are_listed;
static struct session *list;
static struct lock list_lock; /* taken before a session's */
static THREAD_LOCAL char this_thread;

ALWAYS_INLINE void apply(const struct session_entry *entry)
{
    if (LIKELY(entry->type == PEAL_UINT64 && entry->op == PEAL_ADD))
        word_apply_atomic(entry->word, PEAL_UINT64, PEAL_ADD, entry->operand, 0);
    else if (entry->type == PEAL_UINT64)
        word_apply_atomic(entry->word, PEAL_UINT64, entry->op, entry->operand, 0);
    else
        word_apply_atomic(entry->word, PEAL_UINT32, entry->op, entry->operand, 0);
}

/* With the session's lock. */
static void drain(struct session *session)
{
    /* Acquire pairs with session_post. */
    unsigned count = atomic_load_explicit(&session->count, memory_order_acquire);
    const struct session_entry *first = session->entries + session->applied,
                               *end = session->entries + count;
    for (const struct session_entry *entry = first; entry < end; entry++)
        apply(entry);
    session->applied = count;
}

/* Only the thread that posts may do this, or one that knows that none does. */
static NOINLINE void empty(struct session *session)
{
    lock_acquire(&session->lock);
    drain(session);
    session->applied = 0;
    atomic_store_explicit(&session->count, 0, memory_order_relaxed); /* the lock orders it */
    lock_release(&session->lock);
}

static NOINLINE void apply_now(void *word, uint64_t operand, peal_type type, peal_op op)
{
    apply(&(struct session_entry){word, operand, type, op});
}

static const char *poster_of(const struct session *session)
{
    return atomic_load_explicit(&session->poster, memory_order_relaxed);
}

void session_post(struct session *session, void *word, uint64_t operand, peal_type type, peal_op op)
{
    if (UNLIKELY(poster_of(session) != &this_thread)) {
        apply_now(word, operand, type, op);
        return;
    }
    unsigned count = atomic_load_explicit(&session->count, memory_order_relaxed);
    /* An atomic waits for all earlier prefetches, so we apply none until the session is full. */
    __builtin_prefetch(word, 1);
    session->entries[count++] = (struct session_entry){word, operand, type, op};
    /* Release pairs with drain, which may read the entry on another thread. */
    atomic_store_explicit(&session->count, count, memory_order_release);
    if (UNLIKELY(count == SESSION_DEPTH))
        empty(session);
}

void sessions_drain_all(void)
{
    lock_acquire(&list_lock);
    for (struct session *session = list; session; session = session->next) {
        lock_acquire(&session->lock);
        drain(session);
        lock_release(&session->lock);
    }
    lock_release(&list_lock);
}

static bool poll_source(bool may_block)
{
    (void)may_block;
    sessions_drain();
    return false;
}

void session_start(struct session *session)
{
    static const struct progress_source source = {.poll = poll_source};
    progress_add_source(&source);
    lock_acquire(&list_lock);
    if (!poster_of(session)) {
        atomic_store_explicit(&session->poster, &this_thread, memory_order_relaxed);
        session->next = list;
        list = session;
        atomic_store_explicit(&sessions_are_listed, true, memory_order_relaxed);
        symmetric_divert_fetches(true);
    }
    atomic_store_explicit(&session->open, true, memory_order_relaxed);
    lock_release(&list_lock);
}

void session_release(struct session *session)
{
    lock_acquire(&list_lock);
    atomic_store_explicit(&session->open, false, memory_order_relaxed);
    if (poster_of(session)) {
        empty(session);
        atomic_store_explicit(&session->poster, NULL, memory_order_relaxed);
        struct session **link = &list;
        while (*link != session)
            link = &(*link)->next;
        *link = session->next;
        atomic_store_explicit(&sessions_are_listed, list != NULL, memory_order_relaxed);
        symmetric_divert_fetches(list != NULL);
    }
    lock_release(&list_lock);
}

void session_stop(struct session *session)
{
    if (poster_of(session) == &this_thread) {
        session_release(session);
        return;
    }
    /* The posting thread may be adding an entry just now, so the session stays on the list. */
    atomic_store_explicit(&session->open, false, memory_order_relaxed);
    sessions_drain();
}
