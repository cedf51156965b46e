/* Drawing plans, and the operations of a plan. */
#include "plan.h"

#include <stdlib.h>
#include <string.h>

#define TILE_WORDS 65536

static uint64_t stream, position;

static void mix_in(const char *text)
{
    for (; text && *text; text++)
        stream = random_at(stream, (unsigned char)*text);
}

void draws_begin(const char *subject)
{
    stream = (uint64_t)n_pes;
    position = 0;
    mix_in(subject);
    mix_in(getenv("TEST_SEED"));
    mix_in(getenv("PEAL_ROUTING"));
    mix_in(getenv("PEAL_BUFFER_SIZE"));
}

uint64_t draw_between(uint64_t min, uint64_t max)
{
    return min + random_at(stream, position++) % (max - min + 1);
}

static bool is_floating(peal_type type)
{
    return type == PEAL_DOUBLE || type == PEAL_FLOAT;
}

static element draw_target(const plan *self, uint64_t source, size_t number)
{
    const layout *where = &self->test.where;
    uint64_t bits = random_at(source, 0), choice = random_at(source, 1);
    element any = layout_element(where, bits % where->total);
    switch (self->spread) {
    case SKEW_ZIPF: { /* each power of two is as likely as the next; a prime scatters the ranks */
        uint64_t rank = bits % where->total >> choice % (64 - __builtin_clzll(where->total));
        return layout_element(where, rank * 1000003 % where->total);
    }
    case SKEW_HOT_PE: {
        int hot = layout_element(where, self->test.seed % where->total).pe;
        return choice % 16 ? (element){hot, bits % where->counts[hot]} : any;
    }
    case SKEW_HOT_WORD:
        return choice % 4 ? layout_element(where, self->test.seed % where->total) : any;
    case SKEW_EDGES: {
        uint64_t count = where->counts[any.pe];
        uint64_t edge = choice % 2 ? any.index / TILE_WORDS * TILE_WORDS
                                   : count * (choice / 2 % 5) / (uint64_t)self->contexts;
        return (element){any.pe, (edge + 8 * count + choice / 16 % 8 - 4) % count};
    }
    case SKEW_IN_ORDER:
        return layout_element(where, (self->test.seed / 2 + number) % where->total);
    default:
        return any;
    }
}

/* The first operation that is given the same operand as this one. */
static size_t first_to_share(const plan *self, size_t number)
{
    if (self->operand_layout == PEAL_PER_ROW)
        return self->row_starts[self->row_of[number]];
    return self->operand_layout == PEAL_PER_CALL ? number - number % self->call_length : number;
}

/* 0 stands for the call's own value. */
static unsigned bits_for(const plan *self, uint64_t call, size_t number)
{
    static const unsigned usual[] = {0, 16, 32, 64}, any[] = {0, 0, 8, 16, 17, 32, 33, 64};
    switch (self->operand_width) {
    case WIDTH_GROWING:
        return usual[number % self->call_length * 4 / self->call_length];
    case WIDTH_BY_CALL:
        return any[call % 8];
    case WIDTH_OUTLIERS:
        return (call % 2 ? 16 : 32) + (random_at(call, number) % 700 == 0);
    default:
        return usual[self->operand_width];
    }
}

static int64_t draw_value(const plan *self, uint64_t call, size_t number)
{
    unsigned width = bits_for(self, call, number);
    uint64_t bits = width ? random_at(~call, number) : call;
    width = width ? width : 2 + call / 8 % 63;
    /* One bit at a time, or a few operations would saturate the word and hide the rest. */
    if (self->test.op == PEAL_AND || self->test.op == PEAL_OR) {
        uint64_t one = UINT64_C(1) << bits % (width - (width < 64));
        return (int64_t)(self->test.op == PEAL_OR ? one : ~one);
    }
    return (int64_t)bits >> (64 - width);
}

typedef union number {
    int32_t i32;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
    float f32;
    double f64;
} number;

/* Floating arrays get small multiples of a quarter, whose sums are exact in any order. */
static number as_operand(const plan *self, int64_t value)
{
    peal_type type = self->operand_type;
    if (is_floating(type))
        return type == PEAL_FLOAT ? (number){.f32 = (float)(value % 9) / 4}
                                  : (number){.f64 = (double)(value % 9) / 4};
    if (is_floating(self->test.type))
        value = type == PEAL_INT32 || type == PEAL_INT64 ? value % 3 : llabs(value % 3);
    return type_size(type) == 4 ? (number){.u32 = (uint32_t)value} : (number){.i64 = value};
}

#define AS(T, given, from)                  \
    ((from) == PEAL_INT32    ? (T)given.i32 \
     : (from) == PEAL_UINT32 ? (T)given.u32 \
     : (from) == PEAL_INT64  ? (T)given.i64 \
     : (from) == PEAL_UINT64 ? (T)given.u64 \
     : (from) == PEAL_FLOAT  ? (T)given.f32 \
                             : (T)given.f64)

