/* Programs use the deprecated atomics, and the waits on arrays, with more types than the
 * specification lists for them. This is C and C++, for the generics and the overloads. */
#include <shmem.h>

#include "harness/check.h"

static int next_pe(void)
{
    return (shmem_my_pe() + 1) % shmem_n_pes();
}

/* Values use the type's high bits, and the word after must stay zero. */
#define OLD_ATOMICS(T, NAME)                                             \
    static void old_atomics_##NAME(void)                                 \
    {                                                                    \
        static T words[2];                                               \
        const T high = (T)1 << (8 * sizeof(T) - 2);                      \
        int pe = next_pe();                                              \
        shmem_##NAME##_set(words, 1, pe);                                \
        shmem_quiet();                                                   \
        shmem_##NAME##_add(words, high, pe);                             \
        shmem_##NAME##_inc(words, pe);                                   \
        shmem_quiet();                                                   \
        CHECK(shmem_##NAME##_finc(words, pe) == high + 2);               \
        CHECK(shmem_##NAME##_fadd(words, 2, pe) == high + 3);            \
        CHECK(shmem_##NAME##_cswap(words, high + 5, 7, pe) == high + 5); \
        CHECK(shmem_##NAME##_swap(words, high, pe) == 7);                \
        CHECK(shmem_##NAME##_fetch(words, pe) == high);                  \
        shmem_set(words, 1, pe);                                         \
        shmem_quiet();                                                   \
        shmem_add(words, high, pe);                                      \
        shmem_inc(words, pe);                                            \
        shmem_quiet();                                                   \
        CHECK(shmem_finc(words, pe) == high + 2);                        \
        CHECK(shmem_fadd(words, 2, pe) == high + 3);                     \
        CHECK(shmem_cswap(words, high + 5, 7, pe) == high + 5);          \
        CHECK(shmem_swap(words, high, pe) == 7);                         \
        CHECK(shmem_fetch(words, pe) == high);                           \
        CHECK(shmem_fetch(words + 1, pe) == 0);                          \
    }
PEAL_SHMEM_AMO_TYPES(OLD_ATOMICS)

/* The middle one of three gets all ones, which is `cmp` zero in the type's own order. */
#define ARRAY_WAITS(T, NAME, cmp)                                                                \
    static void array_waits_##NAME(void)                                                         \
    {                                                                                            \
        static T ivars[3];                                                                       \
        const T zeroes[3] = {0, 0, 0};                                                           \
        const int middle_only[3] = {1, 0, 1};                                                    \
        size_t found[3] = {0, 0, 0};                                                             \
        shmem_p(ivars + 1, (T)-1, next_pe());                                                    \
        shmem_wait_until_all(ivars, 3, middle_only, cmp, 0);                                     \
        shmem_wait_until_all_vector(ivars, 3, middle_only, cmp, zeroes);                         \
        CHECK(shmem_wait_until_any(ivars, 3, NULL, cmp, 0) == 1);                                \
        CHECK(shmem_wait_until_any_vector(ivars, 3, NULL, cmp, zeroes) == 1);                    \
        CHECK(shmem_wait_until_some(ivars, 3, found, NULL, cmp, 0) == 1 && found[0] == 1);       \
        CHECK(shmem_wait_until_some_vector(ivars, 3, found, NULL, SHMEM_CMP_EQ, zeroes) == 2);   \
        CHECK(!shmem_test_all(ivars, 3, NULL, cmp, 0));                                          \
        CHECK(shmem_test_all_vector(ivars, 3, middle_only, cmp, zeroes));                        \
        CHECK(shmem_test_any(ivars, 3, NULL, cmp, 0) == 1);                                      \
        CHECK(shmem_test_any_vector(ivars, 3, middle_only, SHMEM_CMP_EQ, zeroes) == SIZE_MAX);   \
        CHECK(shmem_test_some(ivars, 3, found, NULL, SHMEM_CMP_EQ, 0) == 2);                     \
        CHECK(shmem_test_some_vector(ivars, 3, found, NULL, cmp, zeroes) == 1 && found[0] == 1); \
    }
ARRAY_WAITS(short, short, SHMEM_CMP_LT)
ARRAY_WAITS(unsigned short, ushort, SHMEM_CMP_GT)

int main(void)
{
    shmem_init();
#define RUN(T, NAME) old_atomics_##NAME();
    PEAL_SHMEM_AMO_TYPES(RUN)
    array_waits_short();
    array_waits_ushort();
    shmem_finalize();
    return 0;
}
