/* Aggregation through peal.h's bulk calls, which take whole arrays of global indices. */
#include "cases.h"

#ifndef BENCH_PORTABLE
#include "options.h"
#include "require.h"

enum {
    SHORT_CALL = 16
};

static struct {
    peal_array table, values;
} registered;

static void attach(struct workload *load, unsigned traits)
{
    const peal_array_options table = {
        .size = sizeof table,
        .type = load->table.real ? PEAL_DOUBLE : PEAL_INT64,
        .distribution = load->input.layout == LAYOUT_CYCLIC ? PEAL_CYCLIC : PEAL_BLOCK};
    const peal_array_options values = {.size = sizeof values, .type = PEAL_INT64};
    require(peal_contexts_set((int)bench_settings.threads));
    require(
        peal_array_register(load->table.words, load->table.part.words, &table, &registered.table));
    size_t n_values = traits & CASE_ORDINARY ? 0 : load->n_values;
    require(peal_array_register(load->values, n_values, &values, &registered.values));
}

static void detach(void)
{
    require(peal_array_unregister(registered.values));
    require(peal_array_unregister(registered.table));
}

static void update_many(const struct workload *load, struct bench_share share, peal_op op,
                        const int64_t *operands)
{
    require(peal_update_many(share.thread, registered.table, load->indices + share.begin,
                             share.end - share.begin, op,
                             operands ? operands + share.begin : NULL));
    require(peal_context_barrier(share.thread));
}

static void fetch_many(const struct workload *load, struct bench_share share, peal_op op,
                       const int64_t *operands)
{
    require(peal_fetch_many(share.thread, registered.table, load->indices + share.begin,
                            share.end - share.begin, op, operands ? operands + share.begin : NULL,
                            peal_at(registered.values, load->pe, share.begin)));
    require(peal_context_barrier(share.thread));
}

static void increment(const void *load, struct bench_share share)
{
    update_many(load, share, PEAL_INC, NULL);
}

static void increment_narrow(const void *argument, struct bench_share share)
{
    const struct workload *load = argument;
    require(peal_scatter_value(share.thread, registered.table, PEAL_ADD, load->narrow + share.begin,
                               share.end - share.begin, 1));
    require(peal_context_barrier(share.thread));
}

static void add(const void *argument, struct bench_share share)
{
    const struct workload *load = argument;
    update_many(load, share, PEAL_ADD, load->operands);
}

static void add_in_short_calls(const void *argument, struct bench_share share)
{
    const struct workload load = *(const struct workload *)argument;
    const peal_array table = registered.table;
    for (size_t i = share.begin; i < share.end; i += SHORT_CALL) {
        size_t count = share.end - i < SHORT_CALL ? share.end - i : SHORT_CALL;
        require(peal_update_many(share.thread, table, load.indices + i, count, PEAL_ADD,
                                 load.operands + i));
    }
    require(peal_context_barrier(share.thread));
}

static void fetch_add(const void *argument, struct bench_share share)
{
    const struct workload *load = argument;
    fetch_many(load, share, PEAL_ADD, load->operands);
}

static void get(const void *load, struct bench_share share)
{
    fetch_many(load, share, PEAL_GET, NULL);
}

static void gather(const void *argument, struct bench_share share)
{
    const struct workload *load = argument;
    require(peal_gather(share.thread, registered.table, load->indices + share.begin,
                        share.end - share.begin, load->values + share.begin));
    require(peal_context_barrier(share.thread));
}

static void put(const void *argument, struct bench_share share)
{
    const struct workload *load = argument;
    update_many(load, share, PEAL_PUT, load->values);
}

static const struct update_case cases[] = {
    {"bulk-inc", EFFECT_ADD, OPERANDS_ONE, increment, CASE_WITH_MPI},
    {"bulk-inc-32", EFFECT_ADD, OPERANDS_ONE, increment_narrow, CASE_NARROW},
    {"bulk-add", EFFECT_ADD, OPERANDS_SMALL, add, CASE_WITH_MPI},
    {"bulk-add-double", EFFECT_ADD, OPERANDS_REAL, add, CASE_WITH_MPI},
    {"bulk-add-wide", EFFECT_ADD, OPERANDS_WIDE, add, CASE_WITH_MPI},
    {"bulk-add-16", EFFECT_ADD, OPERANDS_SMALL, add_in_short_calls, 0},
    {"bulk-fetch-add", EFFECT_FETCH_ADD, OPERANDS_SMALL, fetch_add, 0},
    {"bulk-get", EFFECT_GET, OPERANDS_NONE, get, CASE_WITH_MPI},
    {"bulk-gather", EFFECT_GET, OPERANDS_NONE, gather, CASE_WITH_MPI | CASE_ORDINARY},
    {"bulk-put", EFFECT_PUT, OPERANDS_NONE, put, 0},
    {0},
};

const struct update_interface bulk_interface = {cases, true, attach, detach};
#endif
