/* Every path that a bulk call on a small or middling array can take, against the model. */
#include "plan.h"
#include "suites.h"

#define TILE_WORDS UINT64_C(65536)

static uint64_t endpoints(const plan *self)
{
    return (uint64_t)n_pes * (uint64_t)self->contexts;
}

/* So many whole calls for each context, and sometimes a shorter one. */
static void set_calls(plan *self, uint64_t length, uint64_t calls)
{
    self->call_length = length;
    self->test.count = length * calls * (uint64_t)self->contexts;
    if (draw_between(0, 1))
        self->test.count += draw_between(0, length / 8);
}

static void leave_one_pe_busy(plan *self)
{
    self->test.idle_pes = ~(UINT64_C(1) << draw_between(0, (uint64_t)n_pes - 1));
}

static void short_calls(plan *self)
{
    self->test.where = draw_between(0, 7) ? layout_draw(draw_between(1, 300))
                                          : layout_make(SHAPE_ONE_WORD, 1, PEAL_CYCLIC);
    set_calls(self, draw_between(1, 20), 12);
}

static void from_handlers(plan *self)
{
    self->by = BY_HANDLER;
    self->test.where = layout_draw(draw_between(1, 3000));
    set_calls(self, draw_between(1, 1200), 2);
}

/* A call has several operations for each word. */
static void dense_calls(plan *self)
{
    self->test.where = layout_draw(draw_between(1, draw_between(0, 3) ? 100 : 800 / n_pes));
    set_calls(self, 6 * self->test.where.total + draw_between(130, 400), draw_between(1, 2));
    if (n_pes > 3)
        leave_one_pe_busy(self);
}

/* The same, for parts that are longer than one packed run can span. */
static void dense_long_calls(plan *self)
{
    self->test.where =
        layout_make(SHAPE_BALANCED, (TILE_WORDS + draw_between(0, 3000)) * endpoints(self),
                    (peal_distribution)draw_between(PEAL_BLOCK, PEAL_CYCLIC));
    self->test.count = self->call_length = 5 * (TILE_WORDS + 3000) * (endpoints(self) - 1) + 100000;
    leave_one_pe_busy(self);
}

/* A context's part spans 2-byte offsets, or just fails to. */
static void runs_in_one_window(plan *self)
{
    uint64_t share = draw_between(0, 7) ? draw_between(3000, 20000) / (uint64_t)self->contexts
                                        : draw_between(TILE_WORDS - 2, TILE_WORDS + 2);
    self->test.where = layout_draw(share * (uint64_t)self->contexts);
    set_calls(self, draw_between(50 * endpoints(self), 2500), draw_between(1, 2));
}

/* Calls that are long enough to be sorted by window, and to fill their bins. */
static void runs_in_many_windows(plan *self)
{
    self->test.where =
        layout_draw(draw_between(TILE_WORDS + 1, 2 * TILE_WORDS + 99) * self->contexts);
    set_calls(self, draw_between(1000, 9000 / self->contexts) * endpoints(self), 1);
    if (endpoints(self) > 3)
        leave_one_pe_busy(self);
}

/* Calls that are too short for that, and so take 4-byte offsets. */
static void runs_with_long_offsets(plan *self)
{
    self->test.where =
        layout_draw(draw_between(TILE_WORDS + 1, 2 * TILE_WORDS + 99) * self->contexts);
    set_calls(self, draw_between(60, 200) * endpoints(self), 3);
}

/* More results than may be awaited at once. */
static void long_fetches(plan *self)
{
    self->test.fetching = true;
    self->test.where = layout_draw(draw_between(1000, 40000));
    self->test.count = self->call_length =
        self->test.op == PEAL_GET ? draw_between(400000, 500000) : draw_between(17000, 40000);
    if (n_pes > 2)
        leave_one_pe_busy(self);
}

static bool threaded;

/* Goes through the types and operations, fetching and not, and tries one in `rarity`. Larger jobs,
 * and those with threads, try fewer. */
static void try_kinds(const char *name, void (*shape_plan)(plan *self), uint64_t rarity)
{
    draws_begin(name);
    rarity = threaded ? 2 * rarity + 3 * (uint64_t)n_pes : n_pes > 2 ? rarity + 2 * n_pes : rarity;
    /* An odd step takes fetching and posted forms in turn. */
    for (size_t i = draw_between(0, rarity - 1); i < 2 * plan_kinds(); i += rarity | 1) {
        plan self = plan_draw_kind(i / 2, i % 2, threaded ? (int)draw_between(2, MAX_THREADS) : 1);
        shape_plan(&self);
        plan_run(self);
    }
}

static void record_by_record(void)
{
    try_kinds("short", short_calls, 1);
    try_kinds("handlers", from_handlers, 3);
}

static void combining(void)
{
    try_kinds("dense", dense_calls, 1);
    static const peal_op ops[] = {PEAL_ADD, PEAL_XOR};
    for (size_t i = 0; i < COUNT_OF(ops) && n_pes + threaded <= 2; i++) {
        plan self = plan_draw(i ? PEAL_UINT32 : PEAL_INT64, ops[i], false, 1 + threaded);
        self.spread = SKEW_NONE;
        dense_long_calls(&self);
        plan_run(self);
    }
}

static void packed_runs(void)
{
    try_kinds("one window", runs_in_one_window, 1);
    try_kinds("many windows", runs_in_many_windows, 7);
    try_kinds("long offsets", runs_with_long_offsets, 7);
}

static void gathers(void)
{
    draws_begin("gathers");
    for (result_target results = INTO_MEMORY; results <= INTO_NEXT_PES_ARRAY; results++) {
        static const peal_op ops[] = {PEAL_GET, PEAL_ADD};
        for (size_t i = 0; i < COUNT_OF(ops); i++) {
            plan self = plan_draw((peal_type)draw_between(PEAL_INT32, PEAL_FLOAT), ops[i], true,
                                  threaded ? (int)draw_between(2, MAX_THREADS) : 1);
            self.results = results;
            long_fetches(&self);
            plan_run(self);
        }
    }
}

static void with_threads(void)
{
    threaded = true;
    for (const test_case *next = path_cases; next->name; next++)
        next->run();
    threaded = false;
}

const test_case path_cases[] = {
    {"record_by_record", record_by_record},
    {"combining", combining},
    {"packed_runs", packed_runs},
    {"gathers", gathers},
    {0},
};

const test_case path_thread_cases[] = {{"with_threads", with_threads}, {0}};
