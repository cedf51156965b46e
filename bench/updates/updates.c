/* The updates suite: random accesses to a table spread over all PEs, beside the update floor.
 * Values are millions of words (for probing, keys) a second, all PEs together. */
#include "suite.h"

#include "cases.h"
#include "floor.h"
#include "measure.h"

#include <stdio.h>

#define FLOOR_NAME "floor"
#define UNIT "M/s"

enum {
    MAX_PASSES = 1024,
    FIRST_TRIAL = 1024,
    TRIAL_GROWTH = 8
};

static struct {
    uint64_t table, updates, passes, limit;
    struct bench_list blocks;
    bool zipf;
} chosen;

static const struct bench_option options[] = {
    {"--table", "LOG2", "words of the table on each PE, as a power of two", "25", "21", 4, 32,
     .number = &chosen.table},
    {"--updates", "LOG2", "words that each PE accesses in a pass, likewise", "23", "19", 0, 30,
     .number = &chosen.updates},
    {"--blocks", "LIST", "words in each block or signalled put", "8,512", "64", 1, 1 << 24,
     .list = &chosen.blocks},
    {"--passes", "N", "passes in a round; 0 for enough to time well", "0", NULL, 0, 1 << 20,
     .number = &chosen.passes},
    {"--limit", "MS", "shorten a pass that would take longer; 0 for no limit", "0", NULL, 0,
     3600000, .number = &chosen.limit},
    {"--zipf", NULL, "skew the accesses within each PE by Zipf's law; probing stays uniform",
     .flag = &chosen.zipf},
    {0},
};

static const struct update_interface *const interfaces[] = {
    &plain_interface,
#ifndef BENCH_PORTABLE
    &habu_interface,
    &native_interface,
    &bulk_interface,
#endif
    NULL,
};

struct run {
    struct workload load;
    struct update_floor floor;
    const struct update_case *present;
    uint64_t passes;       /* in a round of the present case */
    uint64_t trials_wrong; /* found on this PE and not yet reported */
};

/* The cases of all interfaces in turn, then NULL. `interface` may be NULL. */
static const struct update_case *case_at(size_t number, const struct update_interface **interface)
{
    for (size_t i = 0; interfaces[i]; i++) {
        if (interface)
            *interface = interfaces[i];
        for (const struct update_case *found = interfaces[i]->cases; found->name; found++)
            if (number-- == 0)
                return found;
    }
    return NULL;
}

static const char *case_name(size_t number)
{
    if (number == 0)
        return FLOOR_NAME;
    const struct update_case *found = case_at(number - 1, NULL);
    return found ? found->name : NULL;
}

/* How many rows of output a case gives. */
static size_t rows_of(const struct update_case *candidate)
{
    if (!bench_selected(candidate->name))
        return 0;
    return candidate->in_blocks ? chosen.blocks.count : 1;
}

static const char *objection(void)
{
    uint64_t words = UINT64_C(1) << chosen.table, updates = UINT64_C(1) << chosen.updates;
    if (bench_settings.threads > words || bench_settings.threads > updates)
        return "--threads is more than the words that --table or --updates gives";
    const struct update_case *candidate;
    for (size_t i = 0; (candidate = case_at(i, NULL)); i++)
        for (size_t row = 0; candidate->in_blocks && row < rows_of(candidate); row++)
            if (chosen.blocks.items[row] > words || chosen.blocks.items[row] > updates)
                return "--blocks has a size larger than --table or --updates";
    return NULL;
}

/* Short passes are repeated. Each is checked, which reads the whole table, so that counts too. */
static uint64_t passes_for(size_t accessed, size_t table_words)
{
    if (chosen.passes)
        return chosen.passes;
    size_t wanted = (size_t)1 << (bench_settings.quick ? 19 : 23);
    size_t passes = wanted / (accessed > table_words ? accessed : table_words);
    if (passes > MAX_PASSES)
        return MAX_PASSES;
    return passes ? passes : 1;
}

static struct bench_sample sample_of(uint64_t accessed, double seconds, uint64_t wrong)
{
    return (struct bench_sample){(double)bench_sum(accessed) / seconds * 1e-6, bench_sum(wrong)};
}

static struct bench_sample sample_floor(void *argument)
{
    const struct update_floor *floor = &((struct run *)argument)->floor;
    uint64_t passes = passes_for(floor->updates, floor->words), wrong = 0;
    double seconds = 0;
    for (uint64_t pass = 0; pass < passes; pass++) {
        seconds += bench_time(floor_kernel, floor, floor->updates);
        wrong += floor_check(floor);
    }
    return sample_of(passes * floor->updates, seconds, wrong);
}

