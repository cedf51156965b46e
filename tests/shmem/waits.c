/* Every wait and test: against a model, while blocked, and for fairness. */
#include "suites.h"
#include "tables.h"

enum {
    COUNT = 5
};

static const int comparisons[] = {SHMEM_CMP_EQ, SHMEM_CMP_NE, SHMEM_CMP_GT,
                                  SHMEM_CMP_GE, SHMEM_CMP_LT, SHMEM_CMP_LE};

/* `order` is negative, zero or positive, as the variable is below, at or above its value. */
static bool holds(int cmp, int order)
{
    if (order == 0)
        return cmp == SHMEM_CMP_EQ || cmp == SHMEM_CMP_GE || cmp == SHMEM_CMP_LE;
    return cmp == SHMEM_CMP_NE || cmp == (order < 0 ? SHMEM_CMP_LT : SHMEM_CMP_GT) ||
           cmp == (order < 0 ? SHMEM_CMP_LE : SHMEM_CMP_GE);
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* As bit sets: the variables that the mask leaves in, and those of them that compare as asked. */
typedef struct outcome {
    unsigned included, satisfied;
} outcome;

static void check_any(outcome model, size_t index)
{
    CHECK(model.satisfied ? index < COUNT && model.satisfied >> index & 1 : index == SIZE_MAX);
}

static void check_some(outcome model, size_t count, const size_t *indices)
{
    CHECK_EQUAL(count, __builtin_popcount(model.satisfied));
    for (size_t i = 0; i < count; i++)
        model.satisfied ^= 1U << indices[i];
    CHECK_EQUAL(model.satisfied, 0);
}

/* Values that differ only in the sign, or only in the upper half, of any type. */
static int64_t drawn_value(uint64_t seed, int position)
{
    static const int64_t values[] = {0, 1, -1, (int64_t)1 << 32, 1 << 16, INT64_MIN};
    return values[random_at(seed, (uint64_t)position) % (seed % 2 ? 3 : COUNT_OF(values))];
}

static const int *drawn_status(uint64_t seed, int *status)
{
    for (int i = 0; i < COUNT; i++)
        status[i] = seed % 16 == 1 ? 1 : (int)(random_at(~seed, (uint64_t)i) % 3) - 1;
    return seed % 4 ? status : NULL;
}

/* A wait is called only where the model says that it returns at once. */
#define CHECK_FORMS(NAME, form, against, value_at)                                                 \
    model = (outcome){0, 0};                                                                       \
    for (int i = 0; i < COUNT; i++) {                                                              \
        model.included |= (!status || !status[i]) << i;                                            \
        model.satisfied |= model.included & holds(cmp, ORDER(ivars[i], value_at)) << i;            \
    }                                                                                              \
    CHECK_EQUAL(shmem_##NAME##_test_all##form(ivars, COUNT, status, cmp, against),                 \
                model.satisfied == model.included);                                                \
    check_any(model, shmem_##NAME##_test_any##form(ivars, COUNT, status, cmp, against));           \
    check_some(model, shmem_##NAME##_test_some##form(ivars, COUNT, found, status, cmp, against),   \
               found);                                                                             \
    if (model.satisfied == model.included)                                                         \
        shmem_##NAME##_wait_until_all##form(ivars, COUNT, status, cmp, against);                   \
    if (model.satisfied || !model.included) {                                                      \
        check_any(model, shmem_##NAME##_wait_until_any##form(ivars, COUNT, status, cmp, against)); \
        check_some(                                                                                \
            model,                                                                                 \
            shmem_##NAME##_wait_until_some##form(ivars, COUNT, found, status, cmp, against),       \
            found);                                                                                \
    }

#define DEFINE_SINGLE(T, NAME)                                                                   \
    static void single_##NAME(uint64_t seed, int cmp)                                            \
    {                                                                                            \
        static T ivars[2] = {0, 77};                                                             \
        T value = (T)drawn_value(seed, 1);                                                       \
        ivars[0] = (T)drawn_value(seed, 0);                                                      \
        CHECK_EQUAL(shmem_##NAME##_test(ivars, cmp, value), holds(cmp, ORDER(ivars[0], value))); \
        if (holds(cmp, ORDER(ivars[0], value)))                                                  \
            shmem_##NAME##_wait_until(ivars, cmp, value);                                        \
    }

#define DEFINE_MANY(T, NAME)                             \
    DEFINE_SINGLE(T, NAME)                               \
    static void many_##NAME(uint64_t seed, int cmp)      \
    {                                                    \
        static T ivars[COUNT];                           \
        T values[COUNT];                                 \
        int mask[COUNT];                                 \
        size_t found[COUNT];                             \
        const int *status = drawn_status(seed, mask);    \
        for (int i = 0; i < COUNT; i++) {                \
            ivars[i] = (T)drawn_value(seed, i);          \
            values[i] = (T)drawn_value(seed, COUNT + i); \
        }                                                \
        outcome model;                                   \
        CHECK_FORMS(NAME, , values[0], values[0])        \
        CHECK_FORMS(NAME, _vector, values, values[i])    \
    }
AMO_TYPES(DEFINE_MANY)
DEFINE_SINGLE(short, short)
DEFINE_SINGLE(unsigned short, ushort)

static void every_wait_of_every_type(void)
{
#define ROWS(T, NAME) single_##NAME, many_##NAME,
    static void (*const checks[])(uint64_t, int) = {AMO_TYPES(ROWS) single_short, single_ushort};
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        for (uint64_t round = 0; round < 120; round++) {
            uint64_t seed = random_at((uint64_t)me, round);
            describe("check %zu, round %d", i, (int)round);
            checks[i](seed, comparisons[round % COUNT_OF(comparisons)]);
        }
    }
}

/* The first variable is masked and never set. PE 0 sets the others late, one by one. */
static void waits_block_until_satisfied(void)
{
    static const int status[COUNT] = {1};
    static const long ones[COUNT] = {1, 1, 1, 1, 1};
    const outcome only_last = {.satisfied = 1 << (COUNT - 1)};
    for (int form = 0; form < 6; form++) {
        describe("blocking form %d", form);
        long *ivars = shmem_calloc(COUNT, sizeof *ivars);
        size_t found[COUNT];
        for (int i = form < 2 ? 1 : COUNT - 1; me == 0 && i < COUNT; i++) {
            sleep_microseconds(1000);
            for (int pe = 0; pe < n_pes; pe++)
                shmem_long_atomic_set(&ivars[i], 1, pe);
        }
        const int eq = SHMEM_CMP_EQ;
        if (form == 0)
            shmem_long_wait_until_all(ivars, COUNT, status, eq, 1);
        else if (form == 1)
            shmem_long_wait_until_all_vector(ivars, COUNT, status, eq, ones);
        else if (form == 2)
            check_any(only_last, shmem_long_wait_until_any(ivars, COUNT, status, eq, 1));
        else if (form == 3)
            check_any(only_last, shmem_long_wait_until_any_vector(ivars, COUNT, status, eq, ones));
        else if (form == 4)
            check_some(only_last, shmem_long_wait_until_some(ivars, COUNT, found, NULL, eq, 1),
                       found);
        else
            check_some(only_last,
                       shmem_long_wait_until_some_vector(ivars, COUNT, found, NULL, eq, ones),
                       found);
        for (int i = 1; i < COUNT; i++)
            CHECK_EQUAL(ivars[i], form < 2 || i == COUNT - 1);
        shmem_free(ivars);
    }
}

/* Every variable stays satisfied, so each must be returned in time, even when calls on several
 * arrays take turns. */
static void any_is_fair(void)
{
    static long ivars[3][6];
    for (size_t arrays = 1; arrays <= COUNT_OF(ivars); arrays++) {
        for (int form = 0; form < 4; form++) {
            describe("form %d on %zu arrays in turn", form, arrays);
            unsigned returned[COUNT_OF(ivars)] = {0};
            for (size_t call = 0; call < 600; call++) {
                long *set = ivars[call % arrays], zeroes[6] = {0};
                const int eq = SHMEM_CMP_EQ;
                size_t index = form == 0   ? shmem_long_test_any(set, 6, NULL, eq, 0)
                               : form == 1 ? shmem_long_wait_until_any(set, 6, NULL, eq, 0)
                               : form == 2
                                   ? shmem_long_test_any_vector(set, 6, NULL, eq, zeroes)
                                   : shmem_long_wait_until_any_vector(set, 6, NULL, eq, zeroes);
                CHECK(index < 6);
                returned[call % arrays] |= 1U << index;
            }
            for (size_t i = 0; i < arrays; i++)
                CHECK_EQUAL(returned[i], 077);
        }
    }
}

/* A token passes through every thread of every PE, so all but one are blocked at any time. */
static void pass_token(int thread, void *argument)
{
    long *laps = argument;
    bool last = thread == MAX_THREADS - 1;
    for (long lap = 1; lap <= 20; lap++) {
        long awaited = me == 0 && thread == 0 ? lap - 1 : lap;
        if (thread % 2)
            shmem_long_wait_until(&laps[thread], SHMEM_CMP_GE, awaited);
        else
            shmem_long_wait_until_any(&laps[thread], 1, NULL, SHMEM_CMP_GE, awaited);
        CHECK_EQUAL(shmem_long_atomic_fetch(&laps[thread], me), awaited);
        shmem_long_atomic_inc(&laps[last ? 0 : thread + 1], pe_after(me, last));
    }
}

static void threads_wake_each_other(void)
{
    static long laps[MAX_THREADS];
    run_threads(MAX_THREADS, pass_token, laps);
}

const test_case wait_cases[] = {
    {"every_wait_of_every_type", every_wait_of_every_type},
    {"waits_block_until_satisfied", waits_block_until_satisfied},
    {"any_is_fair", any_is_fair},
    {0},
};

const test_case wait_thread_cases[] = {{"threads_wake_each_other", threads_wake_each_other}, {0}};
