/* A launcher started several processes but gave them no way to meet. Running each as a job of one
 * PE would look like success, so they refuse. */
#include "base/environment.h"
#include "base/log.h"
#include "launch/backend.h"
#include "launch/pmi_wire.h"

#include <limits.h>
#include <stdlib.h>

static bool counts_several(const char *variable)
{
    long count;
    return pmi_number(environment_get(variable), 2, LONG_MAX, &count);
}

static const char *find_launcher_fault(void)
{
    if (counts_several("PMI_SIZE"))
        return "PMI_SIZE tells of several PEs, but PMI_FD is not the launcher's socket; "
               "a wrapper must leave that descriptor open";
    if (environment_get("PMI_PORT"))
        return "the launcher offers PMI on a port, and Peal needs a descriptor; leave out "
               "-pmi-port";
    if (counts_several("SLURM_STEP_NUM_TASKS"))
        return "srun started several tasks without PMI, so they cannot form a job; "
               "use srun --mpi=pmix, or pealrun -n 1 for a job in each task";
    return NULL;
}

static bool unreachable_present(void)
{
    return find_launcher_fault() != NULL;
}

static const char *unreachable_open(int *pe, int *n_pes)
{
    (void)pe;
    (void)n_pes;
    log_fatal("%s", find_launcher_fault());
}

const struct launch_backend launch_unreachable = {
    .present = unreachable_present,
    .open = unreachable_open,
};
