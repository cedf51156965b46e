#include "aggregate/issue.h"

#include "aggregate/blocking.h"
#include "aggregate/container.h"
#include "aggregate/distribution.h"
#include "aggregate/flow.h"
#include "aggregate/receive.h"
#include "progress/message.h"
#include "progress/polling.h"
#include "progress/progress.h"

void issue_make_room(const char *routine, int number)
{
    if (progress_in_handler())
        return;
    struct context *context = &engine.contexts[number];
    context_enter(routine, context);
    context_make_room(routine, context);
    context_leave(routine, context);
}

void issue_global_block(const char *routine, int context, struct request request, uint64_t index,
                        uint64_t count)
{
    const struct array *array = &arrays[request.target.array];
    while (count) {
        request.target = element_of_global(request.target.array, index);
        uint64_t piece =
            array->distribution == PEAL_CYCLIC
                ? 1
                : size_min(count, array_count_on(array, request.target.pe) - request.target.index);
        issue_block(routine, context, request, piece);
        if (request.replies)
            request.reply.index += piece;
        else
            request.payload = (const char *)request.payload + piece * array->item_size;
        index += piece;
        count -= piece;
    }
}

/* Returns whether the context had work, or still has. */
static bool poll_once(struct context *context)
{
    context->is_polling = true;
    bool busy = context_receive(context);
    busy |= context_flush(context);
    busy |= context_receive(context);
    context->is_polling = false;
    busy |= holds_release(context);
    busy |= blocking_release(context);
    if (busy)
        wait_note_work();
    return busy || context->n_open_buffers || context->backlog || context->n_ready;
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
    bool busy = poll_once(context);
    busy |= contexts_serve_others(routine, context, poll_once);
    context_leave(routine, context);
    return busy || message_any_held_back() ? PEAL_PENDING : PEAL_OK;
}
