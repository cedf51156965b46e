#include "core/gate.h"

#include <sys/mman.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/wait.h"
#include "core/message.h"
#include "core/schedule.h"
#include "core/session.h"
#include "transport/hosts.h"
#include "transport/mates.h"
#include "transport/transport.h"

/* Each PE reads every flag, so past this the O(log P) schedule wins. */
#define MOST_PES 16
#define PART ((size_t)64 << 10)

/* Holds passes << 32 | the team's sequence number. A PE can be one pass ahead of another, so two
 * flags take turns. */
struct flag {
    alignas(CACHE_LINE) _Atomic uint64_t word;
};

static struct {
    char *memory;
    size_t size;
    uint32_t passes;
} gate;

void gate_open(void)
{
    gate.size = PART * (size_t)hosts.n_pes;
    gate.passes = 0;
    if (hosts.count == 1 && hosts.n_pes <= MOST_PES)
        gate.memory = mates_map("peal-gate", &gate.size, PART);
}

void gate_close(void)
{
    if (gate.memory)
        munmap(gate.memory, gate.size);
    gate.memory = NULL;
}

static _Atomic uint64_t *flag_of(int pe)
{
    return &((struct flag *)gate.memory)[2 * pe + (int)(gate.passes % 2)].word;
}

/* The first PE from `pe` on that has not come, or the job's size. */
static int first_missing(const char *routine, int pe, uint64_t mine)
{
    for (; pe < hosts.n_pes; pe++) {
        uint64_t theirs = *flag_of(pe);
        if (theirs >> 32 != mine >> 32)
            break;
        if (theirs != mine)
            log_fatal("%s: PE %d has made different collective calls before this barrier", routine,
                      pe);
    }
    return pe;
}

bool gate_pass(const char *routine)
{
    if (!gate.memory)
        return false;
    sessions_drain();
    message_show_order();
    struct team *world = team_world();
    uint32_t sequence = world->sequence++;
    uint64_t mine = (uint64_t)++gate.passes << 32 | sequence;
    /* Sequentially consistent, as the loads are: the last to come sees that all have. */
    *flag_of(hosts.pe) = mine;
    int missing = first_missing(routine, 0, mine);
    for (int pe = 0; missing == hosts.n_pes && pe < hosts.n_pes; pe++)
        if (pe != hosts.pe)
            shm_wake_mate(pe);
    struct waiter waiter = {.what = routine};
    for (int probed = -1; (missing = first_missing(routine, missing, mine)) < hosts.n_pes;) {
        if (waiter.idle_ns > SECOND && probed != missing)
            schedule_probe_barrier(world, sequence, probed = missing);
        wait_step(&waiter);
    }
    message_show_order();
    return true;
}
