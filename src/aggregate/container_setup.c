#include "aggregate/container_setup.h"

#include "aggregate/context_thread.h"
#include "aggregate/execute_items.h"
#include "aggregate/receive.h"
#include "aggregate/termination.h"
#include "base/hash.h"
#include "coll/collective.h"
#include "job/job.h"

peal_status container_create(const char *routine, peal_status problem,
                             const struct container_description *description, uint32_t *handle)
{
    unsigned id = containers_next_id();
    struct setup_call call = {routine, .problem = problem};
    if (problem == PEAL_OK && id == ID_COUNT)
        call.problem = PEAL_ERR_LIMIT;
    struct checked_argument arguments[1 + COUNT_OF(description->arguments)] = {
        {"kind of container", description->type ? description->type->kind : 0}};
    _Static_assert(COUNT_OF(arguments) <= MAX_CHECKED_ARGUMENTS, "setup_begin takes them all");
    memcpy(arguments + 1, description->arguments, sizeof description->arguments);
    peal_status status = setup_begin(&call, SETUP_ADD_CONTAINER, arguments, COUNT_OF(arguments));
    if (status != PEAL_OK)
        return setup_report(&call, status);

    struct container *container = containers_add(id);
    container->type = description->type;
    container->state = description->state;
    container->uncounted_tags = description->uncounted_tags;
    memcpy(container->item_sizes, description->item_sizes, sizeof container->item_sizes);
    *handle = container->handle;
    /* No run may name the container before every PE knows it. */
    coll_barrier(routine, team_world());
    return PEAL_OK;
}

peal_status container_complete(const char *routine, peal_status problem, uint32_t handle,
                               const struct container_type *type, struct checked_argument argument)
{
    struct setup_call call = {routine, .problem = container_exists(handle, type) ? problem
                                                                                 : PEAL_ERR_HANDLE};
    struct checked_argument arguments[] = {{"handle", handle}, argument};
    /* Each routine counts as a kind of its own, so that PEs that call different ones are told. */
    unsigned kind = SETUP_KINDS + (uint32_t)hash_text(0, routine) / 2;
    return setup_report(&call, setup_begin(&call, kind, arguments, COUNT_OF(arguments)));
}

peal_status container_destroy(const char *routine, uint32_t handle,
                              const struct container_type *type)
{
    peal_status status =
        container_complete(routine, PEAL_OK, handle, type, (struct checked_argument){0});
    if (status == PEAL_OK)
        containers_remove(&containers[handle % ID_COUNT]);
    return status;
}

peal_status container_report_loss(const char *routine, uint32_t handle)
{
    struct container *container = &containers[handle % ID_COUNT];
    bool has_lost = atomic_load_explicit(&container->has_lost, memory_order_relaxed);
    if (!coll_min_max_of(routine, has_lost).max)
        return PEAL_OK;
    atomic_store_explicit(&container->report_needed, 0, memory_order_relaxed);
    return PEAL_ERR_MEMORY;
}

void container_forget_loss(uint32_t handle)
{
    atomic_store_explicit(&containers[handle % ID_COUNT].has_lost, false, memory_order_relaxed);
}

void container_begin_visit(const char *routine, uint32_t handle)
{
    contexts_acquire_all(routine);
    engine.serves_all = true;
    engine.visited = handle;
    items_begin_keeping();
    job_set_in_collective(true);
}

void container_end_visit(const char *routine)
{
    job_set_in_collective(false);
    engine.visited = 0;
    for (int number = 0; number < engine.n_contexts; number++) {
        struct context *context = &engine.contexts[number];
        context_enter(routine, context);
        while (items_execute_kept(context))
            if (context->backlog)
                context_make_room(routine, context);
        context_leave(routine, context);
    }
    engine.serves_all = false;
    contexts_barrier(routine, 0, engine.n_contexts, KEEP_LOSSES);
    contexts_release_all();
}
