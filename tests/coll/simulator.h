/* Runs the schedules of all members of a team in one process, by the rules of coll/schedule.h. */
#ifndef PEAL_TESTS_COLL_SIMULATOR_H
#define PEAL_TESTS_COLL_SIMULATOR_H

#include "coll/schedule.h"

/* Fails unless every send matches one receive of its size, no round writes what it is sending, and
 * all members finish though each send waits for its receiver. Frees what the schedules hold. */
void simulate(struct collective *members, const int *host_of, int count);

#endif
