#include "aggregate/engine.h"

#include <inttypes.h>

#include "aggregate/blocking.h"
#include "aggregate/context_thread.h"
#include "aggregate/flow.h"
#include "aggregate/gather.h"
#include "aggregate/ownership.h"
#include "aggregate/receive.h"
#include "aggregate/termination.h"
#include "base/log.h"
#include "coll/collective.h"
#include "job/job.h"
#include "progress/message.h"
#include "progress/polling.h"
#include "progress/progress.h"

static COLD void describe_mismatch(struct setup_call *call, struct checked_argument argument,
                                   struct min_max all)
{
    uint64_t me = (uint64_t)topology()->pe;
    uint64_t low_pe =
        coll_min_max_of(call->routine, argument.value == all.min ? me : UINT64_MAX).min;
    uint64_t high_pe =
        coll_min_max_of(call->routine, argument.value == all.max ? me : UINT64_MAX).min;
    text_add(&call->mismatch,
             "the %s is %" PRId64 " on PE %" PRIu64 " and %" PRId64 " on PE %" PRIu64,
             argument.name, (int64_t)all.min, low_pe, (int64_t)all.max, high_pe);
}

peal_status engine_agree(struct setup_call *call, enum engine_step step,
                         const struct checked_argument *arguments, size_t count)
{
    struct min_max all[MAX_ARGUMENTS + 1];
    for (size_t i = 0; i < count; i++)
        all[i] = min_max_of(arguments[i].value);
    all[count] = min_max_of((uint64_t)-call->problem);
    coll_min_max(call->routine, team_world(), signature_of(COLLECTIVE_SET_UP, step, 0), all,
                 count + 1);
    if (all[count].max)
        return (peal_status)(-(int)all[count].max);
    for (size_t i = 0; i < count; i++) {
        if (all[i].min != all[i].max) {
            describe_mismatch(call, arguments[i], all[i]);
            return PEAL_ERR_ARGUMENT;
        }
    }
    return PEAL_OK;
}

static void arrays_note_freed(const void *start, size_t size)
{
    for (struct array *array = arrays; array < arrays + NO_ID; array++)
        if (array->handle && array_overlaps(array, start, size))
            atomic_store_explicit(&array->freed, true, memory_order_relaxed);
}

/* All operations are complete by now, unless a callback has issued one since. */
static void close_contexts(void)
{
    contexts_require_empty("finalizing");
    for (int number = 0; number < engine.n_contexts; number++) {
        blocking_release(&engine.contexts[number]);
        gathers_close(&engine.contexts[number]);
    }
    contexts_forget_holders();
    contexts_destroy();
}

static void close_engine(void)
{
    contexts_acquire_all("finalizing");
    close_contexts();
    contexts_release_all();
    atomic_store_explicit(&engine.collectives, 0, memory_order_relaxed);
    barrier_close();
    registry_clear();
}

static COLD void start(const char *routine)
{
    contexts_acquire_all(routine);
    contexts_create(1);
    contexts_release_all();
    barrier_open();
    flow_open();
    job_at_stop(close_engine);
    struct checked_argument routing = {"choice", (uint64_t)routes_have_two_hops(0) +
                                                     routes_have_two_hops(UINT32_MAX)};
    struct setup_call call = {.routine = routine};
    if (engine_agree(&call, STEP_START, &routing, 1) != PEAL_OK)
        log_fatal(
            "%s: PEAL_ROUTING differs between the PEs: of direct (0), auto (1) and two-hop (2), %s",
            routine, call.mismatch.chars);
    static const struct deferred_hooks hooks = {contexts_complete, arrays_note_freed};
    deferred_open(routine, &hooks);
}

static peal_status ensure_started(const char *routine)
{
    if (!job_allows_collective())
        return PEAL_ERR_STATE;
    if (!engine.contexts)
        start(routine);
    return PEAL_OK;
}

peal_status engine_enter(const char *routine)
{
    peal_status status = ensure_started(routine);
    if (status != PEAL_OK)
        return status;
    /* A PE that is still issuing may need this one to run its operations before it can arrive. */
    contexts_acquire_all(routine);
    contexts_barrier(routine, 0, engine.n_contexts);
    contexts_release_all();
    return PEAL_OK;
}

peal_status engine_set_contexts(struct setup_call *call, int count)
{
    const char *routine = call->routine;
    peal_status status = engine_enter(routine);
    if (status != PEAL_OK)
        return status;
    if (count < 1 || count > MAX_CONTEXTS || count > INT32_MAX / topology()->n_pes)
        call->problem = PEAL_ERR_ARGUMENT;
    status = engine_agree(call, STEP_SET_CONTEXTS,
                          &(struct checked_argument){"number of contexts", (uint64_t)count}, 1);
    if (status != PEAL_OK)
        return status;
    contexts_acquire_all(routine);
    close_contexts();
    contexts_create(count);
    contexts_release_all();
    arrays_assign_owners(routine);
    coll_barrier(routine, team_world());
    return PEAL_OK;
}

peal_status context_poll(const char *routine, int number)
{
    if (progress_in_handler())
        return PEAL_ERR_STATE;
    if (!engine.contexts) {
        polling_in(routine);
        return PEAL_OK;
    }
    struct context *context = &engine.contexts[number];
    context_enter(routine, context);
    polling_in(routine);
    context->is_polling = true;
    bool busy = context_receive(context);
    busy |= context_flush(context);
    busy |= context_receive(context);
    context->is_polling = false;
    busy |= blocking_release(context);
    if (busy)
        wait_note_work();
    busy |= context->n_open_buffers || context->backlog || context->n_ready;
    context_leave(routine, context);
    return busy || message_any_held_back() ? PEAL_PENDING : PEAL_OK;
}

peal_status context_barrier(const char *routine, int number)
{
    /* Until aggregation starts each PE has one context, so this is collective and may start it. */
    peal_status status = ensure_started(routine);
    if (status == PEAL_OK)
        contexts_barrier(routine, number, 1);
    return status;
}
