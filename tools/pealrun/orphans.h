/* Processes that the PEs started, and left behind. */
#ifndef PEALRUN_ORPHANS_H
#define PEALRUN_ORPHANS_H

struct orphans_killed {
    int count;
    char name[16]; /* of the first */
};

/* Makes this process inherit them. Call it before starting any child. */
void orphans_adopt(void);

/* Gives them this long to end by themselves, then kills every descendant. */
struct orphans_killed orphans_kill(int grace_ms);

#endif
