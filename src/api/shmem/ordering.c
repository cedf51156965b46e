/* OpenSHMEM: memory ordering. */
#include "api/shmem/require.h"
#include "api/shmem/routine.h"
#include "core/rma.h"

ROUTINE(void, shmem_fence, void)
{
    require_job(CALLER);
    rma_fence();
}

ROUTINE(void, shmem_quiet, void)
{
    require_job(CALLER);
    rma_quiet(CALLER);
}

ROUTINE(void, shmem_pe_quiet, const int *target_pes, size_t npes)
{
    require_job(CALLER);
    if (npes > 0)
        require_pointer(CALLER, "target_pes", target_pes);
    for (size_t i = 0; i < npes; i++) {
        require_pe(CALLER, target_pes[i]);
        rma_quiet_pe(CALLER, target_pes[i]);
    }
}
