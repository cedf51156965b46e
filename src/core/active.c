#include "core/active.h"

#include "core/active_far.h"
#include "core/active_handler.h"
#include "core/active_host.h"
#include "core/message.h"

struct active_client active_client;
struct active_handler active_handlers[UINT8_MAX + 1];
THREAD_LOCAL struct active_thread active_thread;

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
    message_hook(NULL);
    active_far_close();
    active_host_close();
}

static bool progress_in_any_wait(bool thorough)
{
    bool moved = active_progress(thorough);
    if (active_client.progress && active_may_run() &&
        (active_client.threaded || active_thread.chosen))
        moved |= active_client.progress();
    return moved;
}

void active_start(const struct active_client *client)
{
    active_client = *client;
    active_thread.chosen = true;
    message_hook(progress_in_any_wait);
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
    if (UNLIKELY(!active_may_run() || !(active_thread.chosen || active_client.threaded)))
        return false;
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
