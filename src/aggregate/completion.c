/* Completing aggregated operations before a collective call, finalizing or exit. It counts in
 * waves as the barrier does, but on the collective's own team, and gives up at once if another
 * thread holds a context anywhere in the job. */
#include "aggregate/blocking.h"
#include "core/collective.h"
#include "core/exclusion.h"
#include "core/message.h"
#include "core/reduce.h"
#include "core/vigil.h"

enum {
    SENT,
    RECEIVED,
    UNSETTLED, /* of those sent, how many no earlier barrier or completion has covered */
    UNAVAILABLE,
    N_SUMS
};

struct completer {
    const char *routine;
    enum completion_cause cause;
    int n_borrowed;
    bool has_all;
};

/* The next context from `number` on that this thread drives, or NULL. */
static struct context *next_driven(const struct completer *self, int number)
{
    for (; self->n_borrowed && number < engine.n_contexts; number++)
        if (self->cause == BEFORE_FINALIZING || context_is_borrowed(&engine.contexts[number]))
            return &engine.contexts[number];
    return NULL;
}

static void take_contexts(struct completer *self)
{
    if (self->cause == BEFORE_FINALIZING) {
        contexts_seize(self->routine);
        self->n_borrowed = engine.n_contexts;
        self->has_all = true;
    } else {
        self->has_all = contexts_borrow(&self->n_borrowed);
    }
    for (struct context *each = next_driven(self, 0); each;
         each = next_driven(self, each->number + 1))
        context_enter(self->routine, each);
}

static void give_contexts_back(struct completer *self)
{
    for (struct context *each = next_driven(self, 0); each;
         each = next_driven(self, each->number + 1))
        context_leave(self->routine, each);
    if (self->cause == BEFORE_FINALIZING)
        contexts_release();
    else if (self->n_borrowed)
        contexts_give_back();
    self->n_borrowed = 0;
    self->has_all = false;
}

/* Another thread's context is only looked at, and not while that thread is in a call. */
static void require_all_run(const struct completer *self)
{
    uint64_t lost = 0;
    for (struct context *each = engine.contexts; each < engine.contexts + engine.n_contexts; each++)
        if (context_is_borrowed(each) || !each->thread)
            lost += context_count_operations(each);
    if (lost)
        operations_lost(self->routine, lost);
}

static bool take_credits(struct context *context)
{
    uint64_t received = context->received;
    context_collect(context);
    return context->received != received;
}

static bool work(struct completer *self)
{
    if (self->cause == BEFORE_EXIT)
        require_all_run(self);
    if (self->n_borrowed && self->cause != BEFORE_FINALIZING && contexts_are_wanted())
        give_contexts_back(self);
    bool worked = false;
    for (struct context *each = next_driven(self, 0); each;
         each = next_driven(self, each->number + 1))
        worked |= self->cause == BEFORE_EXIT ? take_credits(each) : context_work(each);
    return worked;
}

static void count(const struct completer *self, uint64_t *sums)
{
    for (struct context *each = next_driven(self, 0); each;
         each = next_driven(self, each->number + 1)) {
        uint64_t sent = each->sent + context_holds_records(each);
        sums[SENT] += sent;
        sums[RECEIVED] += each->received;
        sums[UNSETTLED] += sent - each->sent_and_run;
    }
    sums[UNAVAILABLE] = !self->has_all;
}

static void run_wave(struct completer *self, struct team *team, uint64_t *totals)
{
    uint64_t sums[N_SUMS] = {0};
    count(self, sums);
    struct collective wave;
    struct reduction sum = reduction_of(REDUCE_U64, REDUCE_SUM);
    collective_reduce_start(&wave, self->routine, team, totals, sums, N_SUMS, &sum);
    struct vigil vigil = {
        .waiter = {.what = self->routine, .explain = schedule_explain, .subject = &wave}};
    while (!schedule_release(&wave)) {
        if (work(self)) {
            vigil_restart(&vigil);
            message_progress(false);
        } else if (vigil_step(&vigil)) {
            schedule_probe(&wave);
        }
    }
    vigil_end(&vigil);
}

void contexts_complete(const char *routine, struct team *team, enum completion_cause cause)
{
    struct completer self = {routine, cause, 0, false};
    exclusion_release_claims();
    take_contexts(&self);
    if (cause == BEFORE_EXIT)
        require_all_run(&self);
    /* The first wave does no work beforehand, which a thread elsewhere could supply for ever. */
    uint64_t totals[N_SUMS], received = UINT64_MAX;
    for (run_wave(&self, team, totals);
         !totals[UNAVAILABLE] && totals[UNSETTLED] && totals[SENT] != received;
         run_wave(&self, team, totals)) {
        received = totals[RECEIVED];
        while (work(&self))
            message_progress(false);
    }
    for (struct context *each = next_driven(&self, 0); each && !totals[UNAVAILABLE];
         each = next_driven(&self, each->number + 1)) {
        context_settle(each);
    }
    if (cause == BEFORE_EXIT)
        require_all_run(&self);
    give_contexts_back(&self);
    engine.collectives++;
    wait_notify(); /* another thread may have put batches aside until now */
}
