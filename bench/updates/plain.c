/* Plain OpenSHMEM loops: one call for each access. The closing barrier completes them. */
#include "cases.h"

#include "options.h"

#include <shmem.h>

_Static_assert(sizeof(long) == sizeof(int64_t), "the table's words are passed as long");

static void add(const void *load, struct bench_share share)
{
    const struct loop loop = loop_of(load);
    for (size_t i = share.begin; i < share.end; i++)
        shmem_long_atomic_add(&loop.table[offset_at(loop, i)], ADDEND, pe_at(loop, i));
}

static void increment(const void *load, struct bench_share share)
{
    const struct loop loop = loop_of(load);
    for (size_t i = share.begin; i < share.end; i++)
        shmem_long_atomic_inc(&loop.table[offset_at(loop, i)], pe_at(loop, i));
}

static void fetch_add(const void *load, struct bench_share share)
{
    const struct loop loop = loop_of(load);
    for (size_t i = share.begin; i < share.end; i++)
        loop.values[i] =
            shmem_long_atomic_fetch_add(&loop.table[offset_at(loop, i)], ADDEND, pe_at(loop, i));
}

/* Returns the index of the word that took key i. */
static inline uint64_t insert(const struct workload *load, size_t i)
{
    for (uint64_t index = load->indices[i];; index = probe_next(load, index)) {
        if (shmem_long_atomic_compare_swap(&load->table.words[index & load->mask],
                                           initial_word(index), probe_key(load, i),
                                           (int)(index >> load->shift)) >= 0)
            return index;
    }
}

static void probe(const void *argument, struct bench_share share)
{
    const struct workload load = *(const struct workload *)argument;
    for (size_t i = share.begin; i < share.end; i++)
        insert(&load, i);
}

static void probe_reply(const void *argument, struct bench_share share)
{
    const struct workload load = *(const struct workload *)argument;
    for (size_t i = share.begin; i < share.end; i++)
        load.values[i] = (int64_t)insert(&load, i);
}

static void get(const void *load, struct bench_share share)
{
    const struct loop loop = loop_of(load);
    for (size_t i = share.begin; i < share.end; i++)
        loop.values[i] = shmem_long_g(&loop.table[offset_at(loop, i)], pe_at(loop, i));
}

static void get_nbi(const void *load, struct bench_share share)
{
    const struct loop loop = loop_of(load);
    for (size_t i = share.begin; i < share.end; i++)
        shmem_long_get_nbi(&loop.values[i], &loop.table[offset_at(loop, i)], 1, pe_at(loop, i));
}

static void put(const void *load, struct bench_share share)
{
    const struct loop loop = loop_of(load);
    for (size_t i = share.begin; i < share.end; i++)
        shmem_long_p(&loop.table[offset_at(loop, i)], loop.values[i], pe_at(loop, i));
}

static void get_block(const void *load, struct bench_share share)
{
    const struct loop loop = loop_of(load);
    for (size_t i = share.begin; i < share.end; i++)
        shmem_long_get_nbi(&loop.values[i * loop.block], &loop.table[offset_at(loop, i)],
                           loop.block, pe_at(loop, i));
}

static void put_block(const void *load, struct bench_share share)
{
    const struct loop loop = loop_of(load);
    for (size_t i = share.begin; i < share.end; i++)
        shmem_long_put_nbi(&loop.table[offset_at(loop, i)], &loop.values[i * loop.block],
                           loop.block, pe_at(loop, i));
}

static uint64_t *own_signal(const struct workload *load)
{
    return &load->signals[(size_t)load->pe * SIGNAL_STRIDE];
}

/* A put with a signal, as programs wrote it before OpenSHMEM 1.5. */
static void put_fence_signal(const void *load, struct bench_share share)
{
    const struct loop loop = loop_of(load);
    uint64_t *signal = own_signal(load);
    for (size_t i = share.begin; i < share.end; i++) {
        shmem_long_put(&loop.table[offset_at(loop, i)], &loop.values[i * loop.block], loop.block,
                       pe_at(loop, i));
        shmem_fence();
        shmem_ulong_atomic_inc(signal, pe_at(loop, i));
    }
}

