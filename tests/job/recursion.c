/* Handlers that issue handlers: deep chains, wide trees, and payloads passed along. */
#include "arrays.h"
#include "suites.h"

#include <stdlib.h>

/* A chain changes PE only now and then, since each change costs a whole network trip. */
enum {
    CHAIN_LENGTH = 100000,
    LINKS_PER_PE = 250
};

typedef struct chain {
    peal_handler handler;
    uintptr_t lowest_frame, highest_frame;
} chain;

static void follow_chain(const peal_call *call)
{
    chain *self = call->user;
    uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
    self->lowest_frame = frame < self->lowest_frame ? frame : self->lowest_frame;
    self->highest_frame = frame > self->highest_frame ? frame : self->highest_frame;

    ++*(int64_t *)call->element;
    int64_t links = *(const int64_t *)call->payload + 1;
    if (links == CHAIN_LENGTH) {
        CHECK_OK(peal_reply(call, &links));
        return;
    }
    peal_place next = peal_at(call->target.array, pe_after(me, links % LINKS_PER_PE == 0), 0);
    CHECK_OK(peal_invoke(call->context, next, self->handler, &links, sizeof links, &call->reply));
}

static void deep_chains(void)
{
    table visits = table_open(1);
    table length = table_open(1);
    chain self = {.lowest_frame = UINTPTR_MAX};
    self.handler = handler_of(follow_chain, sizeof(int64_t), &self);
    const int64_t links = 0;
    peal_place reply = peal_at(length.array, me, 0);
    CHECK_OK(
        peal_invoke(0, peal_at(visits.array, me, 0), self.handler, &links, sizeof links, &reply));
    CHECK_OK(peal_context_barrier(0));
    CHECK_EQUAL(length.words[0], CHAIN_LENGTH);
    CHECK_EQUAL(visits.words[0], CHAIN_LENGTH);
    CHECK(self.highest_frame - self.lowest_frame < 256 * KIB);
    CHECK_OK(peal_handler_unregister(self.handler));
    table_close(length);
    table_close(visits);
}

/* Every context plants a tree. Each node counts itself at a word that its name picks. */
typedef struct forest {
    uint64_t words; /* in the whole job */
    uint64_t branches, height;
    int threads;
    peal_array array;
    peal_handler handler;
} forest;

typedef struct node {
    uint64_t name, height;
    uint64_t ballast[6]; /* fills buffers sooner */
} node;

static void send_node(const forest *trees, int context, node sent)
{
    CHECK_OK(peal_invoke(context, peal_at(trees->array, PEAL_GLOBAL, sent.name % trees->words),
                         trees->handler, &sent, sizeof sent, NULL));
}

/* The count is read before the children are issued and written after. It is lost if any other
 * operation runs on the element meanwhile, on this thread or another. */
static void grow_node(const peal_call *call)
{
    const forest *trees = call->user;
    const node *parent = call->payload;
    int64_t count = *(int64_t *)call->element;
    for (uint64_t i = 0; parent->height > 0 && i < trees->branches; i++)
        send_node(trees, call->context,
                  (node){.name = random_at(parent->name, i), .height = parent->height - 1});
    *(int64_t *)call->element = count + 1;
}

static node root_of(const forest *trees, int pe, int context)
{
    return (node){.name = (uint64_t)pe * MAX_THREADS + (uint64_t)context, .height = trees->height};
}

static void plant(int context, void *argument)
{
    send_node(argument, context, root_of(argument, me, context));
    CHECK_OK(peal_context_barrier(context));
}

/* The sequential model: takes this PE's share of one tree off the counts. */
static void uncount(const forest *trees, node root, int64_t *counts)
{
    node *stack = zeroed(trees->branches * trees->height + 1, sizeof *stack);
    size_t depth = 0;
    stack[depth++] = root;
    while (depth > 0) {
        node parent = stack[--depth];
        uint64_t index = parent.name % trees->words;
        if (index % (uint64_t)n_pes == (uint64_t)me)
            counts[index / (uint64_t)n_pes]--;
        for (uint64_t i = 0; parent.height > 0 && i < trees->branches; i++)
            stack[depth++] = (node){.name = random_at(parent.name, i), .height = parent.height - 1};
    }
    free(stack);
}

