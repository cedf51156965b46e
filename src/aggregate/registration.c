#include "aggregate/registration.h"

#include "aggregate/context_thread.h"
#include "aggregate/distribution.h"
#include "aggregate/ownership.h"
#include "coll/collective.h"
#include "job/job.h"
#include "memory/bounds.h"
#include "rma/exclusion.h"

_Static_assert(EXCLUSION_SLOTS == NO_ID, "an array is guarded under its id");

/* Records carry the id, so it must be one byte and the same on every PE, and the public handles
 * have 32 bits. base/handle_table.h gives neither. */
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

peal_status array_add(struct setup_call *call, struct array array, unsigned *id)
{
    peal_status status = engine_enter(call->routine);
    if (status != PEAL_OK)
        return status;
    for (*id = 0; arrays[*id].handle;)
        ++*id;
    if (call->problem == PEAL_OK)
        call->problem = *id == NO_ID ? PEAL_ERR_LIMIT : check_array(&array);
    if (call->problem == PEAL_OK && array.count != COUNT_UNKNOWN)
        bounds_require(call->routine, "memory", array.base, array.count * array.item_size);
    struct checked_argument shape[] = {
        {"item size", array.item_size}, {"type", array.type}, {"distribution", array.distribution}};
    status = engine_agree(call, STEP_ADD_ARRAY, shape, COUNT_OF(shape));
    if (status != PEAL_OK)
        return status;

    array_distribute(call->routine, &array);
    array.extent = array_extent(&array);
    array.handle = new_handle(*id);
    arrays[*id] = array;
    guard_words(call->routine, *id, &array);
    arrays_assign_owners(call->routine);
    /* No record may name the array before every PE knows it. */
    coll_barrier(call->routine, team_world());
    return PEAL_OK;
}

unsigned user_op_next_id(void)
{
    unsigned id = OP_FIRST_USER;
    while (user_ops[id].handle)
        id++;
    return id;
}

peal_status user_op_add(struct setup_call *call, struct user_op operation, unsigned *id)
{
    peal_status status = engine_enter(call->routine);
    if (status != PEAL_OK)
        return status;
    *id = user_op_next_id();
    bool too_large =
        operation.payload_size > PEAL_MAX_PAYLOAD && operation.payload_size != PEAL_VARIABLE_SIZE;
    if (call->problem == PEAL_OK && (*id == NO_ID || too_large))
        call->problem = PEAL_ERR_LIMIT;
    struct checked_argument shape[] = {{"payload size", operation.payload_size},
                                       {"number of replies", operation.replies}};
    status = engine_agree(call, STEP_ADD_OPERATION, shape, COUNT_OF(shape));
    if (status != PEAL_OK)
        return status;
    operation.handle = new_handle(*id);
    user_ops[*id] = operation;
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
    peal_status status = engine_enter(call->routine);
    engine.unregistering.routine = NULL;
    contexts_release_all();
    if (status == PEAL_OK)
        status = engine_agree(call, what.is_array ? STEP_REMOVE_ARRAY : STEP_REMOVE_OPERATION,
                              &(struct checked_argument){"handle", what.id}, 1);
    if (status == PEAL_OK && what.is_array) {
        array_clear(what.id);
        arrays_assign_owners(call->routine);
    } else if (status == PEAL_OK) {
        user_ops[what.id] = (struct user_op){0};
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
