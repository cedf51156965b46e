/* Usage: explain_synthetic PES html|json PROGRAM [ARGUMENT]...
 * Prints the report of a made-up job larger than a test can run: a stencil over a background of
 * blocking gets, with one hot target and one PE that the others wait for. */
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/hash.h"
#include "base/log.h"
#include "report/data.h"

#define PES_PER_HOST 64

static struct stats_totals totals;

static void add(struct traffic *traffic, uint64_t count, uint64_t size)
{
    traffic->count += count;
    traffic->bytes += count * size;
}

static void make_row(int from, int side, int width, struct traffic *row)
{
    for (int to = 0; to < side; to++) {
        int distance = abs(to - from);
        enum stats_locality place = from * width / PES_PER_HOST == to * width / PES_PER_HOST
                                        ? STATS_SAME_HOST
                                        : STATS_OTHER_HOST;
        uint64_t gets = (200 + hash_mix((uint64_t)from, (uint64_t)to) % 200) *
                        (to == side / 3 ? 40 : 1),
                 puts = distance == 1 || distance == 32 ? 4000 : 0;
        add(&totals.operations[STATS_GET][place][4], gets, 8);
        add(&totals.operations[STATS_PUT][place][13], puts, 4096);
        add(&totals.batches[STATS_ONE_SIDED_BATCH][0], gets, 32);
        add(&totals.batches[STATS_ONE_SIDED_BATCH][9], puts / 2, 8192);
        totals.batch_capacity[STATS_ONE_SIDED_BATCH] += (gets + puts / 2) * 8192;
        add(&row[to], gets, 8);
        add(&row[to], puts, 4096);
    }
}

static struct report_pe make_pe(int pe, int n_pes)
{
    uint64_t in_gets = 2 * SECOND + hash_mix((uint64_t)pe, 1) % (SECOND / 2);
    uint64_t in_barriers = pe == 2 * n_pes / 3 ? 0 : 10 * SECOND - in_gets * 3 / 2;
    struct report_pe made = {
        .host = (uint64_t)pe / PES_PER_HOST,
        .run_ns = 12 * SECOND,
        .waited_ns = in_gets + in_barriers,
        .threads = 1,
        .routines = {{"shmem_barrier_all", in_barriers}, {"shmem_long_g", in_gets}}};
    snprintf(made.host_name, sizeof made.host_name, "node%03d", pe / PES_PER_HOST);
    return made;
}

int main(int argc, char **argv)
{
    int n_pes = argc > 3 ? (int)strtol(argv[1], NULL, 10) : 0;
    if (n_pes < 1)
        return EXIT_FAILURE;
    int side = stats_columns(n_pes), width = stats_pes_per_column(n_pes);
    struct report_pe *pes = must_calloc((size_t)n_pes, sizeof *pes);
    struct traffic *map = must_calloc((size_t)side * (size_t)side, sizeof *map);
    for (int row = 0; row < side; row++)
        make_row(row, side, width, map + row * side);
    for (int pe = 0; pe < n_pes; pe++) {
        pes[pe] = make_pe(pe, n_pes);
        struct traffic row = report_sum(map + pe / width * side, (size_t)side);
        pes[pe].sent = (struct traffic){row.count / width, row.bytes / width};
    }
    struct report report = {.command = argv[3], /* the kernel lays arguments end to end */
                            .command_size = (size_t)(strchr(argv[argc - 1], '\0') + 1 - argv[3]),
                            .launcher = "PMIx",
                            .started = 1700000000,
                            .n_pes = n_pes,
                            .n_hosts = (n_pes - 1) / PES_PER_HOST + 1,
                            .totals = &totals,
                            .pes = pes,
                            .map = map};
    (strcmp(argv[2], "json") == 0 ? report_print_json : report_print_page)(stdout, &report);
    free(pes);
    free(map);
    return fclose(stdout) != 0;
}
