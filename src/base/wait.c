#include "base/wait.h"

#include <sched.h>

#include "base/clock.h"
#include "base/cpu.h"
#include "base/log.h"
#include "base/settings.h"
#include "base/stats.h"
#include "base/text.h"
#include "base/wait_board.h"

#define SPINS 256
#define YIELD_TIME (2 * MILLISECOND)
#define LONGEST_SLEEP (250 * MILLISECOND)
#define LONGEST_SLEEP_ON_MEMORY (5 * MILLISECOND)
#define NOTE_INTERVAL (20 * MILLISECOND)
#define LAUNCHER_INTERVAL (100 * MILLISECOND)
#define POLLS_PER_POST 256

THREAD_LOCAL unsigned wait_works;

static struct wait_hooks hooks;
static atomic_bool sleeps_at_once;
static atomic_uint spin_limit;

/* What this thread last put on the board. */
static THREAD_LOCAL struct {
    const char *what;
    uint64_t since, noted_at;
    bool polling;
} posted;

void wait_attach(const struct wait_hooks *job_hooks)
{
    hooks = *job_hooks;
    spin_limit = hooks.oversubscribed || sleeps_at_once ? 0 : SPINS;
    board_set_started(true);
}

void wait_set_mode(enum wait_mode mode)
{
    atomic_store_explicit(&sleeps_at_once, mode == WAIT_SLEEP, memory_order_relaxed);
    spin_limit = hooks.oversubscribed || sleeps_at_once ? 0 : SPINS;
}

void wait_notify(void)
{
    event_count_notify(hooks.event);
}

static NOINLINE void post_polling(const char *routine)
{
    if (posted.polling && posted.what == routine)
        return;
    if (!posted.polling)
        posted.since = clock_now();
    posted.polling = true;
    posted.what = routine;
    board_post(routine, POST_POLLING, posted.since, NULL);
}

void wait_show_polling(const char *routine)
{
    struct board_slot *slot = board_slot();
    if (!slot)
        return;
    board_beat(slot);
    post_polling(routine);
}

bool wait_poll_in(const char *routine)
{
    struct board_slot *slot = board_slot();
    if (slot && UNLIKELY(board_beat(slot) % POLLS_PER_POST == 0 || !posted.polling))
        post_polling(routine);
    bool moved = hooks.progress(false);
    if (!moved && hooks.oversubscribed)
        sched_yield();
    return moved;
}

struct wait_note wait_note_of(const struct waiter *waiter)
{
    struct wait_note note = {0};
    wait_note_pe(&note, waiter->whom - 1);
    if (waiter->explain)
        waiter->explain(waiter->subject, &note);
    return note;
}

/* A wait gets its note only once it has lasted, since on a crowded host every wait comes here. */
static struct board_slot *post_waiting(struct waiter *waiter, uint64_t now)
{
    struct board_slot *slot = board_slot();
    if (!slot)
        return NULL;
    board_beat(slot);
    if (!waiter->since)
        waiter->since = now;
    bool fresh = posted.polling || posted.since != waiter->since;
    if (fresh) {
        posted.polling = false;
        posted.since = waiter->since;
        posted.noted_at = 0;
    }
    if (now - waiter->since >= YIELD_TIME && now - posted.noted_at >= NOTE_INTERVAL) {
        struct wait_note note = wait_note_of(waiter);
        posted.noted_at = now;
        board_post(waiter->what, POST_WAITING, waiter->since, &note);
    } else if (fresh) {
        board_post(waiter->what, POST_WAITING, waiter->since, NULL);
    }
    return slot;
}

static void watch_launcher(uint64_t now)
{
    static THREAD_LOCAL uint64_t looked_at;
    if (now - looked_at < LAUNCHER_INTERVAL)
        return;
    looked_at = now;
    hooks.require_launcher();
}

NOINLINE void wait_show_busy(struct waiter *waiter)
{
    uint64_t now = clock_now();
    watch_launcher(now);
    post_waiting(waiter, now);
}

