/* Aggregated built-in operations against the sequential model. */
#include "model.h"
#include "suites.h"

#include <stdlib.h>
#include <string.h>

typedef enum route {
    BY_PE,
    BY_GLOBAL_INDEX,
    IN_BULK,
    ROUTES
} route;

/* A trial with its arrays. */
typedef struct run {
    trial test;
    route by;
    int shift; /* fetched values go to the PE this far round the ring */
    void *elements, *fetched;
    peal_array array, results;
} run;

/* Runs that share one phase. */
typedef struct phase {
    run runs[2 * (PEAL_COMPARE_SWAP + 1)];
    size_t n_runs;
    size_t count;
    size_t turn; /* operations that one run issues before the next has a turn */
    int threads;
} phase;

static void run_open(run *self)
{
    const trial *test = &self->test;
    uint64_t count = test->where.counts[me];
    self->elements = zeroed(count, type_size(test->type));
    trial_prepare(test, self->elements);
    self->array = array_of(self->elements, count, test->type, test->where.distribution, 0);
    if (!test->fetching)
        return;
    self->fetched = symmetric(test->count * type_size(test->type));
    self->results = array_of(self->fetched, test->count, test->type, PEAL_BLOCK, 0);
}

static void run_close(run *self)
{
    CHECK_OK(peal_array_unregister(self->array));
    free(self->elements);
    if (!self->test.fetching)
        return;
    CHECK_OK(peal_array_unregister(self->results));
    CHECK_OK(peal_free(self->fetched));
}

static peal_place result_place(const run *self, size_t number)
{
    return peal_at(self->results, pe_after(me, self->shift), number);
}

static void issue_one(const run *self, int context, size_t number)
{
    const trial *test = &self->test;
    operation next = trial_operation(test, me, number);
    const void *operand = operand_size(test->type, test->op) ? next.operand : NULL;
    peal_place target = peal_at(self->array, next.target.pe, next.target.index);
    if (self->by == BY_GLOBAL_INDEX)
        target = peal_at(self->array, PEAL_GLOBAL, layout_global_index(&test->where, next.target));
    if (test->fetching)
        CHECK_OK(peal_fetch(context, target, test->op, operand, result_place(self, number)));
    else
        CHECK_OK(peal_update(context, target, test->op, operand));
}

static void issue_bulk(const run *self, int context, size_t first, size_t count)
{
    const trial *test = &self->test;
    size_t size = operand_size(test->type, test->op);
    uint64_t *indices = zeroed(count, sizeof *indices);
    char *operands = size ? zeroed(count, size) : NULL;
    for (size_t i = 0; i < count; i++) {
        operation next = trial_operation(test, me, first + i);
        indices[i] = layout_global_index(&test->where, next.target);
        if (operands)
            memcpy(operands + i * size, next.operand, size);
    }
    if (test->fetching)
        CHECK_OK(peal_fetch_many(context, self->array, indices, count, test->op, operands,
                                 result_place(self, first)));
    else
        CHECK_OK(peal_update_many(context, self->array, indices, count, test->op, operands));
    free(operands);
    free(indices);
}

static void issue(const run *self, int context, size_t first, size_t count)
{
    if (self->by == IN_BULK)
        issue_bulk(self, context, first, count);
    else
        for (size_t i = 0; i < count; i++)
            issue_one(self, context, first + i);
}

static void issue_share(int context, void *argument)
{
    const phase *all = argument;
    size_t first = all->count * (size_t)context / (size_t)all->threads;
    size_t end = all->count * (size_t)(context + 1) / (size_t)all->threads;
    for (; first < end; first += all->turn)
        for (size_t i = 0; i < all->n_runs; i++)
            issue(&all->runs[i], context, first, end - first < all->turn ? end - first : all->turn);
    CHECK_OK(peal_context_barrier(context));
}

