/* Division by a number that is known ahead, as a multiplication (Granlund and Montgomery, 1994). */
#ifndef PEAL_BASE_DIVISOR_H
#define PEAL_BASE_DIVISOR_H

#include <stdint.h>

#include "base/compiler.h"

struct divisor {
    uint64_t value, multiplier;
    unsigned shift;
};

/* `value` is from 1 to 2^63. */
static inline struct divisor divisor_of(uint64_t value)
{
    unsigned shift = value > 1 ? 64 - (unsigned)__builtin_clzll(value - 1) : 0;
    __uint128_t scaled = (__uint128_t)1 << (63 + shift);
    return (struct divisor){value, (uint64_t)((scaled + value - 1) / value), shift};
}

/* Exact for a number below 2^63. */
ALWAYS_INLINE uint64_t divide(uint64_t number, struct divisor divisor)
{
    return (uint64_t)((__uint128_t)(2 * number) * divisor.multiplier >> 64) >> divisor.shift;
}

#endif
