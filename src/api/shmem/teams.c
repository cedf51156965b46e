/* OpenSHMEM: team management. */
#include "api/shmem/teams.h"

#include <stdlib.h>

#include "api/shmem/require.h"
#include "api/shmem/routine.h"
#include "coll/collective.h"
#include "coll/deferred.h"
#include "memory/symmetric.h"
#include "rma/rma.h"

struct created_team {
    struct team team;
    shmem_team_config_t config;
};

static struct handle_table created;
static struct lock lock; /* for changes to the table */

static void release(void *team)
{
    team_release(&((struct created_team *)team)->team);
    free(team);
}

static void release_all(void)
{
    handle_table_clear(&created, release);
}

struct team *team_find(const char *routine, shmem_team_t team)
{
    require_job(routine);
    if (team == SHMEM_TEAM_WORLD)
        return team_world();
    if (team == SHMEM_TEAM_SHARED)
        return team_host();
    if (team == SHMEM_TEAM_INVALID)
        return NULL;
    struct created_team *found = handle_table_find(&created, (uintptr_t)team);
    if (!found)
        log_fatal("%s: team %p is not a team, or was destroyed", routine, (void *)team);
    return &found->team;
}

struct team *team_for_collective(const char *routine, shmem_team_t team)
{
    if (team == SHMEM_TEAM_INVALID && job_running())
        log_line("%s: team is SHMEM_TEAM_INVALID", routine);
    return deferred_before_collective(routine, team_find(routine, team));
}

/* Does nothing for SHMEM_TEAM_INVALID. */
static void destroy(shmem_team_t handle)
{
    lock_acquire(&lock);
    struct created_team *team = handle_table_find(&created, (uintptr_t)handle);
    if (team) {
        handle_table_remove(&created, (uintptr_t)handle);
        release(team);
    }
    lock_release(&lock);
}

ROUTINE(int, shmem_team_my_pe, shmem_team_t team)
{
    const struct team *found = team_find(CALLER, team);
    return found ? found->all.rank : -1;
}

ROUTINE(int, shmem_team_n_pes, shmem_team_t team)
{
    const struct team *found = team_find(CALLER, team);
    return found ? found->all.size : -1;
}

static void require_config(const char *routine, const shmem_team_config_t *config, long mask)
{
    if (mask & ~SHMEM_TEAM_NUM_CONTEXTS)
        log_fatal("%s: config_mask %#lx has unknown bits", routine, (unsigned long)mask);
    if (mask)
        require_pointer(routine, "config", config);
}

ROUTINE(int, shmem_team_get_config, shmem_team_t team, long config_mask,
        shmem_team_config_t *config)
{
    if (!team_find(CALLER, team))
        return PEAL_ERR_ARGUMENT;
    require_config(CALLER, config, config_mask);
    const struct created_team *found = handle_table_find(&created, (uintptr_t)team);
    if (config_mask)
        config->num_contexts = found ? found->config.num_contexts : 0;
    return PEAL_OK;
}

/* The job's number for a member, or -1. */
static int member(const struct team *team, int pe)
{
    return team && pe >= 0 && pe < team->all.size ? group_pe(&team->all, pe) : -1;
}

ROUTINE(int, shmem_team_translate_pe, shmem_team_t src_team, int src_pe, shmem_team_t dest_team)
{
    int pe = member(team_find(CALLER, src_team), src_pe);
    const struct team *dest = team_find(CALLER, dest_team);
    return dest && pe >= 0 ? group_rank_of(&dest->all, pe) : -1;
}

ROUTINE(void *, shmem_team_ptr, shmem_team_t team, const void *dest, int pe)
{
    return symmetric_map(member(team_find(CALLER, team), pe), dest, 1);
}

/* One team that a split asks for, in the parent's ranks. */
struct new_team {
    int start, stride, size;
    const shmem_team_config_t *config;
    long mask;
    shmem_team_t *handle;
};

static bool fits(const struct new_team *wanted, const struct team *parent)
{
    int64_t last = wanted->start + (int64_t)wanted->stride * ((int64_t)wanted->size - 1);
    return wanted->size > 0 && (wanted->stride != 0 || wanted->size == 1) && wanted->start >= 0 &&
           wanted->start < parent->all.size && last >= 0 && last < parent->all.size;
}

