/* The split-phase barrier with names, from GASNet-1: a reduction that finds whether they agree. */
#include "api/gasnet/events.h"
#include "api/gasnet/teams.h"
#include "base/log.h"
#include "base/wait.h"
#include "coll/collective.h"
#include "coll/reduce_ops.h"
#include "progress/polling.h"

#define NO_NAME UINT64_MAX

/* The least of each over all ranks. */
struct votes {
    uint64_t name, inverse, agreed;
};

static struct {
    bool notified;
    struct votes votes, last;
    struct collective collective;
} barrier = {.last.name = NO_NAME};

static void notify(const char *routine, int name, int flags)
{
    struct team *team = require_team(routine, &primordial_team);
    require_unrestricted(routine);
    if (barrier.notified)
        log_fatal("%s: the last gasnet_barrier_notify has not been waited for", routine);
    bool named = !(flags & GASNET_BARRIERFLAG_ANONYMOUS);
    barrier.notified = true;
    barrier.votes =
        (struct votes){named ? (uint32_t)name : NO_NAME, named ? ~(uint32_t)name : NO_NAME,
                       !(flags & GASNET_BARRIERFLAG_MISMATCH)};
    struct reduction least = reduction_of(REDUCE_U64, REDUCE_MIN);
    am_hurry();
    collective_reduce_start(&barrier.collective, "gasnet_barrier", team, &barrier.votes,
                            &barrier.votes, sizeof(struct votes) / sizeof(uint64_t), &least);
}

static void require_notified(const char *routine)
{
    require_running(routine);
    require_unrestricted(routine);
    if (!barrier.notified)
        log_fatal("%s: no gasnet_barrier_notify came before it", routine);
    am_enter();
}

static int conclude(int name, int flags)
{
    const struct votes *votes = &barrier.votes;
    barrier.notified = false;
    barrier.last = *votes;
    bool differ = votes->name != NO_NAME &&
                  (votes->name != (uint32_t)~votes->inverse ||
                   (!(flags & GASNET_BARRIERFLAG_ANONYMOUS) && votes->name != (uint32_t)name));
    return differ || !votes->agreed || flags & GASNET_BARRIERFLAG_MISMATCH
               ? GASNET_ERR_BARRIER_MISMATCH
               : GASNET_OK;
}

void gasnet_barrier_notify(int name, int flags)
{
    notify(__func__, name, flags);
}

int gasnet_barrier_wait(int name, int flags)
{
    require_notified(__func__);
    schedule_end(&barrier.collective);
    return conclude(name, flags);
}

int gasnet_barrier_try(int name, int flags)
{
    require_notified(__func__);
    polling_in(__func__);
    if (!schedule_test(&barrier.collective))
        return GASNET_ERR_NOT_READY;
    wait_note_work();
    return conclude(name, flags);
}

int gasnet_barrier(int name, int flags)
{
    notify(__func__, name, flags);
    return gasnet_barrier_wait(name, flags);
}

int gasnet_barrier_result(int *name)
{
    if (barrier.notified)
        log_fatal("%s: called between a notify and its wait", __func__);
    if (name && barrier.last.name != NO_NAME)
        *name = (int)(uint32_t)barrier.last.name;
    return barrier.last.name == NO_NAME;
}
