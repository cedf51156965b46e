/* Starts the MPI baseline's program on this machine. Only PE 0 calls these. */
#ifndef BENCH_UPDATES_MPIEXEC_H
#define BENCH_UPDATES_MPIEXEC_H

#include <stdbool.h>
#include <sys/types.h>

/* Why the baseline cannot be started here, or NULL. */
const char *mpiexec_objection(void);

/* Starts a rank for each of the PEs, whose processes are given. With `tcp` the ranks use loopback
 * TCP in place of shared memory. `channel` becomes the launcher's standard input and output.
 * Returns its process, or -1. */
pid_t mpiexec_start(const pid_t *pes, int count, bool tcp, int channel);

#endif
