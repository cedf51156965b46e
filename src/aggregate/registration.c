#include "aggregate/registration.h"

#include <stdlib.h>

#include "aggregate/blocking.h"
#include "aggregate/container.h"
#include "aggregate/context_thread.h"
#include "aggregate/distribution.h"
#include "aggregate/flow.h"
#include "aggregate/ownership.h"
#include "aggregate/termination.h"
#include "coll/collective.h"
#include "job/job.h"
#include "memory/bounds.h"
#include "rma/exclusion.h"

_Static_assert(ID_COUNT <= EXCLUSION_SLOTS, "an array is guarded under its id");

static struct id_set array_ids, user_op_ids;

/* Returns as setup_begin does. */
static peal_status agree(struct setup_call *call, unsigned kind,
                         const struct checked_argument *arguments, size_t count)
{
    struct min_max all[MAX_CHECKED_ARGUMENTS + 1];
    for (size_t i = 0; i < count; i++)
        all[i] = min_max_of(arguments[i].value);
    all[count] = min_max_of((uint64_t)-call->problem);
    coll_min_max(call->routine, team_world(), signature_of(COLLECTIVE_SET_UP, kind, 0), all,
                 count + 1);
    if (all[count].max)
        return (peal_status)(-(int)all[count].max);
    for (size_t i = 0; i < count; i++) {
        if (all[i].min != all[i].max) {
            coll_describe_mismatch(call->routine, &call->mismatch, arguments[i].name,
                                   arguments[i].value, all[i]);
            return PEAL_ERR_ARGUMENT;
        }
    }
    return PEAL_OK;
}

/* All operations are complete by now, unless a callback has issued one since. */
static void close_contexts(void)
{
    contexts_require_empty("finalizing");
    for (int number = 0; number < engine.n_contexts; number++) {
        holds_release(&engine.contexts[number]);
        blocking_release(&engine.contexts[number]);
    }
    contexts_forget_holders();
    contexts_destroy();
}

static void array_clear(unsigned id)
{
    exclusion_unguard(id);
    free(arrays[id].counts);
    free(arrays[id].ends);
    free(arrays[id].first_pes);
    arrays[id] = (struct array){0};
    id_set_remove(&array_ids, id);
}

static void user_op_clear(unsigned id)
{
    user_ops[id] = (struct user_op){0};
    id_set_remove(&user_op_ids, id);
}

