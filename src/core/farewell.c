#include "core/farewell.h"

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
#include "core/message.h"
#include "core/report.h"
#include "transport/hosts.h"

#define PATIENCE (300 * MILLISECOND)
#define MOST_NAMED 8

static struct {
    atomic_bool *is_done; /* for each PE: it has flushed, and is idle or ending the job too */
    atomic_int n_done;
    struct lock lock;
    struct queue unanswered;
} state;

static void *flush_all(void *unused)
{
    (void)fflush(stdout);
    (void)fflush(NULL);
    return unused;
}

void farewell_flush(void)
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

static void note_done(int pe)
{
    if (!atomic_exchange(&state.is_done[pe], true))
        state.n_done++;
}

static void handle_farewell(struct buffer *message)
{
    farewell_flush();
    report_write_early();
    note_done(message->pe);
    lock_acquire(&state.lock);
    queue_push(&state.unanswered, message);
    lock_release(&state.lock);
}

static void handle_flushed(struct buffer *message)
{
    note_done(message->pe);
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
    struct queue unanswered = queue_take(&state.unanswered);
    lock_release(&state.lock);
    for (struct buffer *message; (message = queue_pop(&unanswered));)
        message_send(message->pe, MESSAGE_FLUSHED, message);
}

void farewell_open(void)
{
    if (!state.is_done) /* every job of a process has the same PEs */
        state.is_done = must_calloc((size_t)hosts.n_pes, sizeof *state.is_done);
    message_handle(MESSAGE_FAREWELL, handle_farewell);
    message_handle(MESSAGE_FLUSHED, handle_flushed);
}

static void name_the_busy(const char *routine, int status)
{
    struct text names = {0};
    size_t count = 0;
    for (int pe = 0; pe < hosts.n_pes; pe++)
        if (pe != hosts.pe && !state.is_done[pe] && count++ < MOST_NAMED)
            text_add(&names, "%s%d", count > 1 ? ", " : "", pe);
    if (count > MOST_NAMED)
        text_add(&names, " and %zu more", count - MOST_NAMED);
    if (count)
        log_line("%s(%d) ends PE%s %s, which may still be working", routine, status,
                 text_plural(count), names.chars);
}

void farewell_announce(const char *routine, int status)
{
    uint64_t deadline = clock_now() + PATIENCE;
    for (int pe = 0; pe < hosts.n_pes && clock_now() < deadline; pe++)
        if (pe != hosts.pe)
            message_send(pe, MESSAGE_FAREWELL, buffer_get(0));
    struct waiter waiter = {.what = "the job's exit", .on_memory = true};
    while (state.n_done < hosts.n_pes - 1 && clock_now() < deadline)
        wait_step(&waiter);
    message_progress(true); /* this thread may have been off its core while answers came */
    name_the_busy(routine, status);
}
