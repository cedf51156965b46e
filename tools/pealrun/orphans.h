/* Processes that PEs started and left behind, such as the program under a wrapper script. */
#ifndef PEALRUN_ORPHANS_H
#define PEALRUN_ORPHANS_H

/* Makes later orphans children of this process. Call it before any PE starts. */
void orphans_adopt(void);

/* Kills them and their descendants. Call it after every PE has been waited for. */
void orphans_kill(void);

#endif
