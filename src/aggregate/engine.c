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

struct text engine_mismatch;

static COLD void describe_mismatch(const char *routine, struct checked_argument argument,
                                   uint64_t least, uint64_t most)
{
    uint64_t me = (uint64_t)topology()->pe;
    uint64_t pes[] = {argument.value == least ? me : UINT64_MAX,
                      argument.value == most ? me : UINT64_MAX};
    collective_least(routine, pes, COUNT_OF(pes));
    text_add(&engine_mismatch,
             "the %s is %" PRId64 " on PE %" PRIu64 " and %" PRId64 " on PE %" PRIu64,
             argument.name, (int64_t)least, pes[0], (int64_t)most, pes[1]);
}

peal_status engine_agree(const char *routine, enum engine_step step, peal_status problem,
                         const struct checked_argument *arguments, size_t count)
{
    uint64_t least[1 + 2 * MAX_ARGUMENTS] = {~(uint64_t)-problem};
    for (size_t i = 0; i < count; i++) {
        least[1 + 2 * i] = arguments[i].value;
        least[2 + 2 * i] = ~arguments[i].value;
    }
    collective_agree(routine, team_world(), COLLECTIVE_SET_UP, call_detail(step, 0), least,
                     1 + 2 * count);
    engine_mismatch.length = 0;
    if (~least[0])
        return (peal_status) - (int)~least[0];
    for (size_t i = 0; i < count; i++) {
        if (least[1 + 2 * i] != ~least[2 + 2 * i]) {
            describe_mismatch(routine, arguments[i], least[1 + 2 * i], ~least[2 + 2 * i]);
            return PEAL_ERR_ARGUMENT;
        }
    }
    return PEAL_OK;
}

static void arrays_note_freed(const void *start, size_t size)
{
    for (struct array *array = arrays; array < arrays + NO_ID; array++)
        if (array->handle && array_overlaps(array, start, size))
            array->freed = true;
}

/* All their operations are complete, unless a callback has issued one since. */
static void close_contexts(void)
{
    for (int number = 0; number < engine.n_contexts; number++) {
        struct context *context = &engine.contexts[number];
        uint64_t lost = context_count_operations(context);
        if (lost)
            operations_lost("finalizing", lost);
        blocking_release(context);
        gathers_close(context);
    }
    contexts_forget_holders();
    contexts_destroy();
}

static void close_engine(void)
{
    contexts_acquire_all("finalizing");
    close_contexts();
    contexts_release_all();
    engine.collectives = 0;
    barrier_close();
    registry_clear();
}

static peal_status start(const char *routine)
{
    if (!job_allows_collective())
        return PEAL_ERR_STATE;
    if (engine.contexts)
        return PEAL_OK;
    contexts_acquire_all(routine);
    contexts_create(1);
    contexts_release_all();
    barrier_open();
    flow_open();
    job_at_stop(close_engine);
    struct checked_argument routing = {"choice", (uint64_t)routes_have_two_hops(0) +
                                                     routes_have_two_hops(UINT32_MAX)};
    if (engine_agree(routine, STEP_START, PEAL_OK, &routing, 1) != PEAL_OK)
        log_fatal(
            "%s: PEAL_ROUTING differs between the PEs: of direct (0), auto (1) and two-hop (2), %s",
            routine, engine_mismatch.chars);
    static const struct deferred_hooks hooks = {contexts_complete, arrays_note_freed};
    deferred_open(routine, &hooks);
    return PEAL_OK;
}

peal_status engine_enter(const char *routine)
{
    /* A PE that is still issuing may need this one to run its operations before it can come. */
    peal_status status = start(routine);
    if (status != PEAL_OK)
        return status;
    contexts_acquire_all(routine);
    contexts_barrier(routine, 0, engine.n_contexts);
    contexts_release_all();
    return PEAL_OK;
}

peal_status engine_set_contexts(const char *routine, int count)
{
    peal_status status = engine_enter(routine);
    if (status != PEAL_OK)
        return status;
    bool valid = count >= 1 && count <= MAX_CONTEXTS && count <= INT32_MAX / topology()->n_pes;
    status = engine_agree(routine, STEP_SET_CONTEXTS, valid ? PEAL_OK : PEAL_ERR_ARGUMENT,
                          &(struct checked_argument){"number of contexts", (uint64_t)count}, 1);
    if (status != PEAL_OK)
        return status;
    contexts_acquire_all(routine);
    close_contexts();
    contexts_create(count);
    contexts_release_all();
    arrays_assign_owners(routine);
    collective_barrier(routine, team_world());
    return PEAL_OK;
}

peal_status context_poll(const char *routine, int number)
{
    if (job_in_handler)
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
    /* Until the engine starts there is one context, so this is as collective as the start. */
    peal_status status = start(routine);
    if (status == PEAL_OK)
        contexts_barrier(routine, number, 1);
    return status;
}
