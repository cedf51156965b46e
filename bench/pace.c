/* Sizes each pass by the one before it. */
#include "pace.h"

#include "job.h"

enum {
    PASSES_IN_ROUND = 3,
    MAX_GROWTH = 4
};

uint64_t bench_round_milliseconds;

static size_t next_count(const struct bench_pace *pace, uint64_t took, uint64_t wanted)
{
    size_t most = pace->count * MAX_GROWTH < pace->most ? pace->count * MAX_GROWTH : pace->most;
    size_t fitting = pace->count * wanted / (took + 1) + 1;
    return fitting < most ? fitting : most;
}

struct bench_sample bench_paced_round(struct bench_pace *pace)
{
    static uint64_t serial;
    uint64_t duration = bench_round_milliseconds * 1000000, start = bench_nanoseconds();
    uint64_t nanoseconds = 0, operations = 0, wrong = 0;
    if (pace->count == 0)
        pace->count = 1;
    do {
        struct bench_pass pass = pace->pass(pace->argument, pace->count, ++serial);
        uint64_t took = bench_max(pass.nanoseconds);
        nanoseconds += took;
        operations += pace->count;
        wrong += pass.wrong;
        pace->count = next_count(pace, took, duration / PASSES_IN_ROUND);
    } while (bench_max(bench_nanoseconds() - start) < duration);
    return (struct bench_sample){(double)nanoseconds / (double)operations, bench_sum(wrong)};
}

struct bench_sample bench_sample_paced(void *argument)
{
    return bench_paced_round(&((struct bench_paced_case *)argument)->pace);
}

struct bench_sample bench_sample_paced_floor(void *argument)
{
    return bench_paced_round(&((struct bench_paced_case *)argument)->floor);
}
