/* Up a binomial tree to rank 0, which has the lower ranks on its left at every step; then on to
 * the root, or to all. */
#include "api/gasnet/user_reduction.h"

#include <stdlib.h>

#include "api/gasnet/events.h"
#include "base/hash.h"
#include "base/lock.h"
#include "base/log.h"
#include "base/wait.h"
#include "coll/collective.h"

#define LAST_STEP 32

struct user_reduction {
    struct gex_impl_event event;
    struct user_reduction *next;
    const char *routine;
    struct user_operation operation;
    struct team team; /* the caller's members under an id of its own; a step is a turn on it */
    int root;
    void *target, *sum, *incoming;
    uint32_t step; /* below LAST_STEP, the level of the tree */
    bool receiving;
    atomic_bool done;
    struct collective transfer;
};

static struct {
    struct lock lock;
    struct user_reduction *_Atomic first;
} running;

static size_t size_of(const struct user_reduction *reduction)
{
    return reduction->operation.item_size * reduction->operation.count;
}

static void begin_transfer(struct user_reduction *reduction)
{
    reduction->team.sequence = reduction->step;
    schedule_begin(&reduction->transfer, reduction->routine, &reduction->team, COLLECTIVE_REDUCE,
                   call_detail((uint64_t)reduction->root ^ reduction->operation.item_size << 10,
                               reduction->operation.count));
}

static void add(struct user_reduction *reduction, enum step_kind kind, int rank, void *target)
{
    schedule_add(&reduction->transfer, kind, group_pe(&reduction->team.all, rank), target,
                 kind == STEP_RECEIVE ? NULL : reduction->sum, size_of(reduction));
}

static void start_last_step(struct user_reduction *reduction)
{
    int rank = reduction->team.all.rank, root = reduction->root;
    reduction->step = reduction->team.sequence = LAST_STEP;
    if (root == TO_ALL) {
        collective_broadcast_start(&reduction->transfer, reduction->routine, &reduction->team, 0,
                                   reduction->target, reduction->sum, size_of(reduction), true);
        return;
    }
    begin_transfer(reduction);
    if (rank == root)
        add(reduction, root == 0 ? STEP_COPY : STEP_RECEIVE, 0, reduction->target);
    else if (rank == 0)
        add(reduction, STEP_SEND, root, NULL);
    schedule_start(&reduction->transfer);
}

/* The first step that this rank has, from `level` on. */
static void start_step(struct user_reduction *reduction, uint32_t level)
{
    int64_t rank = reduction->team.all.rank, size = reduction->team.all.size;
    int64_t bit = INT64_C(1) << level;
    for (; bit < size && !(rank & (bit - 1)); bit *= 2, level++) {
        reduction->receiving = !(rank & bit);
        if (reduction->receiving && rank + bit >= size)
            continue;
        reduction->step = level;
        begin_transfer(reduction);
        add(reduction, reduction->receiving ? STEP_RECEIVE : STEP_SEND, (int)(rank ^ bit),
            reduction->receiving ? reduction->incoming : NULL);
        schedule_start(&reduction->transfer);
        return;
    }
    start_last_step(reduction);
}

static void combine(struct user_reduction *reduction)
{
    const struct user_operation *operation = &reduction->operation;
    void *sum = reduction->incoming;
    am_thread.holds++;
    operation->function(reduction->sum, sum, operation->count, operation->cdata);
    am_thread.holds--;
    reduction->incoming = reduction->sum;
    reduction->sum = sum;
}

bool user_reductions_advance(void)
{
    if (!atomic_load_explicit(&running.first, memory_order_relaxed))
        return false;
    bool moved = false;
    lock_acquire(&running.lock);
    struct user_reduction *kept = NULL;
    for (struct user_reduction *each = running.first, *next; each; each = next) {
        next = each->next;
        bool finished = false;
        while (!finished && schedule_test(&each->transfer)) {
            moved = true;
            finished = each->step == LAST_STEP;
            if (!finished && each->receiving)
                combine(each);
            if (!finished)
                start_step(each, each->step + 1);
        }
        if (finished) {
            each->done = true; /* its owner may now free it */
        } else {
            each->next = kept;
            kept = each;
        }
    }
    running.first = kept;
    lock_release(&running.lock);
    if (moved)
        wait_notify();
    return moved;
}

static bool settle(const char *routine, gex_Event_t event, bool wait)
{
    (void)routine;
    (void)wait;
    struct user_reduction *reduction = (struct user_reduction *)event;
    user_reductions_advance();
    if (!reduction->done)
        return false;
    free(reduction->sum);
    free(reduction->incoming);
    free(reduction);
    return true;
}

gex_Event_t user_reduction_start(const char *routine, struct team *team, int root, void *target,
                                 const void *source, struct user_operation operation)
{
    struct user_reduction *reduction = must_calloc(1, sizeof *reduction);
    reduction->event.settle = settle;
    reduction->routine = routine;
    reduction->operation = operation;
    reduction->team = *team;
    reduction->team.id = hash_mix(~team->id, team->sequence++);
    reduction->root = root;
    reduction->target = target;
    reduction->sum = memcpy(must_realloc(NULL, size_of(reduction)), source, size_of(reduction));
    reduction->incoming = must_realloc(NULL, size_of(reduction));
    start_step(reduction, 0);
    lock_acquire(&running.lock);
    reduction->next = running.first;
    running.first = reduction;
    lock_release(&running.lock);
    return &reduction->event;
}
