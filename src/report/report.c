#include "report/report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/environment.h"
#include "base/log.h"
#include "coll/collective.h"
#include "coll/reduce_ops.h"
#include "job/exit_flush.h"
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
    atomic_bool is_due; /* on PE 0, until a thread sets about writing it */
    atomic_bool is_lost;
} state;

void report_open(void)
{
    const char *text = topology()->pe == 0 ? environment_get("PEAL_REPORT") : NULL, *problem;
    if (text && !state.path && !(state.path = report_path_resolve(text, &problem)))
        log_fatal("PEAL_REPORT=%s is invalid: %s", text, problem);
    /* A launcher may pass a variable to some hosts and not to others. */
    uint64_t unwanted = !state.path;
    collective_least("initialization", &unwanted, 1);
    if (unwanted)
        return;
    if (!state.started)
        state.started = time(NULL);
    state.opened_at = clock_now();
    stats_start(topology()->pe, topology()->n_pes, topology()->host_of);
    state.is_due = topology()->pe == 0;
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

/* How many PEs, from `pe` on, report through it in a binomial tree. */
static size_t subtree_size(int pe)
{
    return size_min((size_t)(pe ? pe & -pe : topology()->n_pes), (size_t)(topology()->n_pes - pe));
}

static size_t rows_for(size_t n_pes)
{
    return (n_pes - 1) / (size_t)stats_pes_per_column(topology()->n_pes) + 1;
}

/* Each PE ends with its subtree's records and rows, and their totals. No PE talks to more than
 * log P others, and only PE 0 holds the whole map. */
static void gather(struct stats_totals *totals, struct report_pe *pes, struct traffic *map)
{
    size_t columns = (size_t)stats_columns(topology()->n_pes), row_size = columns * sizeof *map;
    size_t pes_per_row = (size_t)stats_pes_per_column(topology()->n_pes),
           mine = subtree_size(topology()->pe);
    struct collective tree;
    schedule_begin(&tree, routine, team_world(), COLLECTIVE_ALLGATHER, 0);
    tree.reduction = reduction_of(REDUCE_U64, REDUCE_SUM);
    for (size_t distance = 1; distance < mine; distance *= 2) {
        int child = topology()->pe + (int)distance;
        size_t theirs = subtree_size(child);
        struct traffic *rows = map + distance / pes_per_row * columns;
        schedule_add(&tree, STEP_REDUCE_LEFT, child, totals, totals, sizeof *totals);
        schedule_add(&tree, STEP_RECEIVE, child, pes + distance, NULL, theirs * sizeof *pes);
        schedule_add(&tree, STEP_REDUCE_LEFT, child, rows, rows, rows_for(theirs) * row_size);
        schedule_end_round(&tree);
    }
    if (topology()->pe > 0) {
        int parent = topology()->pe & (topology()->pe - 1);
        schedule_add(&tree, STEP_SEND, parent, NULL, totals, sizeof *totals);
        schedule_add(&tree, STEP_SEND, parent, NULL, pes, mine * sizeof *pes);
        schedule_add(&tree, STEP_SEND, parent, NULL, map, rows_for(mine) * row_size);
    }
    schedule_start(&tree);
    schedule_end(&tree);
}

static size_t read_command(char *command)
{
    FILE *file = fopen("/proc/self/cmdline", "re");
    size_t size = file ? fread(command, 1, MAX_COMMAND_BYTES, file) : 0;
    if (file)
        (void)fclose(file);
    return size;
}

static void save(struct report report)
{
    static char command[MAX_COMMAND_BYTES + 1];
    report.command = command;
    report.command_size = read_command(command);
    report.launcher = launch_name();
    report.started = state.started;
    report.n_pes = topology()->n_pes;
    report.n_hosts = topology()->n_hosts;
    state.is_lost = !report_save(state.path, &report);
    if (state.is_lost)
        log_line("cannot write the report %s: %s", state.path, strerror(errno));
}

void report_write(void)
{
    if (!stats_on)
        return;
    size_t n_pes = subtree_size(topology()->pe), columns = (size_t)stats_columns(topology()->n_pes);
    struct stats_totals *totals = must_calloc(1, sizeof *totals);
    struct report_pe *pes = must_calloc(n_pes, sizeof *pes);
    struct traffic *map = must_calloc(rows_for(n_pes) * columns, sizeof *map);
    describe_this_pe(pes, totals, map, true);
    gather(totals, pes, map);
    if (atomic_exchange(&state.is_due, false))
        save((struct report){.totals = totals, .pes = pes, .map = map});
    stats_settle();
    free(totals);
    free(pes);
    free(map);
}

/* The job may be ending for want of memory, so this gives up without it. */
void report_write_early(void)
{
    if (stats_has_ledger() || !atomic_exchange(&state.is_due, false))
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
    if (state.is_lost)
        on_exit(fail_exit, NULL);
}
