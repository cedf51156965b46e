/* Peal is not linked with MPI. It finds the program's library by name, and calls its PMPI_
 * routines, so that profilers see only the program's own calls. */
#include "launch/mpi.h"

#include "base/environment.h"
#include "base/lock.h"
#include "base/log.h"
#include "base/signals.h"
#include "base/threads.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#define CHECK_INTERVAL_US 10000
#define MPICH_COMM_WORLD 0x44000000
#define VERSION_MAX 8192 /* MPICH's, the longest */

static struct {
    const char *launcher;
    int n_pes;
    _Atomic pid_t process; /* 0 until set with release, which publishes the two above */
} job;

/* Take it only with lock_try: its holder may be waiting for the dynamic loader's lock, which the
 * caller may hold. */
static struct lock searching;
static unsigned long long searched_loads;

static struct {
    int (*initialized)(int *flag), (*finalized)(int *flag);
    void *comm_size;
    void *open_mpi_world; /* NULL for MPICH and those with its ABI */
    bool is_incompatible; /* known not to speak this launcher's protocol */
    bool has_pmix;
    atomic_bool found; /* release and acquire publish the fields above, which then never change */
    atomic_bool verified; /* its world has several ranks; relaxed: it guards no data */
    pthread_t checker;
    atomic_bool checker_stops; /* relaxed: it guards no data */
} mpi;

/* Relaxed: every caller has already loaded or stored `process` itself. */
static bool is_pe(void)
{
    return atomic_load_explicit(&job.process, memory_order_relaxed) == getpid();
}

static bool is_found(void)
{
    return atomic_load_explicit(&mpi.found, memory_order_acquire);
}

static bool is_verified(void)
{
    return atomic_load_explicit(&mpi.verified, memory_order_relaxed);
}

struct search {
    unsigned long long loads;
    char path[PATH_MAX];
};

static int note_library(struct dl_phdr_info *object, size_t size, void *argument)
{
    (void)size;
    struct search *search = argument;
    search->loads = object->dlpi_adds;
    if (search->loads == searched_loads)
        return 1;
    const char *slash = strrchr(object->dlpi_name, '/');
    const char *name = slash ? slash + 1 : object->dlpi_name;
    /* Match libmpi.so, libmpich*, and libmpi-HASH.so as in Python's wheels. */
    if (strncmp(name, "libmpi", 6) != 0 || !(strchr(".-", name[6]) || !strncmp(name + 6, "ch", 2)))
        return 0;
    (void)snprintf(search->path, sizeof search->path, "%s", object->dlpi_name);
    return 1;
}

/* Whether this MPI is known not to understand the launcher. Open MPI uses PMIx, and PMI-1 only
 * through Slurm's or Flux's library. MPICH uses PMIx if it was built with it, and PMI-1 otherwise.
 * For MPICH's derivatives we cannot tell. */
static bool is_incompatible(const char *version)
{
    bool under_pmix = strcmp(job.launcher, "PMIx") == 0;
    bool under_hydra = !under_pmix && environment_get("MPI_LOCALNRANKS");
    if (mpi.open_mpi_world)
        return under_hydra || strcmp(job.launcher, "pealrun") == 0;
    return strncmp(version, "MPICH Version", 13) == 0 && under_pmix != mpi.has_pmix;
}

/* The handle is never closed, so that the library cannot be unloaded while we use it. */
static void load_routines(void *library)
{
    int (*get_version)(char *, int *);
    *(void **)&get_version = dlsym(library, "PMPI_Get_library_version");
    *(void **)&mpi.initialized = dlsym(library, "PMPI_Initialized");
    *(void **)&mpi.finalized = dlsym(library, "PMPI_Finalized");
    mpi.comm_size = dlsym(library, "PMPI_Comm_size");
    if (!get_version || !mpi.initialized || !mpi.finalized || !mpi.comm_size)
        return;
    char *version = must_calloc(VERSION_MAX, 1);
    get_version(version, &(int){0});
    void *world = dlsym(library, "ompi_mpi_comm_world");
    /* The executable may hold a copy of that variable, which the library then uses. */
    void *copy = world ? dlsym(RTLD_DEFAULT, "ompi_mpi_comm_world") : NULL;
    mpi.open_mpi_world = copy ? copy : world;
    mpi.has_pmix = mpi.open_mpi_world || dlsym(library, "PMIx_Init");
    mpi.is_incompatible = is_incompatible(version);
    bool known = mpi.open_mpi_world || strstr(version, "MPICH") || strstr(version, "Intel(R) MPI");
    atomic_store_explicit(&mpi.found, known, memory_order_release);
    free(version);
    (void)dlerror(); /* clear our errors, so that the program does not see them */
}

