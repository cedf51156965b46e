/* Running a plan: its input as a program would hold it, the calls, and the verdict. */
#include "plan.h"

#include <inttypes.h>
#include <shmem.h>
#include <stdlib.h>
#include <string.h>

/* Words on each side of an array or of the results, which must keep their pattern. */
#define GUARD ((size_t)3)

typedef struct job {
    plan of;
    size_t size; /* of a word */
    peal_array array, result_array;
    peal_handler issuer;
    char *indices, *operands, *row_starts, *results;
} job;

static char *guarded(char *block, size_t count, size_t size)
{
    pattern_fill(block, GUARD * size, 1, 0);
    pattern_fill(block + (GUARD + count) * size, GUARD * size, 2, 0);
    return block + GUARD * size;
}

static void check_guards(const char *words, size_t count, size_t size)
{
    CHECK(pattern_matches(words - GUARD * size, GUARD * size, 1, 0));
    CHECK(pattern_matches(words + count * size, GUARD * size, 2, 0));
}

static void store_integer(char *numbers, size_t i, peal_type type, uint64_t value)
{
    if (type_size(type) == 4)
        ((uint32_t *)numbers)[i] = (uint32_t)value;
    else
        ((uint64_t *)numbers)[i] = value;
}

static size_t row_after(const plan *of, size_t end)
{
    return end ? of->row_of[end - 1] + 1 : 0;
}

/* Each part is allocated with no slack, so that a sanitizer sees a read past it. */
static void make_input(job *self)
{
    const plan *of = &self->of;
    size_t count = of->test.count, rows = row_after(of, count);
    size_t size = operand_size(of->operand_type, of->test.op);
    bool by_row = of->operand_layout == PEAL_PER_ROW;
    self->indices = zeroed(count, type_size(of->index_type));
    self->operands = size ? zeroed(by_row ? rows : count, size) : NULL;
    self->row_starts = zeroed(rows + 1, type_size(of->row_start_type));
    for (size_t i = 0; i < count && !trial_is_idle(&of->test, me); i++) {
        element target = trial_operation(&of->test, me, i).target;
        store_integer(self->indices, i, of->index_type,
                      layout_global_index(&of->test.where, target));
        if (size)
            plan_operand(of, me, i, self->operands + (by_row ? of->row_of[i] : i) * size);
    }
    for (size_t row = 0; row <= rows; row++)
        store_integer(self->row_starts, row, of->row_start_type, of->row_starts[row]);
}

static peal_place result_place(const job *self, size_t number)
{
    return peal_at(self->result_array, pe_after(me, self->of.results == INTO_NEXT_PES_ARRAY),
                   GUARD + number);
}

static void issue_one_by_one(const job *self, int context, size_t first, size_t end)
{
    const trial *test = &self->of.test;
    for (size_t i = first; i < end; i++) {
        operation next = trial_operation(test, me, i);
        peal_place target =
            peal_at(self->array, PEAL_GLOBAL, layout_global_index(&test->where, next.target));
        CHECK_OK(test->fetching
                     ? peal_fetch(context, target, test->op, next.operand, result_place(self, i))
                     : peal_update(context, target, test->op, next.operand));
    }
}

static void issue_call(const job *self, int context, size_t first)
{
    const plan *of = &self->of;
    size_t left = of->test.count - first, count = left < of->call_length ? left : of->call_length;
    if (of->by == ONE_BY_ONE) {
        issue_one_by_one(self, context, first, first + count);
        return;
    }
    /* Row starts count from the start of all the indices, so a later call's first is not 0. */
    bool by_row = of->operand_layout == PEAL_PER_ROW;
    size_t skipped = by_row ? 0 : first, row = row_after(of, first);
    size_t operands_before = (by_row ? row : first) * operand_size(of->operand_type, of->test.op);
    peal_bulk bulk = {.size = sizeof bulk,
                      .count = by_row ? row_after(of, first + count) - row : count,
                      .indices = self->indices + skipped * type_size(of->index_type),
                      .operands = self->operands ? self->operands + operands_before : NULL,
                      .row_starts = self->row_starts + row * type_size(of->row_start_type),
                      .results = of->test.fetching ? self->results + skipped * self->size : NULL,
                      .index_type = of->index_type,
                      .row_start_type = of->row_start_type,
                      .operand_type = of->operand_type,
                      .operand_layout = of->operand_layout,
                      .op = of->test.op};
    if (of->results == OVER_THE_INDICES)
        bulk.indices = bulk.results;
    CHECK_OK(self->result_array ? peal_fetch_many(context, self->array, bulk.indices, count,
                                                  bulk.op, bulk.operands, result_place(self, first))
                                : peal_bulk_issue(context, self->array, &bulk));
}

static void issue_from_handler(const peal_call *call)
{
    issue_call(call->user, call->context, *(const size_t *)call->payload);
}

static peal_array handler_targets;

