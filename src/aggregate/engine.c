#include "aggregate/engine.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "aggregate/blocking.h"
#include "aggregate/gather.h"
#include "aggregate/registry.h"
#include "base/cpu.h"
#include "base/log.h"
#include "base/resources.h"
#include "base/settings.h"
#include "base/wait.h"
#include "coll/collective.h"
#include "job/job.h"
#include "progress/message.h"
#include "progress/polling.h"

#define MAX_DIRECT_ENDPOINTS 64

struct engine engine;

static void *aligned_calloc(size_t count, size_t size)
{
    void *memory = aligned_alloc(CACHE_LINE, count * size);
    if (!memory)
        log_fatal("out of memory for %zu contexts or lanes: %s", count,
                  resources_cause(ENOMEM).chars);
    return memset(memory, 0, count * size);
}

static bool takes_two_hops(uint32_t n_endpoints)
{
    return setting_is(SETTING_ROUTING, "auto") ? n_endpoints > MAX_DIRECT_ENDPOINTS
                                               : setting_is(SETTING_ROUTING, "two-hop");
}

static void lay_out_grid(int n_contexts)
{
    uint32_t n_endpoints = (uint32_t)topology()->n_pes * (uint32_t)n_contexts, bits = 0;
    bool two_hops = takes_two_hops(n_endpoints);
    while (two_hops && UINT64_C(2) << 2 * bits <= n_endpoints)
        bits++;
    engine.n_contexts = n_contexts;
    engine.n_endpoints = n_endpoints;
    engine.has_avx2 = cpu_vector() == CPU_AVX2;
    engine.pes = divisor_of((uint64_t)topology()->n_pes);
    engine.column_bits = bits;
    engine.column_mask = (1U << bits) - 1;
    engine.relay_links = bits ? 1U << bits : 0;
    engine.n_hops = engine.relay_links + ((n_endpoints - 1) >> bits) + 1;
    engine.buffer_bits = two_hops ? 0 : (uint32_t)__builtin_ctz(BUFFERS_PER_HOP);
    engine.buffer_mask = (1U << engine.buffer_bits) - 1;
    /* Many links keep the job busy between them, so each needs less in flight. */
    engine.credits_per_hop = engine.n_hops <= 16 ? 8 : engine.n_hops <= 64 ? 4 : 2;
    engine.batch_size = engine.n_hops <= 256 ? MESSAGE_MAX : MESSAGE_MAX / 2;
}

static uint32_t endpoint_of_hop(const struct context *context, uint32_t hop)
{
    if (hop >= engine.relay_links)
        return (hop - engine.relay_links) << engine.column_bits | context->column;
    /* Where the last row is short, the row before it stands in. */
    uint32_t endpoint = context->endpoint - context->column + hop;
    return endpoint < engine.n_endpoints ? endpoint : endpoint - engine.relay_links;
}

static void open_contexts(int count)
{
    lay_out_grid(count);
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
        context->uses = must_calloc(NO_ID, sizeof *context->uses);
    }
    if (count == 1 && engine.buffer_bits) {
        engine.simple_buffers = engine.contexts->send_buffers;
        engine.simple_pes = (unsigned)topology()->n_pes;
    }
}

/* All their operations are complete, unless a callback has issued one since. */
static void close_contexts(void)
{
    for (int number = 0; number < engine.n_contexts; number++) {
        struct context *context = &engine.contexts[number];
        uint64_t lost = context_count_operations(context);
        if (lost)
            operations_lost("finalizing", lost);
        blocking_release(context);
        gathers_close(context);
        free(context->send_buffers);
        free(context->open_buffers);
        free(context->hops);
        free(context->uses);
    }
    contexts_forget_holders();
    free(engine.contexts);
    engine.contexts = NULL;
    engine.simple_pes = 0;
    engine.n_contexts = 0;
}

static void close_engine(void)
{
    contexts_acquire_all("finalizing");
    close_contexts();
    contexts_release_all();
    engine.collectives = 0;
    barrier_close();
    registry_clear();
}

static peal_status start(const char *routine)
{
    if (!job_allows_collective())
        return PEAL_ERR_STATE;
    if (engine.contexts)
        return PEAL_OK;
    contexts_acquire_all(routine);
    open_contexts(1);
    contexts_release_all();
    barrier_open();
    flow_open();
    job_at_stop(close_engine);
    struct checked_argument routing = {"choice",
                                       (uint64_t)takes_two_hops(0) + takes_two_hops(UINT32_MAX)};
    if (engine_agree(routine, STEP_START, PEAL_OK, &routing, 1) != PEAL_OK)
        log_fatal(
            "%s: PEAL_ROUTING differs between the PEs: of direct (0), auto (1) and two-hop (2), %s",
            routine, engine_mismatch.chars);
    static const struct deferred_hooks hooks = {contexts_complete, arrays_note_freed};
    deferred_open(routine, &hooks);
    return PEAL_OK;
}

peal_status engine_enter(const char *routine)
{
    /* A PE that is still issuing may need this one to run its operations before it can come. */
    peal_status status = start(routine);
    if (status != PEAL_OK)
        return status;
    contexts_acquire_all(routine);
    contexts_barrier(routine, 0, engine.n_contexts);
    contexts_release_all();
    return PEAL_OK;
}

peal_status engine_set_contexts(const char *routine, int count)
{
    peal_status status = engine_enter(routine);
    if (status != PEAL_OK)
        return status;
    bool valid = count >= 1 && count <= MAX_CONTEXTS && count <= INT32_MAX / topology()->n_pes;
    status = engine_agree(routine, STEP_SET_CONTEXTS, valid ? PEAL_OK : PEAL_ERR_ARGUMENT,
                          &(struct checked_argument){"number of contexts", (uint64_t)count}, 1);
    if (status != PEAL_OK)
        return status;
    contexts_acquire_all(routine);
    close_contexts();
    open_contexts(count);
    contexts_release_all();
    arrays_assign_owners(routine);
    collective_barrier(routine, team_world());
    return PEAL_OK;
}

peal_status context_check(int context)
{
    if (!job_running())
        return PEAL_ERR_STATE;
    bool exists = engine.contexts ? (unsigned)context < (unsigned)engine.n_contexts : context == 0;
    return exists ? PEAL_OK : PEAL_ERR_HANDLE;
}

peal_status context_poll(const char *routine, int number)
{
    if (job_in_handler)
        return PEAL_ERR_STATE;
    if (!engine.contexts) {
        polling_in(routine);
        return PEAL_OK;
    }
    struct context *context = &engine.contexts[number];
    context_enter(routine, context);
    polling_in(routine);
    context->is_polling = true;
    bool busy = context_receive(context);
    busy |= context_flush(context);
    busy |= context_receive(context);
    context->is_polling = false;
    busy |= blocking_release(context);
    if (busy)
        wait_note_work();
    busy |= context->n_open_buffers || context->backlog || context->n_ready;
    context_leave(routine, context);
    return busy || message_any_held_back() ? PEAL_PENDING : PEAL_OK;
}

peal_status context_barrier(const char *routine, int number)
{
    /* Until the engine starts there is one context, so this is as collective as the start. */
    peal_status status = start(routine);
    if (status == PEAL_OK)
        contexts_barrier(routine, number, 1);
    return status;
}
