#include "api/gasnet/teams.h"

#include <stdlib.h>

#include "am/shm.h"
#include "base/hash.h"
#include "base/log.h"
#include "base/stats.h"
#include "coll/collective.h"

#define SIZE_QUERY (GEX_FLAG_TM_SCRATCH_SIZE_MIN | GEX_FLAG_TM_SCRATCH_SIZE_RECOMMENDED)
#define SCRATCH_SIZE ((size_t)GASNET_PAGESIZE) /* not 0, which clients read as "not a member" */

struct gex_impl_team primordial_team;
static struct gex_impl_team pair;

/* A destroyed team's record stays for a while, so that a late use of it is recognized. The
 * exchange acquires and releases, since another thread may free the record. */
static gex_TM_t _Atomic destroyed[1024];
static atomic_uint n_destroyed; /* relaxed: it only picks a slot */

static void find_local_pes(gex_TM_t team)
{
    const struct group *all = &team->core.all;
    team->local_pes = must_calloc((size_t)all->size, sizeof(struct am_local_pe *));
    for (int rank = 0; rank < all->size && !stats_enabled(); rank++)
        team->local_pes[rank] = am_local_pe_of(group_pe(all, rank));
}

gex_TM_t teams_open_primordial(void)
{
    team_init_private(&primordial_team.core, "GASNet-EX");
    primordial_team.flags = the_client.flags;
    find_local_pes(&primordial_team);
    pair = primordial_team;
    return &primordial_team;
}

static void require_live(const char *routine, gex_TM_t team)
{
    require_running(routine);
    if (!team)
        log_fatal("%s: the team is GEX_TM_INVALID", routine);
    if (!team->core.all.size)
        log_fatal("%s: the team has been destroyed", routine);
}

struct team *require_team(const char *routine, gex_TM_t team)
{
    require_live(routine, team);
    if (team == &pair)
        log_fatal("%s: takes a team, not the result of gex_TM_Pair", routine);
    return &team->core;
}

void fail_rank(const char *routine, gex_TM_t team, gex_Rank_t rank)
{
    require_live(routine, team);
    log_fatal("%s: rank %u is not in a team of %d", routine, rank, team->core.all.size);
}

/* A team of these PEs, in this order. Teams made by one call differ in their first members, so
 * that member makes the id unique. */
static gex_TM_t make_team(const struct team *parent, int *pes, int size, gex_Memvec_t scratch,
                          gex_Flags_t flags)
{
    gex_TM_t team = must_calloc(1, sizeof *team);
    struct team members = {.id = parent->id, .all = {.size = size, .list = pes}};
    team_init(&team->core, &members, hash_mix(parent->splits, (uint32_t)pes[0]), 0, 1, size);
    find_local_pes(team);
    team->flags = flags;
    if (!(flags & GEX_FLAG_TM_NO_SCRATCH))
        team->scratch = scratch;
    return team;
}

struct split_choice {
    int color, key, rank;
};

static int by_key(const void *left, const void *right)
{
    const struct split_choice *a = left, *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : a->rank - b->rank;
}

size_t gex_TM_Split(gex_TM_t *result, gex_TM_t parent_team, int color, int key, void *scratch,
                    size_t scratch_size, gex_Flags_t flags)
{
    struct team *parent = require_team(__func__, parent_team);
    require_unrestricted(__func__);
    if (flags & SIZE_QUERY)
        return result ? SCRATCH_SIZE : 0;
    if (result && color < 0)
        log_fatal("%s: the color %d is negative", __func__, color);

    struct split_choice own = {result ? color : -1, key, parent->all.rank};
    struct split_choice *choices = must_calloc((size_t)parent->all.size, sizeof *choices);
    struct collective gather;
    coll_allgather_start(&gather, __func__, parent, choices, &own, sizeof own);
    schedule_wait(&gather);
    parent->splits++;
    if (result) {
        int size = 0, *pes = must_calloc((size_t)parent->all.size, sizeof *pes);
        for (int rank = 0; rank < parent->all.size; rank++)
            if (choices[rank].color == color)
                choices[size++] = choices[rank];
        qsort(choices, (size_t)size, sizeof *choices, by_key);
        for (int rank = 0; rank < size; rank++)
            pes[rank] = group_pe(&parent->all, choices[rank].rank);
        *result = make_team(parent, pes, size, (gex_Memvec_t){scratch, scratch_size}, flags);
        free(pes);
    }
    free(choices);
    return 0;
}

