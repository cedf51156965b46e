#include "progress/wait.h"

#include <sched.h>
#include <stdlib.h>

#include "base/cpu.h"
#include "base/log.h"
#include "base/settings.h"
#include "base/stats.h"
#include "base/yield.h"
#include "launch/launch.h"
#include "progress/deadlock.h"
#include "progress/peer_state.h"
#include "progress/progress.h"
#include "transport/topology.h"

#define SPINS 256
#define YIELD_TIME (2 * MILLISECOND)
#define LONG_IDLE_TIME MILLISECOND
#define LONGEST_SLEEP (250 * MILLISECOND)
#define LONGEST_SLEEP_ON_MEMORY (5 * MILLISECOND)
#define DESCRIBE_INTERVAL (20 * MILLISECOND)
#define LAUNCHER_INTERVAL (100 * MILLISECOND)
#define TESTS_PER_ENTRY 256
#define POLLS_PER_STALL_CHECK 1024

/* Relaxed: a stale value changes only how a wait passes its time. */
static atomic_bool sleeps_at_once;
static atomic_uint spin_limit;

/* What this thread last published in the wait-state table. */
static THREAD_LOCAL struct {
    const char *routine;
    uint64_t since, described_at;
    bool polling;
} published;

static THREAD_LOCAL long sleeps;

void wait_choose_spin_limit(void)
{
    bool spins =
        !topology()->oversubscribed && !atomic_load_explicit(&sleeps_at_once, memory_order_relaxed);
    atomic_store_explicit(&spin_limit, spins ? SPINS : 0, memory_order_relaxed);
}

void wait_set_mode(enum wait_mode mode)
{
    atomic_store_explicit(&sleeps_at_once, mode == WAIT_SLEEP, memory_order_relaxed);
    wait_choose_spin_limit();
}

void wait_notify(void)
{
    event_count_notify(shm_event_count());
}

long wait_count_sleeps(void)
{
    return sleeps;
}

struct wait_description wait_describe(const struct wait *wait)
{
    struct wait_description description = wait_description_of(wait->routine);
    wait_description_add_pe(&description, wait->pe);
    if (wait->describe)
        wait->describe(wait->subject, &description);
    return description;
}

static NOINLINE void publish_polling(struct wait_slot *slot, const char *routine)
{
    if (published.polling && published.routine == routine)
        return;
    if (!published.polling)
        published.since = clock_now();
    published.polling = true;
    published.routine = routine;
    wait_slot_publish(
        slot, &(struct wait_entry){published.since, ENTRY_POLLING, wait_description_of(routine)});
}

void wait_publish_polling(const char *routine)
{
    struct wait_slot *slot = wait_slot();
    if (!slot)
        return;
    wait_slot_heartbeat(slot);
    publish_polling(slot, routine);
}

bool wait_poll_for_test(const char *routine)
{
    struct wait_slot *slot = wait_slot();
    if (slot && UNLIKELY(wait_slot_heartbeat(slot) % TESTS_PER_ENTRY == 0 || !published.polling))
        publish_polling(slot, routine);
    bool moved = progress_poll(false);
    if (!moved && topology()->oversubscribed)
        sched_yield();
    return moved;
}

/* On an oversubscribed host every wait comes here, so it is fully described only once it lasts. */
static void publish_waiting(struct wait *wait, uint64_t now)
{
    struct wait_slot *slot = wait_slot();
    if (!slot)
        return;
    wait_slot_heartbeat(slot);
    if (!wait->since)
        wait->since = now;
    bool is_new = published.polling || published.since != wait->since;
    if (is_new) {
        published.polling = false;
        published.since = wait->since;
        published.described_at = 0;
    }
    bool in_full =
        now - wait->since >= YIELD_TIME && now - published.described_at >= DESCRIBE_INTERVAL;
    if (in_full)
        published.described_at = now;
    if (in_full || is_new)
        wait_slot_publish(slot, &(struct wait_entry){wait->since, ENTRY_WAITING,
                                                     in_full ? wait_describe(wait)
                                                             : wait_description_of(wait->routine)});
}

static void require_launcher(uint64_t now)
{
    static THREAD_LOCAL uint64_t checked_at;
    if (now - checked_at < LAUNCHER_INTERVAL)
        return;
    checked_at = now;
    launch_require();
}

NOINLINE void wait_publish_busy(struct wait *wait)
{
    uint64_t now = clock_now();
    require_launcher(now);
    publish_waiting(wait, now);
}

static void warn_if_due(struct wait *wait, uint64_t now)
{
    uint64_t limit = setting_duration(SETTING_WAIT_WARNING);
    if (wait->warned || !limit || now - wait->worked_at < limit)
        return;
    wait->warned = true;
    struct wait_description description = wait_describe(wait);
    wait_warn("waiting in", &description, limit);
}

