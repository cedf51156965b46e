/* The hand-written MPI baseline, as the updates suite sees it. PE 0 runs it as another job, while
 * the other PEs sleep in a barrier. Every call is collective. */
#ifndef BENCH_UPDATES_BASELINE_H
#define BENCH_UPDATES_BASELINE_H

#include "mpi/protocol.h"

/* Whether the baseline can run beside this job, on input of this shape. If not, PE 0 says why. */
bool baseline_available(const struct input *shape);

/* Starts it on one input. Returns false, after a message, if MPI does not start. */
bool baseline_start(const struct input *input);
void baseline_stop(void);

/* Returns the seconds that the passes took. On PE 0, adds their wrong results to `wrong`. */
double baseline_run(enum baseline_form form, uint64_t passes, uint64_t *wrong);

#endif
