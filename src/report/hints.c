/* The report's hints. Each rule looks for one common way to lose time, and gives a hint only if
 * the loss is large. */
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#include "base/clock.h"
#include "report/data.h"

#define MANY 1000     /* operations: fewer cost nothing that matters */
#define SMALL_SIZES 8 /* the size classes up to 64 bytes */
#define LONG_RUN (50 * MILLISECOND)

struct analysis {
    const struct report *report;
    uint64_t operations; /* the program's own, so not the transfers of collectives */
    struct report_hints hints;
};

static void PRINTF_LIKE(3)
    hint(struct analysis *analysis, const char *advice, const char *format, ...)
{
    struct report_hints *hints = &analysis->hints;
    if (hints->count == COUNT_OF(hints->list))
        return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(hints->list[hints->count].finding, sizeof hints->list->finding, format,
                    arguments);
    va_end(arguments);
    hints->list[hints->count++].advice = advice;
}

/* Rounded down, so that 100% means all. */
static int percent(uint64_t part, uint64_t whole)
{
    return whole ? (int)(100 * (double)part / (double)whole) : 0;
}

static struct traffic traffic_of(const struct analysis *analysis, enum stats_kind kind,
                                 enum stats_locality place, size_t sizes)
{
    return report_sum(analysis->report->totals->operations[kind][place], sizes);
}

static void find_round_trips(struct analysis *analysis, enum stats_kind kind, const char *name,
                             const char *advice)
{
    const struct traffic *sizes = analysis->report->totals->operations[kind][STATS_OTHER_HOST];
    uint64_t count = report_sum(sizes, SMALL_SIZES).count;
    if (count < MANY || percent(count, analysis->operations) < 10)
        return;
    char size_text[24] = "small";
    for (size_t size = 1; size < SMALL_SIZES; size++) {
        if (percent(sizes[size].count, count) >= 90 && sizes[size].bytes == sizes[size].count
                                                                                << (size - 1)) {
            (void)snprintf(size_text, sizeof size_text, "%d-byte", 1 << (size - 1));
            count = sizes[size].count;
        }
    }
    hint(analysis, advice, "%d%% of operations were blocking %s %s to other hosts",
         percent(count, analysis->operations), size_text, name);
}

static void find_single_updates(struct analysis *analysis)
{
    uint64_t on_host = traffic_of(analysis, STATS_ATOMIC, STATS_SAME_HOST, SMALL_SIZES).count +
                       traffic_of(analysis, STATS_ATOMIC, STATS_SELF, SMALL_SIZES).count;
    if (on_host >= 100 * MANY && percent(on_host, analysis->operations) >= 40)
        hint(analysis,
             "Each is a locked instruction that waits for its cache miss. If they are scattered "
             "over a large table, a batch session (shmem_ctx_session_start) prefetches them, and "
             "aggregation (peal_update_many) needs no locked instruction at all.",
             "%d%% of operations were single posted atomics within a host",
             percent(on_host, analysis->operations));
}

static void find_empty_batches(struct analysis *analysis, enum stats_batch_kind kind,
                               const char *name, const char *advice)
{
    const struct traffic *fills = analysis->report->totals->batches[kind];
    struct traffic all = report_sum(fills, STATS_FILLS);
    if (all.count >= MANY && percent(fills[0].count, all.count) >= 75 &&
        percent(all.bytes, analysis->report->totals->batch_capacity[kind]) < 10)
        hint(analysis, advice, "%d%% of %s left less than a tenth full",
             percent(fills[0].count, all.count), name);
}

static void find_hot_target(struct analysis *analysis)
{
    const struct report *report = analysis->report;
    int side = stats_columns(report->n_pes), width = stats_pes_per_column(report->n_pes), top = 0;
    uint64_t all = 0, received[STATS_MAX_COLUMNS] = {0};
    for (int from = 0; from < side; from++)
        for (int to = 0; to < side; to++)
            received[to] += from != to ? report->map[from * side + to].count : 0;
    for (int to = 0; to < side; to++) {
        all += received[to];
        top = received[to] > received[top] ? to : top;
    }
    uint64_t times = all ? received[top] * (uint64_t)side / all : 0;
    if (received[top] < MANY || times < 3)
        return;
    hint(analysis,
         "The job goes at the pace of its busiest target. Spread hot elements with a cyclic "
         "distribution or a hash of the index, or combine updates before sending them.",
         "%s %d received %d%% of all operations between PEs, %" PRIu64 " times the average",
         width > 1 ? "The cell that starts at PE" : "PE", top * width, percent(received[top], all),
         times);
}