static double run_pass(const struct run *run, uint64_t *wrong)
{
    const struct workload *load = &run->load;
    model_prepare(load, run->present->effect);
    double seconds = bench_time(run->present->kernel, load, load->count);
    *wrong += model_check(load, run->present->effect);
    return seconds;
}

static struct bench_sample sample_case(void *argument)
{
    struct run *run = argument;
    uint64_t wrong = run->trials_wrong;
    run->trials_wrong = 0;
    double seconds = 0;
    for (uint64_t pass = 0; pass < run->passes; pass++)
        seconds += run_pass(run, &wrong);
    return sample_of(run->passes * run->load.count * run->load.block, seconds, wrong);
}

/* How many of `count` accesses fit in --limit, going by ever longer trial passes. */
static size_t count_within_limit(struct run *run, size_t count, size_t block, bool skewed)
{
    double limit = (double)chosen.limit * 1e-3;
    for (size_t trial = FIRST_TRIAL; chosen.limit && trial < count; trial *= TRIAL_GROWTH) {
        workload_plan(&run->load, trial, block, skewed);
        double seconds = run_pass(run, &run->trials_wrong);
        /* The first trial also makes the connections, so it says little. */
        if (trial > FIRST_TRIAL && seconds * TRIAL_GROWTH > limit) {
            size_t fitting = (size_t)((double)trial * limit / seconds) + 1;
            return fitting < count ? fitting : count;
        }
    }
    return count;
}

static void measure_case(struct run *run, const struct update_interface *interface, size_t block)
{
    const struct update_case *present = run->present;
    struct workload *load = &run->load;
    size_t count = load->updates / block;
    bool probes = present->effect == EFFECT_PROBE || present->effect == EFFECT_PROBE_REPLY;
    if (probes && count > load->words / 4)
        count = load->words / 4; /* a fuller table would measure the length of its clusters */
    if (interface->attach)
        interface->attach(load);
    bool skewed = chosen.zipf && !probes;
    workload_plan(load, count_within_limit(run, count, block, skewed), block, skewed);
    bool shortened = load->count < count;
    run->passes = shortened && !chosen.passes ? 1 : passes_for(count * block, load->words);

    char sized_name[64];
    snprintf(sized_name, sizeof sized_name, "%s/%zu", present->name, block);
    const struct bench_parameter parameters[] = {
        {"block", block}, {"accesses", load->count}, {"passes", run->passes}, {0}};
    bench_measure(&(struct bench_measurement){present->in_blocks ? sized_name : present->name, UNIT,
                                              parameters, sample_case, sample_floor, run});
    if (interface->detach)
        interface->detach();
}

static size_t count_rows(void)
{
    size_t rows = bench_selected(FLOOR_NAME);
    for (size_t i = 0; case_at(i, NULL); i++)
        rows += rows_of(case_at(i, NULL));
    return rows;
}

static void run_suite(void)
{
    struct run run = {0};
    workload_create(&run.load, (unsigned)chosen.table, (size_t)1 << chosen.updates);
    bool has_floor = !bench_settings.no_floor || bench_selected(FLOOR_NAME);
    if (has_floor) {
        floor_create(&run.floor, run.load.words, run.load.updates, chosen.zipf);
        if (bench_sum(!run.floor.huge) != 0 && run.load.pe == 0)
            fputs(
                "peal-bench: the floor's table is not all on huge pages, so the floor may be low\n",
                stderr);
    }

    const struct bench_parameter parameters[] = {
        {"log2_table", chosen.table}, {"log2_updates", chosen.updates}, {"zipf", chosen.zipf}, {0}};
    bench_report_begin(bench_updates_suite.name, parameters, count_rows());
    if (bench_selected(FLOOR_NAME))
        bench_measure(&(struct bench_measurement){FLOOR_NAME, UNIT, .sample = sample_floor,
                                                  .argument = &run});
    const struct update_interface *interface;
    for (size_t i = 0; (run.present = case_at(i, &interface)); i++)
        for (size_t row = 0; row < rows_of(run.present); row++)
            measure_case(&run, interface, run.present->in_blocks ? chosen.blocks.items[row] : 1);
    bench_report_end();

    if (has_floor)
        floor_destroy(&run.floor);
    workload_destroy(&run.load);
}

const struct bench_suite bench_updates_suite = {
    .name = "updates",
    .summary = "random accesses to a distributed table, in millions of words a second",
    .options = options,
    .case_name = case_name,
    .objection = objection,
    .run = run_suite,
};
