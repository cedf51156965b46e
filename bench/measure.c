/* The rounds of one measurement. */
#include "measure.h"

#include "options.h"

#include <stdio.h>

static unsigned failed_cases;

/* What each round gave for a case, its floor or a form of its rival. */
struct series {
    double values[BENCH_MAX_ROUNDS];
    uint64_t wrong;
};

static void series_set(struct series *series, size_t round, struct bench_sample sample)
{
    series->values[round] = sample.value;
    series->wrong += sample.wrong;
}

static double ratio_in(const struct series *series, const struct series *base, size_t round)
{
    return series->values[round] / (base ? base->values[round] : 1);
}

/* The round with the median value, or the median ratio to `base`; of two, the lower. A row takes
 * all its figures from that round, so that they agree with each other. */
static size_t median_round(const struct series *series, const struct series *base)
{
    for (size_t round = 0; round < bench_settings.rounds; round++) {
        size_t rank = 0;
        for (size_t other = 0; other < bench_settings.rounds; other++) {
            double mine = ratio_in(series, base, round), theirs = ratio_in(series, base, other);
            rank += theirs < mine || (theirs == mine && other < round);
        }
        if (rank == (bench_settings.rounds - 1) / 2)
            return round;
    }
    return 0; /* some ratio is not a number */
}

static double median(const struct series *series)
{
    return series->values[median_round(series, NULL)];
}

/* `base` goes in the floor's column, and may be NULL. */
static struct bench_row row_of(const struct bench_measurement *measurement, const char *name,
                               const struct series *series, const struct series *base)
{
    size_t round = median_round(series, base);
    return (struct bench_row){.name = name,
                              .unit = measurement->unit,
                              .parameters = measurement->parameters,
                              .has_floor = base != NULL,
                              .value = series->values[round],
                              .floor = base ? base->values[round] : 0,
                              .ratio = ratio_in(series, base, round),
                              .wrong = series->wrong};
}

static void record_rival(const struct bench_measurement *measurement,
                         const struct bench_rival *rival, const struct series *own,
                         const struct series *forms, const struct series *floor)
{
    const struct series *best = forms;
    char name[64];
    for (size_t form = 0; form < BENCH_RIVAL_FORMS; form++) {
        snprintf(name, sizeof name, "%s/%s-%s", measurement->name, rival->name, rival->forms[form]);
        struct bench_row row = row_of(measurement, name, &forms[form], floor);
        bench_record(&row);
        if (median(&forms[form]) > median(best))
            best = &forms[form];
    }
    snprintf(name, sizeof name, "%s/over-%s", measurement->name, rival->name);
    struct bench_row row = row_of(measurement, name, own, best);
    row.wrong += best->wrong;
    bench_report_row(&row); /* whatever is wrong in it has been counted */
}

void bench_measure_beside(const struct bench_measurement *measurement,
                          const struct bench_rival *rival)
{
    struct series own = {0}, floor = {0}, forms[BENCH_RIVAL_FORMS] = {0};
    void *argument = measurement->argument;
    bool has_floor = measurement->sample_floor && !bench_settings.no_floor;

    bench_report_progress(measurement->name, 0);
    own.wrong = measurement->sample(argument).wrong;
    for (size_t form = 0; rival && form < BENCH_RIVAL_FORMS; form++)
        forms[form].wrong = rival->sample(argument, form).wrong;
    for (size_t round = 0; round < bench_settings.rounds; round++) {
        bench_report_progress(measurement->name, round + 1);
        if (has_floor)
            series_set(&floor, round, measurement->sample_floor(argument));
        series_set(&own, round, measurement->sample(argument));
        for (size_t form = 0; rival && form < BENCH_RIVAL_FORMS; form++)
            series_set(&forms[form], round, rival->sample(argument, form));
    }
    struct bench_row row = row_of(measurement, measurement->name, &own, has_floor ? &floor : NULL);
    row.wrong += floor.wrong;
    bench_record(&row);
    if (rival)
        record_rival(measurement, rival, &own, forms, has_floor ? &floor : NULL);
}

void bench_measure(const struct bench_measurement *measurement)
{
    bench_measure_beside(measurement, NULL);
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
