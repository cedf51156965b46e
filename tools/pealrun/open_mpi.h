/* The options that Open MPI's users pass to oshrun. Each is honoured or refused. */
#ifndef PEALRUN_OPEN_MPI_H
#define PEALRUN_OPEN_MPI_H

#include "options.h"

extern const struct option_rule open_mpi_rules[];

/* After the last option: works out the number of PEs if it was not given, and changes folder. */
void open_mpi_finish(struct options *options);

#endif
