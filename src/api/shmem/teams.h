/* From a team's handle to its struct team. Each call is a fatal error while no job is running. */
#ifndef PEAL_API_SHMEM_TEAMS_H
#define PEAL_API_SHMEM_TEAMS_H

#include <shmem.h>

#include "coll/team.h"

/* NULL for SHMEM_TEAM_INVALID. Any other handle that names no team ends the job. */
struct team *team_find(const char *routine, shmem_team_t team);

/* The same, as the first step of a collective call. It also reports SHMEM_TEAM_INVALID. */
struct team *team_for_collective(const char *routine, shmem_team_t team);

/* The same for a deprecated active set, which must be valid and include this PE. It is in
 * active_sets.c. ACTIVE_SET is for a routine that has the specification's parameters. */
struct team *active_set(const char *routine, int start, int log_stride, int size, const long *sync);
#define ACTIVE_SET active_set(CALLER, PE_start, logPE_stride, PE_size, pSync)

#endif
