/* OpenSHMEM: collective routines. */
#include "api/shmem/require.h"
#include "api/shmem/routine.h"

ROUTINE(void, shmem_barrier_all, void)
{
    require_job(CALLER);
    job_barrier(CALLER);
}
