/* The type-generic routines. As C this tests the C11 macros, and as C++ the overloads. */
#include <shmem.h>
#include <string.h>

#ifdef __cplusplus
#define _Noreturn [[noreturn]]
extern "C" {
#endif
#include "harness/job.h"
#ifdef __cplusplus
}
#endif

static void *memory;
static uint64_t signal_word;
static shmem_ctx_t ctx;
static int next;

/* The context's team is the world backwards, so dropping it reaches the wrong PE. */
#define PLAIN(routine, ...) routine(__VA_ARGS__, next)
#define ON_CTX(routine, ...) routine(ctx, __VA_ARGS__, n_pes - 1 - next)

static void complete(void)
{
    shmem_ctx_quiet(ctx);
    shmem_quiet();
}

static void start_afresh(const char *what)
{
    complete();
    shmem_sync(SHMEM_TEAM_WORLD);
    describe("%s", what);
    memset(memory, 0, 4 * KIB);
    signal_word = 0;
    shmem_sync(SHMEM_TEAM_WORLD);
}

#define TRANSFERS(T, CALL)                                                                   \
    {                                                                                        \
        start_afresh("transfers of " #T ", " #CALL);                                         \
        T *far = (T *)memory, got[6] = {0};                                                  \
        const T sent[] = {1, 2, 3, 4, 5, 6}, *readable = far;                                \
        CALL(shmem_put, far, sent, 1);                                                       \
        CALL(shmem_put_nbi, far + 1, sent + 1, 1);                                           \
        CALL(shmem_iput, far + 2, sent + 2, 1, 1, 1);                                        \
        CALL(shmem_ibput, far + 3, sent + 3, 1, 1, 1, 1);                                    \
        CALL(shmem_put_signal, far + 4, sent + 4, 1, &signal_word, 1, SHMEM_SIGNAL_ADD);     \
        CALL(shmem_put_signal_nbi, far + 5, sent + 5, 1, &signal_word, 1, SHMEM_SIGNAL_ADD); \
        CALL(shmem_p, far + 6, (T)me);                                                       \
        CALL(shmem_signal_add, &signal_word, 1);                                             \
        complete();                                                                          \
        CALL(shmem_get, got, readable, 2);                                                   \
        CALL(shmem_get_nbi, got + 2, far + 2, 2);                                            \
        CALL(shmem_iget, got + 4, readable + 4, 1, 1, 1);                                    \
        CALL(shmem_ibget, got + 5, readable + 5, 1, 1, 1, 1);                                \
        complete();                                                                          \
        for (int i = 0; i < 6; i++)                                                          \
            CHECK(got[i] == sent[i]);                                                        \
        CHECK(CALL(shmem_g, readable + 6) == (T)me && CALL(shmem_g, far) == 1);              \
        CALL(shmem_signal_set, &signal_word, 9);                                             \
        shmem_signal_wait_until(&signal_word, SHMEM_CMP_EQ, 9);                              \
        CHECK(far[6] == (T)pe_after(me, -1));                                                \
    }

#define POST(CALL, ...) (CALL(__VA_ARGS__), complete())
#define LATER(CALL, routine, ...) (POST(CALL, routine, &old, __VA_ARGS__), old)

#define EXCHANGES(T, CALL)                                            \
    {                                                                 \
        start_afresh("exchanges of " #T ", " #CALL);                  \
        T *word = (T *)memory, old = 0;                               \
        POST(CALL, shmem_atomic_set, word, (T)5 / 2);                 \
        CHECK(CALL(shmem_atomic_fetch, (const T *)word) == (T)5 / 2); \
        CHECK(CALL(shmem_atomic_swap, word, (T)3) == (T)5 / 2);       \
        CHECK(LATER(CALL, shmem_atomic_swap_nbi, word, (T)4) == 3);   \
        CHECK(LATER(CALL, shmem_atomic_fetch_nbi, word) == 4);        \
    }

#define ARITHMETIC(T, CALL)                                                       \
    {                                                                             \
        start_afresh("arithmetic on " #T ", " #CALL);                             \
        T *word = (T *)memory, old = 0;                                           \
        POST(CALL, shmem_atomic_inc, word);                                       \
        POST(CALL, shmem_atomic_add, word, 2);                                    \
        CHECK_EQUAL(CALL(shmem_atomic_fetch_inc, word), 3);                       \
        CHECK_EQUAL(CALL(shmem_atomic_fetch_add, word, 2), 4);                    \
        CHECK_EQUAL(CALL(shmem_atomic_compare_swap, word, 6, 10), 6);             \
        CHECK_EQUAL(LATER(CALL, shmem_atomic_fetch_inc_nbi, word), 10);           \
        CHECK_EQUAL(LATER(CALL, shmem_atomic_fetch_add_nbi, word, 2), 11);        \
        CHECK_EQUAL(LATER(CALL, shmem_atomic_compare_swap_nbi, word, 13, 1), 13); \
        CHECK_EQUAL(CALL(shmem_atomic_fetch, word), 1);                           \
    }

#define BITWISE(T, CALL)                                                        \
    {                                                                           \
        start_afresh("bits of " #T ", " #CALL);                                 \
        T *word = (T *)memory, old = 0;                                         \
        POST(CALL, shmem_atomic_or, word, 0x0f);                                \
        POST(CALL, shmem_atomic_xor, word, 0x33);                               \
        POST(CALL, shmem_atomic_and, word, 0x77);                               \
        CHECK_EQUAL(CALL(shmem_atomic_fetch_or, word, 0x05), 0x34);             \
        CHECK_EQUAL(CALL(shmem_atomic_fetch_xor, word, 0x41), 0x35);            \
        CHECK_EQUAL(CALL(shmem_atomic_fetch_and, word, 0xe6), 0x74);            \
        CHECK_EQUAL(LATER(CALL, shmem_atomic_fetch_or_nbi, word, 0x05), 0x64);  \
        CHECK_EQUAL(LATER(CALL, shmem_atomic_fetch_xor_nbi, word, 0x03), 0x65); \
        CHECK_EQUAL(LATER(CALL, shmem_atomic_fetch_and_nbi, word, 0x0f), 0x66); \
        CHECK_EQUAL(CALL(shmem_atomic_fetch, word), 0x06);                      \
    }

#define WAITS(T)                                                                             \
    {                                                                                        \
        start_afresh("waits on " #T);                                                        \
        T *ivars = (T *)memory;                                                              \
        const T values[] = {1, 7};                                                           \
        const int eq = SHMEM_CMP_EQ, second[] = {1, 0};                                      \
        size_t found[2];                                                                     \
        shmem_atomic_set(ivars + 1, 7, next);                                                \
        shmem_wait_until(ivars + 1, eq, 7);                                                  \
        shmem_wait_until_all(ivars, 2, second, eq, 7);                                       \
        shmem_wait_until_all_vector(ivars, 2, second, eq, values);                           \
        CHECK(shmem_test(ivars + 1, eq, 7) && !shmem_test_all(ivars, 2, NULL, eq, 7));       \
        CHECK(shmem_test_all_vector(ivars, 2, second, eq, values));                          \
        CHECK_EQUAL(shmem_wait_until_any(ivars, 2, NULL, eq, 7), 1);                         \
        CHECK_EQUAL(shmem_wait_until_any_vector(ivars, 2, NULL, eq, values), 1);             \
        CHECK_EQUAL(shmem_wait_until_some(ivars, 2, found, NULL, SHMEM_CMP_LE, 7), 2);       \
        CHECK_EQUAL(shmem_wait_until_some_vector(ivars, 2, found, NULL, eq, values), 1);     \
        CHECK_EQUAL(shmem_test_any(ivars, 2, NULL, eq, 0), 0);                               \
        CHECK_EQUAL(shmem_test_any_vector(ivars, 2, NULL, eq, values), 1);                   \
        CHECK_EQUAL(shmem_test_some(ivars, 2, found, NULL, eq, 8), 0);                       \
        CHECK_EQUAL(shmem_test_some_vector(ivars, 2, found, NULL, SHMEM_CMP_LE, values), 2); \
    }

/* PE p gives p + 1, p + 2, ... */
#define SHARES(T, what)                                \
    start_afresh(what " of " #T);                      \
    T *source = (T *)memory, *dest = source + MAX_PES; \
    for (int i = 0; i < n_pes; i++)                    \
    source[i] = (T)(me + i + 1)
#define EXPECT(routine, place, expected, ...) \
    CHECK(routine(SHMEM_TEAM_WORLD, dest, source, __VA_ARGS__) == 0 && dest[place] == (expected))

static int fold(int pes, char sign)
{
    int result = sign == '&' ? -1 : sign == '*';
    for (int i = 1; i <= pes; i++)
        result = sign == '+'   ? result + i
                 : sign == '*' ? result * i
                 : sign == '&' ? result & i
                 : sign == '|' ? result | i
                               : result ^ i;
    return result;
}

#define SUMS(T)                                               \
    {                                                         \
        SHARES(T, "sums");                                    \
        EXPECT(shmem_sum_reduce, 0, (T)fold(n_pes, '+'), 1);  \
        EXPECT(shmem_prod_reduce, 0, (T)fold(n_pes, '*'), 1); \
        EXPECT(shmem_sum_inscan, 0, (T)fold(me + 1, '+'), 1); \
        EXPECT(shmem_sum_exscan, 0, (T)fold(me, '+'), 1);     \
    }

#define COLLECTIVES(T)                                                      \
    {                                                                       \
        SHARES(T, "collectives");                                           \
        EXPECT(shmem_collect, n_pes - 1, (T)n_pes, 1);                      \
        EXPECT(shmem_alltoall, n_pes - 1, (T)(n_pes + me), 1);              \
        EXPECT(shmem_fcollect, n_pes - 1, (T)n_pes, 1);                     \
        EXPECT(shmem_alltoalls, 2 * (n_pes - 1), (T)(n_pes + me), 2, 1, 1); \
        EXPECT(shmem_broadcast, 0, (T)n_pes, 1, n_pes - 1);                 \
        EXPECT(shmem_min_reduce, 0, 1, 1);                                  \
        EXPECT(shmem_max_reduce, 0, (T)n_pes, 1);                           \
    }

#define BIT_REDUCTIONS(T)                                    \
    {                                                        \
        SHARES(T, "bitwise reductions");                     \
        EXPECT(shmem_and_reduce, 0, (T)fold(n_pes, '&'), 1); \
        EXPECT(shmem_or_reduce, 0, (T)fold(n_pes, '|'), 1);  \
        EXPECT(shmem_xor_reduce, 0, (T)fold(n_pes, '^'), 1); \
    }

#define DEPRECATED(T)                                  \
    {                                                  \
        start_afresh("deprecated atomics on " #T);     \
        T *word = (T *)memory;                         \
        POST(PLAIN, shmem_set, word, 1);               \
        POST(PLAIN, shmem_inc, word);                  \
        POST(PLAIN, shmem_add, word, 2);               \
        CHECK_EQUAL(shmem_finc(word, next), 4);        \
        CHECK_EQUAL(shmem_fadd(word, 2, next), 5);     \
        CHECK_EQUAL(shmem_cswap(word, 7, 8, next), 7); \
        CHECK_EQUAL(shmem_swap(word, 9, next), 8);     \
        CHECK_EQUAL(shmem_fetch(word, next), 9);       \
    }

#define BOTH(family, T) family(T, PLAIN) family(T, ON_CTX)

/* clang-format off */
static void check_transfers(void)
{
    TRANSFERS(char, PLAIN) TRANSFERS(signed char, ON_CTX) TRANSFERS(uint16_t, PLAIN)
    BOTH(TRANSFERS, long) TRANSFERS(long long, PLAIN) TRANSFERS(float, ON_CTX)
    TRANSFERS(long double, PLAIN)
}

static void check_atomics(void)
{
    BOTH(EXCHANGES, double) EXCHANGES(float, PLAIN) EXCHANGES(size_t, ON_CTX)
    BOTH(ARITHMETIC, int) ARITHMETIC(unsigned long long, PLAIN)
    BOTH(BITWISE, int32_t) BITWISE(unsigned long, ON_CTX)
    DEPRECATED(int) DEPRECATED(long long)
}

static void check_waits_and_collectives(void)
{
    WAITS(int) WAITS(uint64_t)
    COLLECTIVES(short) COLLECTIVES(double)
    SUMS(unsigned char) SUMS(ptrdiff_t) SUMS(float) SUMS(double _Complex)
    BIT_REDUCTIONS(int8_t) BIT_REDUCTIONS(size_t)
}
/* clang-format on */

int main(void)
{
    static long psync[SHMEM_BARRIER_SYNC_SIZE];
    shmem_init();
    note_job();
    shmem_team_t reversed;
    CHECK_EQUAL(
        shmem_team_split_strided(SHMEM_TEAM_WORLD, n_pes - 1, -1, n_pes, NULL, 0, &reversed), 0);
    CHECK_EQUAL(shmem_team_create_ctx(reversed, 0, &ctx), 0);
    next = pe_after(me, 1);
    memory = shmem_malloc(4 * KIB);
    check_transfers();
    check_atomics();
    check_waits_and_collectives();

    /* A macro must evaluate each argument once. */
    int *word = (int *)memory, pe = 0;
    shmem_atomic_fetch(word++, pe++);
    CHECK(word == (int *)memory + 1 && pe == 1);
    shmem_sync(0, 0, n_pes, psync);
    shmem_finalize();
    return 0;
}
