#include "aggregate/termination.h"

#include <inttypes.h>
#include <stdio.h>

#include "aggregate/blocking.h"
#include "aggregate/context_thread.h"
#include "aggregate/flow.h"
#include "aggregate/items.h"
#include "aggregate/receive.h"
#include "base/log.h"
#include "base/text.h"
#include "coll/collective.h"
#include "progress/progress.h"
#include "rma/exclusion.h"

static uint64_t run_count_operations(const struct records *run, bool relayed)
{
    struct key_parts key = key_parts(run->key);
    if (key.op == OP_ITEMS)
        return items_count(run, relayed);
    if (key.op == OP_RESULTS)
        return run->count * run->payload_size / word_size(arrays[key.array].type);
    if (key.op != OP_PACKED || run->payload_size < sizeof(struct packed_header))
        return run->count;
    uint64_t count = 0;
    for (size_t i = 0; i < run->count; i++)
        count += ((const struct packed_header *)(run->first + i * run->stride + run->words))->count;
    return count;
}

/* What a context holds that has not run. */
struct pending {
    uint64_t operations, credit_messages;
};

static void count_batch(struct pending *pending, struct buffer *batch, bool relayed)
{
    struct batch_reader reader = runs_of(batch);
    for (struct records run; batch_next(&reader, &run);)
        pending->operations += run_count_operations(&run, relayed);
}

static void count_queue(struct pending *pending, const struct buffer_queue *batches)
{
    for (struct buffer *batch = batches->first; batch; batch = batch->next) {
        count_batch(pending, batch, header_of(batch)->kind == BATCH_RELAYED);
        pending->credit_messages += header_of(batch)->kind == BATCH_CREDIT;
    }
}

static void count_pending(struct pending *pending, struct context *context)
{
    lock_acquire(&context->inbox_lock);
    count_queue(pending, &context->inbox);
    lock_release(&context->inbox_lock);
    count_queue(pending, &context->ready);
    count_queue(pending, &context->early);
    for (uint32_t hop = 0; hop < engine.n_hops; hop++)
        count_queue(pending, &context->hops[hop].backlog);
    for (uint32_t i = 0; i < context->n_open_buffers; i++) {
        uint32_t open = context->open_buffers[i];
        count_batch(pending, batch_so_far(&context->send_buffers[open].writer),
                    open >> engine.buffer_bits < engine.relay_hops);
    }
    count_queue(pending, &context->kept);
    pending->operations += blocking_count_operations(context) + holds_count_operations(context);
}

/* What a wave adds up over the job. */
enum {
    SENT,
    RECEIVED,
    UNCONFIRMED, /* batches sent that no earlier detection has covered */
    UNAVAILABLE, /* PEs that could not count all their contexts */
    LOSSES,      /* contexts with a loss that no barrier has reported */
    N_SUMS
};

struct wave {
    struct team *team;
    struct lock lock; /* the threads of a barrier share one wave */
    int joined;       /* contexts that have added their counts to `sums` */
    uint64_t sums[N_SUMS], totals[N_SUMS];
    bool under_way;
    struct collective sum;
    uint64_t finished; /* waves so far */
};

/* One thread's part in a detection. */
struct detector {
    const char *routine;
    struct wave *wave;
    int first, end; /* the contexts that it drives */
    bool is_barrier;
    bool borrows;    /* it drives only those of them that it has borrowed */
    bool lacks_some; /* of the PE's contexts */
    bool is_exiting; /* it drives none, and counts those that no thread has entered */
    enum on_losses on_losses;
};

/* The barrier has its own team, so that its waves and the program's collectives may interleave. */
static struct team barrier_team;
static struct wave barrier_wave = {.team = &barrier_team};

/* How often each context's operations have been completed. These outlast contexts and jobs. */
static _Atomic uint64_t phases[MAX_CONTEXTS];

uint64_t context_phase(int number)
{
    /* Acquire pairs with detect_termination, so that a thread that sees the phase end sees its
     * results. */
    return (unsigned)number < MAX_CONTEXTS
               ? atomic_load_explicit(&phases[number], memory_order_acquire)
               : 0;
}

void barrier_open(void)
{
    team_init_private(&barrier_team, "aggregation");
}

void barrier_close(void)
{
    team_release(&barrier_team);
}

/* Returns the detector's context after `last`, or its first if `last` is NULL, or else NULL. */
static struct context *next_context(const struct detector *self, const struct context *last)
{
    for (int number = last ? last->number + 1 : self->first; number < self->end; number++)
        if (!self->borrows || context_is_borrowed(&engine.contexts[number]))
            return &engine.contexts[number];
    return NULL;
}