uint64_t wait_patience(void)
{
    return setting_duration(SETTING_WAIT_WARNING);
}

void wait_warn(const char *doing, const char *routine, const struct wait_note *note)
{
    struct text whom = {0};
    for (size_t i = 0; i < note->n_pes; i++)
        text_add(&whom, "%s%d",
                 i                 ? ", "
                 : note->n_pes > 1 ? ", for PEs "
                                   : ", for PE ",
                 note->pes[i]);
    log_line("warning: still %s %s after %.9g s%s%s%s%s%s", doing, routine,
             (double)wait_patience() / SECOND, whom.chars, *note->object ? "; " : "", note->object,
             *note->state ? "; " : "", note->state);
}

static void warn_if_stalled(struct waiter *waiter, uint64_t now)
{
    uint64_t patience = wait_patience();
    if (waiter->warned || !patience || now - waiter->worked_at < patience)
        return;
    waiter->warned = true;
    struct wait_note note = wait_note_of(waiter);
    wait_warn("waiting in", waiter->what, &note);
}

/* A thread that yields to one that computes loses a whole time slice, while one that sleeps is
 * woken at once. So after such a yield, waits go straight to sleep for a while. */
static THREAD_LOCAL uint64_t no_yield_until;

static THREAD_LOCAL long sleeps;

long wait_count_sleeps(void)
{
    return sleeps;
}

static NOINLINE void rest(struct waiter *waiter)
{
    uint64_t now = clock_now();
    if (!waiter->idle_since)
        waiter->idle_since = now;
    waiter->idle_ns = now - waiter->idle_since;
    if (!waiter->worked_at || waiter->works != wait_works)
        waiter->worked_at = now;
    waiter->works = wait_works;
    watch_launcher(now);
    struct board_slot *slot = post_waiting(waiter, now);
    board_set_resting(slot, true);

    if (waiter->idle_ns < YIELD_TIME && now >= no_yield_until && !sleeps_at_once) {
        sched_yield();
        uint64_t lost = clock_now() - now;
        if (lost > MILLISECOND)
            no_yield_until = now + 8 * size_min(lost, 4 * MILLISECOND);
    } else if (!waiter->ticket) {
        waiter->ticket =
            event_count_prepare_wait(hooks.event); /* the caller looks once more before we sleep */
    } else {
        /* A small share of the wait so far adds little to it. PEs may wait in a chain, where the
         * delays add up, so the share falls with their number or each round would be slower. */
        uint64_t short_sleep =
            size_min(waiter->idle_ns / size_max(8, hooks.n_local), LONGEST_SLEEP_ON_MEMORY);
        warn_if_stalled(waiter, now);
        hooks.before_sleep();
        sleeps++;
        event_count_wait(hooks.event, waiter->ticket,
                         waiter->on_memory ? short_sleep : LONGEST_SLEEP);
        waiter->ticket = 0;
    }
    board_set_resting(slot, false);
}

ALWAYS_INLINE void step(struct waiter *waiter)
{
    if (hooks.progress(waiter->ticket != 0)) {
        wait_rouse(waiter);
    } else if (waiter->spins < atomic_load_explicit(&spin_limit, memory_order_relaxed)) {
        waiter->spins++;
        cpu_relax();
    } else {
        rest(waiter);
    }
}

/* Nothing marks a wait's end, so each step counts the time since the last. */
static NOINLINE void timed_step(struct waiter *waiter)
{
    static THREAD_LOCAL uint64_t counted_until; /* a wait inside this one has counted its own */
    uint64_t start = waiter->timed_until ? waiter->timed_until : clock_now();
    step(waiter);
    waiter->timed_until = clock_now();
    stats_waiting(waiter->what, waiter->timed_until - size_max(start, counted_until));
    counted_until = waiter->timed_until;
}

void wait_step(struct waiter *waiter)
{
    if (UNLIKELY(stats_on))
        timed_step(waiter);
    else
        step(waiter);
}
