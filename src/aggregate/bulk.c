#include "aggregate/bulk.h"

#include "aggregate/context_thread.h"
#include "aggregate/sorter.h"
#include "base/stats.h"
#include "progress/progress.h"
#include "rma/session.h"

/* These methods wait and run operations, so a handler may not use them. */
static void issue_in_runs(struct input *input)
{
    struct sorter sorter;
    size_t first = input->first;
    if (input->fetches) {
        bulk_fetch(input);
    } else if (bulk_combine(input)) {
        input->first = input->end;
    } else if (sorter_open(&sorter, input, input->end - first)) {
        sorter_send(&sorter, first, input->end, NULL);
        sorter_close(&sorter);
        input->first = input->end;
    }
    if (stats_enabled() && input->first != first)
        input_add_stats(input, first, input->first);
}

void bulk_issue(struct input *input, int number)
{
    if (input->fetches)
        sessions_drain();
    input->context = &engine.contexts[number];
    bool entered = context_enter(input->routine, input->context);
    if (entered && !progress_in_handler() && input->end - input->first >= SORTER_MIN_RUN)
        issue_in_runs(input);
    bulk_issue_unsorted(input);
    if (entered)
        context_leave(input->routine, input->context);
}
