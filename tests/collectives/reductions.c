/* Reductions, scans and the broadcast, against a loop over the PEs. */
#include "suites.h"

#include <math.h>

/* Floating values are small integers, so that their sum is the same in any order. */
static union number value_of(int trial, int pe, size_t i, peal_type type)
{
    uint64_t bits = random_at(stream_of(trial, pe), i);
    return is_floating(type) ? number_of_real(type, (double)(bits % 2001) - 1000)
                             : (union number){.u64 = bits};
}

static union number combine(peal_type type, peal_op op, union number a, union number b)
{
    switch (op) {
    case PEAL_MIN:
        return number_less(type, b, a) ? b : a;
    case PEAL_MAX:
        return number_less(type, a, b) ? b : a;
    case PEAL_AND:
        return (union number){.u64 = a.u64 & b.u64};
    case PEAL_OR:
        return (union number){.u64 = a.u64 | b.u64};
    case PEAL_XOR:
        return (union number){.u64 = a.u64 ^ b.u64};
    default:
        if (is_floating(type))
            return number_of_real(type, type == PEAL_FLOAT ? a.f32 + b.f32 : a.f64 + b.f64);
        return (union number){.u64 = a.u64 + b.u64};
    }
}

static union number identity(peal_type type, peal_op op)
{
    if (op != PEAL_MIN && op != PEAL_MAX)
        return (union number){.i64 = op == PEAL_AND ? -1 : 0};
    if (is_floating(type))
        return number_of_real(type, op == PEAL_MIN ? INFINITY : -INFINITY);
    uint64_t greatest = type == PEAL_INT32   ? INT32_MAX
                        : type == PEAL_INT64 ? INT64_MAX
                                             : UINT64_MAX;
    return (union number){.u64 = op == PEAL_MIN ? greatest : ~greatest};
}

/* The values are at an odd address, and the byte after them must survive. */
static void check_reduction(int trial, int form, size_t count, peal_type type, peal_op op)
{
    static peal_status (*const calls[])(void *, size_t, peal_type,
                                        peal_op) = {peal_allreduce, peal_scan, peal_exclusive_scan};
    describe("form %d, %zu values, type %d, op %d", form, count, type, op);
    size_t size = type_size(type);
    char *memory = zeroed(count * size + 2, 1), *values = memory + 1;
    for (size_t i = 0; i < count; i++) {
        union number value = value_of(trial, me, i, type);
        memcpy(values + i * size, &value, size);
    }
    CHECK_OK(calls[form](count ? values : NULL, count, type, op));
    for (size_t i = 0; i < count; i++) {
        union number expected = identity(type, op);
        for (int pe = 0; pe < (form == 0 ? n_pes : form == 1 ? me + 1 : me); pe++)
            expected = combine(type, op, expected, value_of(trial, pe, i, type));
        CHECK(memcmp(values + i * size, &expected, size) == 0);
    }
    CHECK_EQUAL(values[count * size], 0);
    free(memory);
}

static void every_type_and_operation(void)
{
    static const peal_op ops[] = {PEAL_ADD, PEAL_MIN, PEAL_MAX, PEAL_AND, PEAL_OR, PEAL_XOR};
    static const size_t counts[] = {0, 1, 3, 25, 26, 50, 51, 700};
    int trial = 0;
    for (peal_type type = PEAL_INT32; type <= PEAL_FLOAT; type++)
        for (size_t op = 0; op < (is_floating(type) ? 3 : COUNT_OF(ops)); op++)
            for (int form = 0; form < 3; form++, trial++)
                check_reduction(trial, form, counts[choose(trial, 0, COUNT_OF(counts))], type,
                                ops[op]);
}

static void long_reductions(void)
{
    for (int form = 0; form < 3; form++) {
        check_reduction(form, form, 40001, PEAL_INT64, PEAL_ADD);
        check_reduction(form, form, 70003, PEAL_FLOAT, PEAL_MAX);
    }
}

static void rounding_is_the_same_everywhere(void)
{
    static double sums[9001], first[COUNT_OF(sums)];
    for (size_t count = 9; count <= COUNT_OF(sums); count = count * 10 + 1) {
        for (size_t i = 0; i < count; i++)
            sums[i] = 1 / (double)(random_at(stream_of(0, me), i) % 100000 + 1);
        CHECK_OK(peal_allreduce(sums, count, PEAL_DOUBLE, PEAL_ADD));
        CHECK_OK(peal_barrier());
        CHECK_OK(peal_get(0, first, sums, count * sizeof *sums));
        for (size_t i = 0; i < count; i++)
            CHECK(first[i] == sums[i]);
        CHECK_OK(peal_barrier());
    }
}

static void broadcasts(void)
{
    static const size_t sizes[] = {0, 1, 200, 201, 5000, 128 * KIB, 128 * KIB + 1, 700001};
    for (int trial = 0; trial < (int)COUNT_OF(sizes); trial++) {
        int root = trial % n_pes;
        describe("%zu bytes from PE %d", sizes[trial], root);
        char *memory = zeroed(sizes[trial] + 1, 1);
        pattern_fill(memory, sizes[trial], stream_of(trial, me), 0);
        CHECK_OK(peal_broadcast(memory, sizes[trial], root));
        CHECK(pattern_matches(memory, sizes[trial], stream_of(trial, root), 0));
        CHECK_EQUAL(memory[sizes[trial]], 0);
        free(memory);
    }
}

/* Each call reads the word that the other PEs have just updated. */
static void aggregated_operations_come_first(void)
{
    int64_t word = 0;
    peal_array array;
    peal_array_options options = {.size = sizeof options, .type = PEAL_INT64};
    CHECK_OK(peal_array_register(&word, 1, &options, &array));
    for (int call = 0; call < 3; call++) {
        for (int pe = 0; pe < n_pes; pe++)
            CHECK_OK(peal_update(0, peal_at(array, pe, 0), PEAL_INC, NULL));
        peal_result result = {0};
        if (call == 0)
            CHECK_OK(peal_allreduce(&word, 1, PEAL_INT64, PEAL_MIN));
        else if (call == 1)
            CHECK_OK(peal_allgather(&word, 1, sizeof word, &result));
        else
            CHECK_OK(peal_sort(&word, NULL, 1, PEAL_INT64, 0, &result));
        CHECK_EQUAL(call ? *(int64_t *)result.items : word, (call + 1) * n_pes);
        peal_result_free(&result);
    }
    CHECK_OK(peal_array_unregister(array));
}

const test_case reduction_cases[] = {
    {"every_type_and_operation", every_type_and_operation},
    {"long_reductions", long_reductions},
    {"rounding_is_the_same_everywhere", rounding_is_the_same_everywhere},
    {"broadcasts", broadcasts},
    {"aggregated_operations_come_first", aggregated_operations_come_first},
    {0},
};
