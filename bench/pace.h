/* Fills a round of fixed duration with passes, whatever one operation costs. */
#ifndef BENCH_PACE_H
#define BENCH_PACE_H

#include "measure.h"
#include "options.h"

/* What one PE saw of a pass. A PE that timed nothing gives 0 nanoseconds. */
struct bench_pass {
    uint64_t nanoseconds, wrong;
};

struct bench_pace {
    /* Collective: prepares, times and checks `count` operations. All PEs have ended one pass
     * before any begins the next. `serial` is new each time, for data that no earlier pass left. */
    struct bench_pass (*pass)(const void *argument, size_t count, uint64_t serial);
    const void *argument;
    size_t most;  /* operations that a pass has room for */
    size_t count; /* in the next pass; starts at 0 and is kept between rounds */
};

/* The row for the option table of a suite that paces its rounds. */
extern uint64_t bench_round_milliseconds;
#define BENCH_TIME_OPTION                                                               \
    {                                                                                   \
        "--time", "MS", "duration of a round, checks included", "60", "15", 1, 3600000, \
            .number = &bench_round_milliseconds                                         \
    }

/* Collective. The value is the slowest PE's nanoseconds for one operation. */
struct bench_sample bench_paced_round(struct bench_pace *pace);

/* The argument of these two, which are a bench_measurement's samplers. */
struct bench_paced_case {
    struct bench_pace pace, floor;
};

struct bench_sample bench_sample_paced(void *argument);
struct bench_sample bench_sample_paced_floor(void *argument);

/* A word of test data, never negative, that differs for each pass and position. */
static inline long bench_pattern(uint64_t serial, uint64_t position)
{
    return (long)(((serial << 32) + position + 1) * UINT64_C(0x9e3779b97f4a7c15) >> 2);
}

#endif
