/* The file that pealrun shares with its PEs; base/wait_table.h gives its layout. */
#ifndef PEALRUN_SHARED_FILE_H
#define PEALRUN_SHARED_FILE_H

/* Its descriptor, which is closed on exec; or -1. */
extern int shared_file;

/* Sets and returns shared_file. It holds statistics too, if PEAL_REPORT is set and there is room.
 */
int shared_file_create(int n_pes);

#endif
