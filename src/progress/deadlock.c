/* Safra's termination detection. One token goes round the PEs and sums their message counts. A PE
 * forwards it only when all its threads are blocked, so a running job sends nothing.
 *
 * Blocked means that each thread is parked in the kernel or in a stalled wait, that each stalled
 * wait has tested its condition since the token came, and that every progress source is idle. If
 * in a whole lap no PE has changed since the lap before, and as many messages have been handled as
 * sent, then between the two laps nothing was left that could end any wait.
 *
 * But a signal handler or a forked child could still write a word that some PE waits for. Where
 * that may be, the verdict is only a warning.
 *
 * A polling loop may give up by itself. So it takes part only once it has had its warning, and
 * there is a verdict only if every other PE is exiting. */
#include "progress/deadlock.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/hash.h"
#include "base/lock.h"
#include "base/log.h"
#include "base/settings.h"
#include "base/threads.h"
#include "progress/progress.h"
#include "transport/topology.h"

#define PAUSE (200 * MILLISECOND) /* after finding this PE not blocked, and after QUICK_LAPS */
#define QUICK_LAPS 3
#define MAX_GROUPS 4

/* PEs that wait in the same routine. */
struct wait_group {
    struct pe_list members;
    struct wait_description first; /* it keeps its PE only if all members wait for that one */
    uint32_t alike;                /* all have the first one's object and state */
};

struct token {
    uint64_t unhandled; /* messages sent, less those handled */
    uint32_t laps;
    uint32_t changed; /* Safra's colour */
    uint32_t on_user_word, has_outside_writer;
    uint32_t n_polling, n_exiting;
    uint32_t n_groups, n_ungrouped;
    struct wait_group groups[MAX_GROUPS];
};

/* Under the lock, but for the atomics. Those are relaxed: `token` changes only under the lock and
 * is read outside it as a hint, and the flags guard no data. */
static struct {
    struct lock lock;
    struct stalled_wait *stalled;
    struct buffer *_Atomic token; /* while it is here */
    uint64_t round;               /* goes up when the token comes, and at each try to forward it */
    uint64_t next_try;
    uint64_t changes;          /* to the list of stalled waits */
    uint64_t last_fingerprint; /* of this PE, when it last forwarded the token */
    atomic_bool has_forked, is_exiting;
    bool has_warned;
} state;

static struct buffer *held_token(void)
{
    return atomic_load_explicit(&state.token, memory_order_relaxed);
}

static struct buffer *swap_token(struct buffer *token)
{
    return atomic_exchange_explicit(&state.token, token, memory_order_relaxed);
}

static void handle_token(struct buffer *message)
{
    struct token *token = (struct token *)message->data;
    if (message->size != sizeof *token || token->n_groups > MAX_GROUPS)
        message_reject(message, "token");
    for (struct wait_group *group = token->groups; group < token->groups + token->n_groups;
         group++) {
        if (group->members.n_ranges > COUNT_OF(group->members.ranges))
            message_reject(message, "token");
        wait_description_sanitize(&group->first, topology()->n_pes);
    }
    lock_acquire(&state.lock);
    swap_token(message);
    state.round++;
    state.next_try = topology()->pe == 0 && token->laps % QUICK_LAPS == 0 ? clock_now() + PAUSE : 0;
    lock_release(&state.lock);
}

static void note_fork(void)
{
    atomic_store_explicit(&state.has_forked, true, memory_order_relaxed);
}

void deadlock_note_exiting(void)
{
    atomic_store_explicit(&state.is_exiting, true, memory_order_relaxed);
}

