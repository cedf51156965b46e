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
    int per_object;      /* PEs on one object before the next is used; 0 for round-robin */
    int cpus_each;       /* cores for each PE, or 0 */
    bool counts_threads; /* hardware threads take the place of cores */
};

/* Works out each PE's CPUs from the placement, and dies if it cannot be met. An empty placement
 * divides the allowed CPUs evenly. The PEs are then left unbound if there are too few CPUs, or if
 * there are more than PEs and hwloc is missing. */
void binding_plan(int n_pes, const struct placement *placement);

/* How many such objects this process may use. Dies if that cannot be told. */
int binding_count(enum level level);

/* A line for each PE, on standard error. */
void binding_report(int n_pes);

/* Binds the calling process to that PE's CPUs, if there is a plan. */
void binding_apply(int pe);

#endif
