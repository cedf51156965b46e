#include "am/am.h"

#include "am/shm.h"

const void *_Atomic am_owner;
static struct lock owner_lock; /* held while the owner runs handlers in another interface's wait */

bool am_progress(bool may_block)
{
    progress_set_in_handler(true);
    bool moved = am_shm_progress(may_block);
    if (topology()->n_hosts > 1)
        moved |= am_net_progress(may_block);
    progress_set_in_handler(false);
    return moved;
}

static bool run_handlers_and_client(bool may_block)
{
    bool moved = am_progress(may_block);
    return (am_client.progress && am_client.progress()) || moved;
}

static bool poll_source(bool may_block)
{
    if (!am_may_run())
        return false;
    if (am_is_threaded())
        return run_handlers_and_client(may_block);
    if (!am_is_owner())
        return false;
    lock_acquire(&owner_lock);
    bool moved = am_is_owner() && run_handlers_and_client(may_block);
    lock_release(&owner_lock);
    return moved;
}

static const struct progress_source source = {.poll = poll_source, .runs_handlers = true};

void am_become_owner(void)
{
    lock_acquire(&owner_lock);
    atomic_store_explicit(&am_owner, am_thread_id(), memory_order_relaxed);
    lock_release(&owner_lock);
}

void am_start(const struct am_client *client)
{
    am_client = *client;
    am_become_owner();
    progress_add_source(&source);
}

void am_stop(void)
{
    progress_remove_source(&source);
}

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
