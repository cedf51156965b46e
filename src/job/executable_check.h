/* Checks that all PEs have the same global variables, since those are accessed by their offsets. */
#ifndef PEAL_JOB_EXECUTABLE_CHECK_H
#define PEAL_JOB_EXECUTABLE_CHECK_H

/* Collective, and a barrier. Ends the job if the PEs differ in their global variables, or in a
 * setting that they must share. */
void executable_check(const char *routine);

#endif
