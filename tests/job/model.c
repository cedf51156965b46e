/* What model.h declares. Values of every type are handled as their bits, in a uint64_t. */
#include "model.h"

#include <stdlib.h>
#include <string.h>

typedef union value {
    uint64_t u64;
    uint32_t u32;
    double f64;
    float f32;
} value;

size_t type_size(peal_type type)
{
    return type == PEAL_INT32 || type == PEAL_UINT32 || type == PEAL_FLOAT ? 4 : 8;
}

size_t operand_size(peal_type type, peal_op op)
{
    if (op == PEAL_GET || op == PEAL_INC)
        return 0;
    return type_size(type) * (op == PEAL_COMPARE_SWAP ? 2 : 1);
}

static bool is_floating(peal_type type)
{
    return type == PEAL_DOUBLE || type == PEAL_FLOAT;
}

bool type_takes(peal_type type, peal_op op)
{
    return !is_floating(type) || op == PEAL_PUT || op == PEAL_GET || op == PEAL_SWAP ||
           op == PEAL_ADD || op == PEAL_MIN || op == PEAL_MAX;
}

static uint64_t load(peal_type type, const void *values, size_t index)
{
    value loaded = {0};
    memcpy(&loaded, (const char *)values + index * type_size(type), type_size(type));
    return type_size(type) == 4 ? loaded.u32 : loaded.u64;
}

static void store(peal_type type, void *values, size_t index, uint64_t bits)
{
    value stored = type_size(type) == 4 ? (value){.u32 = (uint32_t)bits} : (value){.u64 = bits};
    memcpy((char *)values + index * type_size(type), &stored, type_size(type));
}

static double to_real(peal_type type, uint64_t bits)
{
    return type == PEAL_FLOAT ? (value){.u32 = (uint32_t)bits}.f32 : (value){.u64 = bits}.f64;
}

static uint64_t from_real(peal_type type, double real)
{
    return type == PEAL_FLOAT ? (value){.f32 = (float)real}.u32 : (value){.f64 = real}.u64;
}

static uint64_t truncated(peal_type type, uint64_t bits)
{
    return type_size(type) == 4 ? (uint32_t)bits : bits;
}

/* Floating values are small multiples of a quarter, so their sums are exact in any order. */
static uint64_t random_value(peal_type type, uint64_t bits)
{
    if (is_floating(type))
        return from_real(type, ((double)(bits % 2001) - 1000) / 4);
    return truncated(type, bits);
}

static bool is_less(peal_type type, uint64_t left, uint64_t right)
{
    if (is_floating(type))
        return to_real(type, left) < to_real(type, right);
    if (type == PEAL_INT32)
        return (int32_t)left < (int32_t)right;
    return type == PEAL_INT64 ? (int64_t)left < (int64_t)right : left < right;
}

static uint64_t apply(const trial *test, uint64_t old, const operation *applied)
{
    peal_type type = test->type;
    uint64_t operand = load(type, applied->operand, 0);
    switch (test->op) {
    case PEAL_GET:
        return old;
    case PEAL_ADD:
        return is_floating(type) ? from_real(type, to_real(type, old) + to_real(type, operand))
                                 : truncated(type, old + operand);
    case PEAL_INC:
        return truncated(type, old + 1);
    case PEAL_AND:
        return old & operand;
    case PEAL_OR:
        return old | operand;
    case PEAL_XOR:
        return old ^ operand;
    case PEAL_MIN:
        return is_less(type, operand, old) ? operand : old;
    case PEAL_MAX:
        return is_less(type, old, operand) ? operand : old;
    case PEAL_COMPARE_SWAP:
        return old == operand ? load(type, applied->operand, 1) : old;
    default:
        return operand;
    }
}

uint64_t trial_first_value(const trial *test, element at)
{
    if (test->op == PEAL_INC && at.index % 2 == 0)
        return truncated(test->type, UINT64_MAX - 1); /* about to wrap around */
    uint64_t bits = random_at(~test->seed, at.index * MAX_PES + (uint64_t)at.pe);
    return random_value(test->type, test->first_mask ? bits & test->first_mask : bits);
}

operation trial_operation(const trial *test, int pe, size_t number)
{
    if (test->draw)
        return test->draw(test, pe, number);
    uint64_t stream = random_at(test->seed, number * MAX_PES + (uint64_t)pe);
    operation made = {layout_element(&test->where, random_at(stream, 0) % test->where.total), {0}};
    uint64_t operand = random_value(test->type, random_at(stream, 1));
    uint64_t one_bit = (uint64_t)1 << random_at(stream, 2) % (8 * type_size(test->type));

    /* One bit at a time, or a few operations would saturate the word and hide the rest. */
    if (test->op == PEAL_AND || test->op == PEAL_OR)
        operand = test->op == PEAL_OR ? one_bit : ~one_bit;
    /* Half expect the first value, and half miss it by one bit. */
    if (test->op == PEAL_COMPARE_SWAP) {
        store(test->type, made.operand, 1, operand);
        operand = trial_first_value(test, made.target) ^ (random_at(stream, 3) % 2 ? one_bit : 0);
    }
    store(test->type, made.operand, 0, operand);
    return made;
}

