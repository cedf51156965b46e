/* peal-bench-mpi: the updates suite's bulk work, written by hand on MPI. peal-bench starts it and
 * asks for a round at a time, as protocol.h describes. */
#include "protocol.h"

#if __has_include(<mpi.h>)
#include "alloc.h"
#include "job.h"
#include "suite.h"
#include "updates/table.h"
#include "work.h"

#include <inttypes.h>
#include <mpi.h>
#include <sched.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    SLEEP_MICROSECONDS = 20000,
    FINALIZE_SECONDS = 3
};

static struct input input;
static struct table table;
static struct work work;

void bench_fail(const char *format, ...)
{
    char message[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "peal-bench-mpi: rank %d: %s\n", work.rank, message);
    MPI_Abort(MPI_COMM_WORLD, BENCH_EXIT_FAILED);
    abort();
}

/* Collective. Gives every rank the next `size` bytes of input, or returns false at its end.
 * Peal is timed while the ranks wait here, so they sleep where MPI would spin. */
static bool receive(void *message, size_t size)
{
    int got = work.rank == 0 && fread(message, size, 1, stdin) == 1;
    MPI_Request request;
    MPI_Ibcast(&got, 1, MPI_INT, 0, MPI_COMM_WORLD, &request);
    for (int done = 0; MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE), !done;)
        usleep(SLEEP_MICROSECONDS);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (got)
        MPI_Bcast(message, (int)size, MPI_BYTE, 0, MPI_COMM_WORLD);
    return got;
}

/* Each rank runs where the PE of the same number does. */
static void take_cpus(void)
{
    pid_t *pids = calloc((size_t)work.ranks, sizeof *pids);
    cpu_set_t cpus;
    if (!pids || !receive(pids, (size_t)work.ranks * sizeof *pids) ||
        sched_getaffinity(pids[work.rank], sizeof cpus, &cpus) != 0 ||
        sched_setaffinity(0, sizeof cpus, &cpus) != 0)
        bench_fail("cannot run on the CPUs of its PE");
    free(pids);
}

static enum task task_of(enum operands operands)
{
    if (operands == OPERANDS_NONE)
        return TASK_GATHER;
    if (operands == OPERANDS_ONE)
        return TASK_INCREMENT;
    return operands == OPERANDS_REAL ? TASK_ADD_REAL : TASK_ADD;
}

static void prepare(void)
{
    table = (struct table){.words = bench_private_alloc(input.words * sizeof(int64_t), NULL),
                           .part = input_part(&input, work.rank),
                           .real = input.operands == OPERANDS_REAL};
    table_fill(&table);
    uint64_t *indices = bench_private_alloc(input.count * sizeof *indices, NULL);
    input_indices(&input, work.rank, indices);

    work.task = task_of(input.operands);
    work.words = input.words;
    work.table = table.words;
    work.count = input.count;
    work.indices = indices;
    if (work.task != TASK_INCREMENT)
        work.data = bench_private_alloc(input.count * sizeof *work.data, NULL);
    if (task_has_operands(work.task))
        input_operands(&input, work.rank, work.data);
    if (work.task != TASK_GATHER)
        table_expect_adds(&table, &input, work.rank);
}

static uint64_t check_gather(void)
{
    uint64_t wrong = table_restore(&table);
    for (size_t i = 0; i < work.count; i++) {
        wrong += work.data[i] != initial_word(work.indices[i]);
        work.data[i] = -1; /* no word holds this */
    }
    return wrong;
}

/* Timed as Peal's passes are: by the slowest rank, from one barrier to the end of another. */
static void run_round(struct baseline_round round)
{
    double seconds = 0;
    uint64_t wrong = 0;
    for (uint64_t pass = 0; pass < round.passes; pass++) {
        MPI_Barrier(MPI_COMM_WORLD);
        double start = MPI_Wtime();
        (round.form == FORM_BLOCKED ? blocked_pass : plain_pass)(&work);
        MPI_Barrier(MPI_COMM_WORLD);
        double elapsed = MPI_Wtime() - start;
        MPI_Allreduce(MPI_IN_PLACE, &elapsed, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        seconds += elapsed;
        wrong +=
            work.task == TASK_GATHER ? check_gather() : table_check_adds(&table, &input, work.rank);
    }
    MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    if (work.rank == 0)
        printf(BASELINE_RESULT "%.9f %" PRIu64 "\n", seconds, wrong);
}

static void leave(int signal_number)
{
    (void)signal_number;
    _exit(0);
}

/* MPICH 4.0 over TCP may never return from MPI_Finalize. All results have been given by then. */
static void finalize(void)
{
    signal(SIGALRM, leave);
    alarm(FINALIZE_SECONDS);
    MPI_Finalize();
}

int main(int argc, char **argv)
{
    if (argc > 1 || isatty(STDIN_FILENO)) {
        fputs("peal-bench-mpi is started by 'peal-bench updates'\n", stderr);
        return BENCH_EXIT_USAGE;
    }
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &work.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &work.ranks);
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    if (!receive(&input, sizeof input) || input.pes != work.ranks)
        bench_fail("has no input for a job of %d; is mpiexec from another MPI?", work.ranks);
    take_cpus();
    prepare();
    MPI_Barrier(MPI_COMM_WORLD);
    if (work.rank == 0)
        puts(BASELINE_READY);
    for (struct baseline_round round; receive(&round, sizeof round);)
        run_round(round);
    finalize();
    return 0;
}
#endif
