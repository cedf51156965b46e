/* Handlers that send more, and the memory that floods and trees take. */
#include "suites.h"

#include <stdlib.h>

/* An item is the height of a binary tree, whose nodes lie on random PEs. */
struct node {
    uint32_t height, name;
};

struct tree {
    bool in_bulk;
    int64_t visited[MAX_THREADS];
};

static void visit_nodes(const peal_items *items)
{
    struct tree *tree = items->user;
    const struct node *nodes = items->items;
    tree->visited[items->context] += (int64_t)items->count;
    for (size_t i = 0; i < items->count; i++) {
        if (!nodes[i].height)
            continue;
        struct node children[2];
        int pes[2];
        for (uint32_t side = 0; side < 2; side++) {
            children[side] = (struct node){nodes[i].height - 1, 2 * nodes[i].name + side};
            pes[side] = (int)(random_at(1, children[side].name) % n_pes);
            if (!tree->in_bulk)
                CHECK_OK(peal_stream_send(items->context, items->stream, pes[side], &children[side],
                                          sizeof *children));
        }
        if (tree->in_bulk)
            CHECK_OK(peal_stream_send_many(items->context, items->stream, pes, children, NULL, 2));
    }
}

struct roots {
    peal_stream stream;
    uint32_t height;
};

static void send_root(int context, void *argument)
{
    const struct roots *roots = argument;
    struct node root = {roots->height, 1};
    if (me == 0)
        CHECK_OK(peal_stream_send(context, roots->stream, n_pes - 1, &root, sizeof root));
    CHECK_OK(peal_context_barrier(context));
}

static void walk_trees(int contexts, uint32_t height, bool in_bulk, bool concurrent)
{
    struct tree tree = {in_bulk, {0}};
    CHECK_OK(peal_contexts_set(contexts));
    struct roots roots = {stream_of(sizeof(struct node), visit_nodes, &tree, concurrent), height};
    run_threads(contexts, send_root, &roots);
    for (int context = 0; context < contexts; context++)
        CHECK_EQUAL(sum_over_pes(tree.visited[context]),
                    ((INT64_C(2) << height) - 1) * (concurrent ? 1
                                                    : context  ? 0
                                                               : contexts));
    CHECK_OK(peal_stream_destroy(roots.stream));
}

static void trees(void)
{
    walk_trees(1, 16, false, false);
    walk_trees(1, 14, true, false);
}

static void trees_with_threads(void)
{
    walk_trees(3, 13, false, true);
    walk_trees(2, 13, true, false);
}

/* Passes each item on without its last byte, straight from the handler's argument. */
static void shorten(const peal_items *items)
{
    *(int64_t *)items->user += (int64_t)items->count;
    for (size_t i = 0; i < items->count; i++) {
        const char *item = (const char *)items->items + items->offsets[i];
        size_t size = items->offsets[i + 1] - items->offsets[i];
        CHECK(pattern_matches(item, size, 5, 0));
        if (size)
            CHECK_OK(
                peal_stream_send(items->context, items->stream, pe_after(me, 1), item, size - 1));
    }
}

static void long_chains(void)
{
    char item[200];
    int64_t handled = 0;
    pattern_fill(item, sizeof item, 5, 0);
    peal_stream stream = stream_of(PEAL_VARIABLE_SIZE, shorten, &handled, false);
    CHECK_OK(peal_stream_send(0, stream, me, item, sizeof item));
    CHECK_OK(peal_barrier());
    CHECK_EQUAL(handled, sizeof item + 1);
    CHECK_OK(peal_stream_destroy(stream));
}

static void try_collective_calls(const peal_items *items)
{
    peal_stream_options options = {sizeof options, 1, .handler = count_items};
    peal_stream other;
    CHECK_EQUAL(peal_stream_create(&options, &other), PEAL_ERR_STATE);
    CHECK_EQUAL(peal_stream_destroy(items->stream), PEAL_ERR_STATE);
    CHECK_EQUAL(peal_context_barrier(items->context), PEAL_ERR_STATE);
    CHECK_EQUAL(peal_context_poll(items->context), PEAL_ERR_STATE);
    count_items(items);
}

