/* Measures a case in rounds that alternate with its floor, and reports the medians. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "report.h"

/* One round of a case or a floor, the same on every PE. */
struct bench_sample {
    double value;
    uint64_t wrong; /* results that differ from the model */
};

enum {
    BENCH_RIVAL_FORMS = 2,
    BENCH_RIVAL_ROWS = BENCH_RIVAL_FORMS + 1
};

/* The same work done by other means, as a rate. Each form gets a row, CASE/NAME-FORM. Then the row
 * CASE/over-NAME gives the case again, with the faster form in place of the floor. */
struct bench_rival {
    const char *name;
    const char *forms[BENCH_RIVAL_FORMS];
    struct bench_sample (*sample)(void *argument, size_t form);
};

struct bench_measurement {
    const char *name; /* unique within a run */
    const char *unit;
    const struct bench_parameter *parameters; /* of this case alone; may be NULL */
    struct bench_sample (*sample)(void *argument);
    struct bench_sample (*sample_floor)(void *argument); /* may be NULL */
    void *argument;
};

/* Collective. An untimed round of the case comes first, to fault in mappings and buffers. */
void bench_measure(const struct bench_measurement *measurement);

/* The same, and each round also times the rival, unless that is NULL. */
void bench_measure_beside(const struct bench_measurement *measurement,
                          const struct bench_rival *rival);

/* Reports a row that was taken once, with no rounds. Every PE passes the same one. */
void bench_record(const struct bench_row *row);

/* How many cases so far had a wrong result. */
unsigned bench_failed_cases(void);

#endif