static number assigned(number given, peal_type from, peal_type to)
{
    if (is_floating(to))
        return to == PEAL_FLOAT ? (number){.f32 = AS(float, given, from)}
                                : (number){.f64 = AS(double, given, from)};
    return type_size(to) == 4 ? (number){.u32 = AS(uint32_t, given, from)}
                              : (number){.u64 = AS(uint64_t, given, from)};
}

static void write_operands(const plan *self, int pe, size_t operation_number, peal_type type,
                           unsigned char *out)
{
    size_t first = first_to_share(self, operation_number);
    uint64_t call = random_at(self->test.seed + 1, first / self->call_length * MAX_PES + pe);
    int64_t values[2] = {draw_value(self, call, first)};
    /* Words start below 4, and no replacement is, so at most one compare-swap wins each. */
    if (self->test.op == PEAL_COMPARE_SWAP) {
        values[1] = values[0] | 4;
        values[0] = (int64_t)(random_at(call + 1, first) % 4);
    }
    for (size_t i = 0; i * type_size(type) < operand_size(type, self->test.op); i++) {
        number value = assigned(as_operand(self, values[i]), self->operand_type, type);
        if (type_size(type) == 4)
            memcpy(out + 4 * i, &value, 4);
        else
            memcpy(out + 8 * i, &value, 8);
    }
}

void plan_operand(const plan *self, int pe, size_t operation_number, void *operand)
{
    write_operands(self, pe, operation_number, self->operand_type, operand);
}

static operation draw_operation(const trial *test, int pe, size_t operation_number)
{
    const plan *self = (const plan *)test;
    uint64_t source = random_at(test->seed, operation_number * MAX_PES + (uint64_t)pe);
    operation made = {draw_target(self, source, operation_number), {0}};
    if (operand_size(test->type, test->op))
        write_operands(self, pe, operation_number, test->type, made.operand);
    return made;
}

plan plan_draw(peal_type type, peal_op op, bool fetching, int contexts)
{
    plan made = {.test = {.type = type,
                          .op = op,
                          .fetching = fetching || op == PEAL_GET,
                          .first_mask = op == PEAL_COMPARE_SWAP ? 3 : 0,
                          .draw = draw_operation},
                 .operand_type = type,
                 .contexts = contexts};
    made.test.seed = draw_between(0, INT64_MAX);
    made.spread = draw_between(0, 2) ? (skew)draw_between(0, SKEW_COUNT - 1) : SKEW_NONE;
    made.operand_width = (width)draw_between(0, WIDTH_COUNT - 1);
    made.operand_layout = (peal_operand_layout)(draw_between(0, 3) % 3);
    made.index_type = (peal_type)draw_between(PEAL_INT32, PEAL_UINT64);
    made.row_start_type = (peal_type)draw_between(PEAL_INT32, PEAL_UINT64);
    if (draw_between(0, 2) == 0)
        made.operand_type =
            (peal_type)draw_between(PEAL_INT32, is_floating(type) ? PEAL_FLOAT : PEAL_UINT64);
    made.results = (result_target)(draw_between(0, 3) % 3);
    return made;
}

/* Gives the type and operation of a kind, or else how many kinds there are. */
static size_t find_kind(size_t wanted, peal_type *type, peal_op *op)
{
    size_t count = 0;
    for (*type = PEAL_INT32; *type <= PEAL_FLOAT; ++*type)
        for (*op = PEAL_PUT; *op <= PEAL_COMPARE_SWAP; ++*op)
            if (type_takes(*type, *op) && count++ == wanted)
                return wanted;
    return count;
}

size_t plan_kinds(void)
{
    return find_kind(SIZE_MAX, &(peal_type){0}, &(peal_op){0});
}

plan plan_draw_kind(size_t kind, bool fetching, int contexts)
{
    peal_type type;
    peal_op op;
    CHECK_EQUAL(find_kind(kind, &type, &op), kind);
    return plan_draw(type, op, fetching, contexts);
}

layout layout_draw(uint64_t size)
{
    peal_distribution distribution = (peal_distribution)draw_between(PEAL_BLOCK, PEAL_CYCLIC);
    switch (draw_between(0, 3)) {
    case 0: /* a cyclic one has gaps among its global indices */
        return layout_make(SHAPE_UNEVEN, 2 * size, distribution);
    case 1:
        return layout_make(SHAPE_BALANCED, size * (uint64_t)n_pes - (size > 1), distribution);
    default:
        return layout_make(SHAPE_EVEN, size, distribution);
    }
}

void plan_lay_out_rows(plan *self)
{
    size_t count = self->test.count, row = 0;
    self->row_of = zeroed(count, sizeof *self->row_of);
    self->row_starts = zeroed(3 * count + 1, sizeof *self->row_starts);
    for (size_t next = 0; next < count; row++) {
        uint64_t bits = random_at(self->test.seed + 2, next);
        for (uint64_t empty = bits % 8; empty == 1 || empty == 2; empty--)
            self->row_starts[row++] = (uint32_t)next;
        self->row_starts[row] = (uint32_t)next;
        size_t length = 1 + (bits >> 16) % ((bits >> 8) % 128 ? 20 : 1500);
        do
            self->row_of[next++] = (uint32_t)row;
        while (--length && next < count && next % self->call_length);
    }
    self->row_starts[row] = (uint32_t)count;
}
