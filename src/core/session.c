#include "core/session.h"

struct session *_Atomic open_sessions;
static struct lock list_lock; /* taken before a session's */

ALWAYS_INLINE void apply(const struct held *held)
{
    if (LIKELY(held->type == PEAL_UINT64 && held->op == PEAL_ADD))
        word_apply_atomic(held->word, PEAL_UINT64, PEAL_ADD, held->operand, 0);
    else if (held->type == PEAL_UINT64)
        word_apply_atomic(held->word, PEAL_UINT64, held->op, held->operand, 0);
    else
        word_apply_atomic(held->word, PEAL_UINT32, held->op, held->operand, 0);
}

static void drain(struct session *session)
{
    for (; session->count; session->count--)
        apply(&session->held[session->oldest++ % SESSION_DEPTH]);
}

void session_post(struct session *session, void *word, uint64_t operand, peal_type type, peal_op op)
{
    __builtin_prefetch(word, 1);
    lock_acquire(&session->lock);
    struct held *place = &session->held[(session->oldest + session->count) % SESSION_DEPTH];
    if (LIKELY(session->count == SESSION_DEPTH)) {
        apply(place);
        session->oldest++;
    } else {
        session->count++;
    }
    *place = (struct held){word, operand, type, op};
    if (UNLIKELY(!session_is_open(session))) /* another thread has just stopped it */
        drain(session);
    lock_release(&session->lock);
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
    if (!session->open) {
        session->next = open_sessions;
        open_sessions = session;
        session->open = true;
    }
    lock_release(&list_lock);
}

void session_stop(struct session *session)
{
    lock_acquire(&list_lock);
    if (session->open) {
        lock_acquire(&session->lock);
        session->open = false;
        drain(session);
        lock_release(&session->lock);
        struct session *before = open_sessions;
        while (before != session && before->next != session)
            before = before->next;
        if (before == session)
            open_sessions = session->next;
        else
            before->next = session->next;
    }
    lock_release(&list_lock);
}