static void leave_contexts(struct detector *self)
{
    for (struct context *each = NULL; (each = next_context(self, each));)
        context_leave(self->routine, each);
    if (self->borrows && self->end)
        contexts_give_back();
    self->end = 0;
    self->lacks_some = true;
}

/* Whether the context holds records that its counts of batches do not show. */
static bool holds_records(struct context *context)
{
    return context->n_open_buffers || blocking_count_operations(context) || holds_any(context);
}

static bool any_holds_records(const struct detector *self)
{
    struct context *each = next_context(self, NULL);
    while (each && !holds_records(each))
        each = next_context(self, each);
    return each;
}

/* Held records count as one more batch sent, which keeps the totals from becoming equal. */
static void count_context(struct context *context, uint64_t *sums)
{
    uint64_t sent = context->sent + holds_records(context);
    sums[SENT] += sent;
    sums[RECEIVED] += context->received;
    sums[UNCONFIRMED] += sent - context->confirmed;
    sums[LOSSES] += context->report_needed > engine_loss_reports();
}

/* An exiting PE may run nothing, so the job ends if it holds an operation. */
static void count_at_exit(const char *routine, uint64_t *sums)
{
    struct pending pending = {0};
    for (struct context *each = engine.contexts; each < engine.contexts + engine.n_contexts;
         each++) {
        /* Acquire pairs with context_leave, so that we read what the last caller left. */
        if (atomic_load_explicit(&each->caller, memory_order_acquire)) {
            sums[UNAVAILABLE] = 1;
            continue;
        }
        count_pending(&pending, each);
        count_context(each, sums);
    }
    sums[RECEIVED] += pending.credit_messages;
    if (pending.operations)
        log_fatal("%s: %" PRIu64
                  " aggregated operation%s never ran; complete them with a barrier, or "
                  "finalize, before the program ends",
                  routine, pending.operations, text_plural(pending.operations));
}

void contexts_require_empty(const char *routine)
{
    count_at_exit(routine, (uint64_t[N_SUMS]){0});
}

/* Flushing and applying bins come second to running what has arrived, so that send buffers and bins
 * keep filling while there is other work. */
static bool context_work(struct context *context)
{
    if (context_flush_is_due(context)) {
        bool sent = context_flush(context);
        bool applied = holds_step(context);
        if (blocking_step(context) || applied || sent)
            return true;
    }
    return context_receive(context) || context_flush(context) || blocking_step(context) ||
           holds_step(context);
}

/* Takes one step in each context, and returns whether any had work. */
static bool work(struct detector *self)
{
    if (self->is_exiting)
        contexts_require_empty(self->routine);
    if (self->borrows && self->end && contexts_are_wanted())
        leave_contexts(self);
    bool worked = false;
    for (struct context *each = NULL; (each = next_context(self, each));)
        worked |= context_work(each);
    return worked;
}

/* Returns how many waves had finished. The last of a PE's threads to join starts the sum. */
static uint64_t join_wave(const struct detector *self)
{
    struct wave *wave = self->wave;
    lock_acquire(&wave->lock);
    uint64_t finished = wave->finished;
    for (struct context *each = NULL; (each = next_context(self, each)); wave->joined++)
        count_context(each, wave->sums);
    wave->sums[UNAVAILABLE] += self->lacks_some;
    if (self->is_exiting)
        count_at_exit(self->routine, wave->sums);
    if (!self->is_barrier || wave->joined == engine.n_contexts) {
        struct reduction sum = reduction_of(REDUCE_U64, REDUCE_SUM);
        wave->under_way = true;
        coll_allreduce_start(&wave->sum, self->routine, wave->team, wave->totals, wave->sums,
                             N_SUMS, &sum);
    }
    lock_release(&wave->lock);
    return finished;
}

/* Once this is true, the totals stay as they are until the caller joins another wave. */
static bool wave_has_ended(const struct detector *self, uint64_t finished_before)
{
    struct wave *wave = self->wave;
    lock_acquire(&wave->lock);
    if (wave->under_way && schedule_release(&wave->sum)) {
        wave->under_way = false;
        wave->joined = 0;
        memset(wave->sums, 0, sizeof wave->sums);
        wave->finished++;
        if (self->is_barrier)
            wait_notify();
    }
    bool ended = wave->finished != finished_before;
    lock_release(&wave->lock);
    return ended;
}

