/* The teams behind the deprecated active-set collectives. */
#ifndef PEAL_API_SHMEM_ACTIVE_SETS_H
#define PEAL_API_SHMEM_ACTIVE_SETS_H

#include "coll/team.h"

/* Begins a collective call. Ends the job unless the set is valid and this PE is in it. */
struct team *active_set(const char *routine, int start, int log_stride, int size, const long *sync);

/* Within a routine that has the specification's parameters. */
#define ACTIVE_SET active_set(CALLER, PE_start, logPE_stride, PE_size, pSync)

#endif
