/* The short path leaves no mark, so no other thread can tell whether a context's holder is in it,
 * or is reading the elements that the context owns. A collective call therefore runs a context's
 * operations only if the caller holds it, if no living thread does, or if its holder is an OpenMP
 * worker between two parallel regions. */
#include "aggregate/context_thread.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "base/log.h"
#include "progress/wait.h"

THREAD_LOCAL char context_this_thread;

/* NULL in a program without OpenMP. */
extern int omp_get_level(void) __attribute__((weak));
extern int omp_get_thread_num(void) __attribute__((weak));

static struct {
    struct lock lock; /* guards holders, borrowers, and the creation of contexts */
    const char *holders[MAX_CONTEXTS];
    bool is_worker[MAX_CONTEXTS]; /* the holder is an OpenMP worker */
    bool has_other_threads;       /* some holder was neither that nor the main thread */
    /* Threads that wait for a context. Sequentially consistent, so that a borrower sees it before
     * it sleeps, or is woken. */
    atomic_uint wanted;
    unsigned acquisitions;
    pthread_once_t once;
    pthread_key_t at_exit;
} state = {.once = PTHREAD_ONCE_INIT};

static void set_short_path_thread(int number, const char *thread)
{
    atomic_store_explicit(&engine.short_path_threads[number], thread, memory_order_relaxed);
}

static void on_thread_exit(void *unused)
{
    (void)unused;
    lock_acquire(&state.lock);
    for (int number = 0; number < MAX_CONTEXTS; number++) {
        if (state.holders[number] != &context_this_thread)
            continue;
        state.holders[number] = NULL;
        if (context_is_mine(number))
            set_short_path_thread(number, NULL); /* a later thread may get this one's address */
    }
    lock_release(&state.lock);
}

static void create_key(void)
{
    pthread_key_create(&state.at_exit, on_thread_exit);
}

static void describe_use(const void *subject, struct wait_description *description)
{
    const struct context *context = subject;
    (void)snprintf(description->state, sizeof description->state, "another thread uses context %d",
                   context->number);
}

/* Waits until `mark`, a context's borrower or caller, is NULL. Acquire pairs with the release that
 * clears it, so that the other thread's use of the context is over. */
static void wait_until_clear(const char *routine, const struct context *context,
                             const char *_Atomic const *mark)
{
    if (!atomic_load_explicit(mark, memory_order_acquire))
        return;
    struct wait wait =
        wait_begin_described(routine, WAIT_ON_PEER | WAIT_ON_MEMORY, describe_use, context);
    atomic_fetch_add_explicit(&state.wanted, 1, memory_order_seq_cst);
    wait_notify();
    while (atomic_load_explicit(mark, memory_order_acquire))
        wait_poll(&wait);
    wait_end(&wait);
    atomic_fetch_sub_explicit(&state.wanted, 1, memory_order_seq_cst);
}

static bool is_main_thread(void)
{
    static THREAD_LOCAL int answer = -1;
    if (answer < 0)
        answer = gettid() == getpid();
    return answer;
}

/* The caller has the lock. OpenMP does not say whose team a worker is in. We assume the main
 * thread's, unless another thread, which might have a team too, has used a context. */
static bool workers_are_idle(void)
{
    return omp_get_level && omp_get_level() == 0 && !state.has_other_threads && is_main_thread();
}

void context_hold(const char *routine, struct context *context)
{
    pthread_once(&state.once, create_key);
    pthread_setspecific(state.at_exit, &context_this_thread);
    bool is_worker = omp_get_thread_num && omp_get_thread_num() > 0;
    bool is_other = !is_worker && !is_main_thread();
    lock_acquire(&state.lock);
    state.holders[context->number] = &context_this_thread;
    state.is_worker[context->number] = is_worker;
    state.has_other_threads |= is_other;
    lock_release(&state.lock);
    wait_until_clear(routine, context, &context->borrower);
    set_short_path_thread(context->number, &context_this_thread);
}

static bool may_borrow(const struct context *context, bool unheld_too)
{
    const char *holder = state.holders[context->number];
    bool is_idle = !holder || (state.is_worker[context->number] && workers_are_idle());
    /* The lock orders `borrower`. Acquire pairs with context_leave. */
    return (holder == &context_this_thread || (unheld_too && is_idle)) &&
           !atomic_load_explicit(&context->borrower, memory_order_relaxed) &&
           !atomic_load_explicit(&context->caller, memory_order_acquire);
}

bool contexts_borrow(int *end)
{
    *end = 0;
    lock_acquire(&state.lock);
    bool all = !state.acquisitions;
    for (int number = 0; all && number < engine.n_contexts; number++)
        all = may_borrow(&engine.contexts[number], true);
    for (int number = 0; !state.acquisitions && number < engine.n_contexts; number++) {
        if (!may_borrow(&engine.contexts[number], all))
            continue;
        /* Relaxed: context_hold and contexts_acquire_all take the lock before they look. */
        atomic_store_explicit(&engine.contexts[number].borrower, &context_this_thread,
                              memory_order_relaxed);
        set_short_path_thread(number, &context_this_thread);
        *end = number + 1;
    }
    lock_release(&state.lock);
    return all;
}

bool contexts_are_wanted(void)
{
    return atomic_load_explicit(&state.wanted, memory_order_seq_cst);
}

/* The caller has the lock. */
static void end_use(struct context *context)
{
    if (state.holders[context->number] != &context_this_thread)
        set_short_path_thread(context->number, NULL);
}

void contexts_give_back(void)
{
    lock_acquire(&state.lock);
    for (int number = 0; number < engine.n_contexts; number++) {
        struct context *context = &engine.contexts[number];
        if (context_is_borrowed(context)) {
            end_use(context);
            /* Release pairs with wait_until_clear. */
            atomic_store_explicit(&context->borrower, NULL, memory_order_release);
        }
    }
    lock_release(&state.lock);
}

void contexts_acquire_all(const char *routine)
{
    lock_acquire(&state.lock);
    bool first = state.acquisitions++ == 0;
    lock_release(&state.lock);
    for (int number = 0; first && number < engine.n_contexts; number++) {
        struct context *context = &engine.contexts[number];
        wait_until_clear(routine, context, &context->borrower);
        wait_until_clear(routine, context, &context->caller);
        set_short_path_thread(number, &context_this_thread);
    }
}

void contexts_forget_holders(void)
{
    lock_acquire(&state.lock);
    for (int number = 0; number < engine.n_contexts; number++) {
        state.holders[number] = NULL;
        set_short_path_thread(number, NULL);
    }
    state.has_other_threads = false;
    lock_release(&state.lock);
}

void contexts_release_all(void)
{
    lock_acquire(&state.lock);
    if (--state.acquisitions == 0) {
        for (int number = 0; number < engine.n_contexts; number++)
            end_use(&engine.contexts[number]);
    }
    lock_release(&state.lock);
}

void context_refuse_sharing(const char *routine, const struct context *context)
{
    const char *other = atomic_load_explicit(&context->routine, memory_order_relaxed);
    log_fatal("%s: context %d is used by two threads at once: another is in %s", routine,
              context->number, other ? other : routine);
}
