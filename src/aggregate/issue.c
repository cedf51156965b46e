#include "aggregate/issue.h"

#include "aggregate/distribution.h"
#include "aggregate/receive.h"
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
