/* An MPI in the same process. One that does not speak the launcher's protocol says nothing, and
 * makes each process a job of one rank. That would look like success, so Peal ends the job. */
#ifndef PEAL_LAUNCH_MPI_H
#define PEAL_LAUNCH_MPI_H

/* For a job of several PEs, once. Checks now, and as soon as an MPI that is already loaded
 * starts. `launcher` is launch_name's. */
void mpi_start_checking(const char *launcher, int n_pes);

/* Checks again, also for an MPI that has been loaded since. It makes no system call unless the
 * process has loaded a library. */
void mpi_check(void);

/* For a PMI-1 socket that has failed. If MPICH has shut it down, says so and ends this PE. */
void mpi_explain_lost_socket(void);

#endif
