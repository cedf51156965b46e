#include "base/wait.h"

#include <sched.h>

#include "base/clock.h"
#include "base/cpu.h"
#include "base/log.h"
#include "base/settings.h"

#define SPINS 256
#define YIELD_TIME (2 * MILLISECOND)
#define LONGEST_SLEEP (250 * MILLISECOND)
#define LONGEST_SLEEP_ON_MEMORY (5 * MILLISECOND)

static struct wait_hooks hooks;
static atomic_bool sleeps_at_once;

void wait_attach(const struct wait_hooks *job_hooks)
{
    hooks = *job_hooks;
}

void wait_set_mode(enum wait_mode mode)
{
    atomic_store_explicit(&sleeps_at_once, mode == WAIT_SLEEP, memory_order_relaxed);
}

void wait_notify(void)
{
    bell_ring(hooks.bell);
}

void wait_poll(void)
{
    if (!hooks.progress(false) && hooks.crowded)
        sched_yield();
}

static void warn_if_stalled(struct waiter *waiter)
{
    uint64_t seconds = setting_number(SETTING_WAIT_WARNING);
    if (waiter->warned || seconds == 0 || waiter->idle_ns / SECOND < seconds)
        return;
    waiter->warned = true;
    log_line("warning: still waiting in %s after %llu s", waiter->what,
             (unsigned long long)seconds);
}

/* A thread that yields to one that computes loses a whole time slice, while one that sleeps is
 * woken at once. So after such a yield, waits go straight to sleep for a while. */
static THREAD_LOCAL uint64_t no_yield_until;

static NOINLINE void rest(struct waiter *waiter)
{
    uint64_t now = clock_now();
    if (!waiter->idle_since)
        waiter->idle_since = now;
    waiter->idle_ns = now - waiter->idle_since;

    if (waiter->idle_ns < YIELD_TIME && now >= no_yield_until && !sleeps_at_once) {
        sched_yield();
        uint64_t lost = clock_now() - now;
        if (lost > MILLISECOND)
            no_yield_until = now + 8 * size_min(lost, 4 * MILLISECOND);
    } else if (!waiter->ticket) {
        waiter->ticket = bell_arm(hooks.bell); /* the caller looks once more before we sleep */
    } else {
        /* A small share of the wait so far adds little to it. PEs may wait in a chain, where the
         * delays add up, so the share falls with their number or each round would be slower. */
        uint64_t short_sleep =
            size_min(waiter->idle_ns / size_max(8, hooks.n_mates), LONGEST_SLEEP_ON_MEMORY);
        warn_if_stalled(waiter);
        hooks.before_sleep();
        bell_sleep(hooks.bell, waiter->ticket, waiter->on_memory ? short_sleep : LONGEST_SLEEP);
        waiter->ticket = 0;
    }
}

void wait_step(struct waiter *waiter)
{
    if (hooks.progress(waiter->ticket != 0)) {
        wait_restart(waiter);
    } else if (waiter->spins < SPINS && !hooks.crowded && !sleeps_at_once) {
        waiter->spins++;
        cpu_relax();
    } else {
        rest(waiter);
    }
}