void deadlock_open(void)
{
    static const struct progress_source source = {.handlers[MESSAGE_DEADLOCK_TOKEN] = handle_token};
    static bool notices_forks;
    if (!notices_forks)
        notices_forks = pthread_atfork(note_fork, NULL, NULL) == 0;
    /* An earlier child does not share this job's heap. */
    atomic_store_explicit(&state.has_forked, false, memory_order_relaxed);
    atomic_store_explicit(&state.is_exiting, false, memory_order_relaxed);
    state.has_warned = false;
    state.next_try = 0;
    state.round++;
    progress_add_source(&source);
    if (topology()->pe == 0 && setting_is(SETTING_DEADLOCK, "on")) {
        struct buffer *token = buffer_get(sizeof(struct token));
        *(struct token *)token->data = (struct token){.changed = true};
        swap_token(token);
    }
}

void deadlock_close(void)
{
    struct buffer *token = swap_token(NULL);
    if (token)
        buffer_put(token);
}

void deadlock_enter(struct stalled_wait *wait)
{
    wait->thread = gettid();
    lock_acquire(&state.lock);
    wait->next = state.stalled;
    state.stalled = wait;
    state.changes++;
    lock_release(&state.lock);
}

void deadlock_leave(struct stalled_wait *wait)
{
    lock_acquire(&state.lock);
    struct stalled_wait **link = &state.stalled;
    while (*link != wait)
        link = &(*link)->next;
    *link = wait->next;
    state.changes++;
    lock_release(&state.lock);
}

static void format_group(struct text *text, const struct wait_group *group)
{
    pe_list_format(text, &group->members);
    text_add(text, " wait%s", group->members.count == 1 ? "s" : "");
    if (group->first.n_pes == 1)
        text_add(text, " for PE %d", group->first.pes[0]);
    if (!group->alike)
        text_add(text, " in %s, the first of them", group->first.routine);
    text_add(text, " in ");
    wait_format(text, &group->first);
}

static void report(const struct token *token)
{
    bool is_left_alone = token->n_polling == 1 && topology()->n_pes > 1 &&
                         token->n_exiting == (uint32_t)topology()->n_pes - 1;
    if (token->n_polling && !is_left_alone)
        return;
    struct text text = {0};
    for (uint32_t i = 0; i < token->n_groups; i++) {
        text_add(&text, "%s", i ? "; " : "");
        format_group(&text, &token->groups[i]);
    }
    if (token->n_ungrouped)
        text_add(&text, "; there are %u other waits", token->n_ungrouped);
    if (!token->on_user_word || !token->has_outside_writer)
        log_fatal("%s: %s", is_left_alone ? "one PE polls, and every other is exiting" : "deadlock",
                  text.chars);
    if (!state.has_warned)
        log_line("warning: only a signal handler or a child process can let the job go on: %s",
                 text.chars);
    state.has_warned = true;
}

static bool have_same_details(const struct wait_description *a, const struct wait_description *b)
{
    return strcmp(a->object, b->object) == 0 && strcmp(a->state, b->state) == 0;
}

/* In a small job there is room to keep apart waits that differ only in their details. */
static bool belongs_in(const struct wait_group *group, const struct wait_description *wait)
{
    return strcmp(group->first.routine, wait->routine) == 0 &&
           (topology()->n_pes > MAX_GROUPS || have_same_details(&group->first, wait));
}

static void add_to_group(struct token *token, const struct wait_description *wait)
{
    uint32_t index = 0;
    while (index < token->n_groups && !belongs_in(&token->groups[index], wait))
        index++;
    if (index == MAX_GROUPS) {
        token->n_ungrouped++;
        return;
    }
    if (index == token->n_groups)
        token->groups[token->n_groups++] = (struct wait_group){.first = *wait, .alike = true};
    struct wait_group *group = &token->groups[index];
    if (wait->n_pes != 1 || wait->pes[0] != group->first.pes[0])
        group->first.n_pes = 0;
    group->alike &= have_same_details(&group->first, wait);
    pe_list_add(&group->members, topology()->pe);
}

static bool is_stalled(pid_t thread)
{
    const struct stalled_wait *wait = state.stalled;
    while (wait && wait->thread != thread)
        wait = wait->next;
    return wait;
}

