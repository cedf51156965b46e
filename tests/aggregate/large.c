/* Arrays too large for the caches, against the model: cache blocking, and dense gathers. */
#include "plan.h"
#include "suites.h"

/* Most of the time goes on the arrays, so only the first and the last PE have a large part. */
static plan large_plan(peal_type type, peal_op op, int contexts)
{
    plan self = plan_draw(type, op, false, contexts);
    uint64_t size = (LARGE_PART / type_size(type) + draw_between(0, 70000)) * (uint64_t)contexts;
    layout *where = &self.test.where;
    *where = layout_make(SHAPE_EVEN, size, (peal_distribution)draw_between(0, 1));
    for (int pe = 1; pe < n_pes - 1; pe++) {
        where->counts[pe] = pe % 2 ? 0 : 100000;
        where->total -= size - where->counts[pe];
    }
    return self;
}

static void run_in_calls(plan self, size_t count, size_t call_length)
{
    self.test.count = count;
    self.call_length = call_length;
    plan_run(self);
}

static plan any_large_update(int contexts)
{
    plan any;
    do
        any = plan_draw_kind(draw_between(0, plan_kinds() - 1), false, contexts);
    while (any.test.fetching);
    return large_plan(any.test.type, any.test.op, contexts);
}

static void blocked_bulk_calls(void)
{
    draws_begin("blocked bulk");
    /* The longer calls are sorted by window at the sender, and the shorter at the owner. */
    for (int i = 0; i < 4; i++)
        run_in_calls(any_large_update(1), 90000,
                     i % 2 ? draw_between(300, 2000) : draw_between(25000, 45000));
}

static void blocked_operands_widen(void)
{
    draws_begin("widening");
    for (int i = 0; i < 2; i++) {
        plan self = large_plan(PEAL_INT64, PEAL_ADD, 1);
        self.spread = SKEW_NONE;
        self.operand_type = PEAL_INT64;
        self.operand_layout = PEAL_PER_INDEX;
        self.operand_width = i ? WIDTH_BY_CALL : WIDTH_GROWING;
        run_in_calls(self, 160000, i ? 20000 : 80000);
    }
}

static void blocked_single_calls(void)
{
    draws_begin("blocked singles");
    for (issuer by = BY_HANDLER; by <= ONE_BY_ONE; by++) {
        plan self = any_large_update(1);
        self.by = by;
        run_in_calls(self, 60000, 5000);
    }
}

/* More records than a quarter of the array can hold, so that tiles are applied to make room. */
static void blocked_under_pressure(void)
{
    draws_begin("pressure");
    for (skew spread = SKEW_NONE; spread <= SKEW_ZIPF; spread++) {
        plan self = large_plan(PEAL_UINT64, PEAL_ADD, 1);
        self.spread = spread;
        self.operand_type = PEAL_UINT64;
        self.operand_layout = PEAL_PER_INDEX;
        self.operand_width = WIDTH_64;
        run_in_calls(self, LARGE_PART / 28, 150000);
    }
}

/* A call has `tenths` of a get for each line of a context's part. */
static plan dense_gather(int contexts, result_target results, size_t tenths)
{
    plan self = large_plan((peal_type)draw_between(PEAL_INT32, PEAL_FLOAT), PEAL_GET, contexts);
    self.results = results;
    self.spread = SKEW_NONE;
    self.call_length = LARGE_PART / 64 * tenths / 10 + draw_between(0, 1000);
    self.test.count = self.call_length * (size_t)contexts;
    return self;
}

/* Only the longest have room for their values in results that are yet to come. */
static void dense_gathers(void)
{
    draws_begin("dense gathers");
    plan_run(dense_gather(1, INTO_MEMORY, 60));
    plan_run(dense_gather(1, OVER_THE_INDICES, 12));

    plan skewed = dense_gather(1, INTO_OWN_ARRAY, 22);
    skewed.spread = SKEW_ZIPF;
    plan_run(skewed);

    for (uint64_t pe = 0; pe < 2; pe++) {
        plan alone = dense_gather(1, pe ? INTO_NEXT_PES_ARRAY : INTO_MEMORY, 12);
        alone.spread = pe ? SKEW_HOT_PE : SKEW_HOT_WORD;
        alone.test.idle_pes = ~(UINT64_C(1) << pe * (uint64_t)(n_pes - 1));
        plan_run(alone);
    }
}

/* A little of each, for the runs whose subject is a route or a setting. */
static void sample(void)
{
    draws_begin("sample");
    plan self = any_large_update(1);
    self.spread = SKEW_NONE;
    run_in_calls(self, 120000, 50000);
    self = dense_gather(1, INTO_MEMORY, 12);
    self.test.idle_pes = ~(UINT64_C(1) | UINT64_C(1) << (n_pes - 1));
    plan_run(self);
}

static void large_with_threads(void)
{
    draws_begin("large with threads");
    run_in_calls(any_large_update(2), 160000, 40000);
    plan singles = any_large_update(2);
    singles.by = ONE_BY_ONE;
    run_in_calls(singles, 60000, 5000);
    plan_run(dense_gather(2, INTO_OWN_ARRAY, 12));
}

const test_case large_cases[] = {
    {"blocked_bulk_calls", blocked_bulk_calls},
    {"blocked_operands_widen", blocked_operands_widen},
    {"blocked_single_calls", blocked_single_calls},
    {"blocked_under_pressure", blocked_under_pressure},
    {"dense_gathers", dense_gathers},
    {0},
};

const test_case large_sample_cases[] = {{"sample", sample}, {0}};
const test_case large_thread_cases[] = {{"large_with_threads", large_with_threads}, {0}};