static void find_library(void)
{
    struct search search;
    search.path[0] = '\0';
    dl_iterate_phdr(note_library, &search);
    searched_loads = search.loads;
    void *library = search.path[0] ? dlopen(search.path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (library)
        load_routines(library);
}

static bool ask(int (*question)(int *flag))
{
    int answer = 0;
    question(&answer);
    return answer;
}

static int world_size(void)
{
    int size = 0;
    if (mpi.open_mpi_world)
        ((int (*)(void *, int *))mpi.comm_size)(mpi.open_mpi_world, &size);
    else
        ((int (*)(int, int *))mpi.comm_size)(MPICH_COMM_WORLD, &size);
    return size;
}

static _Noreturn void refuse(void)
{
    const char *remedy = "the launcher that came with that MPI";
    if (mpi.open_mpi_world)
        remedy = "Open MPI's mpirun (mpirun.openmpi on Debian) or srun --mpi=pmix";
    else if (mpi.is_incompatible && mpi.has_pmix)
        remedy = "a PMIx launcher, such as Open MPI's mpirun or srun --mpi=pmix";
    else if (mpi.is_incompatible)
        remedy = "pealrun or mpiexec.hydra";
    log_fatal("this program also uses %s, which %s cannot start: each of the %d PEs is an MPI job "
              "of one rank; start the program with %s",
              mpi.open_mpi_world ? "Open MPI" : "MPICH",
              strcmp(job.launcher, "pealrun") == 0 ? "pealrun" : "this launcher", job.n_pes,
              remedy);
}

/* Ends the job if MPI's world has one rank. Asking a finalized MPI for its size is an error, and
 * unless `may_ask` another thread may be finalizing it. Then we ask only an incompatible MPI, since
 * using that ends the job anyway. */
static void check_world_size(bool may_ask)
{
    if (!is_found() && lock_try(&searching)) {
        if (!is_found())
            find_library();
        lock_release(&searching);
    }
    if (!is_found() || !(may_ask || mpi.is_incompatible) || !ask(mpi.initialized))
        return;
    bool is_alone = ask(mpi.finalized) ? mpi.is_incompatible : world_size() == 1;
    if (is_alone && is_pe()) /* a forked child is not a PE */
        refuse();
    atomic_store_explicit(&mpi.verified, true, memory_order_relaxed);
}

void mpi_check(void)
{
    if (atomic_load_explicit(&job.process, memory_order_acquire) && !is_verified())
        check_world_size(false);
}

static void *check_periodically(void *unused)
{
    for (; !is_verified() && !atomic_load_explicit(&mpi.checker_stops, memory_order_relaxed);
         usleep(CHECK_INTERVAL_US))
        mpi_check();
    return unused;
}

static void stop_checker(void *unused)
{
    (void)unused;
    atomic_store_explicit(&mpi.checker_stops, true, memory_order_relaxed);
    if (is_pe()) /* a forked child has no such thread */
        pthread_join(mpi.checker, NULL);
}

/* The hook stops the checker when the calling thread exits. Otherwise it would keep
 * alive a process whose own threads have all called pthread_exit. */
static void start_checker(void)
{
    static struct thread_exit hook = {.release = stop_checker};
    if (thread_start_masked(&mpi.checker, 0, check_periodically, NULL) != 0)
        return;
    pthread_setname_np(mpi.checker, "peal-progress");
    thread_at_exit(&hook, &mpi);
}

void mpi_start_checking(const char *launcher, int n_pes)
{
    job.launcher = launcher;
    job.n_pes = n_pes;
    atomic_store_explicit(&job.process, getpid(), memory_order_release);
    check_world_size(true);
    /* Many programs are linked with an MPI that they never initialize, so wait until this one
     * does. */
    if (is_found() && mpi.is_incompatible && !is_verified())
        start_checker();
}

void mpi_explain_lost_socket(void)
{
    mpi_check();
    if (is_found() && !mpi.has_pmix && ask(mpi.finalized))
        log_fatal("MPI_Finalize has closed the connection to the launcher, which MPICH shares "
                  "with Peal; call it after Peal's last finalize");
}
