/* Waiting or polling for a collective, and noticing that it can never end. */
#include "coll/schedule.h"
#include "progress/peer_wait.h"

#define TESTS_PER_CLOCK_READ 16

void schedule_end(struct collective *collective)
{
    struct vigil vigil = {.waiter = {.what = collective->routine,
                                     .explain = schedule_explain,
                                     .subject = collective}};
    while (!schedule_release(collective))
        if (vigil_step(&vigil))
            schedule_probe(collective);
    vigil_end(&vigil);
}

static void require_partners(const struct collective *collective)
{
    struct wait_note before = {0};
    schedule_explain(collective, &before);
    for (unsigned i = 0; i < before.n_pes; i++) {
        if (!vigil_has_lost(before.pes[i]))
            continue;
        struct wait_note after = {0}; /* its last message may have come meanwhile */
        schedule_explain(collective, &after);
        for (unsigned j = 0; j < after.n_pes; j++)
            if (after.pes[j] == before.pes[i])
                vigil_fail(collective->routine, &after, after.pes[j]);
    }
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
    if (now - collective->checked_at < VIGIL_PATIENCE)
        return false;
    collective->checked_at = now;
    if (!collective->probed)
        schedule_probe(collective);
    collective->probed = true;
    require_partners(collective);
    return false;
}
