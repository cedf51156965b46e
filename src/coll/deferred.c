/* Every PE must agree on whether a collective call completes operations first. Calls on the world
 * team are in order with deferred_open, which is one. Those on another team of all PEs are so only
 * if the same thread makes them: otherwise one could come before it here and after it elsewhere. So
 * if any other thread has made such a call by then, those teams never complete operations. */
#include "coll/deferred.h"

#include "base/lock.h"
#include "base/wait.h"
#include "coll/collective.h"
#include "job/job.h"

enum other_teams {
    UNDECIDED,
    DECIDING,
    COMPLETE,
    DO_NOT_COMPLETE
};

static struct {
    const struct deferred_hooks *_Atomic hooks;
    struct lock lock;
    _Atomic enum other_teams others;
    const char *caller; /* the thread that has made calls on other teams, while undecided */
    bool has_several_callers;
} state;

static THREAD_LOCAL char this_thread;

void deferred_open(const char *routine, const struct deferred_hooks *hooks)
{
    collective_barrier(routine, team_world()); /* so that deciding waits for nobody's program */
    lock_acquire(&state.lock);
    state.others = DECIDING;
    uint64_t in_order =
        !state.has_several_callers && (!state.caller || state.caller == &this_thread);
    lock_release(&state.lock);
    collective_least(routine, &in_order, 1);
    state.hooks = hooks;
    state.others = in_order ? COMPLETE : DO_NOT_COMPLETE;
    wait_notify();
}

void deferred_close(void)
{
    state.hooks = NULL;
    state.others = UNDECIDED;
    state.caller = NULL;
    state.has_several_callers = false;
}

static NOINLINE bool other_teams_complete(const char *routine)
{
    lock_acquire(&state.lock);
    enum other_teams others = state.others;
    if (others == UNDECIDED) {
        state.has_several_callers |= state.caller && state.caller != &this_thread;
        state.caller = &this_thread;
    }
    lock_release(&state.lock);
    for (struct waiter waiter = {.what = routine}; others == DECIDING; others = state.others)
        wait_step(&waiter);
    return others == COMPLETE;
}

void deferred_complete(const char *routine, struct team *team, enum completion_cause cause)
{
    if ((job_in_handler && cause != BEFORE_EXIT) ||
        (team != team_world() && !other_teams_complete(routine)))
        return;
    const struct deferred_hooks *hooks = state.hooks;
    if (hooks)
        hooks->complete(routine, team, cause);
}

void deferred_note_freed(const void *start, size_t size)
{
    const struct deferred_hooks *hooks = state.hooks;
    if (hooks && size)
        hooks->freed(start, size);
}
