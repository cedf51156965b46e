#include "report/report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/environment.h"
#include "base/exit.h"
#include "base/log.h"
#include "coll/algorithms.h"
#include "coll/collective.h"
#include "launch/launch.h"
#include "launch/report_path.h"
#include "report/data.h"
#include "transport/topology.h"

#define MAX_COMMAND_BYTES 65536

static const char routine[] = "the report";

static struct {
    char *path; /* on PE 0 */
    time_t started;
    uint64_t opened_at, run_ns;
    /* On PE 0. Whichever thread clears it writes the report. Its acquire pairs with the release in
     * report_open, so that a thread that ends the job sees the fields above. */
    atomic_bool is_due;
    atomic_bool is_lost; /* relaxed: it guards no other data */
} state;

void report_open(void)
{
    const char *text = topology()->pe == 0 ? environment_get("PEAL_REPORT") : NULL, *problem;
    if (text && !state.path && !(state.path = report_path_resolve(text, &problem)))
        log_fatal("PEAL_REPORT=%s is invalid: %s", text, problem);
    /* A launcher may pass a variable to some hosts and not to others. */
    if (!coll_min_max_of("initialization", state.path != NULL).max)
        return;
    if (!state.started)
        state.started = time(NULL);
    state.opened_at = clock_now();
    stats_start(topology()->pe, topology()->n_pes, topology()->host_of);
    atomic_store_explicit(&state.is_due, topology()->pe == 0, memory_order_release);
}

static void describe_this_pe(struct report_pe *pe, struct stats_totals *totals, struct traffic *row,
                             bool may_block)
{
    struct stats_sums sums = {0};
    stats_collect(&sums, may_block);
    state.run_ns += clock_now() - state.opened_at;
    *pe = (struct report_pe){.host = (uint64_t)topology()->host_of[topology()->pe],
                             .run_ns = state.run_ns};
    report_add_pe(&sums, topology()->n_pes, pe, totals, row);
}

/* Each PE ends with its subtree's records and rows, and their totals. No PE talks to more than
 * log P others, and only PE 0 holds the whole map. Records are added to zeroes, which copies them.
 */
static void gather(struct stats_totals *totals, struct report_pe *pes, struct traffic *map)
{
    const struct group *all = &team_world()->all;
    size_t row_size = (size_t)stats_columns(all->size) * sizeof *map;
    struct collective tree;
    schedule_begin(&tree, routine, team_world(), signature_of(COLLECTIVE_ALLGATHER, 0, 0));
    tree.reduction = reduction_of(REDUCE_U64, REDUCE_SUM);
    algorithm_reduce_runs(&tree, all, totals, sizeof *totals, all->size);
    algorithm_reduce_runs(&tree, all, pes, sizeof *pes, 1);
    algorithm_reduce_runs(&tree, all, map, row_size, stats_pes_per_column(all->size));
    schedule_start(&tree);
    schedule_wait(&tree);
}

static void save(struct report report)
{
    static char command[MAX_COMMAND_BYTES + 1];
    FILE *file = fopen("/proc/self/cmdline", "re");
    report.command = command;
    report.command_size = file ? fread(command, 1, MAX_COMMAND_BYTES, file) : 0;
    if (file)
        (void)fclose(file);
    report.launcher = launch_name();
    report.started = state.started;
    report.n_pes = topology()->n_pes;
    report.n_hosts = topology()->n_hosts;
    bool is_lost = !report_save(state.path, &report);
    atomic_store_explicit(&state.is_lost, is_lost, memory_order_relaxed);
    if (is_lost)
        log_line("cannot write the report %s: %s", state.path, strerror(errno));
}

void report_write(void)
{
    if (!stats_enabled())
        return;
    size_t n_pes = (size_t)binomial_subtree(topology()->pe, topology()->n_pes);
    size_t rows = (n_pes - 1) / (size_t)stats_pes_per_column(topology()->n_pes) + 1;
    size_t columns = (size_t)stats_columns(topology()->n_pes);
    struct stats_totals *totals = must_calloc(1, sizeof *totals);
    struct report_pe *pes = must_calloc(n_pes, sizeof *pes);
    struct traffic *map = must_calloc(rows * columns, sizeof *map);
    describe_this_pe(pes, totals, map, true);
    gather(totals, pes, map);
    if (atomic_exchange_explicit(&state.is_due, false, memory_order_acquire))
        save((struct report){.totals = totals, .pes = pes, .map = map});
    stats_note_reported();
    free(totals);
    free(pes);
    free(map);
}

/* The job may be ending because memory has run out, so a failed allocation is not an error here. */
void report_write_early(void)
{
    if (stats_are_shared() || !atomic_exchange_explicit(&state.is_due, false, memory_order_acquire))
        return;
    size_t columns = (size_t)stats_columns(topology()->n_pes);
    struct stats_totals *totals = calloc(1, sizeof *totals);
    struct report_pe *pes = calloc((size_t)topology()->n_pes, sizeof *pes);
    struct traffic *map = calloc(columns * columns, sizeof *map);
    if (totals && pes && map) {
        for (int pe = 1; pe < topology()->n_pes; pe++)
            pes[pe].host = (uint64_t)topology()->host_of[pe];
        describe_this_pe(pes, totals, map, false);
        save((struct report){.extent = topology()->n_pes > 1 ? REPORT_OF_PE_0 : REPORT_CUT_SHORT,
                             .totals = totals,
                             .pes = pes,
                             .map = map});
    }
    free(totals);
    free(pes);
    free(map);
}

static void fail_exit(int status, void *unused)
{
    (void)unused;
    if (status != 0)
        return;
    exit_flush_streams();
    _exit(EXIT_FAILURE);
}

void report_at_exit(void)
{
    /* A handler that is added this late runs after every destructor. */
    if (atomic_load_explicit(&state.is_lost, memory_order_relaxed))
        on_exit(fail_exit, NULL);
}
