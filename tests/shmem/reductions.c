/* Every reduction and scan of every type, and the bits of floating-point results. */
#include "suites.h"
#include "tables.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    COUNT = 37 /* whole vectors and a remainder */
};

static long psync[SHMEM_REDUCE_SYNC_SIZE];

/* Small enough to be exact in every type. Negative values tell signed types from unsigned. */
static int term(int pe, int i)
{
    return (int)(random_at((uint64_t)pe, (uint64_t)i) % 15) - 7;
}

static int factor(int pe, int i)
{
    return (pe + i) % n_pes < 2 ? term(pe, i) : 1;
}

/* Dense on some elements and sparse on others, so that neither AND nor OR is constant. */
static int64_t bits(int pe, int i)
{
    uint64_t bit = UINT64_C(1) << random_at((uint64_t)pe, (uint64_t)i) % 64;
    return (int64_t)(i % 2 ? ~bit : bit);
}

#define complex_term(pe, i) (term(pe, i) + term(pe, i + COUNT) * I)
#define complex_factor(pe, i) ((pe + i) % n_pes < 2 ? complex_term(pe, i) : I)

#define SUM(a, b) ((a) + (b))
#define PROD(a, b) (1ULL * (a) * (b)) /* unsigned, so that integers wrap */
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define AND(a, b) ((a) & (b))
#define OR(a, b) ((a) | (b))
#define XOR(a, b) ((a) ^ (b))

#define ON_TEAM(routine) CHECK_EQUAL(routine(SHMEM_TEAM_WORLD, dest, source, COUNT), 0)
#define ON_SET(routine) routine(dest, source, COUNT, 0, 0, n_pes, dest + COUNT + 1, psync)

