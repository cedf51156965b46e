/* pealrun is two processes, so that when either is killed the other can clear the job away.
 * The front is the one that the user started, and only passes signals to the supervisor. */
#ifndef PEALRUN_SUPERVISOR_H
#define PEALRUN_SUPERVISOR_H

/* Returns only in the supervisor; the front ends as that does. `signals` is a signalfd, and the
 * result a pipe of what the front reads from it, which ends if the front dies. */
int supervisor_fork(int signals);

/* So that a shell sees how the process ended. */
_Noreturn void die_of_signal(int number);

#endif
