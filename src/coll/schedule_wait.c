/* Waiting or polling for a collective, and noticing that it can never end. */
#include "coll/schedule.h"
#include "progress/wait.h"

#define TESTS_PER_CLOCK_READ 16

static struct wait wait_for(const struct collective *collective)
{
    return wait_begin_described(collective->routine, WAIT_ON_PEER, schedule_explain, collective);
}

void schedule_wait(struct collective *collective)
{
    struct wait wait = wait_for(collective);
    while (!schedule_release(collective))
        if (wait_poll(&wait))
            schedule_probe(collective);
    wait_end(&wait);
}

bool schedule_test(struct collective *collective)
{
    if (schedule_release(collective))
        return true;
    if (++collective->tests % TESTS_PER_CLOCK_READ)
        return false;
    uint64_t now = clock_now();
    if (!collective->checked_at)
        collective->checked_at = now;
    if (now - collective->checked_at < WAIT_STALL_TIME)
        return false;
    collective->checked_at = now;
    if (!collective->probed)
        schedule_probe(collective);
    collective->probed = true;
    struct wait wait = wait_for(collective);
    wait_require_peers(&wait);
    return false;
}
