/* The built-in reductions: a loop for each type and operation. */
#ifndef PEAL_COLL_REDUCE_OPS_H
#define PEAL_COLL_REDUCE_OPS_H

#include <limits.h>

#include "coll/schedule.h"

enum reduce_op {
    REDUCE_AND,
    REDUCE_OR,
    REDUCE_XOR,
    REDUCE_MAX,
    REDUCE_MIN,
    REDUCE_SUM,
    REDUCE_PROD,
    REDUCE_OPS
};

enum reduce_type {
    REDUCE_I8,
    REDUCE_I16,
    REDUCE_I32,
    REDUCE_I64,
    REDUCE_U8,
    REDUCE_U16,
    REDUCE_U32,
    REDUCE_U64,
    REDUCE_FLOAT,
    REDUCE_DOUBLE,
    REDUCE_LONG_DOUBLE,
    REDUCE_COMPLEX_FLOAT,
    REDUCE_COMPLEX_DOUBLE,
    REDUCE_TYPES
};

_Static_assert(sizeof(long) == sizeof(uint64_t), "REDUCE_TYPE takes long for 64 bits");

/* clang-format off */
#define REDUCE_TYPE(T) _Generic((T)0,                         \
    char: CHAR_MIN < 0 ? REDUCE_I8 : REDUCE_U8,               \
    signed char: REDUCE_I8, unsigned char: REDUCE_U8,         \
    short: REDUCE_I16,      unsigned short: REDUCE_U16,       \
    int: REDUCE_I32,        unsigned int: REDUCE_U32,         \
    long: REDUCE_I64,       unsigned long: REDUCE_U64,        \
    long long: REDUCE_I64,  unsigned long long: REDUCE_U64,   \
    float: REDUCE_FLOAT,    float _Complex: REDUCE_COMPLEX_FLOAT,   \
    double: REDUCE_DOUBLE,  double _Complex: REDUCE_COMPLEX_DOUBLE, \
    long double: REDUCE_LONG_DOUBLE)
/* clang-format on */

/* The ids of reductions that reduction_of does not give. */
enum {
    REDUCTION_MIN_MAX = REDUCE_TYPES * REDUCE_OPS,
    REDUCTION_VOTES
};

/* Integers wrap. `combine` is NULL where the type has no such operation. */
struct reduction reduction_of(enum reduce_type type, enum reduce_op op);

/* A PE that has no value to give may give {UINT64_MAX, 0}. */
struct min_max {
    uint64_t min, max;
};

static inline struct min_max min_max_of(uint64_t value)
{
    return (struct min_max){value, value};
}

/* Its items are struct min_max. */
struct reduction reduction_min_max(void);

#endif
