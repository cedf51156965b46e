/* One token goes round the PEs, and rests wherever anything could still happen. So a job that
 * runs sends nothing for it.
 *
 * A PE passes it on when each of its threads is parked or in a stalled vigil, each of those has
 * tested its condition since the token came, and its one-sided operations are complete. If in a
 * whole lap no PE has changed since the lap before, and as many messages have been handled as
 * sent, then between the two laps nothing was left to end any wait.
 *
 * But a signal handler or a forked child could still write a word that some PE waits for. Where
 * that may be, the verdict is only a warning.
 *
 * A polling loop may give up by itself, so it takes part only once it has had its warning, and
 * there is a verdict only if it is all that is left of the job. */
#include "progress/deadlock.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/hash.h"
#include "base/lock.h"
#include "base/log.h"
#include "base/settings.h"
#include "base/threads.h"
#include "coll/schedule.h"
#include "progress/message.h"
#include "rma/remote.h"
#include "rma/zero_copy.h"

#define PAUSE (200 * MILLISECOND) /* after a look in vain, and after QUICK_LAPS */
#define QUICK_LAPS 3
#define NOBODY (-1)

/* PEs that wait in the same routine. */
struct party {
    char routine[64];
    char wait[224]; /* the first one's */
    int32_t count, awaited;
    uint32_t alike, n_ranges;
    struct range {
        int32_t first, last;
    } ranges[4];
};

struct token {
    uint64_t unhandled;
    uint32_t laps, changed;
    uint32_t awaits_store, has_outsiders;
    uint32_t n_pollers, n_leaving;
    uint32_t n_parties, n_others;
    struct party parties[4];
};

static struct {
    struct lock lock;
    struct stall *stalled;
    struct buffer *_Atomic token; /* while it is here */
    uint64_t visit;               /* counts the token's comings, and our tries to pass it on */
    uint64_t next_try;
    uint64_t changes, last_trace;
    _Atomic uint64_t sent, handled;
    atomic_bool has_handlers, has_forked, is_leaving;
    bool has_warned;
} state;

void deadlock_count_sent(void)
{
    state.sent++;
}

void deadlock_count_handled(void)
{
    state.handled++;
}

void deadlock_expect_handlers(void)
{
    state.has_handlers = true;
}

void deadlock_note_leaving(void)
{
    state.is_leaving = true;
}

static void handle_token(struct buffer *message)
{
    const struct token *token = (const struct token *)message->data;
    if (message->size != sizeof *token || token->n_parties > COUNT_OF(token->parties))
        message_reject(message, "token");
    lock_acquire(&state.lock);
    state.token = message;
    state.visit++;
    state.next_try = topology()->pe == 0 && token->laps % QUICK_LAPS == 0 ? clock_now() + PAUSE : 0;
    lock_release(&state.lock);
}

static void note_fork(void)
{
    state.has_forked = true;
}

void deadlock_open(void)
{
    static bool watches_forks;
    if (!watches_forks)
        watches_forks = pthread_atfork(note_fork, NULL, NULL) == 0;
    state.has_forked = state.has_warned = false; /* an earlier child does not share this heap */
    state.is_leaving = false;
    state.sent = state.handled = state.next_try = 0;
    state.visit++;
    message_handle(MESSAGE_DEADLOCK, handle_token);
    if (topology()->pe == 0 && setting_is(SETTING_DEADLOCK, "on")) {
        state.token = buffer_get(sizeof(struct token));
        *(struct token *)state.token->data = (struct token){.changed = true};
    }
}

void deadlock_close(void)
{
    if (state.token)
        buffer_put(state.token);
    state.token = NULL;
    state.has_handlers = false;
}

void deadlock_enter(struct stall *stall)
{
    stall->thread = gettid();
    lock_acquire(&state.lock);
    stall->next = state.stalled;
    state.stalled = stall;
    state.changes++;
    lock_release(&state.lock);
}

