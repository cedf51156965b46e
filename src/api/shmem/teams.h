/* From a team's handle to the core's team. Each call ends the job if none is running. */
#ifndef PEAL_API_SHMEM_TEAMS_H
#define PEAL_API_SHMEM_TEAMS_H

#include <shmem.h>

#include "coll/team.h"

/* NULL for SHMEM_TEAM_INVALID. What is not a team ends the job. */
struct team *team_find(const char *routine, shmem_team_t team);

/* The same for a collective, where SHMEM_TEAM_INVALID is a mistake too. */
struct team *team_for_collective(const char *routine, shmem_team_t team);

void teams_forget(void);

#endif
