/* Completing aggregated operations before a collective call, finalizing or exit. It counts in
 * waves as the barrier does, but on the collective's own team, and gives up at once if another
 * thread holds a context anywhere in the job. */
#include "aggregate/engine.h"
#include "coll/collective.h"
#include "coll/reduce_ops.h"
#include "progress/message.h"
#include "progress/peer_wait.h"
#include "rma/exclusion.h"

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
    int n_taken;
    bool has_all;
};

/* The context after `last`, or the first, that this thread has taken; or NULL. */
static struct context *next_taken(const struct completer *self, const struct context *last)
{
    for (int number = last ? last->number + 1 : 0; self->n_taken && number < engine.n_contexts;
         number++)
        if (self->cause == BEFORE_FINALIZING || context_is_borrowed(&engine.contexts[number]))
            return &engine.contexts[number];
    return NULL;
}

static void take_contexts(struct completer *self)
{
    if (self->cause == BEFORE_FINALIZING) {
        contexts_acquire_all(self->routine);
        self->n_taken = engine.n_contexts;
        self->has_all = true;
    } else if (self->cause == BEFORE_COLLECTIVE) {
        self->has_all = contexts_borrow(&self->n_taken);
    }
    for (struct context *each = NULL; (each = next_taken(self, each));)
        context_enter(self->routine, each);
}

static void give_contexts_back(struct completer *self)
{
    for (struct context *each = NULL; (each = next_taken(self, each));)
        context_leave(self->routine, each);
    if (self->cause == BEFORE_FINALIZING)
        contexts_release_all();
    else if (self->n_taken)
        contexts_give_back();
    self->n_taken = 0;
    self->has_all = false;
}

/* A PE that exits takes no context, and only looks at those that no thread has a call in. */
static void require_all_run(const struct completer *self)
{
    uint64_t lost = 0;
    for (struct context *each = engine.contexts; each < engine.contexts + engine.n_contexts; each++)
        lost += each->caller ? 0 : context_count_operations(each);
    if (lost)
        operations_lost(self->routine, lost);
}

static bool work(struct completer *self)
{
    if (self->cause == BEFORE_EXIT)
        require_all_run(self);
    if (self->cause == BEFORE_COLLECTIVE && self->n_taken && contexts_are_wanted())
        give_contexts_back(self);
    bool worked = false;
    for (struct context *each = NULL; (each = next_taken(self, each));)
        worked |= context_work(each);
    return worked;
}

/* Unlike the barrier this does not wait until its records have left, since their owner's context
 * may be unavailable. They count as one more batch sent, which keeps the totals from meeting. */
static void count_context(const struct context *context, uint64_t *sums)
{
    uint64_t sent = context->sent + context_holds_records(context);
    sums[SENT] += sent;
    sums[RECEIVED] += context->received;
    sums[UNSETTLED] += sent - context->confirmed;
}

static void count(const struct completer *self, uint64_t *sums)
{
    if (self->cause != BEFORE_EXIT) {
        for (struct context *each = NULL; (each = next_taken(self, each));)
            count_context(each, sums);
        sums[UNAVAILABLE] = !self->has_all;
        return;
    }
    require_all_run(self);
    for (struct context *each = engine.contexts; each < engine.contexts + engine.n_contexts;
         each++) {
        if (each->caller) {
            sums[UNAVAILABLE] = 1;
            continue;
        }
        count_context(each, sums);
        sums[RECEIVED] += context_count_credits(each);
    }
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
    uint64_t totals[N_SUMS];
    /* No work comes before the first wave, since a thread elsewhere could supply it for ever. */
    for (uint64_t received = UINT64_MAX;; received = totals[RECEIVED]) {
        run_wave(&self, team, totals);
        if (totals[UNAVAILABLE] || !totals[UNSETTLED] || totals[SENT] == received)
            break;
        while (work(&self))
            message_progress(false);
    }
    for (struct context *each = NULL; !totals[UNAVAILABLE] && (each = next_taken(&self, each));)
        context_settle(each);
    give_contexts_back(&self);
    engine.collectives++;
    wait_notify(); /* another thread may have put batches aside until now */
}