void deadlock_leave(struct stall *stall)
{
    lock_acquire(&state.lock);
    struct stall **link = &state.stalled;
    while (*link != stall)
        link = &(*link)->next;
    *link = stall->next;
    state.changes++;
    lock_release(&state.lock);
}

static void add_members(struct text *text, const struct party *party)
{
    int named = 0;
    text_add(text, "PE%s", text_plural((size_t)party->count));
    for (uint32_t i = 0; i < size_min(party->n_ranges, COUNT_OF(party->ranges)); i++) {
        struct range range = party->ranges[i];
        text_add(text, "%s %d", i ? "," : "", range.first);
        if (range.last > range.first)
            text_add(text, "-%d", range.last);
        named += range.last - range.first + 1;
    }
    if (named < party->count)
        text_add(text, " and %d more", party->count - named);
}

static void announce(const struct token *token)
{
    bool is_left_alone = token->n_pollers == 1 && topology()->n_pes > 1 &&
                         token->n_leaving == (uint32_t)topology()->n_pes - 1;
    if (token->n_pollers && !is_left_alone)
        return;
    struct text text = {0};
    for (const struct party *party = token->parties; party < token->parties + token->n_parties;
         party++) {
        text_add(&text, "%s", party > token->parties ? "; " : "");
        add_members(&text, party);
        text_add(&text, " wait%s", party->count == 1 ? "s" : "");
        if (party->awaited != NOBODY)
            text_add(&text, " for PE %d", party->awaited);
        if (!party->alike)
            text_add(&text, " in %.*s, the first of them", (int)sizeof party->routine,
                     party->routine);
        text_add(&text, " in %.*s", (int)sizeof party->wait, party->wait);
    }
    if (token->n_others)
        text_add(&text, "; there are %u other waits", token->n_others);
    if (!token->awaits_store || !token->has_outsiders)
        log_fatal("%s: %s", is_left_alone ? "one PE polls, and every other is exiting" : "deadlock",
                  text.chars);
    if (!state.has_warned)
        log_line("warning: only a signal handler or a child process can let the job go on: %s",
                 text.chars);
    state.has_warned = true;
}

static void join(struct party *party)
{
    struct range *range = &party->ranges[size_min(party->n_ranges, COUNT_OF(party->ranges))];
    if (party->n_ranges && range[-1].last == topology()->pe)
        return; /* by another thread */
    party->count++;
    if (party->n_ranges && range[-1].last == topology()->pe - 1)
        range[-1].last++;
    else if (party->n_ranges < COUNT_OF(party->ranges))
        party->ranges[party->n_ranges++] = (struct range){topology()->pe, topology()->pe};
}

void deadlock_describe(struct text *text, const char *what, const struct wait_note *note)
{
    text_add(text, "%s", what);
    if (*note->object || *note->state)
        text_add(text, " (%s%s%s)", note->object, *note->object && *note->state ? ": " : "",
                 note->state);
}

static void sign(struct token *token, const struct stall *stall)
{
    struct text wait = {0};
    deadlock_describe(&wait, stall->what, &stall->note);
    struct party mine = {.awaited = stall->note.n_pes == 1 ? stall->note.pes[0] : NOBODY,
                         .alike = true};
    struct party *party = token->parties;
    (void)snprintf(mine.routine, sizeof mine.routine, "%s", stall->what);
    memcpy(mine.wait, wait.chars, sizeof mine.wait - 1);
    /* In a small job there is room to keep apart those that differ only in the details. */
    bool is_small = topology()->n_pes <= (int)COUNT_OF(token->parties);
    while (party < token->parties + token->n_parties &&
           memcmp(party->wait, mine.wait, sizeof mine.wait) != 0 &&
           (is_small || memcmp(party->routine, mine.routine, sizeof mine.routine) != 0))
        party++;
    if (party == token->parties + COUNT_OF(token->parties)) {
        token->n_others++;
        return;
    }
    if (party == token->parties + token->n_parties)
        token->parties[token->n_parties++] = mine;
    if (party->awaited != mine.awaited)
        party->awaited = NOBODY;
    party->alike &= memcmp(party->wait, mine.wait, sizeof mine.wait) == 0;
    join(party);
}

