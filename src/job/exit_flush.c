/* A PE flushes as soon as it gets the request, but answers only once it is idle, since until then
 * it may write more. Each message carries one byte: whether its sender knows of lost writes. */
#include "job/exit_flush.h"

#include "base/exit.h"
#include "base/lock.h"
#include "base/log.h"
#include "base/text.h"
#include "progress/polling.h"
#include "progress/progress.h"
#include "progress/wait.h"
#include "report/report.h"
#include "transport/topology.h"

static struct {
    /* For each PE, whether it has answered or is ending the job too. Relaxed: it only keeps a PE
     * from being counted twice. */
    atomic_bool *is_done;
    atomic_int n_done;
    atomic_bool has_failed; /* relaxed: the release on `n_done` publishes it */
    struct lock lock;
    struct buffer_queue unanswered; /* requests to answer once this PE is idle */
} state;

static void note_outcome(bool succeeded)
{
    if (!succeeded)
        atomic_store_explicit(&state.has_failed, true, memory_order_relaxed);
}

static bool has_failed(void)
{
    return atomic_load_explicit(&state.has_failed, memory_order_relaxed);
}

static void send_outcome(int pe, enum message_kind kind)
{
    struct buffer *message = buffer_get(1);
    message->data[0] = has_failed();
    message_send(pe, kind, message);
}

static void answer_requests(void)
{
    /* Relaxed: this only avoids the lock, and the next idle moment tries again. */
    if (!atomic_load_explicit(&state.n_done, memory_order_relaxed))
        return;
    lock_acquire(&state.lock);
    struct buffer_queue unanswered = buffer_queue_take(&state.unanswered);
    lock_release(&state.lock);
    if (unanswered.first)
        note_outcome(exit_save_writes());
    for (struct buffer *message; (message = buffer_queue_pop(&unanswered)); buffer_put(message))
        send_outcome(message->pe, MESSAGE_FLUSHED);
}

static void note_done(const struct buffer *message)
{
    if (message->size != 1)
        message_reject(message, "exit flush");
    note_outcome(!message->data[0]);
    polling_expect_exit();
    /* Release pairs with all_are_done, so that a PE's failure is seen once the PE is counted. */
    if (!atomic_exchange_explicit(&state.is_done[message->pe], true, memory_order_relaxed))
        atomic_fetch_add_explicit(&state.n_done, 1, memory_order_release);
}

static bool all_are_done(void)
{
    return atomic_load_explicit(&state.n_done, memory_order_acquire) == topology()->n_pes - 1;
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

void exit_flush_open(void)
{
    static const struct progress_source source = {
        .handlers = {[MESSAGE_EXIT_FLUSH] = handle_exit_flush, [MESSAGE_FLUSHED] = handle_flushed},
        .on_idle = answer_requests};
    if (!state.is_done) /* every job of a process has the same PEs */
        state.is_done = must_calloc((size_t)topology()->n_pes, sizeof *state.is_done);
    progress_add_source(&source);
}

static void name_busy_pes(const char *routine, int status)
{
    struct pe_list busy = {0};
    for (int pe = 0; pe < topology()->n_pes; pe++)
        if (pe != topology()->pe && !atomic_load_explicit(&state.is_done[pe], memory_order_relaxed))
            pe_list_add(&busy, pe);
    if (!busy.count)
        return;
    struct text names = {0};
    pe_list_format(&names, &busy);
    log_line("%s(%d) ends %s, which may still be working", routine, status, names.chars);
}

bool exit_flush_all_pes(const char *routine, int status)
{
    note_outcome(exit_save_writes());
    uint64_t deadline = clock_now() + EXIT_FLUSH_TIMEOUT;
    for (int pe = 0; pe < topology()->n_pes && clock_now() < deadline; pe++)
        if (pe != topology()->pe)
            send_outcome(pe, MESSAGE_EXIT_FLUSH);
    struct wait wait = wait_begin("the job's exit", WAIT_ON_MEMORY, WAIT_NO_PE);
    while (!all_are_done() && clock_now() < deadline)
        wait_poll(&wait);
    wait_end(&wait);
    progress_poll(true); /* answers may have come while this thread was descheduled */
    name_busy_pes(routine, status);
    return !has_failed();
}
