#include "am/am.h"

#include "am/handler.h"
#include "am/net.h"
#include "am/shm.h"
#include "progress/deadlock.h"
#include "progress/message.h"

struct active_client active_client;
struct active_handler active_handlers[UINT8_MAX + 1];
THREAD_LOCAL struct active_thread active_thread;
const struct active_thread *_Atomic active_user;
static struct lock handing_over;

/* Set before the barrier that lets other PEs send; a progress thread may read it. */
static struct {
    _Atomic uintptr_t base;
    atomic_size_t size;
} exposed;

void active_open(void)
{
    active_host_open();
    active_far_open();
}

void active_close(void)
{
    active_stop();
    active_far_close();
    active_host_close();
}

static bool run_all(bool thorough)
{
    bool moved = active_progress(thorough);
    return (active_client.progress && active_client.progress()) || moved;
}

static bool progress_in_any_wait(bool thorough)
{
    if (!active_may_run())
        return false;
    if (active_client.threaded)
        return run_all(thorough);
    if (active_user != &active_thread)
        return false;
    lock_acquire(&handing_over);
    bool moved = active_user == &active_thread && run_all(thorough);
    lock_release(&handing_over);
    return moved;
}

void active_change_user(void)
{
    lock_acquire(&handing_over);
    active_user = &active_thread;
    lock_release(&handing_over);
}

void active_start(const struct active_client *client)
{
    active_client = *client;
    active_user = &active_thread;
    deadlock_expect_handlers();
    message_hook(progress_in_any_wait);
}

void active_stop(void)
{
    message_hook(NULL);
}

void active_expose(void *base, size_t size)
{
    exposed.base = (uintptr_t)base;
    exposed.size = size;
}

bool active_is_exposed(const void *address, size_t size)
{
    size_t offset = (uintptr_t)address - exposed.base, whole = exposed.size;
    return offset <= whole && size <= whole - offset;
}

bool active_progress(bool thorough)
{
    job_in_handler = true;
    bool moved = active_host_progress(thorough);
    if (hosts.count > 1)
        moved |= active_far_progress(thorough);
    job_in_handler = false;
    return moved;
}

void active_hurry(void)
{
    if (hosts.count > 1)
        active_far_hurry();
}
