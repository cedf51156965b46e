#include "aggregate/context.h"

#include <errno.h>
#include <stdlib.h>

#include "base/cpu.h"
#include "base/log.h"
#include "base/resources.h"
#include "base/settings.h"
#include "job/job.h"
#include "progress/message.h"

struct engine engine;

static void *aligned_calloc(size_t count, size_t size)
{
    void *memory = aligned_alloc(CACHE_LINE, count * size);
    if (!memory)
        log_fatal("out of memory for %zu contexts or send buffers: %s", count,
                  resources_cause(ENOMEM).chars);
    return memset(memory, 0, count * size);
}

bool routes_have_two_hops(uint32_t n_endpoints)
{
    return setting_is(SETTING_ROUTING, "auto") ? n_endpoints > MAX_DIRECT_ENDPOINTS
                                               : setting_is(SETTING_ROUTING, "two-hop");
}

static void lay_out_grid(int n_contexts)
{
    uint32_t n_endpoints = (uint32_t)topology()->n_pes * (uint32_t)n_contexts, bits = 0;
    bool two_hops = routes_have_two_hops(n_endpoints);
    while (two_hops && UINT64_C(2) << 2 * bits <= n_endpoints)
        bits++;
    engine.n_contexts = n_contexts;
    engine.n_endpoints = n_endpoints;
    engine.has_avx2 = cpu_vector() == CPU_AVX2;
    engine.pes = divisor_of((uint64_t)topology()->n_pes);
    engine.column_bits = bits;
    engine.column_mask = (1U << bits) - 1;
    engine.relay_hops = bits ? 1U << bits : 0;
    engine.n_hops = engine.relay_hops + ((n_endpoints - 1) >> bits) + 1;
    engine.buffer_bits = two_hops ? 0 : (uint32_t)__builtin_ctz(BUFFERS_PER_HOP);
    engine.buffer_mask = (1U << engine.buffer_bits) - 1;
    /* With many next hops, each needs fewer batches in flight to keep the job busy. */
    engine.credits_per_hop = engine.n_hops <= 16 ? 8 : engine.n_hops <= 64 ? 4 : 2;
    engine.batch_size = engine.n_hops <= 256 ? MESSAGE_MAX : MESSAGE_MAX / 2;
}

static uint32_t endpoint_of_hop(const struct context *context, uint32_t hop)
{
    if (hop >= engine.relay_hops)
        return (hop - engine.relay_hops) << engine.column_bits | context->column;
    /* If the last row is too short to have this column, the row before it relays. */
    uint32_t endpoint = context->endpoint - context->column + hop;
    return endpoint < engine.n_endpoints ? endpoint : endpoint - engine.relay_hops;
}

void contexts_create(int count)
{
    lay_out_grid(count);
    engine.n_uses = size_max(engine.n_uses, 1);
    size_t n_buffers = (size_t)engine.n_hops << engine.buffer_bits;
    engine.contexts = aligned_calloc((size_t)count, sizeof *engine.contexts);
    for (int number = 0; number < count; number++) {
        struct context *context = &engine.contexts[number];
        context->number = number;
        context->endpoint = (uint32_t)topology()->pe * (uint32_t)count + (uint32_t)number;
        context->column = context->endpoint & engine.column_mask;
        context->send_buffers = aligned_calloc(n_buffers, sizeof *context->send_buffers);
        context->open_buffers = must_calloc(n_buffers, sizeof *context->open_buffers);
        context->hops = must_calloc(engine.n_hops, sizeof *context->hops);
        for (uint32_t hop = 0; hop < engine.n_hops; hop++)
            context->hops[hop] = (struct next_hop){.endpoint = endpoint_of_hop(context, hop),
                                                   .credits = engine.credits_per_hop};
        context->uses = must_calloc(engine.n_uses, sizeof *context->uses);
    }
    if (count == 1 && engine.buffer_bits) {
        engine.simple_buffers = engine.contexts->send_buffers;
        engine.simple_pes = (unsigned)topology()->n_pes;
    }
}

void contexts_admit_array(unsigned id)
{
    size_t old_count = engine.n_uses;
    if (id < old_count)
        return;
    engine.n_uses = size_min(id + 1 + id / 4, ID_COUNT);
    for (int number = 0; number < engine.n_contexts; number++) {
        struct array_use **uses = &engine.contexts[number].uses;
        *uses = must_realloc(*uses, engine.n_uses * sizeof **uses);
        memset(*uses + old_count, 0, (engine.n_uses - old_count) * sizeof **uses);
    }
}

void contexts_destroy(void)
{
    for (int number = 0; number < engine.n_contexts; number++) {
        struct context *context = &engine.contexts[number];
        free(context->send_buffers);
        free(context->open_buffers);
        free(context->hops);
        free(context->uses);
        free(context->gathers.all);
    }
    free(engine.contexts);
    engine.contexts = NULL;
    engine.simple_pes = 0;
    engine.n_contexts = 0;
}

peal_status context_check(int number)
{
    if (!job_running())
        return PEAL_ERR_STATE;
    bool exists = engine.contexts ? (unsigned)number < (unsigned)engine.n_contexts : number == 0;
    return exists ? PEAL_OK : PEAL_ERR_HANDLE;
}
