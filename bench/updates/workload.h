/* The updates suite's table, and the arrays that hold one PE's accesses to it. */
#ifndef BENCH_UPDATES_WORKLOAD_H
#define BENCH_UPDATES_WORKLOAD_H

#include "table.h"

enum {
    SIGNAL_STRIDE = 8 /* each sender's signal has a cache line to itself */
};

/* The arrays that only some cases use. They are large, so a run has only those that it needs. */
enum {
    USES_VALUES = 1,
    USES_OPERANDS = 2,
    USES_SCRATCH = 4,
    USES_NARROW = 8,
};

struct workload {
    int pe;
    struct input input; /* of the present case */
    struct table table; /* symmetric */
    unsigned shift;     /* these three serve the packed layout */
    uint64_t mask, probe_step;
    size_t updates;  /* the length of the arrays below, signals aside */
    size_t n_values; /* that of `values`, which is registered even if no case uses it */

    int64_t *scratch;  /* symmetric; for the checks */
    uint64_t *signals; /* symmetric; one for each sender */
    uint64_t *indices; /* where this PE's accesses go */
    uint32_t *narrow;  /* the same in 32 bits */
    int64_t *values;   /* what this PE puts or fetches */
    int64_t *operands; /* what its bulk calls add */
};

/* Collective. The table has room for `shape`, and for the same words in any even layout. */
void workload_create(struct workload *load, const struct input *shape, unsigned uses);
void workload_destroy(struct workload *load);

/* Fills the table and draws the accesses, which are at most as many as at creation. */
void workload_plan(struct workload *load, const struct input *input);

/* In the packed layout. */
static inline uint64_t packed_index(const struct workload *load, int pe, uint64_t offset)
{
    return (uint64_t)pe << load->shift | offset;
}

/* What a put writes depends only on its target, so racing puts have one right outcome. */
static inline int64_t put_word(uint64_t index)
{
    return ~initial_word(index);
}

/* Probing inserts keys, which are unique and negative. Any other word is vacant. */
static inline int64_t probe_key(const struct workload *load, size_t i)
{
    return -1 - (int64_t)((size_t)load->pe * load->input.count + i);
}

/* Tries each PE in turn, then another offset. */
static inline uint64_t probe_next(const struct workload *load, uint64_t index)
{
    index += load->mask + 1;
    if (index >> load->shift < (uint64_t)load->input.pes)
        return index;
    uint64_t offset = (index & load->mask) + load->probe_step;
    return offset < load->input.words ? offset : offset - load->input.words;
}

#endif
