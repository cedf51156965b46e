/* The updates suite: random accesses to a table spread over all PEs, beside the update floor.
 * Values are millions of words (for probing, keys) a second, all PEs together. */
#include "suite.h"

#include "baseline.h"
#include "cases.h"
#include "floor.h"
#include "measure.h"

#include <shmem.h>
#include <stdio.h>
#include <string.h>

#define FLOOR_NAME "floor"
#define UNIT "M/s"

enum {
    MAX_PASSES = 1024,
    MIN_WORDS_TO_WARM_UP = 1 << 22,
    FIRST_TRIAL = 1024,
    TRIAL_GROWTH = 8
};

static struct {
    uint64_t words, updates, passes, limit;
    const char *distribution;
    struct bench_list blocks;
    bool zipf, hot_pe, no_mpi;
} chosen;

static const struct bench_option options[] = {
    {"--words", "N", "words of the table on each PE", "30000001", "2000003", 16, UINT64_C(1) << 32,
     .number = &chosen.words},
    {"--table", "LOG2", "the same, as a power of two", NULL, NULL, 4, 32, .number = &chosen.words,
     .log2 = true},
    {"--updates", "LOG2", "words that each PE accesses in a pass, as a power of two", "25", "19", 0,
     30, .number = &chosen.updates, .log2 = true},
    {"--accesses", "N", "the same, as any number", NULL, NULL, 1, 1 << 30,
     .number = &chosen.updates},
    {"--distribution", "NAME", "of the bulk cases' table: block, cyclic or uneven", "block",
     .text = &chosen.distribution},
    {"--blocks", "LIST", "words in each block or signalled put", "8,512", "64", 1, 1 << 24,
     .list = &chosen.blocks},
    {"--passes", "N", "passes in a round; 0 for enough to time well", "0", NULL, 0, 1 << 20,
     .number = &chosen.passes},
    {"--limit", "MS", "shorten a pass that would take longer; 0 for no limit", "0", NULL, 0,
     3600000, .number = &chosen.limit},
    {"--zipf", NULL, "skew the accesses within each PE by Zipf's law; probing stays uniform",
     .flag = &chosen.zipf},
    {"--hot-pe", NULL, "send nine accesses in ten to PE 0; probing stays uniform",
     .flag = &chosen.hot_pe},
    {"--no-mpi", NULL, "do not measure hand-written MPI beside the bulk cases",
     .flag = &chosen.no_mpi},
    {0},
};

static const struct update_interface *const interfaces[] = {
#ifndef BENCH_PORTABLE
    &bulk_interface,  &native_interface,
    &habu_interface,
#endif
    &plain_interface, NULL,
};