static void describe(const void *subject, struct wait_description *description)
{
    const struct detector *self = subject;
    struct wave *wave = self->wave;
    lock_acquire(&wave->lock);
    if (self->is_barrier && any_holds_records(self)) {
        for (struct context *each = NULL; (each = next_context(self, each));)
            context_note_slow_receivers(each, description);
    } else if (wave->under_way) {
        schedule_explain(&wave->sum, description);
        if (self->is_barrier)
            description->object[0] = '\0'; /* the program does not know this team */
    } else if (wave->joined) {
        (void)snprintf(description->state, sizeof description->state,
                       "%d of the %d contexts here ha%s come", wave->joined, engine.n_contexts,
                       wave->joined == 1 ? "s" : "ve");
    }
    lock_release(&wave->lock);
}

/* Runs waves until nothing is left, or until some PE cannot count all its contexts. */
static peal_status detect_termination(struct detector *self)
{
    exclusion_release_claims();
    for (struct context *each = NULL; (each = next_context(self, each));)
        context_enter(self->routine, each);
    struct wait wait = wait_begin_described(self->routine, WAIT_ON_PEER, describe, self);
    const uint64_t *totals = self->wave->totals;
    uint64_t earlier_reports = engine_loss_reports();
    for (uint64_t received = UINT64_MAX;; received = totals[RECEIVED]) {
        /* Outside a barrier, a thread elsewhere may hold a context. It could supply work for ever,
         * or never take our records, so the first wave comes before any work or flushing. */
        while ((self->is_barrier || received != UINT64_MAX) && work(self))
            progress_poll(false);
        while (self->is_barrier && any_holds_records(self))
            flow_wait_step(&wait, work(self));
        for (uint64_t finished = join_wave(self); !wave_has_ended(self, finished);)
            if (flow_wait_step(&wait, work(self)) && !self->is_barrier)
                schedule_probe(&self->wave->sum);
        wait_restart(&wait);
        if (totals[UNAVAILABLE] || !totals[UNCONFIRMED] || totals[SENT] == received)
            break;
    }
    wait_end(&wait);
    bool reports = self->on_losses == REPORT_LOSSES && totals[LOSSES] && !totals[UNAVAILABLE];
    if (reports)
        atomic_store_explicit(&engine.loss_reports, earlier_reports + 1, memory_order_relaxed);
    for (struct context *each = NULL; !totals[UNAVAILABLE] && (each = next_context(self, each));) {
        each->confirmed = each->sent;
        each->phase += self->is_barrier;
        holds_release(each);
        blocking_release(each);
        /* Release pairs with context_phase. Only the thread that has entered the context writes. */
        atomic_store_explicit(&phases[each->number], context_phase(each->number) + 1,
                              memory_order_release);
    }
    leave_contexts(self);
    return reports ? PEAL_ERR_MEMORY : PEAL_OK;
}

peal_status contexts_barrier(const char *routine, int first, int count, enum on_losses on_losses)
{
    return detect_termination(&(struct detector){routine, &barrier_wave, first, first + count,
                                                 .is_barrier = true, .on_losses = on_losses});
}

static peal_status complete(const char *routine, struct team *team, enum completion_cause cause,
                            enum on_losses on_losses)
{
    struct wave wave = {.team = team};
    struct detector self = {routine, &wave, .borrows = cause == BEFORE_COLLECTIVE,
                            .is_exiting = cause == BEFORE_EXIT, .on_losses = on_losses};
    if (cause == BEFORE_FINALIZING) {
        contexts_acquire_all(routine);
        self.end = engine.n_contexts;
    } else if (self.borrows) {
        self.lacks_some = !contexts_borrow(&self.end);
    }
    peal_status status = detect_termination(&self);
    if (cause != BEFORE_COLLECTIVE)
        containers_require_reported(routine);
    if (cause == BEFORE_FINALIZING)
        contexts_release_all();
    /* Another thread may have set batches aside until now. Sequentially consistent, so that it sees
     * the new count before it sleeps, or is woken. */
    atomic_fetch_add_explicit(&engine.collectives, 1, memory_order_seq_cst);
    wait_notify();
    return status;
}

void contexts_complete(const char *routine, struct team *team, enum completion_cause cause)
{
    complete(routine, team, cause, KEEP_LOSSES);
}

peal_status contexts_complete_and_report(const char *routine)
{
    return engine.contexts ? complete(routine, team_world(), BEFORE_COLLECTIVE, REPORT_LOSSES)
                           : PEAL_OK;
}
