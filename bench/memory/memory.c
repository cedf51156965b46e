/* The memory suite: what a PE holds at start and after all-to-all traffic. The suite's own data is
 * one word for each PE, so the rest is the library's. Stages run in order and add up. */
#include "suite.h"

#include "alloc.h"
#include "job.h"
#include "measure.h"

#include <shmem.h>
#include <stdio.h>
#ifndef BENCH_PORTABLE
#include <peal.h>
#endif

static uint64_t log2_updates, burst;

static const struct bench_option options[] = {
    {"--updates", "LOG2", "adds that each PE spreads over all PEs, as a power of two", "19", "14",
     0, 30, .number = &log2_updates},
    {"--burst", "N", "adds to one PE before turning to the next", "512", NULL, 1, 1 << 30,
     .number = &burst},
    {0},
};

/* Every PE makes `turns` adds to its own word of every PE's table. */
struct traffic {
    int pe, pes;
    long turns;
    long *table;
};

static long addend(long turn, int target)
{
    return turn + target + 1;
}

static void add_to_all(const struct traffic *traffic,
                       void (*add)(const struct traffic *traffic, int target, long value))
{
    for (long first = 0; first < traffic->turns; first += (long)burst) {
        for (int step = 0; step < traffic->pes; step++) {
            int target = (traffic->pe + step) % traffic->pes;
            for (long turn = first; turn < first + (long)burst && turn < traffic->turns; turn++)
                add(traffic, target, addend(turn, target));
        }
    }
}

static void add_plain(const struct traffic *traffic, int target, long value)
{
    shmem_long_atomic_add(&traffic->table[traffic->pe], value, target);
}

static void send_plain(const struct traffic *traffic)
{
    add_to_all(traffic, add_plain);
}

#ifndef BENCH_PORTABLE
static peal_array registered;

static void require(peal_status status)
{
    if (status != PEAL_OK)
        bench_fail("a native call failed: %s", peal_status_string(status));
}

static void add_aggregated(const struct traffic *traffic, int target, long value)
{
    require(peal_update(0, peal_at(registered, target, (size_t)traffic->pe), PEAL_ADD, &value));
}

static void send_aggregated(const struct traffic *traffic)
{
    const peal_array_options layout = {
        .size = sizeof layout, .type = PEAL_INT64, .distribution = PEAL_BLOCK};
    require(peal_array_register(traffic->table, (size_t)traffic->pes, &layout, &registered));
    add_to_all(traffic, add_aggregated);
    require(peal_context_barrier(0));
    require(peal_array_unregister(registered));
}
#endif

static const struct stage {
    const char *name;
    void (*send)(const struct traffic *traffic);
} stages[] = {
    {"start", NULL},
    {"plain", send_plain},
#ifndef BENCH_PORTABLE
    {"aggregated", send_aggregated},
#endif
    {0},
};

static const struct {
    const char *name, *path, *field;
} kinds[] = {
    {"private", "/proc/self/status", "RssAnon:"},
    {"shared", "/proc/self/status", "RssShmem:"},
    {"share", "/proc/self/smaps_rollup", "Pss_Shmem:"},
    {"files", "/proc/self/status", "RssFile:"},
};

enum {
    KINDS = sizeof kinds / sizeof *kinds
};

static uint64_t check_and_clear(const struct traffic *traffic)
{
    long turns = traffic->turns, sum = turns * addend(0, traffic->pe) + turns * (turns - 1) / 2;
    uint64_t wrong = 0;
    for (int sender = 0; sender < traffic->pes; sender++) {
        wrong += traffic->table[sender] != sum;
        traffic->table[sender] = 0;
    }
    return wrong;
}

static void record(const char *stage, const char *kind, const char *statistic, uint64_t bytes,
                   uint64_t wrong)
{
    char name[64];
    snprintf(name, sizeof name, "%s/%s-%s", stage, kind, statistic);
    bench_record(&(struct bench_row){
        .name = name, .unit = "MiB", .value = (double)bytes / (1 << 20), .wrong = wrong});
}

static void measure_stage(const struct stage *stage, const struct traffic *traffic)
{
    uint64_t wrong = 0, bytes[KINDS];
    bench_report_progress(stage->name, 1);
    if (stage->send) {
        stage->send(traffic);
        shmem_barrier_all();
        wrong = check_and_clear(traffic);
    }
    for (size_t i = 0; i < KINDS; i++) {
        bytes[i] = bench_proc_bytes(kinds[i].path, kinds[i].field, SIZE_MAX);
        if (bytes[i] == SIZE_MAX)
            bench_fail("%s does not give %s", kinds[i].path, kinds[i].field);
    }
    /* Gathering the figures makes connections, so it follows every PE's reading. */
    wrong = bench_sum(wrong);
    for (size_t i = 0; i < KINDS; i++) {
        uint64_t largest = bench_max(bytes[i]), total = bench_sum(bytes[i]);
        record(stage->name, kinds[i].name, "max", largest, wrong);
        record(stage->name, kinds[i].name, "mean", total / (uint64_t)traffic->pes, wrong);
    }
}

static const char *case_name(size_t number)
{
    return stages[number].name;
}

static const char *objection(void)
{
    return bench_settings.threads > 1 ? "memory runs on one thread" : NULL;
}

static void run_suite(void)
{
    struct traffic traffic = {.pe = shmem_my_pe(), .pes = shmem_n_pes()};
    traffic.turns = ((1L << log2_updates) + traffic.pes - 1) / traffic.pes;
    traffic.table = bench_symmetric_alloc((size_t)traffic.pes * sizeof *traffic.table);
    bench_settings.rounds = 1; /* memory is read once */

    size_t rows = 0;
    for (const struct stage *stage = stages; stage->name; stage++)
        rows += bench_selected(stage->name) ? 2 * KINDS : 0;
    const struct bench_parameter parameters[] = {
        {"log2_updates", log2_updates}, {"burst", burst}, {0}};
    bench_report_begin(bench_memory_suite.name, parameters, rows);
    for (const struct stage *stage = stages; stage->name; stage++)
        if (bench_selected(stage->name))
            measure_stage(stage, &traffic);
    bench_report_end();
    shmem_free(traffic.table);
}

const struct bench_suite bench_memory_suite = {
    .name = "memory",
    .summary = "resident memory of the largest and the mean PE, after all-to-all traffic.\n"
               "'shared' counts a page in each PE that touched it; 'share' divides it among them.",
    .options = options,
    .case_name = case_name,
    .objection = objection,
    .run = run_suite,
};
