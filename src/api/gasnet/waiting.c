/* Polling, blocking on a condition, and a sender's waits for room. */
#include "api/gasnet/send.h"
#include "base/wait.h"
#include "job/exit_flush.h"
#include "progress/message.h"
#include "progress/polling.h"

/* Looks at active messages alone for each turn of the whole progress loop, early in a wait. */
#define QUICK_LOOKS 16
#define QUICK_SPINS 16

static THREAD_LOCAL struct {
    struct waiter waiter;
    unsigned looks;
} blocking;

static void enter(const char *routine)
{
    require_running(routine);
    require_unrestricted(routine);
    am_enter();
}

int gasnet_AMPoll(void)
{
    if (!the_client.running)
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
    if (++polls % 32 == 0) /* between hosts, a turn costs a system call */
        message_progress(false);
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
    am_hurry();
    blocking.looks = 0;
    blocking.waiter = (struct waiter){.what = "GASNET_BLOCKUNTIL", .on_memory = true};
}

void gex_impl_wait_step(void)
{
    struct waiter *waiter = &blocking.waiter;
    bool early = waiter->spins < QUICK_SPINS && !waiter->idle_since && !topology()->oversubscribed;
    if (UNLIKELY(waiter->idle_since))
        farewell_note_idle();
    if (!early || ++blocking.looks % QUICK_LOOKS == 0)
        wait_step(waiter);
    else if (blocking.looks % 4 != 2 ? am_linger() : am_progress(false))
        wait_restart(waiter);
}

struct am_record *wait_for_ring(const char *routine, struct am_local_pe *local_pe, size_t length)
{
    struct waiter waiter = {.what = routine, .whom = WAIT_FOR_PE(local_pe->pe)};
    struct am_record *record;
    am_enter();
    do
        wait_step(&waiter);
    while (!(record = am_shm_stage_request(local_pe, length, true)));
    return record;
}

void wait_for_window(const char *routine, int pe)
{
    struct waiter waiter = {.what = routine, .whom = WAIT_FOR_PE(pe)};
    am_enter();
    while (!am_net_has_room(pe))
        wait_step(&waiter);
}
