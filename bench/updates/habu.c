/* Aggregation through HABU: one call for each access. */
#include "cases.h"

#ifndef BENCH_PORTABLE
#include "options.h"

#include <habu.h>

static struct handles {
    habu_mem_t table, values;
    habu_op_t probe, probe_reply;
} registered;

static void on_probe(habu_mem_t table, int64_t offset, void *key, void *argument, int context)
{
    const struct workload *load = argument;
    if (load->table.words[offset] >= 0) {
        load->table.words[offset] = *(const int64_t *)key;
        return;
    }
    uint64_t next = probe_next(load, packed_index(load, load->pe, (uint64_t)offset));
    habu_op(table, (int64_t)(next & load->mask), (int)(next >> load->shift), registered.probe, key,
            context);
}

static void on_probe_reply(habu_mem_t replies, int64_t reply_index, int reply_pe, habu_mem_t table,
                           int64_t offset, void *key, void *argument, int context)
{
    const struct workload *load = argument;
    uint64_t here = packed_index(load, load->pe, (uint64_t)offset);
    if (load->table.words[offset] >= 0) {
        load->table.words[offset] = *(const int64_t *)key;
        habu_op(replies, reply_index, reply_pe, HABU_PUT, &here, context);
        return;
    }
    uint64_t next = probe_next(load, here);
    habu_fop(replies, reply_index, reply_pe, table, (int64_t)(next & load->mask),
             (int)(next >> load->shift), registered.probe_reply, key, context);
}

static void attach(struct workload *load, unsigned traits)
{
    (void)traits;
    static bool started;
    if (!started)
        habu_init((int)bench_settings.threads);
    started = true;
    habu_set_num_contexts((int)bench_settings.threads);
    registered.table =
        habu_register_memory(load->table.words, sizeof(int64_t), (int64_t)load->input.words);
    registered.values =
        habu_register_memory(load->values, sizeof(int64_t), (int64_t)load->n_values);
    registered.probe = habu_register_op(on_probe, sizeof(int64_t), load);
    registered.probe_reply = habu_register_fop(on_probe_reply, sizeof(int64_t), load);
}

static void detach(void)
{
    habu_unregister_fop(registered.probe_reply);
    habu_unregister_op(registered.probe);
    habu_unregister_memory(registered.values);
    habu_unregister_memory(registered.table);
}

static void add(const void *load, struct bench_share share)
{
    const struct loop loop = loop_of(load);
    const struct handles use = registered;
    const habu_op_t op = HABU_ADD;
    int64_t addend = ADDEND;
    for (size_t i = share.begin; i < share.end; i++)
        habu_op(use.table, (int64_t)offset_at(loop, i), pe_at(loop, i), op, &addend, share.thread);
    habu_barrier(share.thread);
}

static void increment(const void *load, struct bench_share share)
{
    const struct loop loop = loop_of(load);
    const struct handles use = registered;
    const habu_op_t op = HABU_INC;
    for (size_t i = share.begin; i < share.end; i++)
        habu_op(use.table, (int64_t)offset_at(loop, i), pe_at(loop, i), op, NULL, share.thread);
    habu_barrier(share.thread);
}

static void fetch_add(const void *load, struct bench_share share)
{
    const struct loop loop = loop_of(load);
    const struct handles use = registered;
    const habu_op_t op = HABU_FADD;
    int64_t addend = ADDEND;
    for (size_t i = share.begin; i < share.end; i++)
        habu_fop(use.values, (int64_t)i, loop.pe, use.table, (int64_t)offset_at(loop, i),
                 pe_at(loop, i), op, &addend, share.thread);
    habu_barrier(share.thread);
}

static void probe(const void *load, struct bench_share share)
{
    const struct loop loop = loop_of(load);
    const struct handles use = registered;
    for (size_t i = share.begin; i < share.end; i++) {
        int64_t key = probe_key(load, i);
        habu_op(use.table, (int64_t)offset_at(loop, i), pe_at(loop, i), use.probe, &key,
                share.thread);
    }
    habu_barrier(share.thread);
}

static void probe_reply(const void *load, struct bench_share share)
{
    const struct loop loop = loop_of(load);
    const struct handles use = registered;
    for (size_t i = share.begin; i < share.end; i++) {
        int64_t key = probe_key(load, i);
        habu_fop(use.values, (int64_t)i, loop.pe, use.table, (int64_t)offset_at(loop, i),
                 pe_at(loop, i), use.probe_reply, &key, share.thread);
    }
    habu_barrier(share.thread);
}

static void get(const void *load, struct bench_share share)
{
    const struct loop loop = loop_of(load);
    const struct handles use = registered;
    const habu_op_t op = HABU_GET;
    for (size_t i = share.begin; i < share.end; i++)
        habu_fop(use.values, (int64_t)i, loop.pe, use.table, (int64_t)offset_at(loop, i),
                 pe_at(loop, i), op, NULL, share.thread);
    habu_barrier(share.thread);
}

static void put(const void *load, struct bench_share share)
{
    const struct loop loop = loop_of(load);
    const struct handles use = registered;
    const habu_op_t op = HABU_PUT;
    for (size_t i = share.begin; i < share.end; i++)
        habu_op(use.table, (int64_t)offset_at(loop, i), pe_at(loop, i), op, &loop.values[i],
                share.thread);
    habu_barrier(share.thread);
}

static void get_block(const void *load, struct bench_share share)
{
    const struct loop loop = loop_of(load);
    const struct handles use = registered;
    for (size_t i = share.begin; i < share.end; i++)
        habu_getv(use.values, (int64_t)(i * loop.block), loop.pe, use.table,
                  (int64_t)offset_at(loop, i), pe_at(loop, i), (int64_t)loop.block, share.thread);
    habu_barrier(share.thread);
}

static void put_block(const void *load, struct bench_share share)
{
    const struct loop loop = loop_of(load);
    const struct handles use = registered;
    for (size_t i = share.begin; i < share.end; i++)
        habu_putv(use.table, (int64_t)offset_at(loop, i), pe_at(loop, i),
                  &loop.values[i * loop.block], (int64_t)loop.block, share.thread);
    habu_barrier(share.thread);
}

static const struct update_case cases[] = {
    {"habu-add", EFFECT_ADD, OPERANDS_CONSTANT, add, 0},
    {"habu-inc", EFFECT_ADD, OPERANDS_ONE, increment, 0},
    {"habu-fetch-add", EFFECT_FETCH_ADD, OPERANDS_CONSTANT, fetch_add, 0},
    {"habu-probe", EFFECT_PROBE, OPERANDS_NONE, probe, 0},
    {"habu-probe-reply", EFFECT_PROBE_REPLY, OPERANDS_NONE, probe_reply, 0},
    {"habu-get", EFFECT_GET, OPERANDS_NONE, get, 0},
    {"habu-put", EFFECT_PUT, OPERANDS_NONE, put, 0},
    {"habu-get-block", EFFECT_GET, OPERANDS_NONE, get_block, CASE_IN_BLOCKS},
    {"habu-put-block", EFFECT_PUT, OPERANDS_NONE, put_block, CASE_IN_BLOCKS},
    {0},
};

const struct update_interface habu_interface = {cases, false, attach, detach};
#endif
