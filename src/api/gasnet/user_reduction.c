#include "api/gasnet/user_reduction.h"

#include <stdlib.h>

#include "api/gasnet/events.h"
#include "base/lock.h"
#include "base/log.h"
#include "coll/collective.h"
#include "progress/wait.h"

struct user_reduction {
    struct gex_impl_event event;
    struct user_reduction *next;
    struct user_operation operation;
    /* Release in user_reductions_advance, which has finished with the record by then, pairs with
     * the acquire in complete, which frees it. */
    atomic_bool done;
    struct collective collective;
};

static struct {
    struct lock lock;
    struct user_reduction *first;
    atomic_bool any; /* relaxed: it only saves taking the lock */
} running;

static bool run_function(struct user_reduction *reduction)
{
    const struct user_operation *operation = &reduction->operation;
    bool ran = false;
    for (const struct step *step; (step = schedule_program_step(&reduction->collective));) {
        am_disable_handlers();
        operation->function(step->source, step->target, operation->count, operation->cdata);
        am_enable_handlers();
        schedule_resume(&reduction->collective);
        ran = true;
    }
    return ran;
}

bool user_reductions_advance(void)
{
    if (!atomic_load_explicit(&running.any, memory_order_relaxed))
        return false;
    bool moved = false;
    lock_acquire(&running.lock);
    for (struct user_reduction **link = &running.first, *each; (each = *link);) {
        moved |= run_function(each);
        if (schedule_test(&each->collective)) {
            *link = each->next;
            atomic_store_explicit(&each->done, true, memory_order_release);
            moved = true;
        } else {
            link = &each->next;
        }
    }
    atomic_store_explicit(&running.any, running.first != NULL, memory_order_relaxed);
    lock_release(&running.lock);
    if (moved)
        wait_notify();
    return moved;
}

static bool complete(const char *routine, gex_Event_t event, bool wait)
{
    (void)routine;
    (void)wait;
    struct user_reduction *reduction = (struct user_reduction *)event;
    user_reductions_advance();
    if (!atomic_load_explicit(&reduction->done, memory_order_acquire))
        return false;
    free(reduction);
    return true;
}

gex_Event_t user_reduction_start(const char *routine, struct team *team, int root, void *target,
                                 const void *source, struct user_operation operation)
{
    struct user_reduction *reduction = must_calloc(1, sizeof *reduction);
    reduction->event.complete = complete;
    reduction->operation = operation;
    coll_user_reduce_start(&reduction->collective, routine, team, root, target, source,
                           operation.count, operation.item_size);
    lock_acquire(&running.lock);
    reduction->next = running.first;
    running.first = reduction;
    atomic_store_explicit(&running.any, true, memory_order_relaxed);
    lock_release(&running.lock);
    return &reduction->event;
}
