/* Termination by counting. In each wave every context, having sent all that it staged, adds up
 * the batches it has sent and has finished running. If the job has sent no more by one wave than
 * it had run by the wave before, nothing was left in between. */
#include <stdio.h>

#include "aggregate/blocking.h"
#include "coll/collective.h"
#include "coll/reduce_ops.h"
#include "progress/message.h"
#include "progress/peer_wait.h"
#include "rma/exclusion.h"

enum {
    SENT,
    RECEIVED
};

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
bool context_work(struct context *context)
{
    if (context_flush_is_due(context)) {
        bool sent = context_flush(context);
        if (blocking_step(context) || sent)
            return true;
    }
    return context_receive(context) || context_flush(context) || blocking_step(context);
}

void context_settle(struct context *context)
{
    context->confirmed = context->sent;
    blocking_release(context);
}

bool context_holds_records(const struct context *context)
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
