/* Deprecated names. The active-set collectives are tested beside the teams' ones. */
#include "suites.h"
#include "tables.h"

#include <mpp/shmem.h>
#include <string.h>

#define SAME(name) _Static_assert(_SHMEM_##name == SHMEM_##name, #name)
SAME(SYNC_VALUE);
SAME(BCAST_SYNC_SIZE);
SAME(REDUCE_SYNC_SIZE);
SAME(BARRIER_SYNC_SIZE);
SAME(COLLECT_SYNC_SIZE);
SAME(REDUCE_MIN_WRKDATA_SIZE);
SAME(MAJOR_VERSION);
SAME(MINOR_VERSION);
SAME(MAX_NAME_LEN);
SAME(CMP_EQ);
SAME(CMP_NE);
SAME(CMP_LT);
SAME(CMP_LE);
SAME(CMP_GT);
SAME(CMP_GE);

static void old_queries_and_allocation(void)
{
    char name[_SHMEM_MAX_NAME_LEN];
    int major = 0, minor = 0;
    shmem_info_get_name(name);
    shmem_info_get_version(&major, &minor);
    CHECK(strcmp(name, _SHMEM_VENDOR_STRING) == 0 && major == 1 && minor == 6);
    CHECK(_my_pe() == me && _num_pes() == n_pes);

    int *block = shmalloc(sizeof *block), *aligned = shmemalign(4096, sizeof *aligned);
    CHECK(block && aligned && (uintptr_t)aligned % 4096 == 0);
    *block = me;
    block = shrealloc(block, MIB);
    CHECK_EQUAL(shmem_int_g(block, pe_after(me, 1)), pe_after(me, 1));
    shfree(aligned);
    shfree(block);
}

#define DEFINE_EXCHANGES(T, NAME)                                \
    static void exchange_##NAME(int next)                        \
    {                                                            \
        static T word;                                           \
        shmem_##NAME##_set(&word, (T)-7 / 2, next);              \
        shmem_quiet();                                           \
        CHECK(shmem_##NAME##_swap(&word, 5, next) == (T)-7 / 2); \
        CHECK(shmem_##NAME##_fetch(&word, next) == 5);           \
    }
#define DEFINE_WAIT(T, NAME)               \
    static void wait_##NAME(int next)      \
    {                                      \
        static T word;                     \
        shmem_##NAME##_p(&word, -3, next); \
        shmem_##NAME##_wait(&word, 0);     \
        CHECK_EQUAL(word, -3);             \
    }
#define DEFINE_ALL(T, NAME)                                      \
    DEFINE_EXCHANGES(T, NAME)                                    \
    DEFINE_WAIT(T, NAME)                                         \
    static void count_##NAME(int next)                           \
    {                                                            \
        static T word;                                           \
        shmem_##NAME##_inc(&word, next);                         \
        shmem_##NAME##_add(&word, -5, next);                     \
        shmem_quiet();                                           \
        CHECK_EQUAL(shmem_##NAME##_finc(&word, next), -4);       \
        CHECK_EQUAL(shmem_##NAME##_fadd(&word, 10, next), -3);   \
        CHECK_EQUAL(shmem_##NAME##_cswap(&word, 6, 1, next), 7); \
        CHECK_EQUAL(shmem_##NAME##_cswap(&word, 7, 2, next), 7); \
        CHECK_EQUAL(shmem_##NAME##_fetch(&word, next), 2);       \
    }
SIGNED_AMO_TYPES(DEFINE_ALL)
DEFINE_EXCHANGES(float, float)
DEFINE_EXCHANGES(double, double)
DEFINE_WAIT(short, short)

/* The parentheses ask for the functions, rather than the generic macros. */
static void wait_untyped(int next)
{
    static long words[2];
    shmem_long_p(&words[0], 1, next);
    shmem_long_p(&words[1], 2, next);
    (shmem_wait)(&words[0], 0);
    (shmem_wait_until)(&words[1], _SHMEM_CMP_GT, 1);
    CHECK(words[0] == 1 && words[1] == 2);
}

static void old_atomics_and_waits(void)
{
#define ROWS(T, NAME) exchange_##NAME, wait_##NAME, count_##NAME,
    static void (*const checks[])(int) = {exchange_float, exchange_double, wait_short, wait_untyped,
                                          SIGNED_AMO_TYPES(ROWS)};
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        checks[i](pe_after(me, 1));
}

const test_case deprecated_cases[] = {
    {"old_queries_and_allocation", old_queries_and_allocation},
    {"old_atomics_and_waits", old_atomics_and_waits},
    {0},
};
