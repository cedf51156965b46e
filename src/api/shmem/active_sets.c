/* The teams behind the deprecated active-set collectives.
 * Threads may run collectives on one set at once if their pSync arrays differ, so each array has
 * its own team. A team counts its collectives, and so is kept until the job ends. */
#include <stdlib.h>

#include "api/shmem/require.h"
#include "api/shmem/teams.h"
#include "base/hash.h"
#include "base/lock.h"
#include "coll/deferred.h"
#include "memory/symmetric.h"

#define TAG_OF_A_SET (UINT64_C(1) << 62) /* above any count of splits */

struct set {
    struct set *next;
    uint64_t tag;
    struct team team;
};

static struct lock lock;
static struct set *buckets[1024];

static void release_all(void)
{
    for (size_t i = 0; i < COUNT_OF(buckets); i++) {
        while (buckets[i]) {
            struct set *set = buckets[i];
            buckets[i] = set->next;
            team_release(&set->team);
            free(set);
        }
    }
}

static struct group require_members(const char *routine, int start, int log_stride, int size)
{
    require_job(routine);
    if (start < 0 || size < 1 || log_stride < 0 || log_stride > 30 ||
        start + ((int64_t)(size - 1) << log_stride) >= topology()->n_pes)
        log_fatal("%s: PE out of range: the active set of PE_start %d, logPE_stride %d and "
                  "PE_size %d is not in 0 to %d",
                  routine, start, log_stride, size, topology()->n_pes - 1);
    struct group members = {.size = size, .start = start, .stride = size > 1 ? 1 << log_stride : 1};
    if (group_rank_of(&members, topology()->pe) < 0)
        log_fatal("%s: this PE is not in the active set of PE_start %d, logPE_stride %d and "
                  "PE_size %d",
                  routine, start, log_stride, size);
    return members;
}

/* A pSync that is not symmetric has no location that all PEs share, so all such get one tag. */
static uint64_t tag_of(const long *sync)
{
    if (symmetric_check(topology()->pe, sync, 1) != PEAL_OK)
        return TAG_OF_A_SET;
    struct location at = symmetric_locate(sync);
    return TAG_OF_A_SET + 1 + at.offset * SEGMENT_COUNT + at.segment;
}

static bool matches(const struct set *set, uint64_t tag, const struct group *members)
{
    const struct group *all = &set->team.all;
    return set->tag == tag && all->start == members->start && all->stride == members->stride &&
           all->size == members->size;
}

struct team *active_set(const char *routine, int start, int log_stride, int size, const long *sync)
{
    struct group members = require_members(routine, start, log_stride, size);
    uint64_t tag = tag_of(sync);
    uint64_t hash = hash_mix(tag, (uint64_t)start << 32 | (uint32_t)size);
    struct set **link = &buckets[hash % COUNT_OF(buckets)];
    lock_acquire(&lock);
    while (*link && !matches(*link, tag, &members))
        link = &(*link)->next;
    if (!*link) {
        job_at_stop(release_all);
        *link = must_calloc(1, sizeof **link);
        (*link)->tag = tag;
        team_init(&(*link)->team, team_world(), tag, start, members.stride, size);
    }
    struct team *team = &(*link)->team;
    lock_release(&lock);
    return deferred_before_collective(routine, team);
}