static void phase_add(phase *all, peal_type type, peal_op op, bool fetching, layout where, route by)
{
    static uint64_t seed;
    if (!type_takes(type, op) || (op == PEAL_GET && !fetching))
        return;
    seed++;
    all->runs[all->n_runs++] = (run){.test = {type, op, fetching, where, all->count, .seed = seed},
                                     .by = by,
                                     .shift = (int)(random_at(seed, 0) % 2)};
}

static void phase_run(phase *all)
{
    for (size_t i = 0; i < all->n_runs; i++)
        run_open(&all->runs[i]);
    run_threads(all->threads, issue_share, all);
    for (size_t i = 0; i < all->n_runs; i++) {
        const run *self = &all->runs[i];
        describe("type %d, op %d, fetching %d, route %d, distribution %d, %zu elements, %d threads",
                 self->test.type, self->test.op, self->test.fetching, self->by,
                 self->test.where.distribution, (size_t)self->test.where.total, all->threads);
        trial_verify(&self->test, self->elements, self->fetched, self->shift);
    }
    for (size_t i = 0; i < all->n_runs; i++)
        run_close(&all->runs[i]);
}

/* Every operation on one type, posted and fetching, each on an array of its own. */
static void run_every_op(phase all, peal_type type, layout where, route by)
{
    for (int op = PEAL_PUT; op <= PEAL_COMPARE_SWAP; op++) {
        phase_add(&all, type, (peal_op)op, false, where, by);
        phase_add(&all, type, (peal_op)op, true, where, by);
    }
    phase_run(&all);
}

/* Single calls change operation and array with every record. */
static void every_op_on_every_type(void)
{
    for (int type = PEAL_INT32; type <= PEAL_FLOAT; type++) {
        layout where = layout_make(SHAPE_UNEVEN, 200, (peal_distribution)(type % 2));
        run_every_op((phase){.count = 500, .turn = 1, .threads = 1}, (peal_type)type, where,
                     type % 3 ? BY_GLOBAL_INDEX : BY_PE);
    }
}

static void every_op_in_bulk(void)
{
    for (int type = PEAL_INT32; type <= PEAL_FLOAT; type++) {
        layout where = layout_make(SHAPE_EVEN, 200, (peal_distribution)(type / 2 % 2));
        run_every_op((phase){.count = 500, .turn = 333, .threads = 1}, (peal_type)type, where,
                     IN_BULK);
    }
}

/* Long runs, which fill many buffers. */
static void every_layout_and_route(void)
{
    static const struct {
        shape form;
        uint64_t size;
    } shapes[] = {{SHAPE_EVEN, 1024}, {SHAPE_EVEN, 1001}, {SHAPE_UNEVEN, 999}, {SHAPE_BALANCED, 5}};
    size_t count = 40000 / (size_t)n_pes;
    for (size_t i = 0; i < 2 * COUNT_OF(shapes); i++) {
        layout where =
            layout_make(shapes[i / 2].form, shapes[i / 2].size, (peal_distribution)(i % 2));
        phase all = {.count = count, .turn = count, .threads = 1};
        for (int by = 0; by < ROUTES; by++) {
            phase_add(&all, PEAL_INT64, PEAL_ADD, false, where, (route)by);
            phase_add(&all, PEAL_UINT32, PEAL_ADD, true, where, (route)by);
        }
        phase_run(&all);
    }
}

/* The model's walk makes fetch-adds a permutation and swaps a chain, with one compare-swap winner.
 */
static void all_traffic_at_one_word(void)
{
    size_t count = 20000 / (size_t)n_pes;
    run_every_op((phase){.count = count, .turn = 1000, .threads = 1}, PEAL_INT64,
                 layout_make(SHAPE_ONE_WORD, 1, PEAL_BLOCK), BY_PE);
    run_every_op((phase){.count = count, .turn = count, .threads = 1}, PEAL_UINT32,
                 layout_make(SHAPE_ONE_WORD, 1, PEAL_CYCLIC), IN_BULK);
}

