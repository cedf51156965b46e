#include "aggregate/termination.h"

#include <inttypes.h>
#include <stdio.h>

#include "aggregate/blocking.h"
#include "aggregate/context_thread.h"
#include "aggregate/flow.h"
#include "aggregate/receive.h"
#include "base/log.h"
#include "base/text.h"
#include "coll/collective.h"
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

static uint64_t run_count_operations(const struct records *run)
{
    struct key_parts key = key_parts(run->key);
    if (key.op == OP_RESULTS)
        return run->count * run->payload_size / word_size(arrays[key.array].type);
    if (key.op != OP_PACKED || run->payload_size < sizeof(struct packed_header))
        return run->count;
    uint64_t count = 0;
    for (size_t i = 0; i < run->count; i++)
        count += ((const struct packed_header *)(run->first + i * run->stride + run->words))->count;
    return count;
}

void operations_lost(const char *routine, uint64_t count)
{
    log_fatal("%s: %" PRIu64 " aggregated operation%s never ran; complete them with a barrier, or "
              "finalize, before the program ends",
              routine, count, text_plural(count));
}

static uint64_t batch_count_operations(struct buffer *batch)
{
    uint64_t count = 0;
    struct batch_reader reader = runs_of(batch);
    for (struct records run; batch_next(&reader, &run);)
        count += run_count_operations(&run);
    return count;
}

static uint64_t count_queued(const struct buffer_queue *batches)
{
    uint64_t count = 0;
    for (struct buffer *batch = batches->first; batch; batch = batch->next)
        count += batch_count_operations(batch);
    return count;
}

static uint64_t context_count_credits(struct context *context)
{
    uint64_t count = 0;
    lock_acquire(&context->inbox_lock);
    const struct buffer_queue *queues[] = {&context->inbox, &context->early};
    for (size_t i = 0; i < COUNT_OF(queues); i++)
        for (struct buffer *batch = queues[i]->first; batch; batch = batch->next)
            count += header_of(batch)->kind == BATCH_CREDIT;
    lock_release(&context->inbox_lock);
    return count;
}

uint64_t context_count_operations(struct context *context)
{
    lock_acquire(&context->inbox_lock);
    uint64_t count = count_queued(&context->inbox);
    lock_release(&context->inbox_lock);
    count += blocking_count_operations(context) + count_queued(&context->ready) +
             count_queued(&context->early);
    for (uint32_t i = 0; i < context->n_open_buffers; i++)
        count += batch_count_operations(
            batch_so_far(&context->send_buffers[context->open_buffers[i]].writer));
    for (uint32_t hop = 0; hop < engine.n_hops; hop++)
        count += count_queued(&context->hops[hop].backlog);
    return count;
}

static struct {
    struct team team; /* its own, so that waves and the program's collectives may interleave */
    struct lock lock;
    int joined;
    uint64_t sums[2], totals[2];
    bool under_way;
    struct collective sum;
    uint64_t finished;
} wave;

void barrier_open(void)
{
    const struct team *world = team_world();
    team_init(&wave.team, world, TEAM_TAG_AGGREGATION, 0, 1, world->all.size);
}

void barrier_close(void)
{
    team_release(&wave.team);
}

/* Returns how many waves had finished. The last of a PE's contexts to join starts the sum. */
static uint64_t join_wave(const char *routine, const struct context *contexts, int count)
{
    lock_acquire(&wave.lock);
    uint64_t finished = wave.finished;
    for (int i = 0; i < count; i++) {
        wave.sums[SENT] += contexts[i].sent;
        wave.sums[RECEIVED] += contexts[i].received;
    }
    wave.joined += count;
    if (wave.joined == engine.n_contexts) {
        struct reduction sum = reduction_of(REDUCE_U64, REDUCE_SUM);
        wave.under_way = true;
        collective_reduce_start(&wave.sum, routine, &wave.team, wave.totals, wave.sums,
                                COUNT_OF(wave.sums), &sum);
    }
    lock_release(&wave.lock);
    return finished;
}

/* Once true, the totals stand until the caller joins another wave. */
static bool wave_has_ended(uint64_t finished_before)
{
    lock_acquire(&wave.lock);
    if (wave.under_way && schedule_release(&wave.sum)) {
        wave.under_way = false;
        wave.joined = 0;
        wave.sums[SENT] = wave.sums[RECEIVED] = 0;
        wave.finished++;
        wait_notify();
    }
    bool ended = wave.finished != finished_before;
    lock_release(&wave.lock);
    return ended;
}