/* Makes the team, if this PE is in it. False if it cannot be made. */
static bool make(const char *routine, const struct new_team *wanted, const struct team *parent,
                 uint64_t tag)
{
    shmem_team_config_t config = wanted->mask ? *wanted->config : (shmem_team_config_t){0};
    if (!fits(wanted, parent) || config.num_contexts < 0)
        return false;
    struct group ranks = {.size = wanted->size, .start = wanted->start, .stride = wanted->stride};
    if (group_rank_of(&ranks, parent->all.rank) < 0)
        return true;
    job_at_stop(release_all);
    struct created_team *team = must_realloc(NULL, sizeof *team);
    team_init(&team->team, parent, tag, wanted->start, wanted->stride, wanted->size);
    team->config = config;
    lock_acquire(&lock);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a handle is never dereferenced
    *wanted->handle = (shmem_team_t)handle_table_add(&created, team);
    lock_release(&lock);
    if (*wanted->handle != SHMEM_TEAM_INVALID)
        return true;
    release(team);
    log_line("%s: this PE has %d teams, which is the limit", routine, HANDLE_SLOTS);
    return false;
}

/* Makes every team on every member of the parent, or none on any. */
static int split(const char *routine, struct team *parent, uint64_t signature,
                 const struct new_team *teams, size_t count)
{
    for (size_t i = 0; i < count; i++)
        *teams[i].handle = SHMEM_TEAM_INVALID;
    if (!parent)
        return PEAL_ERR_ARGUMENT;
    deferred_before_collective(routine, parent);
    bool made = true;
    for (size_t i = 0; i < count; i++) {
        require_config(routine, teams[i].config, teams[i].mask);
        made &= make(routine, &teams[i], parent, parent->splits++);
    }
    struct min_max all_made = min_max_of(made);
    coll_min_max(routine, parent, signature, &all_made, 1);
    if (all_made.min)
        return PEAL_OK;
    for (size_t i = 0; i < count; i++) {
        destroy(*teams[i].handle);
        *teams[i].handle = SHMEM_TEAM_INVALID;
    }
    return PEAL_ERR_ARGUMENT;
}

ROUTINE(int, shmem_team_split_strided, shmem_team_t parent_team, int start, int stride, int size,
        const shmem_team_config_t *config, long config_mask, shmem_team_t *new_team)
{
    struct team *parent = team_find(CALLER, parent_team);
    require_pointer(CALLER, "new_team", new_team);
    uint64_t ranks = ((uint32_t)start & SIGNATURE_SMALL_MASK) << SIGNATURE_SMALL_BITS |
                     ((uint32_t)stride & SIGNATURE_SMALL_MASK);
    return split(CALLER, parent, signature_of(COLLECTIVE_SPLIT, (uint32_t)size, ranks),
                 &(struct new_team){start, stride, size, config, config_mask, new_team}, 1);
}

ROUTINE(int, shmem_team_split_2d, shmem_team_t parent_team, int xrange,
        const shmem_team_config_t *xaxis_config, long xaxis_mask, shmem_team_t *xaxis_team,
        const shmem_team_config_t *yaxis_config, long yaxis_mask, shmem_team_t *yaxis_team)
{
    struct team *parent = team_find(CALLER, parent_team);
    require_pointer(CALLER, "xaxis_team", xaxis_team);
    require_pointer(CALLER, "yaxis_team", yaxis_team);
    struct new_team axes[] = {{.config = xaxis_config, .mask = xaxis_mask, .handle = xaxis_team},
                              {.config = yaxis_config, .mask = yaxis_mask, .handle = yaxis_team}};
    if (parent && xrange > 0) { /* otherwise they stay empty, and the split fails */
        int size = parent->all.size, width = xrange < size ? xrange : size;
        int x = parent->all.rank % width, row = parent->all.rank - x;
        axes[0].start = row;
        axes[0].stride = 1;
        axes[0].size = size - row < width ? size - row : width;
        axes[1].start = x;
        axes[1].stride = width;
        axes[1].size = (size - x - 1) / width + 1;
    }
    return split(CALLER, parent, signature_of(COLLECTIVE_SPLIT_2D, 0, (uint32_t)xrange), axes,
                 COUNT_OF(axes));
}

ROUTINE(void, shmem_team_destroy, shmem_team_t team)
{
    if (team == SHMEM_TEAM_INVALID)
        return;
    team_find(CALLER, team);
    if (team == SHMEM_TEAM_WORLD || team == SHMEM_TEAM_SHARED)
        log_fatal("%s: team is predefined, and cannot be destroyed", CALLER);
    if (context_destroy_all_of(team))
        rma_quiet(CALLER);
    destroy(team);
}
