/* The file that pealrun shares with its PEs; base/wait_table.h gives its layout. */
#ifndef PEALRUN_BOARD_H
#define PEALRUN_BOARD_H

/* Its descriptor, which is closed on exec; or -1. */
extern int board_file;

/* Sets and returns board_file. It holds statistics too, if PEAL_REPORT is set and there is room. */
int board_create(int n_pes);

#endif
