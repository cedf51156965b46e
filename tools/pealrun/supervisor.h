/* pealrun is two processes, so that if either is killed the other can kill the PEs and their
 * descendants. The parent is the one that the user started, and only forwards signals. Its child,
 * the supervisor, runs the job. */
#ifndef PEALRUN_SUPERVISOR_H
#define PEALRUN_SUPERVISOR_H

/* Returns only in the supervisor. The parent stays inside, and exits with the supervisor's status.
 * `signals` is a signalfd. The result is a pipe on which the parent forwards what it reads from
 * that; the pipe closes if the parent dies. */
int supervisor_fork(int signals);

/* Ends this process by the signal's default action, so that a shell sees which signal it was. */
_Noreturn void die_of_signal(int number);

#endif