static void close_engine(void)
{
    contexts_acquire_all("finalizing");
    close_contexts();
    contexts_release_all();
    atomic_store_explicit(&engine.collectives, 0, memory_order_relaxed);
    barrier_close();
    containers_close();
    ownership_close();
    for (unsigned id = 0; (id = id_set_next_used(&array_ids, id)) < ID_COUNT; id++)
        array_clear(id);
    for (unsigned id = 0; (id = id_set_next_used(&user_op_ids, id)) < ID_COUNT; id++)
        user_op_clear(id);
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
    if (agree(&call, SETUP_START, &routing, 1) != PEAL_OK)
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

peal_status context_barrier(const char *routine, int number)
{
    /* Until aggregation starts each PE has one context, so this is collective and may start it. */
    peal_status status = ensure_started(routine);
    return status == PEAL_OK ? contexts_barrier(routine, number, 1, REPORT_LOSSES) : status;
}

peal_status setup_begin(struct setup_call *call, unsigned kind,
                        const struct checked_argument *arguments, size_t count)
{
    peal_status status = ensure_started(call->routine);
    if (status != PEAL_OK)
        return status;
    /* A PE that is still issuing may need this one to run its operations before it can arrive. */
    contexts_acquire_all(call->routine);
    contexts_barrier(call->routine, 0, engine.n_contexts, KEEP_LOSSES);
    contexts_release_all();
    return agree(call, kind, arguments, count);
}

peal_status setup_report(const struct setup_call *call, peal_status status)
{
    if (call->mismatch.length && topology()->pe == 0)
        log_line("%s: the arguments differ between PEs: %s", call->routine, call->mismatch.chars);
    return status;
}

/* The new contexts inherit the losses that are still to be reported. */
static void replace_contexts(int count)
{
    uint64_t report_needed = 0;
    for (int number = 0; number < engine.n_contexts; number++)
        report_needed = size_max(report_needed, engine.contexts[number].report_needed);
    close_contexts();
    contexts_create(count);
    engine.contexts[0].report_needed = report_needed;
}

static void resize_containers(const char *routine, int old_count)
{
    contexts_acquire_all(routine);
    for (struct container *each = NULL; (each = containers_next(each));)
        if (each->type->resize)
            each->type->resize(each->state, old_count, engine.n_contexts);
    engine.serves_all = true;
    for (struct container *each = NULL; (each = containers_next(each));)
        if (each->type->redistribute)
            each->type->redistribute(each->state, routine);
    engine.serves_all = false;
    contexts_barrier(routine, 0, engine.n_contexts, KEEP_LOSSES);
    contexts_release_all();
}

peal_status engine_set_contexts(struct setup_call *call, int count)
{
    const char *routine = call->routine;
    if (count < 1 || count > MAX_CONTEXTS || (int64_t)count * topology()->n_pes > INT32_MAX)
        call->problem = PEAL_ERR_ARGUMENT;
    peal_status status = setup_begin(
        call, SETUP_CONTEXTS, &(struct checked_argument){"number of contexts", (uint64_t)count}, 1);
    if (status != PEAL_OK)
        return status;
    int old_count = engine.n_contexts;
    contexts_acquire_all(routine);
    replace_contexts(count);
    contexts_release_all();
    arrays_assign_owners(routine);
    coll_barrier(routine, team_world());
    if (count != old_count && containers_next(NULL))
        resize_containers(routine, old_count);
    return PEAL_OK;
}

/* The lowest free id of the width, from `first` on, or NO_ID. */
static unsigned next_id(const struct id_set *used, enum id_width width, unsigned first)
{
    unsigned id = id_set_next_free(used, width == ONE_BYTE_ID ? first : NO_ID + 1);
    return id < (width == ONE_BYTE_ID ? NO_ID : ID_COUNT) ? id : NO_ID;
}

static peal_status check_array(const struct array *array)
{
    if (!array->item_size || (!array->base && array->count && array->count != COUNT_UNKNOWN))
        return PEAL_ERR_ARGUMENT;
    if (array->count != COUNT_UNKNOWN && array->count > PTRDIFF_MAX / array->item_size)
        return PEAL_ERR_OVERFLOW;
    return PEAL_OK;
}

/* A PE may use a direct atomic on any PE's part, so each guards a range that covers them all. */
static void guard_words(const char *routine, unsigned id, const struct array *array)
{
    size_t size = array->type == PEAL_BYTES ? 0 : array->extent;
    struct min_max bounds[EXCLUSION_SPACES];
    for (unsigned space = 0; space < EXCLUSION_SPACES; space++)
        exclusion_bounds(space, array->base, size, &bounds[space].min, &bounds[space].max);
    coll_min_max(routine, team_world(), signature_of(COLLECTIVE_SET_UP, 0, SEGMENT_COUNT), bounds,
                 SEGMENT_COUNT);
    for (unsigned space = 0; space < EXCLUSION_SPACES; space++)
        exclusion_set_range(id, space, bounds[space].min, bounds[space].max);
}

peal_status array_add(struct setup_call *call, struct array array, enum id_width width,
                      unsigned *id)
{
    if (!job_allows_collective()) /* checking the memory needs a running job */
        return PEAL_ERR_STATE;
    *id = next_id(&array_ids, width, 0);
    if (call->problem == PEAL_OK)
        call->problem = *id == NO_ID ? PEAL_ERR_LIMIT : check_array(&array);
    if (call->problem == PEAL_OK && array.count != COUNT_UNKNOWN)
        bounds_require(call->routine, "memory", array.base, array.count * array.item_size);
    struct checked_argument shape[] = {
        {"item size", array.item_size}, {"type", array.type}, {"distribution", array.distribution}};
    peal_status status = setup_begin(call, SETUP_ADD_ARRAY, shape, COUNT_OF(shape));
    if (status != PEAL_OK)
        return status;

    array_distribute(call->routine, &array);
    array.extent = array_extent(&array);
    array.handle = id_new_handle(*id);
    arrays[*id] = array;
    id_set_add(&array_ids, *id);
    contexts_acquire_all(call->routine);
    contexts_admit_array(*id);
    contexts_release_all();
    guard_words(call->routine, *id, &array);
    ownership_add(call->routine, *id);
    /* No record may name the array before every PE knows it. */
    coll_barrier(call->routine, team_world());
    return PEAL_OK;
}

unsigned user_op_next_id(enum id_width width)
{
    return next_id(&user_op_ids, width, OP_FIRST_USER);
}

peal_status user_op_add(struct setup_call *call, struct user_op operation, enum id_width width,
                        unsigned *id)
{
    *id = user_op_next_id(width);
    bool too_large =
        operation.payload_size > PEAL_MAX_PAYLOAD && operation.payload_size != PEAL_VARIABLE_SIZE;
    if (call->problem == PEAL_OK && (*id == NO_ID || too_large))
        call->problem = PEAL_ERR_LIMIT;
    struct checked_argument shape[] = {{"payload size", operation.payload_size},
                                       {"number of replies", operation.replies}};
    peal_status status = setup_begin(call, SETUP_ADD_OPERATION, shape, COUNT_OF(shape));
    if (status != PEAL_OK)
        return status;
    operation.handle = id_new_handle(*id);
    user_ops[*id] = operation;
    id_set_add(&user_op_ids, *id);
    coll_barrier(call->routine, team_world());
    return PEAL_OK;
}

static peal_status remove_id(struct setup_call *call, struct unregistering what,
                             enum in_flight in_flight)
{
    if (!job_allows_collective())
        return PEAL_ERR_STATE;
    if (!(what.is_array ? arrays[what.id].handle : user_ops[what.id].handle))
        call->problem = PEAL_ERR_HANDLE;
    contexts_acquire_all(call->routine);
    if (in_flight == FORBID_OPERATIONS)
        engine.unregistering = what;
    peal_status status =
        setup_begin(call, what.is_array ? SETUP_REMOVE_ARRAY : SETUP_REMOVE_OPERATION,
                    &(struct checked_argument){"handle", what.id}, 1);
    engine.unregistering.routine = NULL;
    contexts_release_all();
    if (status == PEAL_OK && what.is_array) {
        ownership_remove(call->routine, what.id);
        array_clear(what.id);
    } else if (status == PEAL_OK) {
        user_op_clear(what.id);
    }
    return status;
}

peal_status array_remove(struct setup_call *call, unsigned id, enum in_flight in_flight)
{
    return remove_id(call, (struct unregistering){call->routine, id, .is_array = true}, in_flight);
}

peal_status user_op_remove(struct setup_call *call, unsigned id, enum in_flight in_flight)
{
    return remove_id(call, (struct unregistering){call->routine, id, .is_array = false}, in_flight);
}