void trial_prepare(const trial *test, void *elements)
{
    for (uint64_t i = 0; i < test->where.counts[me]; i++)
        store(test->type, elements, i, trial_first_value(test, (element){me, i}));
}

/* Posted operations commute, or else one of those that aim at an element must have won it. */
static void verify_posted(const trial *test, const void *elements)
{
    bool overwrites = test->op == PEAL_PUT || test->op == PEAL_SWAP;
    bool commutes = !overwrites && test->op != PEAL_COMPARE_SWAP;
    uint64_t count = test->where.counts[me];
    uint64_t *expected = zeroed(count, sizeof *expected);
    bool *won = zeroed(count, sizeof *won);
    for (uint64_t i = 0; i < count; i++)
        expected[i] = trial_first_value(test, (element){me, i});

    for (size_t i = 0; i < test->count * (size_t)n_pes; i++) {
        int pe = (int)(i / test->count);
        if (trial_is_idle(test, pe))
            continue;
        operation next = trial_operation(test, pe, i % test->count);
        uint64_t index = next.target.index;
        if (next.target.pe != me || won[index])
            continue;
        uint64_t before = commutes ? expected[index] : trial_first_value(test, next.target);
        uint64_t after = apply(test, before, &next);
        if (!overwrites && after == before)
            continue;
        expected[index] = after;
        won[index] = !commutes && after == load(test->type, elements, index);
    }
    for (uint64_t i = 0; i < count; i++)
        CHECK_EQUAL(load(test->type, elements, i), expected[i]);
    free(won);
    free(expected);
}

/* A fetching operation took an element from the value it fetched to the one the model computes. */
typedef struct step {
    uint64_t index, from, to;
    bool taken;
} step;

static int compare_steps(const void *left_step, const void *right_step)
{
    const step *left = left_step;
    const step *right = right_step;
    if (left->index != right->index)
        return left->index < right->index ? -1 : 1;
    return (left->from > right->from) - (left->from < right->from);
}

/* Takes a step from that value, if one is left. Equal steps are taken in order, so the taken ones
 * sort first. */
static const step *take_step(step *steps, size_t count, uint64_t index, uint64_t from)
{
    step wanted = {.index = index, .from = from};
    size_t low = 0;
    size_t high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        int order = compare_steps(&steps[middle], &wanted);
        if (order < 0 || (order == 0 && steps[middle].taken))
            low = middle + 1;
        else
            high = middle;
    }
    if (low == count || compare_steps(&steps[low], &wanted) != 0)
        return NULL;
    steps[low].taken = true;
    return &steps[low];
}

/* A sequential order is a walk from an element's first value to its last that takes every step
 * once. Hierholzer's method finds one if there is any: the first dead end must be the last value,
 * and each detour must close where it began. Returns the number of steps taken. */
static size_t walk(step *steps, size_t count, uint64_t index, uint64_t first, uint64_t last,
                   uint64_t *path)
{
    size_t taken = 0;
    size_t depth = 0;
    uint64_t dead_end = last;
    path[depth++] = first;
    while (depth > 0) {
        const step *next = take_step(steps, count, index, path[depth - 1]);
        if (next) {
            path[depth++] = next->to;
            taken++;
            continue;
        }
        CHECK_EQUAL(path[depth - 1], dead_end);
        if (--depth > 0)
            dead_end = path[depth - 1];
    }
    return taken;
}

static void verify_fetching(const trial *test, const void *elements, const void *fetched, int shift)
{
    size_t max_steps = test->count * (size_t)n_pes;
    step *steps = zeroed(max_steps, sizeof *steps);
    uint64_t *path = zeroed(max_steps + 1, sizeof *path);
    void *values = zeroed(test->count, type_size(test->type));
    size_t count = 0;
    for (int pe = 0; pe < n_pes; pe++) {
        if (trial_is_idle(test, pe))
            continue;
        CHECK_OK(
            peal_get(pe_after(pe, shift), values, fetched, test->count * type_size(test->type)));
        for (size_t i = 0; i < test->count; i++) {
            operation next = trial_operation(test, pe, i);
            uint64_t from = load(test->type, values, i);
            if (next.target.pe == me)
                steps[count++] = (step){next.target.index, from, apply(test, from, &next), false};
        }
    }
    qsort(steps, count, sizeof *steps, compare_steps);
    size_t explained = 0;
    for (uint64_t i = 0; i < test->where.counts[me]; i++)
        explained += walk(steps, count, i, trial_first_value(test, (element){me, i}),
                          load(test->type, elements, i), path);
    CHECK_EQUAL(explained, count);
    free(values);
    free(path);
    free(steps);
}

void trial_verify(const trial *test, const void *elements, const void *fetched, int shift)
{
    if (!test->fetching) {
        verify_posted(test, elements);
        return;
    }
    CHECK_OK(peal_barrier());
    verify_fetching(test, elements, fetched, shift);
    CHECK_OK(peal_barrier());
}
