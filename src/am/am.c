#include "am/am.h"

#include "am/handler.h"
#include "am/net.h"
#include "am/shm.h"
#include "progress/deadlock.h"
#include "progress/message.h"

struct am_client am_client;
struct am_handler am_handlers[UINT8_MAX + 1];
THREAD_LOCAL struct am_thread am_thread;
const struct am_thread *_Atomic am_user;
static struct lock handing_over;

/* Set before the barrier that lets other PEs send; a progress thread may read it. */
static struct {
    _Atomic uintptr_t base;
    atomic_size_t size;
} exposed;

void am_open(void)
{
    am_shm_open();
    am_net_open();
}

void am_close(void)
{
    am_stop();
    am_net_close();
    am_shm_close();
}

static bool run_all(bool may_block)
{
    bool moved = am_progress(may_block);
    return (am_client.progress && am_client.progress()) || moved;
}

static bool progress_in_any_wait(bool may_block)
{
    if (!am_may_run())
        return false;
    if (am_client.threaded)
        return run_all(may_block);
    if (am_user != &am_thread)
        return false;
    lock_acquire(&handing_over);
    bool moved = am_user == &am_thread && run_all(may_block);
    lock_release(&handing_over);
    return moved;
}

void am_change_user(void)
{
    lock_acquire(&handing_over);
    am_user = &am_thread;
    lock_release(&handing_over);
}

void am_start(const struct am_client *client)
{
    am_client = *client;
    am_user = &am_thread;
    deadlock_expect_handlers();
    message_hook(progress_in_any_wait);
}

void am_stop(void)
{
    message_hook(NULL);
}

void am_expose(void *base, size_t size)
{
    exposed.base = (uintptr_t)base;
    exposed.size = size;
}

bool am_is_exposed(const void *address, size_t size)
{
    size_t offset = (uintptr_t)address - exposed.base, whole = exposed.size;
    return offset <= whole && size <= whole - offset;
}

bool am_progress(bool may_block)
{
    job_in_handler = true;
    bool moved = am_shm_progress(may_block);
    if (topology()->n_hosts > 1)
        moved |= am_net_progress(may_block);
    job_in_handler = false;
    return moved;
}

void am_hurry(void)
{
    if (topology()->n_hosts > 1)
        am_net_hurry();
}
