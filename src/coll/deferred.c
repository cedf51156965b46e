/* All PEs must agree on whether a collective call first completes deferred operations, that is, on
 * whether it comes after deferred_open. On the world team they do, since deferred_open is a call on
 * that team. On another team of all PEs they do only if the thread that opens makes those calls
 * too. So if any other thread has made one by then, such teams never complete operations. */
#include "coll/deferred.h"

#include "base/lock.h"
#include "coll/collective.h"
#include "progress/progress.h"
#include "progress/wait.h"

enum other_teams {
    UNDECIDED,
    DECIDING,
    COMPLETE,
    DO_NOT_COMPLETE
};

static struct {
    /* Release and acquire, so that a thread that sees either also sees the upper layer set up. */
    const struct deferred_hooks *_Atomic hooks;
    _Atomic enum other_teams others;
    struct lock lock;
    const char *caller; /* the thread that has made calls on other teams, while undecided */
    bool has_several_callers;
} state;

static THREAD_LOCAL char this_thread;

void deferred_open(const char *routine, const struct deferred_hooks *hooks)
{
    /* Other threads wait while we decide, so first make sure that every PE is here. */
    coll_barrier(routine, team_world());
    lock_acquire(&state.lock);
    atomic_store_explicit(&state.others, DECIDING, memory_order_release);
    bool in_order = !state.has_several_callers && (!state.caller || state.caller == &this_thread);
    lock_release(&state.lock);
    in_order = coll_min_max_of(routine, in_order).min;
    atomic_store_explicit(&state.hooks, hooks, memory_order_release);
    atomic_store_explicit(&state.others, in_order ? COMPLETE : DO_NOT_COMPLETE,
                          memory_order_release);
    wait_notify();
}

void deferred_close(void)
{
    atomic_store_explicit(&state.hooks, NULL, memory_order_release);
    atomic_store_explicit(&state.others, UNDECIDED, memory_order_release);
    state.caller = NULL;
    state.has_several_callers = false;
}

static NOINLINE bool other_teams_complete(const char *routine)
{
    lock_acquire(&state.lock);
    enum other_teams others = atomic_load_explicit(&state.others, memory_order_acquire);
    if (others == UNDECIDED) {
        state.has_several_callers |= state.caller && state.caller != &this_thread;
        state.caller = &this_thread;
    }
    lock_release(&state.lock);
    struct wait wait = wait_begin(routine, 0, WAIT_NO_PE);
    for (; others == DECIDING; others = atomic_load_explicit(&state.others, memory_order_acquire))
        wait_poll(&wait);
    wait_end(&wait);
    return others == COMPLETE;
}

void deferred_complete(const char *routine, struct team *team, enum completion_cause cause)
{
    if ((progress_in_handler() && cause != BEFORE_EXIT) ||
        (team != team_world() && !other_teams_complete(routine)))
        return;
    const struct deferred_hooks *hooks = atomic_load_explicit(&state.hooks, memory_order_acquire);
    if (hooks)
        hooks->complete(routine, team, cause);
}

void deferred_note_freed(const void *start, size_t size)
{
    const struct deferred_hooks *hooks = atomic_load_explicit(&state.hooks, memory_order_acquire);
    if (hooks && size)
        hooks->freed(start, size);
}
