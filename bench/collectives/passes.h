/* The passes of the collectives suite, through OpenSHMEM 1.4's active-set routines. */
#ifndef BENCH_COLLECTIVES_PASSES_H
#define BENCH_COLLECTIVES_PASSES_H

#include "pace.h"

/* The argument of every pass. Each call of a pass has a slot of its own, so that every result can
 * be checked, and no call reuses a buffer or a pSync that a slower PE may still need. */
struct slots {
    int pe, pes;
    size_t count, words; /* slots, and the words that a call moves */
    size_t stride, work_stride;
    long *source, *dest, *work, *sync; /* symmetric */
};

/* Collective. */
void slots_create(struct slots *slots, size_t words);
void slots_destroy(struct slots *slots);

/* A barrier has no result, so the timed ones are followed by one that must complete a put. */
struct bench_pass barrier_pass(const void *argument, size_t count, uint64_t serial);

struct bench_pass sum_pass(const void *argument, size_t count, uint64_t serial);

/* The root moves on with each call; a fixed one could run ahead of the others. */
struct bench_pass broadcast_pass(const void *argument, size_t count, uint64_t serial);

#endif
