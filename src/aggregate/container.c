#include "aggregate/container.h"

#include "base/log.h"
#include "progress/progress.h"

struct container containers[ID_COUNT];

static struct id_set used_ids;
static uint64_t report_needed_for_destroyed;

/* ---- The table ---- */

unsigned containers_next_id(void)
{
    return id_set_next_free(&used_ids, 0);
}

struct container *containers_add(unsigned id)
{
    id_set_add(&used_ids, id);
    containers[id].handle = id_new_handle(id);
    return &containers[id];
}

struct container *containers_next(const struct container *last)
{
    unsigned id = id_set_next_used(&used_ids, last ? (unsigned)(last - containers) + 1 : 0);
    return id < ID_COUNT ? &containers[id] : NULL;
}

static uint64_t report_needed_for(const struct container *container)
{
    return atomic_load_explicit(&container->report_needed, memory_order_relaxed);
}

void containers_remove(struct container *container)
{
    report_needed_for_destroyed =
        size_max(report_needed_for_destroyed, report_needed_for(container));
    container->type->release(container->state);
    id_set_remove(&used_ids, container->handle % ID_COUNT);
    *container = (struct container){0};
}

void containers_close(void)
{
    for (struct container *each = NULL; (each = containers_next(each));)
        containers_remove(each);
    report_needed_for_destroyed = 0;
}

/* ---- Holds ---- */

void hold_list(int number, struct hold *hold)
{
    struct context *context = &engine.contexts[number];
    hold->is_filled = true;
    hold->next_filled = context->filled_holds;
    context->filled_holds = hold;
    if (!hold->is_used) {
        hold->is_used = true;
        hold->next_used = context->used_holds;
        context->used_holds = hold;
    }
}

/* Empty holds leave the list here, so that each is looked at once however many there are. */
bool holds_any(struct context *context)
{
    for (struct hold *hold; (hold = context->filled_holds) && !hold->count(hold);) {
        context->filled_holds = hold->next_filled;
        hold->is_filled = false;
    }
    return context->filled_holds;
}

bool holds_step(struct context *context)
{
    if (!holds_any(context))
        return false;
    progress_set_in_handler(true);
    context->filled_holds->apply_some(context->filled_holds);
    progress_set_in_handler(false);
    return true;
}

bool holds_release(struct context *context)
{
    bool applied = false;
    while (holds_step(context))
        applied = true;
    for (struct hold *hold; (hold = context->used_holds);) {
        context->used_holds = hold->next_used;
        hold->is_used = false;
        if (hold->finish)
            hold->finish(hold);
    }
    return applied;
}

uint64_t holds_count_operations(const struct context *context)
{
    uint64_t count = 0;
    for (const struct hold *hold = context->filled_holds; hold; hold = hold->next_filled)
        count += hold->count(hold);
    return count;
}

/* ---- Losses ---- */

void container_note_loss(int number, uint32_t handle)
{
    struct context *context = &engine.contexts[number];
    struct container *container = &containers[handle % ID_COUNT];
    context->report_needed = engine_loss_reports() + 1;
    atomic_store_explicit(&container->has_lost, true, memory_order_relaxed);
    atomic_store_explicit(&container->report_needed, context->report_needed, memory_order_relaxed);
}

void containers_require_reported(const char *routine)
{
    uint64_t needed = report_needed_for_destroyed;
    for (const struct container *each = NULL; (each = containers_next(each));)
        needed = size_max(needed, report_needed_for(each));
    if (needed > engine_loss_reports())
        log_fatal("%s: a container ran out of memory and dropped operations, and no call has "
                  "reported it; peal_barrier and peal_context_barrier do",
                  routine);
}
