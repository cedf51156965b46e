/* Gives mpiexec an environment and CPUs of its own, in place of those that a PE has. */
#include "mpiexec.h"

#include <limits.h>
#include <sched.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef BENCH_MPIEXEC
#define BENCH_MPIEXEC ""
#define BENCH_MPI_PROGRAM ""
#endif

/* Nothing else is passed on. The variables of the job's own launcher would make the ranks join that
 * job, and those of a batch system would send them to other hosts. */
static char *const inherited[] = {"PATH=", "HOME=", "TMPDIR=", "LD_LIBRARY_PATH="};

/* Open MPI and MPICH each ignore the other's settings. */
static char *const always[] = {
    "OMPI_ALLOW_RUN_AS_ROOT=1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
    "OMPI_MCA_rmaps_base_oversubscribe=1",
    "OMPI_MCA_hwloc_base_binding_policy=none",
    "OMPI_MCA_orte_default_hostfile=none",
    "OMPI_MCA_oob_tcp_if_include=lo",
    "OMPI_MCA_btl_tcp_if_include=lo",
    "OMPI_MCA_pml=ob1",
    "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe",
    "PRTE_MCA_hwloc_default_binding_policy=none",
    "HYDRA_LAUNCHER=fork",
    "HYDRA_IFACE=lo",
    "UCX_NET_DEVICES=lo",
    "FI_PROVIDER=tcp",
    "FI_TCP_IFACE=lo",
};

static char *const over_memory[] = {"OMPI_MCA_btl=self,vader"};

static char *const over_tcp[] = {
    "OMPI_MCA_btl=self,tcp",
    "OMPI_MCA_coll=^sm",
    "MPIR_CVAR_NOLOCAL=1",
    "UCX_TLS=self,tcp",
};

#define LENGTH(array) (sizeof(array) / sizeof *(array))

enum {
    MAX_VARIABLES = LENGTH(inherited) + LENGTH(always) + LENGTH(over_memory) + LENGTH(over_tcp) + 1
};

/* `variables` is all NULL at first. */
static void choose_variables(char **variables, bool tcp, bool oversubscribed)
{
    for (size_t i = 0; i < LENGTH(inherited); i++) {
        char **entry = environ;
        while (*entry && strncmp(*entry, inherited[i], strlen(inherited[i])) != 0)
            entry++;
        if (*entry)
            *variables++ = *entry;
    }
    /* Open MPI's own guess goes by the machine's cores, and not by those that the job may use. */
    *variables++ =
        oversubscribed ? "OMPI_MCA_mpi_yield_when_idle=1" : "OMPI_MCA_mpi_yield_when_idle=0";
    memcpy(variables, always, sizeof always);
    if (tcp)
        memcpy(variables + LENGTH(always), over_tcp, sizeof over_tcp);
    else
        memcpy(variables + LENGTH(always), over_memory, sizeof over_memory);
}

/* It lies at a fixed place from peal-bench, so that an installation can be moved. */
static bool find_program(char path[PATH_MAX])
{
    if (!realpath("/proc/self/exe", path))
        return false;
    char *name = strrchr(path, '/') + 1;
    snprintf(name, (size_t)(path + PATH_MAX - name), "%s", BENCH_MPI_PROGRAM);
    return access(path, X_OK) == 0;
}

const char *mpiexec_objection(void)
{
    char program[PATH_MAX];
    if (sizeof BENCH_MPIEXEC == 1)
        return "this peal-bench was built without Open MPI or MPICH";
    if (access(BENCH_MPIEXEC, X_OK) != 0)
        return BENCH_MPIEXEC " is not installed";
    return find_program(program) ? NULL : "peal-bench-mpi is not installed";
}

static pid_t spawn(char *program, int ranks, char **variables, int channel)
{
    char count[16];
    snprintf(count, sizeof count, "%d", ranks);
    char *arguments[] = {BENCH_MPIEXEC, "-host", "localhost", "-n", count, program, NULL};
    posix_spawn_file_actions_t actions;
    pid_t launcher;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, channel, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, channel, STDOUT_FILENO);
    int error = posix_spawn(&launcher, arguments[0], &actions, NULL, arguments, variables);
    posix_spawn_file_actions_destroy(&actions);
    return error ? -1 : launcher;
}

pid_t mpiexec_start(const pid_t *pes, int count, bool tcp, int channel)
{
    char program[PATH_MAX], *variables[MAX_VARIABLES + 1] = {0};
    cpu_set_t own, all, theirs;
    if (!find_program(program) || sched_getaffinity(0, sizeof own, &own) != 0)
        return -1;
    all = own;
    for (int pe = 0; pe < count; pe++)
        if (sched_getaffinity(pes[pe], sizeof theirs, &theirs) == 0)
            CPU_OR(&all, &all, &theirs);
    choose_variables(variables, tcp, count > CPU_COUNT(&all));

    sched_setaffinity(0, sizeof all, &all); /* for the launcher to inherit */
    pid_t launcher = spawn(program, count, variables, channel);
    sched_setaffinity(0, sizeof own, &own);
    return launcher;
}
