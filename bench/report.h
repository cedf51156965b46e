/* A suite's output: a table or JSON Lines, and progress on the terminal. Only PE 0 prints. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A list of parameters ends with a NULL name. Names and units need no JSON escapes. */
struct bench_parameter {
    const char *name;
    uint64_t value;
};

struct bench_row {
    const char *name;
    const char *unit;
    const struct bench_parameter *parameters;
    bool has_floor;
    double value, floor, ratio;
    uint64_t wrong;
};

/* `parameters` apply to every row and are kept by pointer; `rows` is how many will follow. */
void bench_report_begin(const char *suite, const struct bench_parameter *parameters, size_t rows);
void bench_report_progress(const char *name, size_t round);
void bench_report_row(const struct bench_row *row);
void bench_report_end(void);

#endif
