/* The cases of the updates suite, grouped by the interface that they call. */
#ifndef BENCH_UPDATES_CASES_H
#define BENCH_UPDATES_CASES_H

#include "job.h"
#include "model.h"

enum {
    CASE_IN_BLOCKS = 1, /* runs once for each of --blocks */
    CASE_WITH_MPI = 2,  /* the MPI baseline does the same work */
    CASE_NARROW = 4,    /* takes 32-bit indices */
    CASE_ORDINARY = 8,  /* its values are in no array */
};

struct update_case {
    const char *name;
    enum effect effect;
    enum operands operands;
    bench_kernel *kernel; /* its argument is the workload */
    unsigned traits;
};

struct update_interface {
    const struct update_case *cases; /* ends with a NULL name */
    bool global; /* its indices follow --distribution; otherwise they are packed */
    /* Collective, around each case once it is planned; NULL if there is nothing to register. */
    void (*attach)(struct workload *load, unsigned traits);
    void (*detach)(void);
};

extern const struct update_interface plain_interface, habu_interface, native_interface,
    bulk_interface;

/* What a timed loop reads. A kernel keeps this copy in registers; through the workload's pointer,
 * every field would be loaded again after every call. */
struct loop {
    int64_t *table, *values;
    const uint64_t *indices;
    uint64_t mask;
    size_t block;
    unsigned shift;
    int pe;
};

static inline struct loop loop_of(const struct workload *load)
{
    return (struct loop){load->table.words, load->values, load->indices, load->mask,
                         load->input.block, load->shift,  load->pe};
}

static inline int pe_at(struct loop loop, size_t i)
{
    return (int)(loop.indices[i] >> loop.shift);
}

static inline uint64_t offset_at(struct loop loop, size_t i)
{
    return loop.indices[i] & loop.mask;
}

#endif