/* A wait on memory sleeps for a small share of its time so far, which adds little to it. PEs may
 * wait in a chain, where those delays add up, so the share falls with their number. */
static uint64_t sleep_time(const struct wait *wait, uint64_t idle_ns)
{
    if (!(wait->flags & WAIT_ON_MEMORY))
        return LONGEST_SLEEP;
    return size_min(idle_ns / size_max(8, (size_t)topology()->n_local), LONGEST_SLEEP_ON_MEMORY);
}

/* Yields, prepares to sleep, or sleeps. The caller tests its condition between the last two. */
static NOINLINE void back_off(struct wait *wait)
{
    uint64_t now = clock_now();
    if (!wait->idle_since)
        wait->idle_since = now;
    uint64_t idle_ns = now - wait->idle_since;
    wait->is_long_idle = idle_ns > LONG_IDLE_TIME;
    if (!wait->worked_at || wait->work != wait_work_count())
        wait->worked_at = now;
    wait->work = wait_work_count();
    require_launcher(now);
    publish_waiting(wait, now);

    wait_slot_set_off_core(true);
    if (idle_ns < YIELD_TIME && !atomic_load_explicit(&sleeps_at_once, memory_order_relaxed) &&
        yield_try(now, NULL)) {
        /* that was this poll's pause */
    } else if (!wait->key) {
        wait->key = event_count_prepare_wait(shm_event_count());
    } else {
        warn_if_due(wait, now);
        progress_before_sleep();
        sleeps++;
        event_count_wait(shm_event_count(), wait->key, sleep_time(wait, idle_ns));
        wait->key = 0;
    }
    wait_slot_set_off_core(false);
}

ALWAYS_INLINE void untimed_step(struct wait *wait)
{
    /* The last poll before a sleep must not skip a busy transport: a message already there would
     * not wake us. */
    if (progress_poll(wait->key != 0)) {
        wait_reset_backoff(wait);
    } else if (wait->spins < atomic_load_explicit(&spin_limit, memory_order_relaxed)) {
        wait->spins++;
        cpu_relax();
    } else {
        back_off(wait);
    }
}

/* Each step adds the time since the step before to the report, so that wait_end need not. */
static NOINLINE void timed_step(struct wait *wait)
{
    static THREAD_LOCAL uint64_t counted_until; /* a wait inside this one has counted its own */
    uint64_t start = wait->timed_until ? wait->timed_until : clock_now();
    untimed_step(wait);
    wait->timed_until = clock_now();
    stats_waiting(wait->routine, wait->timed_until - size_max(start, counted_until));
    counted_until = wait->timed_until;
}

ALWAYS_INLINE void step(struct wait *wait)
{
    if (stats_enabled())
        timed_step(wait);
    else
        untimed_step(wait);
}

void wait_require_peers(const struct wait *wait)
{
    int finalized_pe = WAIT_NO_PE;
    struct wait_description description = wait_describe(wait);
    if (!peer_state_poll(&description, &finalized_pe))
        return;
    description = wait_describe(wait); /* that PE's last message may have come since */
    peer_state_poll(&description, &finalized_pe);
}

/* Hang detection for a stalled wait. True if the caller is to test its condition again first. */
static bool needs_retest(struct wait *wait)
{
    struct wait_description description = wait_describe(wait);
    return peer_state_poll(&description, &wait->stalled->finalized_pe) ||
           deadlock_poll(wait->stalled, &description);
}

static void stall(struct wait *wait)
{
    wait->stalled = must_calloc(1, sizeof *wait->stalled);
    wait->stalled->on_memory = wait->flags & WAIT_ON_MEMORY;
    wait->stalled->on_user_word = wait->flags & WAIT_ON_USER_WORD;
    wait->stalled->finalized_pe = WAIT_NO_PE;
    deadlock_enter(wait->stalled);
}

void wait_unstall(struct wait *wait)
{
    deadlock_leave(wait->stalled);
    free(wait->stalled);
    wait->stalled = NULL;
}

static NOINLINE bool poll_for_slow_peer(struct wait *wait)
{
    if (wait->idle_since)
        progress_note_idle();
    if (!wait->stalled) {
        uint64_t now = clock_now();
        if (!wait->stalls_at)
            wait->stalls_at = now + WAIT_STALL_TIME;
        if (now >= wait->stalls_at) {
            stall(wait);
            return true;
        }
    }
    if (!wait->stalled || !needs_retest(wait))
        step(wait);
    return false;
}

bool wait_poll(struct wait *wait)
{
    /* The poll count catches a wait that never backs off, because other PEs' messages keep
     * arriving. */
    if ((wait->flags & WAIT_ON_PEER) && UNLIKELY(wait->is_long_idle || wait->key || wait->stalled ||
                                                 ++wait->polls % POLLS_PER_STALL_CHECK == 0))
        return poll_for_slow_peer(wait);
    step(wait);
    return false;
}
