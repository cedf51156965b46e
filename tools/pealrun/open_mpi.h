/* The options that Open MPI's users pass to oshrun. Each is honoured or refused. */
#ifndef PEALRUN_OPEN_MPI_H
#define PEALRUN_OPEN_MPI_H

#include "options.h"

/* Whether the word at `*cursor` is one. If so, leaves the cursor on the last word used. */
bool open_mpi_take(char ***cursor, struct options *options);

/* After the last option: works out the number of PEs if it was not given, and changes folder. */
void open_mpi_finish(struct options *options);

#endif