static void find_busy_source(struct analysis *analysis)
{
    const struct report *report = analysis->report;
    uint64_t all = 0;
    int top = 0;
    for (int pe = 0; pe < report->n_pes; pe++) {
        all += report->pes[pe].sent.count;
        top = report->pes[pe].sent.count > report->pes[top].sent.count ? pe : top;
    }
    uint64_t most = report->pes[top].sent.count;
    uint64_t times = all ? most * (uint64_t)report->n_pes / all : 0;
    if (most >= MANY && times >= 3)
        hint(analysis, "Unless it is meant to serve the others, share out its work.",
             "PE %d issued %d%% of all operations, %" PRIu64 " times the average", top,
             percent(most, all), times);
}

static uint64_t thread_time(const struct report_pe *pe)
{
    return pe->run_ns * size_max(pe->threads, 1);
}

static uint64_t time_in(const struct report *report, const char *routine)
{
    uint64_t ns = 0;
    for (const struct report_pe *pe = report->pes; pe < report->pes + report->n_pes; pe++)
        for (size_t i = 0; i < REPORT_ROUTINES; i++)
            ns += strcmp(pe->routines[i].name, routine) == 0 ? pe->routines[i].ns : 0;
    return ns;
}

/* The routine with the most waiting in all. The candidates are the top routines of some PEs. */
static const char *longest_routine(const struct report *report)
{
    const char *longest = "";
    uint64_t most = 0;
    for (int pe = 0; pe < report->n_pes; pe += report->n_pes / 32 + 1) {
        uint64_t ns = time_in(report, report->pes[pe].routines->name);
        if (ns > most) {
            most = ns;
            longest = report->pes[pe].routines->name;
        }
    }
    return longest;
}

static void find_waiting(struct analysis *analysis)
{
    const struct report *report = analysis->report;
    uint64_t waited = 0, time = 0;
    int least = 0, least_share = 100;
    for (int pe = 0; pe < report->n_pes; pe++) {
        waited += report->pes[pe].waited_ns;
        time += thread_time(&report->pes[pe]);
        int share = percent(report->pes[pe].waited_ns, thread_time(&report->pes[pe]));
        if (share < least_share) {
            least = pe;
            least_share = share;
        }
    }
    int share = percent(waited, time);
    if (report->pes->run_ns < LONG_RUN || share < 30)
        return;
    const char *routine = longest_routine(report);
    if (least_share * 3 < share)
        hint(
            analysis,
            "The others are probably waiting for it: it has more work, or a slower or shared core.",
            "PEs waited for %d%% of the run, most of all in %s, but PE %d for only %d%%", share,
            routine, least, least_share);
    else
        hint(analysis,
             "No one PE holds up the rest. Synchronize less often, keep more operations in flight, "
             "and check that each PE has a core of its own.",
             "PEs waited for %d%% of the run, most of all in %s", share, routine);
}

struct report_hints report_hints(const struct report *report)
{
    struct analysis analysis = {.report = report};
    if (report->extent == REPORT_OF_PE_0) {
        hint(&analysis, "Under pealrun, the report of such a job has every PE's counts.",
             "The job ended early, and these counts are PE 0's alone");
        return analysis.hints;
    }
    if (report->extent == REPORT_CUT_SHORT)
        hint(&analysis, "Its standard error says why. The waits include those that never ended.",
             "The job ended early, and these counts stop where it did");
    for (enum stats_kind kind = 0; kind < STATS_COLLECTIVE; kind++)
        for (enum stats_locality place = 0; place < STATS_LOCALITIES; place++)
            analysis.operations += traffic_of(&analysis, kind, place, STATS_SIZES).count;

    size_t earlier = analysis.hints.count;
    find_round_trips(&analysis, STATS_GET, "gets",
                     "Each waits for a round trip. Issue many with shmem_get_nbi and then one "
                     "shmem_quiet, or use peal_fetch_many, and they share batches.");
    find_round_trips(&analysis, STATS_FETCH, "fetching atomics",
                     "Each waits for a round trip. Use the non-fetching form where the old value "
                     "is not needed, and otherwise the _nbi form or peal_fetch_many.");
    /* Round trips leave batches empty too, which needs no second hint. */
    if (analysis.hints.count == earlier)
        find_empty_batches(
            &analysis, STATS_ONE_SIDED_BATCH, "batches of one-sided operations",
            "Operations share a batch only while an earlier one is in flight. Issue "
            "more of them between one quiet, barrier or blocking call and the next.");
    find_empty_batches(&analysis, STATS_AGGREGATED_BATCH, "aggregated batches",
                       "A poll or a barrier sends every batch, however empty. Issue more "
                       "operations between them.");
    find_single_updates(&analysis);
    find_hot_target(&analysis);
    find_busy_source(&analysis);
    find_waiting(&analysis);
    return analysis.hints;
}
