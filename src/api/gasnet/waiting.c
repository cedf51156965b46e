/* Polling, blocking on a condition, and a sender's waits for room. */
#include "api/gasnet/send.h"
#include "progress/polling.h"
#include "progress/wait.h"

/* Early in GASNET_BLOCKUNTIL, most steps poll only active messages, and most of those only the last
 * sender, who is the likeliest to answer. */
#define EARLY_SPINS 16
#define STEPS_PER_FULL_POLL 16
#define STEPS_PER_SCAN 4 /* of all senders; the second step is the first such */

static THREAD_LOCAL struct {
    struct wait wait;
    unsigned steps;
} blocking;

static void enter(const char *routine)
{
    require_running(routine);
    require_unrestricted(routine);
    am_enter();
}

int gasnet_AMPoll(void)
{
    if (!client_is_running())
        return report_error(GASNET_ERR_NOT_INIT, "%s: called before gex_Client_Init", __func__);
    enter(__func__);
    polling_in(__func__);
    return GASNET_OK;
}

int poll_for_sender(void)
{
    static THREAD_LOCAL unsigned polls;
    am_enter();
    wait_note_work();
    if (++polls % 32 == 0) /* between hosts, a full poll costs a system call */
        progress_poll(false);
    else
        am_progress(false);
    return 0;
}

int gasnet_set_waitmode(int mode)
{
    if (mode != GASNET_WAIT_SPIN && mode != GASNET_WAIT_BLOCK && mode != GASNET_WAIT_SPINBLOCK)
        return report_error(GASNET_ERR_BAD_ARG, "%s: %d is not a wait mode", __func__, mode);
    wait_set_mode(mode == GASNET_WAIT_BLOCK ? WAIT_SLEEP : WAIT_ADAPTIVE);
    return GASNET_OK;
}

void gex_impl_wait_begin(void)
{
    enter("GASNET_BLOCKUNTIL");
    am_net_flush();
    blocking.steps = 0;
    blocking.wait = wait_begin("GASNET_BLOCKUNTIL", WAIT_ON_MEMORY, WAIT_NO_PE);
}

void gex_impl_wait_step(void)
{
    struct wait *wait = &blocking.wait;
    bool early = wait->spins < EARLY_SPINS && !wait->idle_since && !topology()->oversubscribed;
    if (UNLIKELY(wait->idle_since))
        progress_note_idle();
    if (!early || ++blocking.steps % STEPS_PER_FULL_POLL == 0)
        wait_poll(wait);
    else if (blocking.steps % STEPS_PER_SCAN == 2 ? am_progress(false) : am_shm_poll_last_sender())
        wait_restart(wait);
}

struct am_record *wait_for_ring(const char *routine, struct am_local_pe *local_pe, size_t length)
{
    struct wait wait = wait_begin(routine, 0, local_pe->pe);
    struct am_record *record;
    am_enter();
    do
        wait_poll(&wait);
    while (!(record = am_shm_stage_request(local_pe, length, true)));
    wait_end(&wait);
    return record;
}

void wait_for_window(const char *routine, int pe)
{
    struct wait wait = wait_begin(routine, 0, pe);
    am_enter();
    while (!am_net_has_room(pe))
        wait_poll(&wait);
    wait_end(&wait);
}
