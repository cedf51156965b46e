/* Which PEs share a host, and so memory. All zero while no job runs. */
#ifndef PEAL_TRANSPORT_TOPOLOGY_H
#define PEAL_TRANSPORT_TOPOLOGY_H

#include <stdbool.h>
#include <stdint.h>

#include "base/compiler.h"

struct topology {
    int pe, n_pes;
    int n_hosts;         /* hosts, numbered in the order of their first PEs */
    int *host_of;        /* for each PE */
    int n_local;         /* PEs on this host, this one included */
    int *local_pes;      /* their numbers, ascending */
    int *local_rank_of;  /* for each PE: its index in local_pes, or -1 */
    int machine_pes;     /* PEs that draw on this kernel's memory; several hosts may share one */
    bool oversubscribed; /* they outnumber their cores */
    unsigned epoch;      /* counts the jobs this process has started */
    uint64_t job;        /* the same on every PE, and different in any other job */
};

extern HIDDEN struct topology topology_state;

static inline const struct topology *topology(void)
{
    return &topology_state;
}

/* Collective, through the launcher. Leaves the local PEs connected for local_share_fd. */
void topology_discover(int pe, int n_pes);
void topology_clear(void);

static inline bool topology_has_pe(int pe)
{
    return (unsigned)pe < (unsigned)topology_state.n_pes;
}

static inline bool topology_is_local(int pe)
{
    return topology_state.local_rank_of[pe] >= 0;
}

/* The launcher's name for something published in this epoch; valid until the statement ends. */
struct topology_key {
    char text[25];
};
struct topology_key topology_key(const char *name);

#endif
