/* mpirun -n 2 bench-exchange [BYTES...]: times peal_exchange and MPI_Alltoallv in turn.
 *
 * Blocks have from half to one and a half times BYTES, and their sizes change from call to call.
 * MPI first learns them by MPI_Alltoall. It receives into one buffer whose pages are all present,
 * which is its best case, while each of Peal's calls allocates a result that is then freed. All the
 * program's buffers are on huge pages if the kernel grants them.
 *
 * With "unchanged" items every call sends the same bytes, which may stay in the receiver's cache.
 * "Rewritten" ones are stored before each call, and that is in both times. */
#include <mpi.h>
#include <peal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define PAIRS 7
#define MAX_PES 64
#define ROUND_SECONDS 0.03
#define HUGE_PAGE ((size_t)2 << 20)

static int me, n_pes;

struct work {
    size_t mean; /* words in a block */
    bool rewrites;
    uint64_t *items, *received;
};

static void require(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "bench-exchange: %s\n", what);
        exit(1);
    }
}

static size_t block_words(const struct work *work, int call, int from, int to)
{
    uint64_t bits = (uint64_t)((call * MAX_PES + from) * MAX_PES + to + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
    return work->mean / 2 + (work->mean * (bits >> 48) >> 16);
}

static uint64_t word_at(int pe, size_t index)
{
    return (uint64_t)index * MAX_PES + (uint64_t)pe;
}

static void write_items(const struct work *work, size_t count)
{
    for (size_t i = 0; i < count; i++)
        work->items[i] = word_at(me, i);
}

static void verify(const struct work *work, int call, const uint64_t *words, size_t count)
{
    size_t at = 0;
    for (int from = 0; from < n_pes; from++) {
        size_t first = 0, length = block_words(work, call, from, me);
        for (int to = 0; to < me; to++)
            first += block_words(work, call, from, to);
        for (size_t i = 0; i < length; i++, at++)
            require(at < count && words[at] == word_at(from, first + i), "a word is wrong");
    }
    require(at == count, "too many words came");
}

static void by_peal(const struct work *work, const size_t *counts, int call, bool verifies)
{
    peal_result result;
    peal_status status = peal_exchange(work->items, counts, sizeof *work->items, &result);
    require(status == PEAL_OK, peal_status_string(status));
    if (verifies)
        verify(work, call, result.items, result.count);
    peal_result_free(&result);
}

static void by_mpi(const struct work *work, const size_t *counts, int call, bool verifies)
{
    int out[MAX_PES], out_starts[MAX_PES], in[MAX_PES], in_starts[MAX_PES], total = 0;
    for (int pe = 0, start = 0; pe < n_pes; start += out[pe++]) {
        out[pe] = (int)counts[pe];
        out_starts[pe] = start;
    }
    MPI_Alltoall(out, 1, MPI_INT, in, 1, MPI_INT, MPI_COMM_WORLD);
    for (int pe = 0; pe < n_pes; total += in[pe++])
        in_starts[pe] = total;
    MPI_Alltoallv(work->items, out, out_starts, MPI_UINT64_T, work->received, in, in_starts,
                  MPI_UINT64_T, MPI_COMM_WORLD);
    if (verifies)
        verify(work, call, work->received, (size_t)total);
}

/* The slowest PE's seconds for a call. One more call, which is not timed, is verified. */
static double time_calls(const struct work *work, bool uses_peal, int calls)
{
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime(), seconds = 0;
    for (int call = 0; call <= calls; call++) {
        if (call == calls)
            seconds = (MPI_Wtime() - start) / calls;
        size_t counts[MAX_PES], total = 0;
        for (int pe = 0; pe < n_pes; pe++)
            total += counts[pe] = block_words(work, call, me, pe);
        if (work->rewrites)
            write_items(work, total);
        (uses_peal ? by_peal : by_mpi)(work, counts, call, call == calls);
    }
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return seconds;
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values)
{
    qsort(values, PAIRS, sizeof *values, compare_doubles);
    return values[PAIRS / 2];
}

static void compare(const struct work *work)
{
    time_calls(work, true, 3);
    time_calls(work, false, 3);
    int calls = 4 + (int)(ROUND_SECONDS / (time_calls(work, false, 3) + 1e-6));
    double peal[PAIRS], mpi[PAIRS], ratios[PAIRS];
    for (int pair = 0; pair < PAIRS; pair++) {
        peal[pair] = time_calls(work, true, calls);
        mpi[pair] = time_calls(work, false, calls);
        ratios[pair] = mpi[pair] / peal[pair];
    }
    if (me == 0)
        printf("%10zu %-10s %12.2f %12.2f %9.2f\n", work->mean * sizeof *work->items,
               work->rewrites ? "rewritten" : "unchanged", 1e6 * median(peal), 1e6 * median(mpi),
               median(ratios));
}

static uint64_t *allocate(size_t words)
{
    size_t size = (words * sizeof(uint64_t) / HUGE_PAGE + 1) * HUGE_PAGE;
    void *memory = aligned_alloc(HUGE_PAGE, size);
    require(memory, "out of memory");
    madvise(memory, size, MADV_HUGEPAGE);
    return memset(memory, 1, size);
}

static void compare_size(const char *bytes)
{
    char *end;
    size_t mean = strtoul(bytes, &end, 10) / sizeof(uint64_t), most = 2 * mean * (size_t)n_pes;
    require(!*end && mean > 0 && mean <= INT32_MAX && most <= INT32_MAX,
            "BYTES is not a number from 8 to what MPI's counts can hold");
    struct work work = {mean, false, allocate(most), allocate(most)};
    write_items(&work, most);
    compare(&work);
    work.rewrites = true;
    compare(&work);
    free(work.items);
    free(work.received);
}

int main(int argc, char **argv)
{
    static const char *const sizes[] = {"80",     "1000",    "8000",     "30000",   "100000",
                                        "500000", "2000000", "10000000", "50000000"};
    MPI_Init(&argc, &argv);
    require(peal_init() == PEAL_OK, "Peal cannot start");
    me = peal_my_pe();
    n_pes = peal_n_pes();
    require(n_pes <= MAX_PES, "too many PEs");
    if (me == 0)
        printf("%10s %-10s %12s %12s %9s\n", "bytes", "items", "peal us", "mpi us", "speed-up");
    for (int i = 1; i < argc; i++)
        compare_size(argv[i]);
    for (size_t i = 0; argc == 1 && i < sizeof sizes / sizeof *sizes; i++)
        compare_size(sizes[i]);
    require(peal_finalize() == PEAL_OK, "Peal cannot finalize");
    MPI_Finalize();
    return 0;
}
