/* Which CPUs each PE may use. */
#ifndef PEALRUN_BINDING_H
#define PEALRUN_BINDING_H

/* Shares out the CPUs that this process may use. Without hwloc, or with too few, it does not. */
void binding_plan(int n_pes);

/* Confines the calling process to that PE's share, if there is a plan. */
void binding_apply(int pe);

#endif
