/* Teams, and the PE that a team and a rank name. */
#ifndef PEAL_API_GASNET_TEAMS_H
#define PEAL_API_GASNET_TEAMS_H

#include "api/gasnet/client.h"
#include "coll/team.h"

/* A gex_TM_t is a pointer to this, and not a handle from base/handle_table.h, so that sending a
 * message needs no look-up. */
struct gex_impl_team {
    struct team core;               /* of size 0 once destroyed */
    struct am_local_pe **local_pes; /* for each rank; NULL where requests take the slow path */
    gex_Flags_t flags;
    gex_Memvec_t scratch; /* the client's; Peal only hands it back */
    const void *cdata;
};

extern HIDDEN struct gex_impl_team primordial_team;

gex_TM_t teams_open_primordial(void);

/* Ends the job unless it is a live team, and not a pair. */
struct team *require_team(const char *routine, gex_TM_t team);

COLD _Noreturn void fail_rank(const char *routine, gex_TM_t team, gex_Rank_t rank);

ALWAYS_INLINE int require_rank(const char *routine, gex_TM_t team, gex_Rank_t rank)
{
    if (UNLIKELY(!team || rank >= (gex_Rank_t)team->core.all.size))
        fail_rank(routine, team, rank);
    return group_pe(&team->core.all, (int)rank);
}

#endif