/* Adds and increments commute, so one array can take both, by every route, in one phase. */
static void mixed_ops_on_one_array(void)
{
    enum {
        WORDS = 61,
        OPERATIONS = 6000
    };
    table sums = table_open(WORDS);
    table scratch = table_open(1);
    int64_t expected[WORDS] = {0};
    for (uint64_t i = 0; i < OPERATIONS * (uint64_t)n_pes; i++) {
        uint64_t index = random_at(1, i) % (WORDS * (uint64_t)n_pes);
        uint64_t kind = random_at(2, i) % 4;
        int64_t amount = kind == 0 ? 1 : (int32_t)random_at(3, i);
        peal_place target = peal_at(sums.array, PEAL_GLOBAL, index);
        if (index % (uint64_t)n_pes == (uint64_t)me)
            expected[index / (uint64_t)n_pes] += amount;
        if (i % (uint64_t)n_pes != (uint64_t)me)
            continue;
        if (kind == 0)
            CHECK_OK(peal_update(0, target, PEAL_INC, NULL));
        else if (kind == 1)
            CHECK_OK(peal_update(0, target, PEAL_ADD, &amount));
        else if (kind == 2)
            CHECK_OK(peal_update_many(0, sums.array, &index, 1, PEAL_ADD, &amount));
        else
            CHECK_OK(peal_fetch(0, target, PEAL_ADD, &amount, peal_at(scratch.array, me, 0)));
    }
    CHECK_OK(peal_context_barrier(0));
    for (size_t i = 0; i < WORDS; i++)
        CHECK_EQUAL(sums.words[i], expected[i]);
    table_close(scratch);
    table_close(sums);
}

static void results_at_global_indices(void)
{
    enum {
        WORDS = 100
    };
    table source = table_open(WORDS);
    table mirror = table_open(WORDS);
    uint64_t last = WORDS * (uint64_t)n_pes - 1;
    for (int i = 0; i < WORDS; i++)
        source.words[i] = i * n_pes + me;
    for (uint64_t i = (uint64_t)me * WORDS; i < (uint64_t)(me + 1) * WORDS; i++)
        CHECK_OK(peal_fetch(0, peal_at(source.array, PEAL_GLOBAL, i), PEAL_GET, NULL,
                            peal_at(mirror.array, PEAL_GLOBAL, last - i)));
    CHECK_OK(peal_context_barrier(0));
    for (int i = 0; i < WORDS; i++)
        CHECK_EQUAL(mirror.words[i], (int64_t)last - source.words[i]);
    table_close(mirror);
    table_close(source);
}

static void every_op_from_threads(void)
{
    for (int threads = 2; threads <= MAX_THREADS; threads++) {
        CHECK_OK(peal_contexts_set(threads));
        layout where = layout_make(SHAPE_UNEVEN, 50, (peal_distribution)(threads % 2));
        run_every_op((phase){.count = 1200, .turn = 70, .threads = threads},
                     (peal_type)(threads - 1), where, (route)(threads % ROUTES));
    }
    run_every_op((phase){.count = 1200, .turn = 70, .threads = MAX_THREADS}, PEAL_DOUBLE,
                 layout_make(SHAPE_ONE_WORD, 1, PEAL_BLOCK), IN_BULK);
    CHECK_OK(peal_contexts_set(1));
}

const test_case builtin_cases[] = {
    {"every_op_on_every_type", every_op_on_every_type},
    {"every_op_in_bulk", every_op_in_bulk},
    {"every_layout_and_route", every_layout_and_route},
    {"all_traffic_at_one_word", all_traffic_at_one_word},
    {"mixed_ops_on_one_array", mixed_ops_on_one_array},
    {"results_at_global_indices", results_at_global_indices},
    {0},
};

const test_case builtin_thread_cases[] = {
    {"every_op_from_threads", every_op_from_threads},
    {0},
};