static void handlers_may_not_wait(void)
{
    int64_t handled = 0;
    peal_stream stream = stream_of(1, try_collective_calls, &handled, false);
    CHECK_OK(peal_stream_send(0, stream, pe_after(me, 1), "x", 1));
    CHECK_OK(peal_stream_destroy(stream));
    CHECK_EQUAL(handled, 1);
}

static void polling_delivers(void)
{
    int64_t handled = 0;
    peal_stream stream = stream_of(1, count_items, &handled, false);
    CHECK_OK(peal_stream_send(0, stream, me, "x", 1));
    while (!handled)
        CHECK(peal_context_poll(0) >= PEAL_OK);
    CHECK_OK(peal_stream_destroy(stream));
    CHECK_EQUAL(handled, 1);
}

static void completing_calls_end_a_phase(void)
{
    int64_t handled = 0;
    peal_stream stream = stream_of(1, count_items, &handled, false);
    for (int way = 0; way < 3; way++) {
        uint64_t phase = peal_context_phase(0), unused = peal_context_phase(1);
        CHECK_OK(peal_stream_send(0, stream, me, "x", 1));
        CHECK(peal_context_poll(0) >= PEAL_OK);
        CHECK_EQUAL(peal_context_phase(0), phase);
        CHECK_OK(way == 0   ? peal_barrier()
                 : way == 1 ? peal_context_barrier(0)
                            : peal_contexts_set(1));
        CHECK(peal_context_phase(0) > phase && peal_context_phase(1) == unused);
    }
    CHECK(!peal_context_phase(-1) && !peal_context_phase(1 << 20));
    CHECK_OK(peal_stream_destroy(stream));
}

#define MAX_GROWTH_KIB (16 << 10)

/* The widest level of this tree has 64 MiB. */
static void a_tree_takes_little_memory(void)
{
    skip_if_sanitized("the sanitizer keeps freed memory");
    long before = process_status("VmHWM:");
    walk_trees(1, 23, false, false);
    CHECK(process_status("VmHWM:") - before < MAX_GROWTH_KIB);
}

static void a_flood_waits_for_its_receiver(void)
{
    enum {
        SIZE = 1000,
        COUNT = 60000
    };
    skip_if_sanitized("the sanitizer keeps freed memory");
    char *items = zeroed(COUNT, SIZE); /* only read, so it takes no memory */
    int *pes = zeroed(COUNT, sizeof *pes);
    int64_t handled = 0;
    peal_stream stream = stream_of(SIZE, count_items, &handled, false);
    long before = process_status("VmHWM:");
    for (int in_bulk = 0; in_bulk < 2; in_bulk++) {
        if (me == 0)
            sleep_microseconds(100000);
        if (in_bulk)
            CHECK_OK(peal_stream_send_many(0, stream, pes, items, NULL, COUNT));
        for (int i = 0; !in_bulk && i < COUNT; i++)
            CHECK_OK(peal_stream_send(0, stream, 0, items, SIZE));
        CHECK_OK(peal_barrier());
    }
    CHECK(process_status("VmHWM:") - before < MAX_GROWTH_KIB);
    CHECK_EQUAL(handled, me ? 0 : 2 * COUNT * n_pes);
    CHECK_OK(peal_stream_destroy(stream));
    free(items);
    free(pes);
}

const test_case handler_cases[] = {
    {"trees", trees},
    {"long_chains", long_chains},
    {"handlers_may_not_wait", handlers_may_not_wait},
    {"polling_delivers", polling_delivers},
    {"completing_calls_end_a_phase", completing_calls_end_a_phase},
    {0},
};

const test_case handler_thread_cases[] = {{"trees_with_threads", trees_with_threads}, {0}};

const test_case memory_cases[] = {
    {"a_tree_takes_little_memory", a_tree_takes_little_memory},
    {"a_flood_waits_for_its_receiver", a_flood_waits_for_its_receiver},
    {0},
};
