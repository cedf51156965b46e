/* A whole OpenSHMEM program for other launchers to start. Each argument is a step, taken in order.
 * Where one PE misbehaves, it is the last. Built WITH_MPI, it has MPI's steps too. */
#include <dlfcn.h>
#include <pthread.h>
#include <shmem.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif

#include "harness/check.h"

#define TIMEOUT_SECONDS 100

static long global_sum;

static int is_last(void)
{
    return shmem_my_pe() == shmem_n_pes() - 1;
}

static void exchange(void)
{
    long me = shmem_my_pe(), n_pes = shmem_n_pes();
    long *from_left = shmem_calloc(1, sizeof *from_left);
    CHECK(from_left != NULL);
    shmem_long_p(from_left, me + 1, (int)((me + 1) % n_pes));
    for (int pe = 0; pe < n_pes; pe++)
        shmem_long_atomic_add(&global_sum, me + 1, pe);
    shmem_barrier_all();
    CHECK(*from_left == (me + n_pes - 1) % n_pes + 1);
    CHECK(global_sum == n_pes * (n_pes + 1) / 2);
    global_sum = 0;
    shmem_free(from_left);
}

static void report(void)
{
    int n_local_pes = 0;
    for (int pe = 0; pe < shmem_n_pes(); pe++)
        n_local_pes += shmem_ptr(&global_sum, pe) != NULL;
    printf("%d of %d, %d here\n", shmem_my_pe(), shmem_n_pes(), n_local_pes);
}

static void announce(void)
{
    shmem_barrier_all();
    printf("ready %d\n", getpid());
}

static void be_killed(void)
{
    if (is_last())
        raise(SIGKILL);
}

static void fail(void)
{
    if (is_last())
        exit(3);
}

static void exit_all_with_0(void)
{
    if (is_last()) {
        printf("last words\n");
        shmem_global_exit(0);
    }
}

static void exit_all_with_7(void)
{
    if (is_last()) {
        printf("last words\n");
        shmem_global_exit(7);
    }
}

/* The last PE stays out of the barrier, so nothing travels while the others wait in it. */
static void stall(void)
{
    if (is_last())
        sleep(TIMEOUT_SECONDS);
    shmem_barrier_all();
}

static void make_traffic(void)
{
    int opposite = (shmem_my_pe() + shmem_n_pes() / 2) % shmem_n_pes();
    for (time_t start = time(NULL); time(NULL) - start < TIMEOUT_SECONDS;) {
        for (int i = 0; i < 1000; i++)
            shmem_long_atomic_inc(&global_sum, opposite);
        shmem_long_atomic_fetch_inc(&global_sum, opposite);
    }
}

static void end_thread(void)
{
    pthread_exit(NULL);
}

static void take_own_signal(void)
{
    sigset_t set;
    int number;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &set, NULL);
    kill(getpid(), SIGUSR1);
    CHECK(sigwait(&set, &number) == 0 && number == SIGUSR1);
}

static void require_no_pmix(void)
{
    char line[1024];
    FILE *maps = fopen("/proc/self/maps", "r");
    CHECK(maps != NULL);
    while (fgets(line, sizeof line, maps))
        CHECK(!strstr(line, "libpmix"));
    fclose(maps);
}

static void sleep_long(void)
{
    sleep(TIMEOUT_SECONDS);
}

/* Open MPI's jobs of one rank race to make their session folder, so each gets a place of its own.
 */
static void separate_session_folder(void)
{
    char folder[4096];
    if (!getenv("PMI_RANK") || !getenv("TMPDIR"))
        return;
    (void)snprintf(folder, sizeof folder, "%s/rank-XXXXXX", getenv("TMPDIR"));
    CHECK(mkdtemp(folder) && setenv("TMPDIR", folder, 1) == 0);
}

/* As Python loads an MPI: late, and with its names kept private. */
static void load_open_mpi(void)
{
    void *library = dlopen("libmpi.so.40", RTLD_LAZY);
    if (!library)
        exit(77);
    int (*init)(int *, char ***);
    *(void **)&init = dlsym(library, "MPI_Init");
    separate_session_folder();
    CHECK(init(NULL, NULL) == 0);
}

#ifdef WITH_MPI
static void mpi_init(void)
{
    separate_session_folder();
    CHECK(MPI_Init(NULL, NULL) == MPI_SUCCESS);
}

static void mpi_sum(void)
{
    int rank, size, sum;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    CHECK(sum == size * (size - 1) / 2);
}

static void mpi_compare(void)
{
    int rank, size;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    CHECK(rank == shmem_my_pe() && size == shmem_n_pes());
}

static void mpi_finalize(void)
{
    CHECK(MPI_Finalize() == MPI_SUCCESS);
}
#endif

int main(int argc, char **argv)
{
    static const struct step {
        const char *name;
        void (*take)(void);
    } steps[] = {
        {"init", shmem_init},
        {"finalize", shmem_finalize},
        {"exchange", exchange},
        {"report", report},
        {"announce", announce},
        {"kill", be_killed},
        {"fail", fail},
        {"exit-0", exit_all_with_0},
        {"exit-7", exit_all_with_7},
        {"end-thread", end_thread},
        {"stall", stall},
        {"traffic", make_traffic},
        {"signal", take_own_signal},
        {"no-pmix", require_no_pmix},
        {"sleep", sleep_long},
        {"load-mpi", load_open_mpi},
#ifdef WITH_MPI
        {"mpi-init", mpi_init},
        {"mpi-sum", mpi_sum},
        {"mpi-compare", mpi_compare},
        {"mpi-finalize", mpi_finalize},
#endif
        {NULL, NULL},
    };
    for (int i = 1; i < argc; i++) {
        const struct step *step = steps;
        while (step->name && strcmp(step->name, argv[i]) != 0)
            step++;
        CHECK(step->name != NULL);
        step->take();
    }
    return 0;
}
