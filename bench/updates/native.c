/* Aggregation through peal.h: one call for each access, and bulk calls for whole arrays. */
#include "cases.h"

#ifndef BENCH_PORTABLE
#include "options.h"

#include <peal.h>

static struct handles {
    peal_array table, values;
    peal_handler probe;
} registered;

static inline void require(peal_status status)
{
    if (status != PEAL_OK)
        bench_fail("a native call failed: %s", peal_status_string(status));
}

static void on_probe(const peal_call *call)
{
    const struct workload *load = call->user;
    int64_t *word = call->element;
    uint64_t here = global_index(load, load->pe, call->target.index);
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

static void attach(struct workload *load)
{
    const peal_array_options options = {
        .size = sizeof options, .type = PEAL_INT64, .distribution = PEAL_BLOCK};
    require(peal_contexts_set((int)bench_settings.threads));
    require(peal_array_register(load->table, load->words, &options, &registered.table));
    require(peal_array_register(load->values, load->updates, &options, &registered.values));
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
    {"native-add", EFFECT_ADD, false, add},
    {"native-inc", EFFECT_INC, false, increment},
    {"native-fetch-add", EFFECT_FETCH_ADD, false, fetch_add},
    {"native-probe", EFFECT_PROBE, false, probe},
    {"native-probe-reply", EFFECT_PROBE_REPLY, false, probe_reply},
    {"native-get", EFFECT_GET, false, get},
    {"native-put", EFFECT_PUT, false, put},
    {"native-get-block", EFFECT_GET, true, get_block},
    {"native-put-block", EFFECT_PUT, true, put_block},
    {0},
};

const struct update_interface native_interface = {cases, attach, detach};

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

static void bulk_add(const void *argument, struct bench_share share)
{
    const struct workload *load = argument;
    update_many(load, share, PEAL_ADD, load->addends);
}

static void bulk_increment(const void *load, struct bench_share share)
{
    update_many(load, share, PEAL_INC, NULL);
}

static void bulk_fetch_add(const void *argument, struct bench_share share)
{
    const struct workload *load = argument;
    fetch_many(load, share, PEAL_ADD, load->addends);
}

static void bulk_get(const void *load, struct bench_share share)
{
    fetch_many(load, share, PEAL_GET, NULL);
}

static void bulk_put(const void *argument, struct bench_share share)
{
    const struct workload *load = argument;
    update_many(load, share, PEAL_PUT, load->values);
}

static const struct update_case bulk_cases[] = {
    {"bulk-add", EFFECT_ADD, false, bulk_add},
    {"bulk-inc", EFFECT_INC, false, bulk_increment},
    {"bulk-fetch-add", EFFECT_FETCH_ADD, false, bulk_fetch_add},
    {"bulk-get", EFFECT_GET, false, bulk_get},
    {"bulk-put", EFFECT_PUT, false, bulk_put},
    {0},
};

const struct update_interface bulk_interface = {bulk_cases, attach, detach};
#endif