static void grow_forest(uint64_t words, uint64_t branches, uint64_t height, int threads)
{
    describe("trees of %d branches and height %d on %d words, %d threads", (int)branches,
             (int)height, (int)words, threads);
    uint64_t count = layout_make(SHAPE_BALANCED, words, PEAL_CYCLIC).counts[me];
    table counts = table_open(count);
    forest trees = {words, branches, height, threads, counts.array, 0};
    trees.handler = handler_of(grow_node, sizeof(node), &trees);
    run_threads(threads, plant, &trees);
    for (int i = 0; i < n_pes * threads; i++)
        uncount(&trees, root_of(&trees, i / threads, i % threads), counts.words);
    for (uint64_t i = 0; i < count; i++)
        CHECK_EQUAL(counts.words[i], 0);
    CHECK_OK(peal_handler_unregister(trees.handler));
    table_close(counts);
}

static void fan_out_into_full_buffers(void)
{
    grow_forest(1009, 2, 15, 1);
    grow_forest(1009, 60000, 1, 1);
    grow_forest(1, 40, 3, 1);
}

static void fan_out_among_threads(void)
{
    for (int threads = MAX_THREADS; threads >= 1; threads--) {
        CHECK_OK(peal_contexts_set(threads));
        grow_forest(threads % 2 ? 1 : 29, 25, 3, threads);
    }
}

/* Passes its own payload on twice, and only then reads it. The index counts the hops. */
static void forward_payload(const peal_call *call)
{
    enum {
        LAST_HOP = 5
    };
    peal_handler handler = *(const peal_handler *)call->user;
    uint64_t hop = call->target.index;
    for (int copy = 1; hop < LAST_HOP && copy <= 2; copy++)
        CHECK_OK(peal_invoke(call->context,
                             peal_at(call->target.array, pe_after(me, copy), hop + 1), handler,
                             call->payload, call->payload_size, NULL));
    CHECK(pattern_matches(call->payload, call->payload_size, call->payload_size, 0));
    *(int64_t *)call->element += (int64_t)call->payload_size;
}

static void forwarded_payloads(void)
{
    enum {
        HOPS = 6,
        PAYLOADS = 20
    };
    table bytes = table_open(HOPS + 1);
    peal_handler handler = 0;
    handler = handler_of(forward_payload, PEAL_VARIABLE_SIZE, &handler);
    char payload[PEAL_MAX_PAYLOAD];
    int64_t sent = 0;
    for (uint64_t i = 0; i < PAYLOADS; i++) {
        size_t size = i == 0 ? PEAL_MAX_PAYLOAD : random_at(9, i) % PEAL_MAX_PAYLOAD;
        pattern_fill(payload, size, size, 0);
        CHECK_OK(peal_invoke(0, peal_at(bytes.array, me, 0), handler, payload, size, NULL));
        sent += (int64_t)size;
    }
    CHECK_OK(peal_context_barrier(0));
    for (int hop = 0; hop < HOPS; hop++)
        CHECK_EQUAL(bytes.words[hop], sent << hop);
    CHECK_EQUAL(bytes.words[HOPS], 0);
    CHECK_OK(peal_handler_unregister(handler));
    table_close(bytes);
}

const test_case recursion_cases[] = {
    {"deep_chains", deep_chains},
    {"fan_out_into_full_buffers", fan_out_into_full_buffers},
    {"forwarded_payloads", forwarded_payloads},
    {0},
};

const test_case recursion_thread_cases[] = {
    {"fan_out_among_threads", fan_out_among_threads},
    {0},
};
