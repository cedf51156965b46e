/* One rank's work, as a program with no aggregation library holds it, and two ways to do it. */
#ifndef BENCH_MPI_WORK_H
#define BENCH_MPI_WORK_H

#include "updates/input.h"

enum task {
    TASK_INCREMENT,
    TASK_ADD,
    TASK_ADD_REAL,
    TASK_GATHER,
};

/* Divides numbers below 2^63 by multiplying (Granlund and Montgomery, 1994). */
struct divisor {
    uint64_t factor;
    unsigned shift;
};

static inline struct divisor divisor_of(uint64_t number)
{
    unsigned shift = packed_shift(number) - 1;
    return (struct divisor){(uint64_t)(((__uint128_t)1 << (64 + shift)) / number + 1), shift};
}

static inline uint64_t divide(uint64_t number, struct divisor divisor)
{
    return (uint64_t)((__uint128_t)number * divisor.factor >> 64) >> divisor.shift;
}

struct work {
    enum task task;
    int rank, ranks;
    size_t words; /* of the table on each rank, in a block distribution */
    int64_t *table;
    size_t count;
    const uint64_t *indices; /* global */
    int64_t *data;           /* the operands, or what is gathered; NULL for increments */
};

/* Collective. Each keeps its buffers, so every call in a process must be given the same work. */
void plain_pass(const struct work *work);
void blocked_pass(const struct work *work);

/* For a function that is called with a constant task, so that no loop has to test it. */
#define FOR_EACH_TASK static inline __attribute__((always_inline))

FOR_EACH_TASK bool task_has_operands(enum task task)
{
    return task == TASK_ADD || task == TASK_ADD_REAL;
}

/* The owner's part of operation i of a batch. */
FOR_EACH_TASK void task_apply(enum task task, int64_t *word, int64_t *data, size_t i)
{
    if (task == TASK_INCREMENT)
        ++*word;
    else if (task == TASK_ADD)
        *word = (int64_t)((uint64_t)*word + (uint64_t)data[i]);
    else if (task == TASK_ADD_REAL)
        *word = (union word){.real = (union word){*word}.real + (union word){data[i]}.real}.bits;
    else
        data[i] = *word;
}

#endif
