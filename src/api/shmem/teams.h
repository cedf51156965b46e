/* From a team's handle to its struct team. Each call is a fatal error while no job is running. */
#ifndef PEAL_API_SHMEM_TEAMS_H
#define PEAL_API_SHMEM_TEAMS_H

#include <shmem.h>

#include "coll/team.h"

/* NULL for SHMEM_TEAM_INVALID. Any other handle that names no team ends the job. */
struct team *team_find(const char *routine, shmem_team_t team);

/* The same, as the first step of a collective call. It also reports SHMEM_TEAM_INVALID. */
struct team *team_for_collective(const char *routine, shmem_team_t team);

#endif