static bool is_stalled(pid_t thread)
{
    const struct stall *stall = state.stalled;
    while (stall && stall->thread != thread)
        stall = stall->next;
    return stall;
}

static bool is_stuck(uint64_t *trace)
{
    uint64_t without_parked = *trace;
    if (!threads_are_parked(is_stalled, trace) || !remote_is_idle() || !transfers_are_idle())
        return false;
    bool handlers_could_help = *trace != without_parked;
    for (const struct stall *stall = state.stalled; stall; stall = stall->next)
        handlers_could_help |= stall->on_memory;
    return !state.has_handlers || !handlers_could_help;
}

/* Adds this PE to the token, unless something could still happen here. */
static bool fill_in(struct token *token)
{
    uint64_t sent, handled;
    schedule_count_messages(&sent, &handled);
    sent += state.sent;
    handled += state.handled;
    uint64_t trace = hash_mix(hash_mix(state.changes, sent), handled);
    if (!is_stuck(&trace))
        return false;
    bool has_outsiders = state.has_forked || threads_may_be_signalled();
    trace = hash_mix(trace, has_outsiders); /* a handler may remove itself */
    if (topology()->pe == 0) {
        if (!token->changed && !token->unhandled && trace == state.last_trace)
            announce(token);
        *token = (struct token){.laps = token->laps + 1};
    }
    token->changed |= trace != state.last_trace;
    token->unhandled += sent - handled;
    state.last_trace = trace;
    token->has_outsiders |= has_outsiders;
    bool polls = false;
    for (const struct stall *stall = state.stalled; stall; stall = stall->next) {
        token->awaits_store |= stall->on_any_store;
        token->n_pollers += stall->polls;
        polls |= stall->polls;
        sign(token, stall);
    }
    token->n_leaving += state.is_leaving && !polls;
    return true;
}

static bool all_have_looked(void)
{
    const struct stall *stall = state.stalled;
    while (stall && stall->visit_checked == state.visit)
        stall = stall->next;
    return !stall;
}

/* Under the lock. Returns the token if it is to be sent on. */
static struct buffer *try_to_pass(void)
{
    if (!all_have_looked())
        return NULL;
    bool is_filled = fill_in((struct token *)state.token->data);
    state.visit++;
    state.next_try = clock_now() + PAUSE;
    return is_filled ? atomic_exchange(&state.token, NULL) : NULL;
}

static void send_on(struct buffer *token)
{
    if (token)
        message_send((topology()->pe + 1) % topology()->n_pes, MESSAGE_DEADLOCK, token);
}

/* Nothing marks the end of a polling loop, so it is among the stalls only during this call. */
void deadlock_note_poller(const char *routine, const struct wait_note *note)
{
    if (!state.token)
        return;
    struct stall stall = {
        .what = routine, .on_any_store = true, .polls = true, .thread = gettid(), .note = *note};
    struct buffer *passed = NULL;
    lock_acquire(&state.lock);
    if (state.token && clock_now() >= state.next_try) {
        stall.visit_checked = state.visit;
        stall.next = state.stalled;
        state.stalled = &stall;
        passed = try_to_pass();
        state.stalled = stall.next;
    }
    lock_release(&state.lock);
    send_on(passed);
}

bool deadlock_wants_a_look(struct stall *stall, const struct wait_note *note)
{
    if (!state.token)
        return false;
    transfers_complete(stall->what, EVERY_PE); /* they stay listed until someone asks */
    struct buffer *passed = NULL;
    lock_acquire(&state.lock);
    bool is_due = state.token && clock_now() >= state.next_try;
    bool is_new = is_due && stall->visit_seen != state.visit;
    if (is_new) {
        stall->visit_seen = state.visit;
    } else if (is_due) {
        stall->visit_checked = state.visit;
        stall->note = *note;
        passed = try_to_pass();
    }
    lock_release(&state.lock);
    if (is_new)
        wait_notify(); /* the other threads must look too */
    send_on(passed);
    return is_new;
}
