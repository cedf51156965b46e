/* Allocates the table and the arrays of accesses, and fills them for a case. */
#include "workload.h"

#include "alloc.h"
#include "job.h"

#include <shmem.h>

/* A prime. A step that shares no factor with the table's size reaches every word. */
enum {
    PROBE_STEP = 907
};

void workload_create(struct workload *load, const struct input *shape, unsigned uses)
{
    size_t words = shape->words, bytes = shape->count * sizeof(uint64_t);
    *load = (struct workload){
        .pe = shmem_my_pe(),
        .shift = packed_shift(words),
        .mask = (UINT64_C(1) << packed_shift(words)) - 1,
        .probe_step = words % PROBE_STEP ? PROBE_STEP % words : 1,
        .updates = shape->count,
        .n_values = uses & USES_VALUES ? shape->count : 1,
    };
    /* No PE's part is longer than the first. */
    load->table.words = bench_symmetric_alloc(input_part(shape, 0).words * sizeof(int64_t));
    load->signals =
        bench_symmetric_alloc((size_t)shape->pes * SIGNAL_STRIDE * sizeof *load->signals);
    load->indices = bench_private_alloc(bytes, NULL);
    load->values = bench_private_alloc(load->n_values * sizeof *load->values, NULL);
    if (uses & USES_SCRATCH)
        load->scratch = bench_symmetric_alloc(bytes);
    if (uses & USES_OPERANDS)
        load->operands = bench_private_alloc(bytes, NULL);
    if (uses & USES_NARROW)
        load->narrow = bench_private_alloc(load->updates * sizeof *load->narrow, NULL);
}

void workload_destroy(struct workload *load)
{
    size_t bytes = load->updates * sizeof(uint64_t);
    table_forget(&load->table);
    if (load->narrow)
        bench_private_free(load->narrow, load->updates * sizeof *load->narrow);
    if (load->operands)
        bench_private_free(load->operands, bytes);
    if (load->scratch)
        shmem_free(load->scratch);
    bench_private_free(load->values, load->n_values * sizeof *load->values);
    bench_private_free(load->indices, bytes);
    shmem_free(load->signals);
    shmem_free(load->table.words);
}

/* Drawing is slow, and most cases can keep the indices of the one before. */
static bool same_indices(const struct input *a, const struct input *b)
{
    return a->count == b->count && a->block == b->block && a->layout == b->layout &&
           a->zipf == b->zipf && a->hot_pe == b->hot_pe;
}

void workload_plan(struct workload *load, const struct input *input)
{
    if (!same_indices(input, &load->input)) {
        input_indices(input, load->pe, load->indices);
        for (size_t i = 0; load->narrow && i < input->count; i++)
            load->narrow[i] = (uint32_t)load->indices[i];
    }
    if (input->operands >= OPERANDS_SMALL)
        input_operands(input, load->pe, load->operands);
    load->input = *input;
    table_forget(&load->table);
    load->table.part = input_part(input, load->pe);
    load->table.real = input->operands == OPERANDS_REAL;
    table_fill(&load->table);
}
