/* OpenSHMEM's profiling interface: each shmem_ routine again, as pshmem_.
 * A tool defines the shmem_ name and calls the other. The library itself calls neither. */
#ifndef PEAL_PSHMEM_H
#define PEAL_PSHMEM_H

#include <shmem.h>

#define PEAL_SHMEM(name) p##name
#include <shmem/routines.h>

#endif
