/* The collectives suite: the time of one barrier, sum or broadcast over all PEs. */
#include "suite.h"

#include "passes.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MAX_BARRIERS = 1 << 20
};

static struct bench_list sizes;

static const struct bench_option options[] = {
    {"--bytes", "LIST", "sizes of a sum or broadcast, multiples of 8", "8,8192,8388608", NULL, 8,
     1 << 30, .list = &sizes},
    BENCH_TIME_OPTION,
    {0},
};

static const struct collective_case {
    const char *name;
    bool sized; /* runs once for each of --bytes */
    struct bench_pass (*pass)(const void *argument, size_t count, uint64_t serial);
} cases[] = {
    {"barrier", false, barrier_pass},
    {"sum", true, sum_pass},
    {"broadcast", true, broadcast_pass},
    {0},
};

static const char *case_name(size_t number)
{
    return cases[number].name;
}

static const char *objection(void)
{
    for (size_t i = 0; i < sizes.count; i++)
        if (sizes.items[i] % sizeof(long) != 0)
            return "--bytes has a size that is not a multiple of 8";
    return bench_settings.threads > 1 ? "collectives runs on one thread" : NULL;
}

static size_t rows_of(const struct collective_case *present)
{
    if (!bench_selected(present->name))
        return 0;
    return present->sized ? sizes.count : 1;
}

static struct bench_sample sample_time(void *pace)
{
    return bench_paced_round(pace);
}

static void measure_case(const struct collective_case *present, uint64_t bytes)
{
    struct slots slots;
    slots_create(&slots, bytes / sizeof(long));
    struct bench_pace pace = {present->pass, &slots, present->sized ? slots.count : MAX_BARRIERS,
                              0};
    char sized_name[64];
    snprintf(sized_name, sizeof sized_name, "%s/%" PRIu64, present->name, bytes);
    const struct bench_parameter parameters[] = {{"bytes", present->sized ? bytes : 0}, {0}};
    bench_measure(&(struct bench_measurement){present->sized ? sized_name : present->name, "ns",
                                              parameters, sample_time, NULL, &pace});
    slots_destroy(&slots);
}

static void run_suite(void)
{
    size_t rows = 0;
    for (const struct collective_case *present = cases; present->name; present++)
        rows += rows_of(present);
    const struct bench_parameter parameters[] = {{"round_ms", bench_round_milliseconds}, {0}};
    bench_report_begin(bench_collectives_suite.name, parameters, rows);
    for (const struct collective_case *present = cases; present->name; present++)
        for (size_t row = 0; row < rows_of(present); row++)
            measure_case(present, present->sized ? sizes.items[row] : sizeof(long));
    bench_report_end();
}

const struct bench_suite bench_collectives_suite = {
    .name = "collectives",
    .summary = "the time of one barrier, sum or broadcast over all PEs",
    .options = options,
    .case_name = case_name,
    .objection = objection,
    .run = run_suite,
};
