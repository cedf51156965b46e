/* The split-phase barrier with names, from GASNet-1: a reduction that finds whether they agree. */
#include "api/gasnet/teams.h"
#include "base/log.h"
#include "coll/collective.h"
#include "progress/polling.h"
#include "progress/wait.h"

#define NO_NAME UINT64_MAX

struct barrier_values {
    struct min_max name;     /* {NO_NAME, 0} from a rank that gives none */
    struct min_max mismatch; /* 1 from a rank that forces one */
};

static struct {
    bool notified;
    struct barrier_values values;
    uint64_t last_name;
    struct collective collective;
} barrier = {.last_name = NO_NAME};

static void notify(const char *routine, int name, int flags)
{
    struct team *team = require_team(routine, &primordial_team);
    require_unrestricted(routine);
    if (barrier.notified)
        log_fatal("%s: the last gasnet_barrier_notify has not been waited for", routine);
    bool named = !(flags & GASNET_BARRIERFLAG_ANONYMOUS);
    barrier.notified = true;
    barrier.values.name = named ? min_max_of((uint32_t)name) : (struct min_max){NO_NAME, 0};
    barrier.values.mismatch = min_max_of((flags & GASNET_BARRIERFLAG_MISMATCH) != 0);
    struct reduction min_max = reduction_min_max();
    am_net_flush();
    coll_allreduce_start(&barrier.collective, "gasnet_barrier", team, &barrier.values,
                         &barrier.values, sizeof(struct barrier_values) / sizeof(struct min_max),
                         &min_max);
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
    struct min_max names = barrier.values.name;
    barrier.notified = false;
    barrier.last_name = names.min;
    bool differ = names.min != NO_NAME &&
                  (names.min != names.max ||
                   (!(flags & GASNET_BARRIERFLAG_ANONYMOUS) && names.min != (uint32_t)name));
    return differ || barrier.values.mismatch.max || flags & GASNET_BARRIERFLAG_MISMATCH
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
    schedule_wait(&barrier.collective);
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
    if (name && barrier.last_name != NO_NAME)
        *name = (int)(uint32_t)barrier.last_name;
    return barrier.last_name == NO_NAME;
}
