/* The file that pealrun shares with its PEs; base/wait_table.h gives its layout. */
#ifndef PEALRUN_SHARED_FILE_H
#define PEALRUN_SHARED_FILE_H

#include "base/stats.h"
#include "base/wait_table.h"

/* Returns its descriptor, which is closed on exec, or -1 if ulimit -f is too low. The file holds
 * statistics too, if PEAL_REPORT is set and the limit allows. */
int shared_file_create(int n_pes);

/* Each maps a part for reading, which the caller unmaps. NULL if that part cannot be had. The
 * statistics come one PE at a time, since all together may not fit in the address space. */
struct wait_table *shared_file_map_tables(int n_pes);
struct shared_stats *shared_file_map_stats(int pe, int n_pes);

#endif
