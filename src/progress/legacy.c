/* Old names, until their users have moved. */
#include <stdio.h>

#include "progress/polling.h"
#include "progress/progress.h"

#define WEAK __attribute__((weak))
WEAK void sessions_drain_all(void);
WEAK bool remote_is_idle(void);
WEAK bool transfers_are_idle(void);
WEAK void transfers_complete(const char *routine, int pe);
WEAK void exit_note_idle(void);
WEAK bool exit_is_announced(void);
extern WEAK void *open_sessions;
void am_open(void);
void am_close(void);

static _Atomic uint64_t n_sent, n_handled;
static bool (*_Atomic the_hook)(bool);

static bool poll(bool may_block)
{
    if (&open_sessions && sessions_drain_all && open_sessions)
        sessions_drain_all();
    bool (*hook)(bool) = the_hook;
    return hook && hook(may_block);
}
static void on_idle(void)
{
    if (exit_note_idle)
        exit_note_idle();
}
bool legacy_exit_is_near(void)
{
    return exit_is_announced && exit_is_announced();
}
static bool is_idle(void)
{
    return (!remote_is_idle || remote_is_idle()) && (!transfers_are_idle || transfers_are_idle());
}
static void count(uint64_t *sent, uint64_t *handled)
{
    *sent += n_sent;
    *handled += n_handled;
}
static void complete(const char *routine)
{
    if (transfers_complete)
        transfers_complete(routine, -1);
}
static struct progress_source source = {.poll = poll,
                                        .on_idle = on_idle,
                                        .is_idle = is_idle,
                                        .count_messages = count,
                                        .complete = complete};
void legacy_open(void)
{
    n_sent = n_handled = 0;
    progress_add_source(&source);
}
void message_handle(unsigned kind, void (*handler)(struct buffer *message))
{
    source.handlers[kind] = handler;
    progress_add_source(&source);
}
void message_hook(bool (*hook)(bool may_block))
{
    the_hook = hook;
}
void deadlock_count_sent(void)
{
    n_sent++;
}
void deadlock_count_handled(void)
{
    n_handled++;
}
void deadlock_expect_handlers(void)
{
    static const struct progress_source handlers = {.runs_handlers = true};
    progress_add_source(&handlers);
}
void messages_open(void)
{
    progress_open();
    am_open();
    progress_connect();
}
void messages_close(void)
{
    am_close();
    progress_close();
}
void vigil_fail(const char *what, const struct wait_note *note, int pe)
{
    struct wait_description description = *note;
    (void)snprintf(description.routine, sizeof description.routine, "%s", what);
    peer_state_fail(&description, pe);
}
uint64_t polling_read(const char *routine, const uint64_t *word)
{
    bool sampled = polling_in(routine);
    atomic_thread_fence(memory_order_seq_cst);
    uint64_t value = __atomic_load_n(word, __ATOMIC_ACQUIRE);
    if (sampled)
        polling_note_read(word, value);
    return value;
}
