/* Aggregation through peal.h: one call for each access. */
#include "cases.h"

#ifndef BENCH_PORTABLE
#include "options.h"
#include "require.h"

static struct handles {
    peal_array table, values;
    peal_handler probe;
} registered;

static void on_probe(const peal_call *call)
{
    const struct workload *load = call->user;
    int64_t *word = call->element;
    uint64_t here = packed_index(load, load->pe, call->target.index);
    const peal_place *reply = call->reply.array ? &call->reply : NULL;
    if (*word >= 0) {
        *word = *(const int64_t *)call->payload;
        if (reply)
            require(peal_reply(call, &here));
        return;
    }
    uint64_t next = probe_next(load, here);
    peal_place target = peal_at(call->target.array, (int)(next >> load->shift), next & load->mask);
    require(peal_invoke(call->context, target, registered.probe, call->payload, call->payload_size,
                        reply));
}

static void attach(struct workload *load, unsigned traits)
{
    (void)traits;
    const peal_array_options options = {
        .size = sizeof options, .type = PEAL_INT64, .distribution = PEAL_BLOCK};
    require(peal_contexts_set((int)bench_settings.threads));
    require(peal_array_register(load->table.words, load->input.words, &options, &registered.table));
    require(peal_array_register(load->values, load->n_values, &options, &registered.values));
    require(peal_handler_register(on_probe, sizeof(int64_t), load, &registered.probe));
}

static void detach(void)
{
    require(peal_handler_unregister(registered.probe));
    require(peal_array_unregister(registered.values));
    require(peal_array_unregister(registered.table));
}

static inline peal_place place_at(peal_array table, struct loop loop, size_t i)
{
    return peal_at(table, pe_at(loop, i), offset_at(loop, i));
}

static void add(const void *load, struct bench_share share)
{
    const struct loop loop = loop_of(load);
    const struct handles use = registered;
    const int64_t addend = ADDEND;
    for (size_t i = share.begin; i < share.end; i++)
        require(peal_update(share.thread, place_at(use.table, loop, i), PEAL_ADD, &addend));
    require(peal_context_barrier(share.thread));
}

static void increment(const void *load, struct bench_share share)
{
    const struct loop loop = loop_of(load);
    const struct handles use = registered;
    for (size_t i = share.begin; i < share.end; i++)
        require(peal_update(share.thread, place_at(use.table, loop, i), PEAL_INC, NULL));
    require(peal_context_barrier(share.thread));
}

static void fetch_add(const void *load, struct bench_share share)
{
    const struct loop loop = loop_of(load);
    const struct handles use = registered;
    const int64_t addend = ADDEND;
    for (size_t i = share.begin; i < share.end; i++)
        require(peal_fetch(share.thread, place_at(use.table, loop, i), PEAL_ADD, &addend,
                           peal_at(use.values, loop.pe, i)));
    require(peal_context_barrier(share.thread));
}

static void probe(const void *load, struct bench_share share)
{
    const struct loop loop = loop_of(load);
    const struct handles use = registered;
    for (size_t i = share.begin; i < share.end; i++) {
        int64_t key = probe_key(load, i);
        require(peal_invoke(share.thread, place_at(use.table, loop, i), use.probe, &key, sizeof key,
                            NULL));
    }
    require(peal_context_barrier(share.thread));
}

static void probe_reply(const void *load, struct bench_share share)
{
    const struct loop loop = loop_of(load);
    const struct handles use = registered;
    for (size_t i = share.begin; i < share.end; i++) {
        int64_t key = probe_key(load, i);
        peal_place reply = peal_at(use.values, loop.pe, i);
        require(peal_invoke(share.thread, place_at(use.table, loop, i), use.probe, &key, sizeof key,
                            &reply));
    }
    require(peal_context_barrier(share.thread));
}

static void get(const void *load, struct bench_share share)
{
    const struct loop loop = loop_of(load);
    const struct handles use = registered;
    for (size_t i = share.begin; i < share.end; i++)
        require(peal_fetch(share.thread, place_at(use.table, loop, i), PEAL_GET, NULL,
                           peal_at(use.values, loop.pe, i)));
    require(peal_context_barrier(share.thread));
}

static void put(const void *load, struct bench_share share)
{
    const struct loop loop = loop_of(load);
    const struct handles use = registered;
    for (size_t i = share.begin; i < share.end; i++)
        require(peal_update(share.thread, place_at(use.table, loop, i), PEAL_PUT, &loop.values[i]));
    require(peal_context_barrier(share.thread));
}

static void get_block(const void *load, struct bench_share share)
{
    const struct loop loop = loop_of(load);
    const struct handles use = registered;
    for (size_t i = share.begin; i < share.end; i++)
        require(peal_get_block(share.thread, place_at(use.table, loop, i), loop.block,
                               peal_at(use.values, loop.pe, i * loop.block)));
    require(peal_context_barrier(share.thread));
}

static void put_block(const void *load, struct bench_share share)
{
    const struct loop loop = loop_of(load);
    const struct handles use = registered;
    for (size_t i = share.begin; i < share.end; i++)
        require(peal_put_block(share.thread, place_at(use.table, loop, i),
                               &loop.values[i * loop.block], loop.block));
    require(peal_context_barrier(share.thread));
}

static const struct update_case cases[] = {
    {"native-add", EFFECT_ADD, OPERANDS_CONSTANT, add, 0},
    {"native-inc", EFFECT_ADD, OPERANDS_ONE, increment, 0},
    {"native-fetch-add", EFFECT_FETCH_ADD, OPERANDS_CONSTANT, fetch_add, 0},
    {"native-probe", EFFECT_PROBE, OPERANDS_NONE, probe, 0},
    {"native-probe-reply", EFFECT_PROBE_REPLY, OPERANDS_NONE, probe_reply, 0},
    {"native-get", EFFECT_GET, OPERANDS_NONE, get, 0},
    {"native-put", EFFECT_PUT, OPERANDS_NONE, put, 0},
    {"native-get-block", EFFECT_GET, OPERANDS_NONE, get_block, CASE_IN_BLOCKS},
    {"native-put-block", EFFECT_PUT, OPERANDS_NONE, put_block, CASE_IN_BLOCKS},
    {0},
};

const struct update_interface native_interface = {cases, false, attach, detach};
#endif
