/* Which thread may use a context. The thread that last used a context holds it, until that thread
 * exits or another uses the context. Threads are identified by the address of context_this_thread.
 */
#ifndef PEAL_AGGREGATE_CONTEXT_THREAD_H
#define PEAL_AGGREGATE_CONTEXT_THREAD_H

#include "aggregate/context.h"

extern HIDDEN THREAD_LOCAL char context_this_thread;

ALWAYS_INLINE bool context_is_mine(int number)
{
    /* Relaxed: only this thread ever stores the value that it looks for. */
    return atomic_load_explicit(&engine.short_path_threads[number], memory_order_relaxed) ==
           &context_this_thread;
}

/* Makes the caller the context's holder, after waiting for any borrower to give it back. */
COLD void context_hold(const char *routine, struct context *context);

/* For a collective call. Borrows every context and returns true, or if another thread holds any,
 * borrows only the caller's own. The borrower must give them back as soon as they are wanted. All
 * that it borrowed lie below *end, which is 0 if there are none. */
bool contexts_borrow(int *end);
bool contexts_are_wanted(void);
void contexts_give_back(void);

static inline bool context_is_borrowed(const struct context *context)
{
    /* Relaxed: as in context_is_mine. */
    return atomic_load_explicit(&context->borrower, memory_order_relaxed) == &context_this_thread;
}

/* For a call during which no other thread may use a context. Waits for the threads that are still
 * leaving one, and takes all. Until the release, the contexts may be replaced. These calls nest. */
void contexts_acquire_all(const char *routine);
void contexts_release_all(void);
void contexts_forget_holders(void);

_Noreturn COLD void context_refuse_sharing(const char *routine, const struct context *context);

/* These bracket every use of a context except the short path, to detect a second thread. Relaxed
 * accesses are enough: if two threads enter together, one finds the other's mark when it leaves.
 * context_enter returns false if this thread has entered already, and then it must not leave. */
static inline bool context_enter(const char *routine, struct context *context)
{
    if (UNLIKELY(!context_is_mine(context->number)))
        context_hold(routine, context);
    const char *thread = atomic_load_explicit(&context->caller, memory_order_relaxed);
    if (thread == &context_this_thread)
        return false;
    if (UNLIKELY(thread))
        context_refuse_sharing(routine, context);
    atomic_store_explicit(&context->routine, routine, memory_order_relaxed);
    atomic_store_explicit(&context->caller, &context_this_thread, memory_order_relaxed);
    return true;
}

static inline void context_leave(const char *routine, struct context *context)
{
    if (UNLIKELY(atomic_load_explicit(&context->caller, memory_order_relaxed) !=
                 &context_this_thread))
        context_refuse_sharing(routine, context);
    /* Release pairs with wait_until_clear, after which another thread may free the context. */
    atomic_store_explicit(&context->caller, NULL, memory_order_release);
}

#endif
