/* Detects an MPI library in this process that does not understand the launcher. Such an MPI
 * silently makes each process a job of one rank. That would look like success, so Peal ends the
 * job. */
#ifndef PEAL_LAUNCH_MPI_H
#define PEAL_LAUNCH_MPI_H

/* Call once, in a job of several PEs. It checks now, and also later if an MPI is loaded but not yet
 * initialized. `launcher` is from launch_name. */
void mpi_start_checking(const char *launcher, int n_pes);

/* Checks again, also for an MPI that has been loaded since. It makes no system call unless the
 * process has loaded a library. */
void mpi_check(void);

/* Call when the PMI-1 socket has failed. If MPI_Finalize closed it, this says so and ends the
 * PE. */
void mpi_explain_lost_socket(void);

#endif