size_t gex_TM_Create(gex_TM_t *results, size_t n_results, gex_TM_t parent_team,
                     gex_EP_Location_t *members, size_t size, gex_Addr_t *scratches,
                     size_t scratch_size, gex_Flags_t flags)
{
    struct team *parent = require_team(__func__, parent_team);
    require_unrestricted(__func__);
    if (flags & SIZE_QUERY)
        return size ? SCRATCH_SIZE : 0;
    parent->splits++;
    if (!size)
        return 0;
    if (!members || size > (size_t)parent->all.size)
        log_fatal("%s: no members, or more than the parent's %d", __func__, parent->all.size);

    gex_TM_t ranks_of = flags & GEX_FLAG_RANK_IS_JOBRANK ? &primordial_team : parent_team;
    int *pes = must_calloc(size, sizeof *pes), own_rank = -1;
    bool *named = must_calloc((size_t)topology()->n_pes, sizeof *named);
    for (size_t rank = 0; rank < size; rank++) {
        int pe = pes[rank] = require_rank(__func__, ranks_of, members[rank].gex_rank);
        if (members[rank].gex_ep_index != 0 || named[pe])
            log_fatal("%s: member %zu is named twice, or is not endpoint 0", __func__, rank);
        named[pe] = true;
        own_rank = pe == topology()->pe ? (int)rank : own_rank;
    }
    if (n_results != (own_rank >= 0) || (n_results && !results))
        log_fatal("%s: makes %d teams here, not %zu", __func__, own_rank >= 0, n_results);
    if (n_results) {
        gex_Memvec_t scratch = {NULL, scratch_size};
        if (scratches && !(flags & GEX_FLAG_TM_NO_SCRATCH))
            scratch.gex_addr = scratches[flags & GEX_FLAG_TM_GLOBAL_SCRATCH ? own_rank : 0];
        *results = make_team(parent, pes, (int)size, scratch, flags);
        if (flags & GEX_FLAG_TM_LOCAL_SCRATCH)
            coll_barrier(__func__, &(*results)->core);
    }
    free(named);
    free(pes);
    return 0;
}

int gex_TM_Destroy(gex_TM_t team, gex_Memvec_t *scratch, gex_Flags_t flags)
{
    (void)flags;
    require_team(__func__, team);
    require_unrestricted(__func__);
    if (team == &primordial_team)
        log_fatal("%s: the primordial team cannot be destroyed", __func__);
    bool hands_back = scratch && team->scratch.gex_len;
    if (hands_back)
        *scratch = team->scratch;
    team_release(&team->core);
    free(team->local_pes);
    size_t slot =
        atomic_fetch_add_explicit(&n_destroyed, 1, memory_order_relaxed) % COUNT_OF(destroyed);
    free(atomic_exchange_explicit(&destroyed[slot], team, memory_order_acq_rel));
    return hands_back;
}

gex_TM_t gex_TM_Pair(gex_EP_t endpoint, gex_EP_Index_t remote_index)
{
    require_endpoint(__func__, endpoint);
    if (remote_index != 0)
        log_fatal("%s: there is no endpoint %u; each process has only 0", __func__, remote_index);
    return &pair;
}

gex_Client_t gex_TM_QueryClient(gex_TM_t team)
{
    require_team(__func__, team);
    return &the_client;
}

gex_EP_t gex_TM_QueryEP(gex_TM_t team)
{
    require_team(__func__, team);
    return &the_endpoint;
}

gex_Flags_t gex_TM_QueryFlags(gex_TM_t team)
{
    require_team(__func__, team);
    return team->flags;
}

gex_Rank_t gex_TM_QueryRank(gex_TM_t team)
{
    return (gex_Rank_t)require_team(__func__, team)->all.rank;
}

gex_Rank_t gex_TM_QuerySize(gex_TM_t team)
{
    return (gex_Rank_t)require_team(__func__, team)->all.size;
}

/* gex_TM_SetCData, gex_TM_QueryCData */
DEFINE_CDATA(gex_TM, require_team)

gex_Rank_t gex_TM_TranslateRankToJobrank(gex_TM_t team, gex_Rank_t rank)
{
    return (gex_Rank_t)require_rank(__func__, team, rank);
}

gex_Rank_t gex_TM_TranslateJobrankToRank(gex_TM_t team, gex_Rank_t job_rank)
{
    const struct group *members = &require_team(__func__, team)->all;
    int rank = group_rank_of(members, require_rank(__func__, &primordial_team, job_rank));
    return rank < 0 ? GEX_RANK_INVALID : (gex_Rank_t)rank;
}

gex_EP_Location_t gex_TM_TranslateRankToEP(gex_TM_t team, gex_Rank_t rank, gex_Flags_t flags)
{
    require_no_flags(__func__, flags);
    return (gex_EP_Location_t){(gex_Rank_t)require_rank(__func__, team, rank), 0};
}