/* Adds this PE to the token, if it is blocked. PE 0 first judges the lap that has just ended. */
static bool add_this_pe(struct token *token)
{
    uint64_t parked = 0; /* stays 0 if there is no parked thread */
    if (!threads_are_parked(is_stalled, &parked))
        return false;
    struct progress_summary sources = progress_summarize();
    /* One of the program's handlers could wake a parked thread, or write a word. */
    bool handlers_could_help = parked != 0;
    for (const struct stalled_wait *wait = state.stalled; wait; wait = wait->next)
        handlers_could_help |= wait->on_memory;
    if (!sources.is_idle || (sources.runs_handlers && handlers_could_help))
        return false;

    bool has_outside_writer =
        atomic_load_explicit(&state.has_forked, memory_order_relaxed) || threads_may_be_signalled();
    /* It includes has_outside_writer because a signal handler may remove itself. */
    uint64_t fingerprint = hash_mix(hash_mix(parked, state.changes), has_outside_writer);
    fingerprint = hash_mix(hash_mix(fingerprint, sources.sent), sources.handled);
    if (topology()->pe == 0) {
        if (!token->changed && !token->unhandled && fingerprint == state.last_fingerprint)
            report(token);
        *token = (struct token){.laps = token->laps + 1};
    }
    token->changed |= fingerprint != state.last_fingerprint;
    token->unhandled += sources.sent - sources.handled;
    state.last_fingerprint = fingerprint;
    token->has_outside_writer |= has_outside_writer;
    bool is_polling = false;
    for (const struct stalled_wait *wait = state.stalled; wait; wait = wait->next) {
        token->on_user_word |= wait->on_user_word;
        token->n_polling += wait->is_polling;
        is_polling |= wait->is_polling;
        add_to_group(token, &wait->description);
    }
    token->n_exiting +=
        atomic_load_explicit(&state.is_exiting, memory_order_relaxed) && !is_polling;
    return true;
}

static bool is_time_to_try(void)
{
    return held_token() && clock_now() >= state.next_try;
}

/* Under the lock, for a wait that has tested its condition in this round. Returns the token if it
 * is to be forwarded. */
static struct buffer *try_to_release(struct stalled_wait *tested,
                                     const struct wait_description *description)
{
    tested->round_tested = state.round;
    tested->description = *description;
    for (const struct stalled_wait *wait = state.stalled; wait; wait = wait->next)
        if (wait->round_tested != state.round)
            return NULL;
    bool is_added = add_this_pe((struct token *)held_token()->data);
    state.round++;
    state.next_try = clock_now() + PAUSE;
    return is_added ? swap_token(NULL) : NULL;
}

static void forward(struct buffer *token)
{
    if (token)
        message_send((topology()->pe + 1) % topology()->n_pes, MESSAGE_DEADLOCK_TOKEN, token);
}

bool deadlock_poll(struct stalled_wait *wait, const struct wait_description *description)
{
    if (!held_token())
        return false;
    progress_complete(description->routine);
    struct buffer *released = NULL;
    lock_acquire(&state.lock);
    bool is_due = is_time_to_try(), is_new_round = is_due && wait->round_seen != state.round;
    if (is_new_round)
        wait->round_seen = state.round;
    else if (is_due)
        released = try_to_release(wait, description);
    lock_release(&state.lock);
    if (is_new_round) /* the other threads must test their conditions too */
        event_count_notify(shm_event_count());
    forward(released);
    return is_new_round;
}

/* We cannot see a polling loop end, so it is listed as stalled only during this call. */
void deadlock_note_polling(const struct wait_description *description)
{
    if (!held_token())
        return;
    struct stalled_wait loop = {.on_user_word = true, .is_polling = true, .thread = gettid()};
    struct buffer *released = NULL;
    lock_acquire(&state.lock);
    if (is_time_to_try()) {
        loop.next = state.stalled;
        state.stalled = &loop;
        released = try_to_release(&loop, description);
        state.stalled = loop.next;
    }
    lock_release(&state.lock);
    forward(released);
}