static void issue_all(int context, void *argument)
{
    const job *self = argument;
    const plan *of = &self->of;
    for (size_t first = (size_t)context * of->call_length;
         first < of->test.count && !trial_is_idle(&of->test, me);
         first += (size_t)of->contexts * of->call_length) {
        if (of->by == BY_HANDLER)
            CHECK_OK(peal_invoke(context, peal_at(handler_targets, me, first % MAX_THREADS),
                                 self->issuer, &first, sizeof first, NULL));
        else
            issue_call(self, context, first);
    }
    if (of->contexts == 1 && of->test.seed / 4 % 2)
        shmem_sync_all();
    else
        CHECK_OK(peal_context_barrier(context));
}

static void complete(job *self)
{
    if (self->of.by != BY_HANDLER) {
        run_threads(self->of.contexts, issue_all, self);
        return;
    }
    table targets = table_open(MAX_THREADS);
    handler_targets = targets.array;
    self->issuer = handler_of(issue_from_handler, sizeof(size_t), self);
    run_threads(self->of.contexts, issue_all, self);
    CHECK_OK(peal_handler_unregister(self->issuer));
    table_close(targets);
}

static uint64_t word_at(const char *words, size_t i, size_t size)
{
    return size == 4 ? ((const uint32_t *)words)[i] : ((const uint64_t *)words)[i];
}

/* Gets change nothing, so they need no search for an order. */
static void verify_gets(const job *self, const char *words, int shift)
{
    const trial *test = &self->of.test;
    int pe = pe_after(me, -shift);
    for (size_t i = 0; i < test->count && !trial_is_idle(test, pe); i++) {
        element source = trial_operation(test, pe, i).target;
        CHECK_EQUAL(word_at(self->results, i, self->size), trial_first_value(test, source));
    }
    for (uint64_t i = 0; i < test->where.counts[me]; i++)
        CHECK_EQUAL(word_at(words, i, self->size), trial_first_value(test, (element){me, i}));
}

static void verify(const job *self, const char *words)
{
    const trial *test = &self->of.test;
    int shift = self->result_array && self->of.results == INTO_NEXT_PES_ARRAY;
    if (test->op == PEAL_GET) {
        verify_gets(self, words, shift);
    } else if (test->fetching) {
        void *fetched =
            memcpy(symmetric(test->count * self->size), self->results, test->count * self->size);
        trial_verify(test, words, fetched, shift);
        CHECK_OK(peal_free(fetched));
    } else {
        trial_verify(test, words, NULL, 0);
    }
    check_guards(words, test->where.counts[me], self->size);
    check_guards(self->results, test->count, self->size);
}

static void describe_plan(const plan *of)
{
    const trial *test = &of->test;
    describe("type %d, op %d, fetching %d into %d, %" PRIu64 " words, %" PRIu64
             " here, distribution %d, %zu operations in calls of %zu by %d, %d contexts, skew %d, "
             "width %d, layout %d, operand type %d, index type %d, idle %" PRIx64,
             test->type, test->op, test->fetching, of->results, test->where.total,
             test->where.counts[me], test->where.distribution, test->count, of->call_length, of->by,
             of->contexts, of->spread, of->operand_width, of->operand_layout, of->operand_type,
             of->index_type, test->idle_pes);
}

void plan_run(plan of)
{
    if (of.by == ONE_BY_ONE && of.results == INTO_MEMORY)
        of.results = INTO_OWN_ARRAY;
    if (of.results == OVER_THE_INDICES)
        of.index_type = type_size(of.test.type) == 4 ? PEAL_INT32 : PEAL_UINT64;
    bool into_array =
        of.test.fetching && (of.results == INTO_OWN_ARRAY || of.results == INTO_NEXT_PES_ARRAY);
    if (into_array) { /* all that peal_fetch_many takes */
        of.operand_layout = PEAL_PER_INDEX;
        of.index_type = PEAL_UINT64;
        of.operand_type = of.test.type;
    }
    plan_lay_out_rows(&of);
    describe_plan(&of);

    job self = {.of = of, .size = type_size(of.test.type)};
    size_t n_words = of.test.where.counts[me], n_results = of.test.count + 2 * GUARD;
    char *word_block = zeroed(n_words + 2 * GUARD, self.size);
    char *result_block = zeroed(n_results, self.size);
    char *words = guarded(word_block, n_words, self.size);
    self.results = guarded(result_block, of.test.count, self.size);
    trial_prepare(&of.test, words);
    make_input(&self);
    if (of.results == OVER_THE_INDICES)
        memcpy(self.results, self.indices, of.test.count * self.size);
    CHECK_OK(peal_contexts_set(of.contexts));
    self.array = array_of(words, n_words, of.test.type, of.test.where.distribution, 0);
    if (into_array)
        self.result_array = array_of(result_block, n_results, of.test.type, PEAL_BLOCK, 0);

    complete(&self);
    verify(&self, words);

    if (into_array)
        CHECK_OK(peal_array_unregister(self.result_array));
    CHECK_OK(peal_array_unregister(self.array));
    void *blocks[] = {word_block,      result_block, self.indices, self.operands,
                      self.row_starts, of.row_of,    of.row_starts};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}
