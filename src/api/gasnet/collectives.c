/* The non-blocking barrier, broadcast and reductions. */
#include <gasnet_coll.h>
#include <stdlib.h>

#include "api/gasnet/events.h"
#include "api/gasnet/teams.h"
#include "base/exceptions.h"
#include "base/lock.h"
#include "base/log.h"
#include "coll/collective.h"
#include "progress/wait.h"

struct collective_event {
    struct gex_impl_event event;
    struct collective collective;
    max_align_t discarded[]; /* the result of a reduction to another rank */
};

static bool complete(const char *routine, gex_Event_t event, bool may_block)
{
    (void)routine;
    struct collective_event *own = (struct collective_event *)event;
    if (may_block)
        schedule_wait(&own->collective);
    else if (!schedule_test(&own->collective))
        return false;
    free(event);
    return true;
}

static struct collective_event *new_event(size_t discarded)
{
    struct collective_event *event = must_realloc(NULL, sizeof *event + discarded);
    event->event = (struct gex_impl_event){complete, NULL};
    return event;
}

static struct team *enter(const char *routine, gex_TM_t team)
{
    struct team *core = require_team(routine, team);
    require_unrestricted(routine);
    am_net_flush();
    return core;
}

static void require_buffer(const char *routine, const char *name, const void *buffer)
{
    if (!buffer)
        log_fatal("%s: %s is NULL", routine, name);
}

gex_Event_t gex_Coll_BarrierNB(gex_TM_t team, gex_Flags_t flags)
{
    require_no_flags(__func__, flags);
    struct team *core = enter(__func__, team);
    struct collective_event *event = new_event(0);
    struct reduction nothing = reduction_of(REDUCE_U64, REDUCE_MIN);
    coll_allreduce_start(&event->collective, __func__, core, NULL, NULL, 0, &nothing);
    return &event->event;
}

gex_Event_t gex_Coll_BroadcastNB(gex_TM_t team, gex_Rank_t root, void *target, const void *source,
                                 size_t size, gex_Flags_t flags)
{
    (void)flags;
    struct team *core = enter(__func__, team);
    bool is_root = require_rank(__func__, team, root) == topology()->pe;
    if (size)
        require_buffer(__func__, "dst", target);
    if (size && is_root)
        require_buffer(__func__, "src", source);
    struct collective_event *event = new_event(0);
    coll_broadcast_start(&event->collective, __func__, core, (int)root, target, source, size, true);
    return &event->event;
}

/* ---- Reductions by the client's own function, which runs wherever its handlers may ---- */

struct user_operation {
    gex_Coll_ReduceFn_t function;
    const void *cdata;
    size_t item_size, count;
};

struct user_reduction {
    struct gex_impl_event event;
    struct user_reduction *next;
    struct user_operation operation;
    /* Release in user_reductions_advance, which has finished with the record by then, pairs with
     * the acquire in complete_user, which frees it. */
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
        STOP_EXCEPTIONS(reduction_function);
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

static bool complete_user(const char *routine, gex_Event_t event, bool may_block)
{
    (void)routine, (void)may_block;
    struct user_reduction *reduction = (struct user_reduction *)event;
    user_reductions_advance();
    if (!atomic_load_explicit(&reduction->done, memory_order_acquire))
        return false;
    free(reduction);
    return true;
}

/* Operands are combined in the order of their ranks. */
static gex_Event_t user_reduction_start(const char *routine, struct team *team, int root,
                                        void *target, const void *source,
                                        struct user_operation operation)
{
    struct user_reduction *reduction = must_calloc(1, sizeof *reduction);
    reduction->event.complete = complete_user;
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

/* ---- Starting a reduction ---- */

static struct reduction built_in(const char *routine, gex_DT_t type, size_t item_size, gex_OP_t op)
{
    static const enum reduce_type types[] = {REDUCE_I32, REDUCE_U32,   REDUCE_I64,
                                             REDUCE_U64, REDUCE_FLOAT, REDUCE_DOUBLE};
    static const gex_OP_t ops[REDUCE_OPS] = {
        [REDUCE_AND] = GEX_OP_AND,  [REDUCE_OR] = GEX_OP_OR,   [REDUCE_XOR] = GEX_OP_XOR,
        [REDUCE_MAX] = GEX_OP_MAX,  [REDUCE_MIN] = GEX_OP_MIN, [REDUCE_SUM] = GEX_OP_ADD,
        [REDUCE_PROD] = GEX_OP_MULT};
    struct reduction reduction = {0};
    for (unsigned each_type = 0; each_type < COUNT_OF(types); each_type++)
        for (unsigned each_op = 0; each_op < REDUCE_OPS; each_op++)
            if (type == 1U << each_type && op == ops[each_op])
                reduction = reduction_of(types[each_type], each_op);
    if (!reduction.combine)
        log_fatal("%s: there is no reduction %#x of type %#x", routine, op, type);
    if (item_size != reduction.item_size)
        log_fatal("%s: dt_sz is %zu, but type %#x has %zu bytes", routine, item_size, type,
                  reduction.item_size);
    return reduction;
}

static gex_Event_t reduce(const char *routine, struct team *team, int root, void *target,
                          const void *source, gex_DT_t type, gex_OP_t op,
                          struct user_operation operation)
{
    size_t size;
    bool gets_result = root == COLL_TO_ALL || root == team->all.rank;
    if (__builtin_mul_overflow(operation.item_size, operation.count, &size) || size > PTRDIFF_MAX ||
        !size)
        log_fatal("%s: %zu elements of %zu bytes are none, or too many", routine, operation.count,
                  operation.item_size);
    require_buffer(routine, "src", source);
    if (gets_result)
        require_buffer(routine, "dst", target);
    if (op == GEX_OP_USER || op == GEX_OP_USER_NC) {
        if (!operation.function)
            log_fatal("%s: user_op is NULL", routine);
        return user_reduction_start(routine, team, root, target, source, operation);
    }
    struct reduction reduction = built_in(routine, type, operation.item_size, op);
    reduction.id += (uint32_t)(root + 1) * REDUCE_TYPES * REDUCE_OPS; /* members must agree on it */
    struct collective_event *event = new_event(gets_result ? 0 : size);
    coll_allreduce_start(&event->collective, routine, team, gets_result ? target : event->discarded,
                         source, operation.count, &reduction);
    return &event->event;
}

gex_Event_t gex_Coll_ReduceToOneNB(gex_TM_t team, gex_Rank_t root, void *target, const void *source,
                                   gex_DT_t type, size_t item_size, size_t count, gex_OP_t op,
                                   gex_Coll_ReduceFn_t function, void *cdata, gex_Flags_t flags)
{
    (void)flags;
    struct team *core = enter(__func__, team);
    require_rank(__func__, team, root);
    return reduce(__func__, core, (int)root, target, source, type, op,
                  (struct user_operation){function, cdata, item_size, count});
}

gex_Event_t gex_Coll_ReduceToAllNB(gex_TM_t team, void *target, const void *source, gex_DT_t type,
                                   size_t item_size, size_t count, gex_OP_t op,
                                   gex_Coll_ReduceFn_t function, void *cdata, gex_Flags_t flags)
{
    (void)flags;
    return reduce(__func__, enter(__func__, team), COLL_TO_ALL, target, source, type, op,
                  (struct user_operation){function, cdata, item_size, count});
}