/* Defines check_NAME, for which shmem_NAME must combine the values of the first `pes` PEs. */
#define DEFINE_CHECK(T, name, call, value, combine, pes)          \
    static void check_##name(void *memory)                        \
    {                                                             \
        T *source = memory, *dest = source + COUNT;               \
        describe(#name);                                          \
        for (int i = 0; i <= COUNT; i++)                          \
            dest[i] = 99;                                         \
        for (int i = 0; i < COUNT; i++)                           \
            source[i] = (T)value(me, i);                          \
        call(shmem_##name);                                       \
        for (int i = 0; i < COUNT; i++) {                         \
            T expected = (pes) > 0 ? (T)value(0, i) : 0;          \
            for (int pe = 1; pe < (pes); pe++)                    \
                expected = (T)combine(expected, (T)value(pe, i)); \
            CHECK(dest[i] == expected);                           \
        }                                                         \
        CHECK(dest[COUNT] == 99);                                 \
    }

#define BITWISE(X, T, NAME, form, call)             \
    X(T, NAME##_and_##form, call, bits, AND, n_pes) \
    X(T, NAME##_or_##form, call, bits, OR, n_pes)   \
    X(T, NAME##_xor_##form, call, bits, XOR, n_pes)
#define ORDERED(X, T, NAME, form, call)             \
    X(T, NAME##_max_##form, call, term, MAX, n_pes) \
    X(T, NAME##_min_##form, call, term, MIN, n_pes) \
    ARITHMETIC(X, T, NAME, form, call, )
#define ARITHMETIC(X, T, NAME, form, call, kind)          \
    X(T, NAME##_sum_##form, call, kind##term, SUM, n_pes) \
    X(T, NAME##_prod_##form, call, kind##factor, PROD, n_pes)
#define SCANS(X, T, NAME, value)                         \
    X(T, NAME##_sum_inscan, ON_TEAM, value, SUM, me + 1) \
    X(T, NAME##_sum_exscan, ON_TEAM, value, SUM, me)

#define TEAM_BITWISE(T, NAME) BITWISE(EACH, T, NAME, reduce, ON_TEAM)
#define TEAM_ORDERED(T, NAME) ORDERED(EACH, T, NAME, reduce, ON_TEAM) SCANS(EACH, T, NAME, term)
#define SET_BITWISE(T, NAME) BITWISE(EACH, T, NAME, to_all, ON_SET)
#define SET_ORDERED(T, NAME) ORDERED(EACH, T, NAME, to_all, ON_SET)
#define ALL_COMPLEX(T, NAME)                             \
    ARITHMETIC(EACH, T, NAME, reduce, ON_TEAM, complex_) \
    ARITHMETIC(EACH, T, NAME, to_all, ON_SET, complex_)  \
    SCANS(EACH, T, NAME, complex_term)
#define REDUCTIONS                        \
    BITWISE_REDUCE_TYPES(TEAM_BITWISE)    \
    RMA_TYPES(TEAM_ORDERED)               \
    ACTIVE_SET_INTEGER_TYPES(SET_BITWISE) \
    ACTIVE_SET_INTEGER_TYPES(SET_ORDERED) \
    REAL_TYPES(SET_ORDERED)               \
    COMPLEX_TYPES(ALL_COMPLEX)

#define EACH DEFINE_CHECK
REDUCTIONS
#undef EACH

static void every_operation_on_every_type(void)
{
#define EACH(T, name, ...) check_##name,
    static void (*const checks[])(void *) = {REDUCTIONS};
    void *memory = shmem_calloc(4 * COUNT + SHMEM_REDUCE_MIN_WRKDATA_SIZE, sizeof(long double));
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        checks[i](memory);
    shmem_free(memory);
}

/* Of many magnitudes, so that the order of a sum shows in its last bits. */
static double awkward(int pe, size_t i)
{
    uint64_t drawn = random_at((uint64_t)pe + 100, i);
    return (double)(int64_t)drawn / 0x1p63 * (double)(1U << drawn % 8);
}

static void check_same_as_on_first(const void *result, size_t size)
{
    void *first = zeroed(size, 1);
    shmem_barrier_all();
    shmem_getmem(first, result, size, 0);
    CHECK(memcmp(first, result, size) == 0);
    shmem_barrier_all();
    free(first);
}

static void check_rounding(double *dest, double *source, size_t count)
{
    for (size_t i = 0; i < count; i++)
        source[i] = awkward(me, i);
    shmem_double_sum_reduce(SHMEM_TEAM_WORLD, dest, source, count);
    for (size_t i = 0; i < count; i++) {
        double error = dest[i];
        for (int pe = 0; pe < n_pes; pe++)
            error -= awkward(pe, i);
        CHECK(error > -1e-9 && error < 1e-9);
    }
    check_same_as_on_first(dest, count * sizeof *dest);
    shmem_complexd_prod_reduce(SHMEM_TEAM_WORLD, (void *)dest, (void *)source, count / 2);
    check_same_as_on_first(dest, count * sizeof *dest);

    float *narrow = (float *)dest;
    for (size_t i = 0; i < count; i++)
        narrow[i] = (float)awkward(me, i);
    shmem_float_sum_reduce(SHMEM_TEAM_WORLD, narrow, narrow, count);
    check_same_as_on_first(narrow, count * sizeof *narrow);
}

/* With zeroes of both signs and NaNs, even the order of two operands shows. */
static void check_special_values(double *dest, double *source, size_t count)
{
    const double specials[] = {0.0, -0.0, 0.0, -0.0, NAN, -NAN, INFINITY, -INFINITY};
    int (*const routines[])(shmem_team_t, double *, const double *,
                            size_t) = {shmem_double_min_reduce, shmem_double_max_reduce,
                                       shmem_double_sum_reduce, shmem_double_prod_reduce};
    for (size_t i = 0; i < count; i++)
        source[i] = specials[random_at((uint64_t)me, i) % (i % 2 ? 2 : COUNT_OF(specials))];
    for (size_t i = 0; i < COUNT_OF(routines); i++) {
        describe("operation %zu on %zu special values", i, count);
        routines[i](SHMEM_TEAM_WORLD, dest, source, count);
        check_same_as_on_first(dest, count * sizeof *dest);
    }
}

static void floating_results_have_the_same_bits(void)
{
    static const size_t counts[] = {2, 255, 258, 4079, 4082, 20001};
    double *dest = shmem_malloc(256 * KIB), *source = shmem_malloc(256 * KIB);
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        describe("rounding of %zu values", counts[i]);
        check_rounding(dest, source, counts[i]);
        check_special_values(dest, source, counts[i]);
    }
    shmem_free(source);
    shmem_free(dest);
}

const test_case reduction_cases[] = {
    {"every_operation_on_every_type", every_operation_on_every_type},
    {"floating_results_have_the_same_bits", floating_results_have_the_same_bits},
    {0},
};
