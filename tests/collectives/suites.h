/* The native collectives' cases. Every PE can replay what any other gives, from a seed. */
#ifndef PEAL_TESTS_COLLECTIVES_SUITES_H
#define PEAL_TESTS_COLLECTIVES_SUITES_H

#include <stdlib.h>
#include <string.h>

#include "harness/job.h"

extern const test_case reduction_cases[], exchange_cases[], few_exchange_cases[], no_ptrace_cases[],
    thread_cases[], failure_cases[], sort_cases[], few_sort_cases[], memory_cases[], huge_cases[];

/* The random stream of one PE in one trial. It depends on TEST_SEED and the job's size. */
uint64_t stream_of(int trial, int pe);

/* Ends the program as skipped. Collective. */
_Noreturn void skip_job(const char *reason);

/* A number below `limit` that is the same on every PE. `which` tells a trial's numbers apart. */
static inline uint64_t choose(int trial, uint64_t which, uint64_t limit)
{
    return random_at(stream_of(trial, -1), which) % limit;
}

static inline size_t type_size(peal_type type)
{
    return type == PEAL_INT32 || type == PEAL_UINT32 || type == PEAL_FLOAT ? 4 : 8;
}

static inline bool is_floating(peal_type type)
{
    return type == PEAL_FLOAT || type == PEAL_DOUBLE;
}

union number {
    int32_t i32;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
    float f32;
    double f64;
};

static inline bool number_less(peal_type type, union number a, union number b)
{
    switch (type) {
    case PEAL_INT32:
        return a.i32 < b.i32;
    case PEAL_UINT32:
        return a.u32 < b.u32;
    case PEAL_INT64:
        return a.i64 < b.i64;
    case PEAL_UINT64:
        return a.u64 < b.u64;
    case PEAL_FLOAT: /* NaNs come last */
        return a.f32 < b.f32 || (a.f32 == a.f32 && b.f32 != b.f32);
    default:
        return a.f64 < b.f64 || (a.f64 == a.f64 && b.f64 != b.f64);
    }
}

static inline union number number_of_real(peal_type type, double real)
{
    union number number = {.u64 = 0};
    if (type == PEAL_FLOAT)
        number.f32 = (float)real;
    else
        number.f64 = real;
    return number;
}

#endif
