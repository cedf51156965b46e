#include "job/exit_flush.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/lock.h"
#include "base/log.h"
#include "base/signals.h"
#include "base/text.h"
#include "base/wait.h"
#include "progress/message.h"
#include "report/report.h"
#include "transport/topology.h"

#define PATIENCE (300 * MILLISECOND)
#define MAX_NAMED 8

static struct {
    atomic_bool *is_done; /* for each PE: it has flushed, and is idle or ending the job too */
    atomic_int n_done;
    struct lock lock;
    struct buffer_queue unanswered;
    /* Both sequentially consistent. A failure is stored before its PE counts as done, so whoever
     * has waited for `n_done` sees it. */
    bool (*_Atomic finish)(void);
    atomic_bool has_failed;
} state;

static void *flush_all(void *unused)
{
    (void)fflush(stdout);
    (void)fflush(NULL);
    return unused;
}

void exit_flush_streams(void)
{
    pthread_t thread;
    sigset_t signals = signals_block();
    int error = pthread_create(&thread, NULL, flush_all, NULL);
    signals_restore(&signals);
    if (error)
        return;
    for (uint64_t start = clock_now(); clock_now() - start < PATIENCE; usleep(100))
        if (pthread_tryjoin_np(thread, NULL) == 0)
            return;
    pthread_detach(thread);
}

void farewell_also_finish(bool (*finish)(void))
{
    state.finish = finish;
}

void farewell_finish(void)
{
    bool (*finish)(void) = state.finish;
    if (finish && !finish())
        state.has_failed = true;
}

bool farewell_has_failed(void)
{
    return state.has_failed;
}

static void send_outcome(int pe, enum message_kind kind)
{
    struct buffer *message = buffer_get(1);
    message->data[0] = state.has_failed;
    message_send(pe, kind, message);
}

static void note_done(const struct buffer *message)
{
    if (message->size != 1)
        message_reject(message, "farewell");
    if (message->data[0])
        state.has_failed = true;
    if (!atomic_exchange(&state.is_done[message->pe], true))
        state.n_done++;
}

static void handle_exit_flush(struct buffer *message)
{
    exit_flush_streams();
    report_write_early();
    note_done(message);
    lock_acquire(&state.lock);
    buffer_queue_push(&state.unanswered, message);
    lock_release(&state.lock);
}

static void handle_flushed(struct buffer *message)
{
    note_done(message);
    buffer_put(message);
}

bool farewell_is_near(void)
{
    return state.n_done > 0;
}

void farewell_note_idle(void)
{
    if (!farewell_is_near())
        return;
    lock_acquire(&state.lock);
    struct buffer_queue unanswered = buffer_queue_take(&state.unanswered);
    lock_release(&state.lock);
    if (unanswered.first)
        farewell_finish();
    for (struct buffer *message; (message = buffer_queue_pop(&unanswered)); buffer_put(message))
        send_outcome(message->pe, MESSAGE_FLUSHED);
}

void exit_flush_open(void)
{
    if (!state.is_done) /* every job of a process has the same PEs */
        state.is_done = must_calloc((size_t)topology()->n_pes, sizeof *state.is_done);
    message_handle(MESSAGE_EXIT_FLUSH, handle_exit_flush);
    message_handle(MESSAGE_FLUSHED, handle_flushed);
}

static void name_the_busy(const char *routine, int status)
{
    struct text names = {0};
    size_t count = 0;
    for (int pe = 0; pe < topology()->n_pes; pe++)
        if (pe != topology()->pe && !state.is_done[pe] && count++ < MAX_NAMED)
            text_add(&names, "%s%d", count > 1 ? ", " : "", pe);
    if (count > MAX_NAMED)
        text_add(&names, " and %zu more", count - MAX_NAMED);
    if (count)
        log_line("%s(%d) ends PE%s %s, which may still be working", routine, status,
                 text_plural(count), names.chars);
}

void exit_flush_all_pes(const char *routine, int status)
{
    uint64_t deadline = clock_now() + PATIENCE;
    for (int pe = 0; pe < topology()->n_pes && clock_now() < deadline; pe++)
        if (pe != topology()->pe)
            send_outcome(pe, MESSAGE_EXIT_FLUSH);
    struct waiter waiter = {.what = "the job's exit", .on_memory = true};
    while (state.n_done < topology()->n_pes - 1 && clock_now() < deadline)
        wait_step(&waiter);
    message_progress(true); /* this thread may have been off its core while answers came */
    name_the_busy(routine, status);
}
