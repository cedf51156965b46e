/* Which CPUs each PE may use. */
#ifndef PEALRUN_BINDING_H
#define PEALRUN_BINDING_H

#include <stdbool.h>

/* Parts of a machine, from the smallest. */
enum level {
    LEVEL_UNSET,
    LEVEL_THREAD,
    LEVEL_CORE,
    LEVEL_L1,
    LEVEL_L2,
    LEVEL_L3,
    LEVEL_NUMA,
    LEVEL_PACKAGE,
    LEVEL_HOST
};

/* What Open MPI's --map-by and --bind-to ask for. Zeroed, it asks for nothing. */
struct placement {
    enum level map_by, bind_to;
    int per_object;      /* so many PEs go to one object, and then to the next; 0 to take turns */
    int cpus_each;       /* cores for each PE, or 0 */
    bool counts_threads; /* hardware threads take the place of cores */
};

/* Follows the placement, or dies. If it asks for no binding, shares out the CPUs that this process
 * may use: not if they are too few, nor if some are spare and there is no hwloc to tell which
 * belong together. */
void binding_plan(int n_pes, const struct placement *placement);

/* How many such objects this process may use. Dies if that cannot be told. */
int binding_count(enum level level);

/* A line for each PE, on standard error. */
void binding_report(int n_pes);

/* Confines the calling process to that PE's share, if there is a plan. */
void binding_apply(int pe);

#endif
