#include "coll/reduce_ops.h"

#include <float.h>
#include <string.h>

#include "base/compiler.h"

#define VECTOR 16 /* bytes */

/* A whole vector of results is computed before any is stored, so that the compiler may use vector
 * instructions though `out` may be an input. Items in a message need not be aligned. */
#define LOOP(name, T, expression)                                                                \
    static inline T name##_item(T a, T b)                                                        \
    {                                                                                            \
        return (T)(expression);                                                                  \
    }                                                                                            \
    static void name(void *out, const void *left, const void *right, size_t count)               \
    {                                                                                            \
        typedef T item __attribute__((aligned(1), may_alias));                                   \
        const item *a = left, *b = right;                                                        \
        T results[VECTOR / sizeof(T)];                                                           \
        size_t i = 0;                                                                            \
        for (; count - i >= COUNT_OF(results); i += COUNT_OF(results)) {                         \
            for (size_t lane = 0; lane < COUNT_OF(results); lane++)                              \
                results[lane] = name##_item(a[i + lane], b[i + lane]);                           \
            memcpy((item *)out + i, results, sizeof results);                                    \
            clear_padding((item *)out + i, _Generic((T)0, long double : true, default : false)); \
        }                                                                                        \
        for (; i < count; i++)                                                                   \
            ((item *)out)[i] = name##_item(a[i], b[i]);                                          \
    }

/* The x87 writes 10 bytes of a long double, and every PE must get the same bits in all 16. */
ALWAYS_INLINE void clear_padding(void *item, bool is_long_double)
{
    if (is_long_double && LDBL_MANT_DIG == 64)
        memset((char *)item + 10, 0, sizeof(long double) - 10);
}

#define ORDERED(T, NAME)               \
    LOOP(max_##NAME, T, a < b ? b : a) \
    LOOP(min_##NAME, T, b < a ? b : a)
#define ARITHMETIC(T, NAME)    \
    LOOP(sum_##NAME, T, a + b) \
    LOOP(prod_##NAME, T, (a * b))

/* Signed integers share the unsigned loops, but for max and min. 1U keeps a product unsigned. */
#define INTEGERS(BITS)                            \
    LOOP(and_##BITS, uint##BITS##_t, (a & b))     \
    LOOP(or_##BITS, uint##BITS##_t, a | b)        \
    LOOP(xor_##BITS, uint##BITS##_t, a ^ b)       \
    LOOP(sum_##BITS, uint##BITS##_t, a + b)       \
    LOOP(prod_##BITS, uint##BITS##_t, 1U * a * b) \
    ORDERED(int##BITS##_t, i##BITS)               \
    ORDERED(uint##BITS##_t, u##BITS)

INTEGERS(8)
INTEGERS(16)
INTEGERS(32)
INTEGERS(64)
ORDERED(float, float)
ORDERED(double, double)
ORDERED(long double, long_double)
ARITHMETIC(float, float)
ARITHMETIC(double, double)
ARITHMETIC(long double, long_double)
ARITHMETIC(float _Complex, complex_float)
ARITHMETIC(double _Complex, complex_double)

/* The loops of a row of the table, in the order of enum reduce_op. */
#define INTEGER(SIGN, BITS) \
    and_##BITS, or_##BITS, xor_##BITS, max_##SIGN##BITS, min_##SIGN##BITS, sum_##BITS, prod_##BITS
#define REAL(NAME) [REDUCE_MAX] = max_##NAME, min_##NAME, sum_##NAME, prod_##NAME
#define COMPLEX(NAME) [REDUCE_SUM] = sum_##NAME, prod_##NAME

static const struct {
    size_t item_size;
    void (*combine[REDUCE_OPS])(void *out, const void *left, const void *right, size_t count);
} types[REDUCE_TYPES] = {
    [REDUCE_I8] = {1, {INTEGER(i, 8)}},
    [REDUCE_I16] = {2, {INTEGER(i, 16)}},
    [REDUCE_I32] = {4, {INTEGER(i, 32)}},
    [REDUCE_I64] = {8, {INTEGER(i, 64)}},
    [REDUCE_U8] = {1, {INTEGER(u, 8)}},
    [REDUCE_U16] = {2, {INTEGER(u, 16)}},
    [REDUCE_U32] = {4, {INTEGER(u, 32)}},
    [REDUCE_U64] = {8, {INTEGER(u, 64)}},
    [REDUCE_FLOAT] = {sizeof(float), {REAL(float)}},
    [REDUCE_DOUBLE] = {sizeof(double), {REAL(double)}},
    [REDUCE_LONG_DOUBLE] = {sizeof(long double), {REAL(long_double)}},
    [REDUCE_COMPLEX_FLOAT] = {sizeof(float _Complex), {COMPLEX(complex_float)}},
    [REDUCE_COMPLEX_DOUBLE] = {sizeof(double _Complex), {COMPLEX(complex_double)}},
};

struct reduction reduction_of(enum reduce_type type, enum reduce_op op)
{
    return (struct reduction){types[type].combine[op], types[type].item_size,
                              (uint32_t)type * REDUCE_OPS + (uint32_t)op};
}

static void min_max(void *out, const void *left, const void *right, size_t count)
{
    for (size_t at = 0; at < count * sizeof(struct min_max); at += sizeof(struct min_max)) {
        struct min_max a, b;
        memcpy(&a, (const char *)left + at, sizeof a);
        memcpy(&b, (const char *)right + at, sizeof b);
        a = (struct min_max){min_u64_item(a.min, b.min), max_u64_item(a.max, b.max)};
        memcpy((char *)out + at, &a, sizeof a);
    }
}

struct reduction reduction_min_max(void)
{
    return (struct reduction){min_max, sizeof(struct min_max), REDUCTION_MIN_MAX};
}