/* Lanes leave, and blocked records are applied, when nothing has arrived. That lets both grow while
 * there is work. */
static bool context_work(struct context *context)
{
    if (context_flush_is_due(context)) {
        bool sent = context_flush(context);
        if (blocking_step(context) || sent)
            return true;
    }
    return context_receive(context) || context_flush(context) || blocking_step(context);
}

static void context_settle(struct context *context)
{
    context->confirmed = context->sent;
    blocking_release(context);
}

static bool context_holds_records(const struct context *context)
{
    return context->n_open_buffers || blocking_count_operations(context);
}

static bool work(struct context *contexts, int count)
{
    bool worked = false;
    for (int i = 0; i < count; i++)
        worked |= context_work(&contexts[i]);
    return worked;
}

static void work_or_wait(struct context *contexts, int count, struct vigil *vigil)
{
    if (work(contexts, count)) {
        vigil_restart(vigil);
        message_progress(false);
    } else {
        vigil_step(vigil);
    }
}

static bool hold_records(const struct context *contexts, int count)
{
    for (int i = 0; i < count; i++)
        if (context_holds_records(&contexts[i]))
            return true;
    return false;
}

/* The contexts that one thread drives. */
struct shrink {
    const struct context *contexts;
    int count;
};

static void explain(const void *subject, struct wait_note *note)
{
    const struct shrink *shrink = subject;
    lock_acquire(&wave.lock);
    if (hold_records(shrink->contexts, shrink->count)) {
        for (int i = 0; i < shrink->count; i++)
            context_note_slow_receivers(&shrink->contexts[i], note);
    } else if (wave.under_way) {
        schedule_explain(&wave.sum, note);
        note->object[0] = '\0';
    } else if (wave.joined) {
        (void)snprintf(note->state, sizeof note->state, "%d of the %d contexts here ha%s come",
                       wave.joined, engine.n_contexts, wave.joined == 1 ? "s" : "ve");
    }
    lock_release(&wave.lock);
}

void contexts_barrier(const char *routine, int first, int count)
{
    struct context *contexts = &engine.contexts[first];
    for (int i = 0; i < count; i++)
        context_enter(routine, &contexts[i]);
    exclusion_release_claims();
    struct shrink shrink = {contexts, count};
    struct vigil vigil = {.waiter = {.what = routine, .explain = explain, .subject = &shrink}};
    uint64_t received = contexts->settled;
    for (;; received = wave.totals[RECEIVED]) {
        while (work(contexts, count))
            message_progress(false);
        while (hold_records(contexts, count))
            work_or_wait(contexts, count, &vigil);
        uint64_t finished = join_wave(routine, contexts, count);
        while (!wave_has_ended(finished))
            work_or_wait(contexts, count, &vigil);
        vigil_restart(&vigil);
        if (wave.totals[SENT] == received)
            break;
    }
    for (int i = 0; i < count; i++) {
        contexts[i].settled = received;
        contexts[i].phase++;
        context_settle(&contexts[i]);
        context_leave(routine, &contexts[i]);
    }
}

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

static bool work_taken(struct completer *self)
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
    struct collective reduction;
    struct reduction sum = reduction_of(REDUCE_U64, REDUCE_SUM);
    collective_reduce_start(&reduction, self->routine, team, totals, sums, N_SUMS, &sum);
    struct vigil vigil = {
        .waiter = {.what = self->routine, .explain = schedule_explain, .subject = &reduction}};
    while (!schedule_release(&reduction)) {
        if (work_taken(self)) {
            vigil_restart(&vigil);
            message_progress(false);
        } else if (vigil_step(&vigil)) {
            schedule_probe(&reduction);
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
    /* No work comes before the first reduction, since a thread elsewhere could supply it for ever.
     */
    for (uint64_t received = UINT64_MAX;; received = totals[RECEIVED]) {
        run_wave(&self, team, totals);
        if (totals[UNAVAILABLE] || !totals[UNSETTLED] || totals[SENT] == received)
            break;
        while (work_taken(&self))
            message_progress(false);
    }
    for (struct context *each = NULL; !totals[UNAVAILABLE] && (each = next_taken(&self, each));)
        context_settle(each);
    give_contexts_back(&self);
    engine.collectives++;
    wait_notify(); /* another thread may have put batches aside until now */
}