struct run {
    struct input shape; /* as the options give it; each case changes some fields */
    struct workload load;
    struct update_floor floor;
    const struct update_case *present;
    bool has_mpi;
    uint64_t passes; /* in a round of the present case */
    bool warms_up;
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

static bool too_narrow(const struct update_case *candidate)
{
    return candidate->traits & CASE_NARROW && chosen.words * (uint64_t)shmem_n_pes() > UINT64_C(1)
                                                                                           << 32;
}

/* How many rows of output a case gives. */
static size_t rows_of(const struct update_case *candidate)
{
    if (!bench_selected(candidate->name) || too_narrow(candidate))
        return 0;
    return candidate->traits & CASE_IN_BLOCKS ? chosen.blocks.count : 1;
}

static bool read_distribution(enum layout *layout)
{
    static const char *const names[] = {
        [LAYOUT_BLOCK] = "block", [LAYOUT_CYCLIC] = "cyclic", [LAYOUT_UNEVEN] = "uneven"};
    for (*layout = LAYOUT_BLOCK; *layout <= LAYOUT_UNEVEN; ++*layout)
        if (strcmp(chosen.distribution, names[*layout]) == 0)
            return true;
    return false;
}

static const char *objection(void)
{
    uint64_t most = chosen.words < chosen.updates ? chosen.words : chosen.updates;
    enum layout layout;
    if (!read_distribution(&layout))
        return "--distribution takes block, cyclic or uneven";
    if (bench_settings.threads > most)
        return "--threads is more than the words of the table or of a pass";
    const struct update_case *candidate;
    for (size_t i = 0; (candidate = case_at(i, NULL)); i++)
        for (size_t row = 0; candidate->traits & CASE_IN_BLOCKS && row < rows_of(candidate); row++)
            if (chosen.blocks.items[row] > most)
                return "--blocks has a size larger than the table or a pass";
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
    uint64_t passes = passes_for(floor->updates, floor->table.part.words), wrong = 0;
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
    double seconds = bench_time(run->present->kernel, load, load->input.count);
    *wrong += model_check(load, run->present->effect);
    return seconds;
}

/* Peal maps its buffers anew in each pass. Pages that have been free for a second or two may have
 * gone back to a hypervisor, and then cost ten times as much to touch. The MPI baseline touches its
 * buffers before its clock starts, so Peal gets a pass that is not timed. */
static void warm_up(const struct run *run)
{
    const struct workload *load = &run->load;
    bench_time(run->present->kernel, load, load->input.count);
    table_fill(&load->table);
}

static struct bench_sample sample_case(void *argument)
{
    struct run *run = argument;
    if (run->warms_up)
        warm_up(run);
    uint64_t wrong = run->trials_wrong;
    run->trials_wrong = 0;
    double seconds = 0;
    for (uint64_t pass = 0; pass < run->passes; pass++)
        seconds += run_pass(run, &wrong);
    return sample_of(run->passes * run->load.input.count * run->load.input.block, seconds, wrong);
}

static struct bench_sample sample_mpi(void *argument, size_t form)
{
    const struct run *run = argument;
    uint64_t wrong = 0;
    double seconds = baseline_run((enum baseline_form)form, run->passes, &wrong);
    return sample_of(run->passes * run->load.input.count, seconds, wrong);
}

static const struct bench_rival mpi = {
    "mpi", {[FORM_PLAIN] = "plain", [FORM_BLOCKED] = "blocked"}, sample_mpi};

/* How many of the input's accesses fit in --limit, going by ever longer trial passes. */
static size_t count_within_limit(struct run *run, const struct input *input)
{
    double limit = (double)chosen.limit * 1e-3;
    struct input trial = *input;
    for (trial.count = FIRST_TRIAL; chosen.limit && trial.count < input->count;
         trial.count *= TRIAL_GROWTH) {
        workload_plan(&run->load, &trial);
        double seconds = run_pass(run, &run->trials_wrong);
        /* The first trial also makes the connections, so it says little. */
        if (trial.count > FIRST_TRIAL && seconds * TRIAL_GROWTH > limit) {
            size_t fitting = (size_t)((double)trial.count * limit / seconds) + 1;
            return fitting < input->count ? fitting : input->count;
        }
    }
    return input->count;
}

static struct input input_of(const struct run *run, bool global, size_t block)
{
    struct input input = run->shape;
    input.count /= block;
    input.block = block;
    input.operands = run->present->operands;
    if (!global)
        input.layout = LAYOUT_PACKED;
    if (effect_probes(run->present->effect)) {
        /* A fuller table, or skew, would measure the length of its clusters. */
        input.zipf = input.hot_pe = false;
        if (input.count > input.words / 4)
            input.count = input.words / 4;
    }
    return input;
}

static void measure_case(struct run *run, const struct update_interface *interface, size_t block)
{
    const struct update_case *present = run->present;
    struct workload *load = &run->load;
    struct input input = input_of(run, interface->global, block);
    workload_plan(load, &input);
    if (interface->attach)
        interface->attach(load, run->present->traits);
    size_t wanted = input.count;
    input.count = count_within_limit(run, &input);
    if (load->input.count != input.count)
        workload_plan(load, &input);
    if (present->effect == EFFECT_ADD)
        table_expect_adds(&load->table, &input, load->pe);
    bool shortened = input.count < wanted;
    run->warms_up = interface->attach && input.words >= MIN_WORDS_TO_WARM_UP &&
                    (present->effect == EFFECT_ADD || present->traits & CASE_WITH_MPI);
    run->passes = shortened && !chosen.passes ? 1 : passes_for(wanted * block, input.words);

    char sized_name[64];
    snprintf(sized_name, sizeof sized_name, "%s/%zu", present->name, block);
    const char *name = present->traits & CASE_IN_BLOCKS ? sized_name : present->name;
    const struct bench_parameter parameters[] = {
        {"block", block}, {"accesses", input.count}, {"passes", run->passes}, {0}};
    bool with_mpi = run->has_mpi && present->traits & CASE_WITH_MPI;
    if (with_mpi)
        with_mpi = run->has_mpi = baseline_start(&input);
    bench_measure_beside(
        &(struct bench_measurement){name, UNIT, parameters, sample_case, sample_floor, run},
        with_mpi ? &mpi : NULL);
    if (with_mpi)
        baseline_stop();
    if (interface->detach)
        interface->detach();
}

static unsigned arrays_used(void)
{
    unsigned uses = 0;
    const struct update_case *candidate;
    for (size_t i = 0; (candidate = case_at(i, NULL)); i++)
        if (rows_of(candidate))
            uses |= model_uses(candidate->effect) |
                    (candidate->operands >= OPERANDS_SMALL ? USES_OPERANDS : 0) |
                    (candidate->traits & CASE_NARROW ? USES_NARROW : 0);
    return uses;
}

static void name_cases_left_out(void)
{
    const struct update_case *candidate;
    for (size_t i = 0; shmem_my_pe() == 0 && (candidate = case_at(i, NULL)); i++)
        if (bench_selected(candidate->name) && too_narrow(candidate))
            fprintf(stderr, "peal-bench: no %s: the table has more than 2^32 words\n",
                    candidate->name);
}

static size_t count_cases_with_mpi(void)
{
    size_t cases = 0;
    for (size_t i = 0; case_at(i, NULL); i++)
        cases += rows_of(case_at(i, NULL)) && case_at(i, NULL)->traits & CASE_WITH_MPI;
    return cases;
}

static size_t count_rows(bool has_mpi)
{
    size_t rows =
        bench_selected(FLOOR_NAME) + (has_mpi ? BENCH_RIVAL_ROWS * count_cases_with_mpi() : 0);
    for (size_t i = 0; case_at(i, NULL); i++)
        rows += rows_of(case_at(i, NULL));
    return rows;
}

static void run_suite(void)
{
    struct run run = {.shape = {.pes = shmem_n_pes(),
                                .seed = bench_settings.seed,
                                .words = chosen.words,
                                .count = chosen.updates,
                                .zipf = chosen.zipf,
                                .hot_pe = chosen.hot_pe}};
    read_distribution(&run.shape.layout);
    name_cases_left_out();
    run.has_mpi = !chosen.no_mpi && count_cases_with_mpi() && baseline_available(&run.shape);
    workload_create(&run.load, &run.shape, arrays_used());
    bool has_floor = !bench_settings.no_floor || bench_selected(FLOOR_NAME);
    if (has_floor) {
        floor_create(&run.floor, chosen.words, chosen.updates, chosen.zipf);
        if (bench_sum(!run.floor.huge) != 0 && run.load.pe == 0)
            fputs(
                "peal-bench: the floor's table is not all on huge pages, so the floor may be low\n",
                stderr);
    }

    const struct bench_parameter parameters[] = {{"words", chosen.words},
                                                 {"updates", chosen.updates},
                                                 {"cyclic", run.shape.layout == LAYOUT_CYCLIC},
                                                 {"uneven", run.shape.layout == LAYOUT_UNEVEN},
                                                 {"zipf", chosen.zipf},
                                                 {"hot_pe", chosen.hot_pe},
                                                 {0}};
    bench_report_begin(bench_updates_suite.name, parameters, count_rows(run.has_mpi));
    if (bench_selected(FLOOR_NAME))
        bench_measure(&(struct bench_measurement){FLOOR_NAME, UNIT, .sample = sample_floor,
                                                  .argument = &run});
    const struct update_interface *interface;
    for (size_t i = 0; (run.present = case_at(i, &interface)); i++)
        for (size_t row = 0; row < rows_of(run.present); row++)
            measure_case(&run, interface,
                         run.present->traits & CASE_IN_BLOCKS ? chosen.blocks.items[row] : 1);
    bench_report_end();
    if (run.has_mpi && !bench_settings.json && run.load.pe == 0)
        puts("In a row CASE/over-mpi, the floor is the faster form of hand-written MPI.");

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
