/* The rounds of one measurement. */
#include "measure.h"

#include "options.h"

#include <stdlib.h>

static unsigned failed_cases;

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

void bench_measure(const struct bench_measurement *measurement)
{
    double values[BENCH_MAX_ROUNDS], floors[BENCH_MAX_ROUNDS], ratios[BENCH_MAX_ROUNDS];
    size_t rounds = bench_settings.rounds;
    struct bench_row row = {
        .name = measurement->name,
        .unit = measurement->unit,
        .parameters = measurement->parameters,
        .has_floor = measurement->sample_floor && !bench_settings.no_floor,
    };

    bench_report_progress(row.name, 0);
    row.wrong = measurement->sample(measurement->argument).wrong;
    for (size_t round = 0; round < rounds; round++) {
        bench_report_progress(row.name, round + 1);
        struct bench_sample limit = {.value = 1};
        if (row.has_floor)
            limit = measurement->sample_floor(measurement->argument);
        struct bench_sample sample = measurement->sample(measurement->argument);
        values[round] = sample.value;
        floors[round] = limit.value;
        ratios[round] = sample.value / limit.value;
        row.wrong += sample.wrong + limit.wrong;
    }
    row.value = median(values, rounds);
    row.floor = median(floors, rounds);
    row.ratio = median(ratios, rounds);
    bench_record(&row);
}

void bench_record(const struct bench_row *row)
{
    failed_cases += row->wrong != 0;
    bench_report_row(row);
}

unsigned bench_failed_cases(void)
{
    return failed_cases;
}