#ifndef BENCH_PORTABLE
static void put_signal(const void *load, struct bench_share share)
{
    const struct loop loop = loop_of(load);
    uint64_t *signal = own_signal(load);
    for (size_t i = share.begin; i < share.end; i++)
        shmem_long_put_signal(&loop.table[offset_at(loop, i)], &loop.values[i * loop.block],
                              loop.block, signal, 1, SHMEM_SIGNAL_ADD, pe_at(loop, i));
}

/* A session belongs to a context, so where there are several threads each takes its own. */
static void session_add(const void *load, struct bench_share share)
{
    const struct loop loop = loop_of(load);
    shmem_ctx_t context = SHMEM_CTX_DEFAULT;
    if (bench_settings.threads > 1 && shmem_ctx_create(SHMEM_CTX_PRIVATE, &context) != 0)
        bench_fail("cannot create a context");
    shmem_ctx_session_start(context, SHMEM_CTX_SESSION_BATCH, &(shmem_ctx_session_config_t){0}, 0);
    if (context == SHMEM_CTX_DEFAULT) {
        add(load, share);
    } else {
        for (size_t i = share.begin; i < share.end; i++)
            shmem_ctx_long_atomic_add(context, &loop.table[offset_at(loop, i)], ADDEND,
                                      pe_at(loop, i));
    }
    shmem_ctx_session_stop(context);
    if (context != SHMEM_CTX_DEFAULT)
        shmem_ctx_destroy(context);
}

static void fetch_add_nbi(const void *load, struct bench_share share)
{
    const struct loop loop = loop_of(load);
    for (size_t i = share.begin; i < share.end; i++)
        shmem_long_atomic_fetch_add_nbi(&loop.values[i], &loop.table[offset_at(loop, i)], ADDEND,
                                        pe_at(loop, i));
}
#endif

static const struct update_case cases[] = {
    {"plain-add", EFFECT_ADD, OPERANDS_CONSTANT, add, 0},
    {"plain-inc", EFFECT_ADD, OPERANDS_ONE, increment, 0},
    {"plain-fetch-add", EFFECT_FETCH_ADD, OPERANDS_CONSTANT, fetch_add, 0},
#ifndef BENCH_PORTABLE
    {"plain-fetch-add-nbi", EFFECT_FETCH_ADD, OPERANDS_CONSTANT, fetch_add_nbi, 0},
#endif
    {"plain-probe", EFFECT_PROBE, OPERANDS_NONE, probe, 0},
    {"plain-probe-reply", EFFECT_PROBE_REPLY, OPERANDS_NONE, probe_reply, 0},
    {"plain-get", EFFECT_GET, OPERANDS_NONE, get, 0},
    {"plain-get-nbi", EFFECT_GET, OPERANDS_NONE, get_nbi, 0},
    {"plain-put", EFFECT_PUT, OPERANDS_NONE, put, 0},
    {"plain-get-block", EFFECT_GET, OPERANDS_NONE, get_block, CASE_IN_BLOCKS},
    {"plain-put-block", EFFECT_PUT, OPERANDS_NONE, put_block, CASE_IN_BLOCKS},
    {"plain-put-fence-signal", EFFECT_PUT_SIGNAL, OPERANDS_NONE, put_fence_signal, CASE_IN_BLOCKS},
#ifndef BENCH_PORTABLE
    {"plain-put-signal", EFFECT_PUT_SIGNAL, OPERANDS_NONE, put_signal, CASE_IN_BLOCKS},
    {"session-add", EFFECT_ADD, OPERANDS_CONSTANT, session_add, 0},
#endif
    {0},
};

const struct update_interface plain_interface = {.cases = cases};
