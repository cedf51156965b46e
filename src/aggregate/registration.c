#include "aggregate/registration.h"

#include "aggregate/context_thread.h"
#include "aggregate/distribution.h"
#include "aggregate/ownership.h"
#include "coll/collective.h"
#include "job/job.h"
#include "memory/bounds.h"
#include "rma/exclusion.h"

_Static_assert(EXCLUSION_SLOTS == NO_ID, "an array is guarded under its id");

static uint32_t new_handle(unsigned id)
{
    static uint32_t generation;
    generation = generation % 0xffffff + 1;
    return generation << 8 | id;
}

static peal_status check_array(const struct array *array)
{
    if (!array->item_size || (!array->base && array->count && array->count != COUNT_UNKNOWN))
        return PEAL_ERR_ARGUMENT;
    if (array->count != COUNT_UNKNOWN && array->count > PTRDIFF_MAX / array->item_size)
        return PEAL_ERR_OVERFLOW;
    return PEAL_OK;
}

peal_status array_add(const char *routine, struct array array, peal_status problem, unsigned *id)
{
    peal_status status = engine_enter(routine);
    if (status != PEAL_OK)
        return status;
    for (*id = 0; arrays[*id].handle;)
        ++*id;
    if (problem == PEAL_OK)
        problem = *id == NO_ID ? PEAL_ERR_LIMIT : check_array(&array);
    if (problem == PEAL_OK && array.count != COUNT_UNKNOWN)
        bounds_require(routine, "memory", array.base, array.count * array.item_size);
    struct checked_argument shape[] = {
        {"item size", array.item_size}, {"type", array.type}, {"distribution", array.distribution}};
    status = engine_agree(routine, STEP_ADD_ARRAY, problem, shape, COUNT_OF(shape));
    if (status != PEAL_OK)
        return status;

    array_distribute(routine, &array);
    array.extent = array_extent(&array);
    array.handle = new_handle(*id);
    arrays[*id] = array;
    exclusion_guard(routine, *id, array.base, array.type == PEAL_BYTES ? 0 : array.extent);
    arrays_assign_owners(routine);
    collective_barrier(routine, team_world()); /* no record names it before every PE knows it */
    return PEAL_OK;
}

unsigned user_op_next_id(void)
{
    unsigned id = OP_FIRST_USER;
    while (user_ops[id].handle)
        id++;
    return id;
}

peal_status user_op_add(const char *routine, struct user_op operation, peal_status problem,
                        unsigned *id)
{
    peal_status status = engine_enter(routine);
    if (status != PEAL_OK)
        return status;
    *id = user_op_next_id();
    bool too_large =
        operation.payload_size > PEAL_MAX_PAYLOAD && operation.payload_size != PEAL_VARIABLE_SIZE;
    if (problem == PEAL_OK && (*id == NO_ID || too_large))
        problem = PEAL_ERR_LIMIT;
    struct checked_argument shape[] = {{"payload size", operation.payload_size},
                                       {"number of replies", operation.replies}};
    status = engine_agree(routine, STEP_ADD_OPERATION, problem, shape, COUNT_OF(shape));
    if (status != PEAL_OK)
        return status;
    operation.handle = new_handle(*id);
    user_ops[*id] = operation;
    collective_barrier(routine, team_world());
    return PEAL_OK;
}

static peal_status prepare_removal(struct unregistering what, uint32_t handle,
                                   enum in_flight in_flight)
{
    if (!job_allows_collective())
        return PEAL_ERR_STATE;
    contexts_acquire_all(what.routine);
    if (in_flight == FORBID_OPERATIONS)
        engine.unregistering = what;
    peal_status status = engine_enter(what.routine);
    engine.unregistering.routine = NULL;
    contexts_release_all();
    if (status != PEAL_OK)
        return status;
    return engine_agree(what.routine, what.is_array ? STEP_REMOVE_ARRAY : STEP_REMOVE_OPERATION,
                        handle ? PEAL_OK : PEAL_ERR_HANDLE,
                        &(struct checked_argument){"handle", what.id}, 1);
}

peal_status array_remove(const char *routine, unsigned id, enum in_flight in_flight)
{
    peal_status status =
        prepare_removal((struct unregistering){routine, id, true}, arrays[id].handle, in_flight);
    if (status == PEAL_OK) {
        array_clear(id);
        arrays_assign_owners(routine);
    }
    return status;
}

peal_status user_op_remove(const char *routine, unsigned id, enum in_flight in_flight)
{
    peal_status status =
        prepare_removal((struct unregistering){routine, id, false}, user_ops[id].handle, in_flight);
    if (status == PEAL_OK)
        user_ops[id] = (struct user_op){0};
    return status;
}
