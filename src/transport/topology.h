/* Which PEs share a host, and so memory. All zero while no job runs. */
#ifndef PEAL_TRANSPORT_TOPOLOGY_H
#define PEAL_TRANSPORT_TOPOLOGY_H

#include <stdbool.h>
#include <stdint.h>

#include "base/compiler.h"

struct hosts {
    int pe, n_pes;
    int count;       /* hosts, numbered in the order of their first PEs */
    int *host_of;    /* for each PE */
    int n_mates;     /* PEs on this host, this one included */
    int *mates;      /* their numbers, ascending */
    int *mate_of;    /* for each PE: its place among the mates, or -1 */
    int machine_pes; /* PEs that draw on this kernel's memory; several hosts may share one */
    bool crowded;    /* they outnumber their cores */
    unsigned epoch;  /* counts the jobs this process has started */
    uint64_t job;    /* the same on every PE, and different in any other job */
};

extern HIDDEN struct hosts hosts;

/* Collective, through the launcher. Leaves the mates linked for mates_share. */
void hosts_discover(int pe, int n_pes);
void hosts_forget(void);

static inline bool hosts_has_pe(int pe)
{
    return (unsigned)pe < (unsigned)hosts.n_pes;
}

/* The launcher's name for something published in this epoch; valid until the statement ends. */
struct key {
    char text[25];
};
struct key hosts_key(const char *name);

#endif
