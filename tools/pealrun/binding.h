/* Which CPUs each PE may use. */
#ifndef PEALRUN_BINDING_H
#define PEALRUN_BINDING_H

/* Shares out the CPUs that this process may use. Not if they are too few, nor if some are spare
 * and there is no hwloc to tell which belong together. */
void binding_plan(int n_pes);

/* Confines the calling process to that PE's share, if there is a plan. */
void binding_apply(int pe);

#endif
