/* What each built-in operation does to one word, in its plain and its atomic form.
 * Values travel as the type's bits in the low end of a uint64_t. Given constant types and
 * operations, these functions shrink to an instruction or two. */
#ifndef PEAL_BATCH_WORD_H
#define PEAL_BATCH_WORD_H

#include <peal.h>
#include <stdbool.h>
#include <string.h>

#include "base/compiler.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "records hold little-endian words");

ALWAYS_INLINE size_t word_size(peal_type type)
{
    return type == PEAL_INT32 || type == PEAL_UINT32 || type == PEAL_FLOAT ? 4 : 8;
}

ALWAYS_INLINE bool word_is_floating(peal_type type)
{
    return type == PEAL_DOUBLE || type == PEAL_FLOAT;
}

ALWAYS_INLINE bool word_is_integer(peal_type type)
{
    return (unsigned)type - PEAL_INT32 <= PEAL_UINT64 - PEAL_INT32;
}

ALWAYS_INLINE bool word_is_signed(peal_type type)
{
    return type == PEAL_INT32 || type == PEAL_INT64;
}

ALWAYS_INLINE size_t word_operand_count(peal_op op)
{
    return op == PEAL_GET || op == PEAL_INC ? 0 : 1 + (size_t)(op == PEAL_COMPARE_SWAP);
}

ALWAYS_INLINE bool word_op_exists(peal_type type, peal_op op)
{
    if (word_is_floating(type))
        return op == PEAL_PUT || op == PEAL_GET || op == PEAL_SWAP || op == PEAL_ADD ||
               op == PEAL_MIN || op == PEAL_MAX;
    return word_is_integer(type) && (unsigned)op <= PEAL_COMPARE_SWAP;
}

ALWAYS_INLINE uint64_t word_load(const void *address, size_t size)
{
    uint32_t half;
    uint64_t whole;
    if (size == sizeof half) {
        memcpy(&half, address, sizeof half);
        return half;
    }
    memcpy(&whole, address, sizeof whole);
    return whole;
}

ALWAYS_INLINE void word_store(void *address, size_t size, uint64_t value)
{
    if (size == sizeof(uint32_t))
        memcpy(address, &value, sizeof(uint32_t));
    else
        memcpy(address, &value, sizeof value);
}

struct word_update {
    peal_op op;
    uint64_t operand, second;
};

/* Reads an operation as peal.h's calls give it. False if it is not valid. */
ALWAYS_INLINE bool word_update_read(struct word_update *update, peal_type type, peal_op op,
                                    const void *operands, bool fetching)
{
    size_t count = word_operand_count(op), size = word_size(type);
    if (!word_op_exists(type, op) || (count && !operands) || (op == PEAL_GET && !fetching))
        return false;
    update->op = op == PEAL_PUT && fetching ? PEAL_SWAP : op;
    update->operand = count > 0 ? word_load(operands, size) : 0;
    update->second = count > 1 ? word_load((const char *)operands + size, size) : 0;
    return true;
}

union word {
    uint64_t bits;
    int64_t i64;
    int32_t i32;
    uint32_t u32;
    double f64;
    float f32;
};

ALWAYS_INLINE bool word_less(peal_type type, union word a, union word b)
{
    switch (type) {
    case PEAL_INT32:
        return a.i32 < b.i32;
    case PEAL_UINT32:
        return a.u32 < b.u32;
    case PEAL_INT64:
        return a.i64 < b.i64;
    case PEAL_DOUBLE:
        return a.f64 < b.f64;
    case PEAL_FLOAT:
        return a.f32 < b.f32;
    default:
        return a.bits < b.bits;
    }
}

/* The word's next value. `second` is compare-swap's replacement. */
ALWAYS_INLINE uint64_t word_combine(peal_type type, peal_op op, uint64_t old, uint64_t operand,
                                    uint64_t second)
{
    union word a = {old}, b = {operand};
    switch (op) {
    case PEAL_GET:
        return old;
    case PEAL_ADD:
        if (type == PEAL_DOUBLE)
            a.f64 += b.f64;
        else if (type == PEAL_FLOAT)
            a.f32 += b.f32;
        else
            a.bits += b.bits;
        return a.bits;
    case PEAL_INC:
        return old + 1;
    case PEAL_AND:
        return old & operand;
    case PEAL_OR:
        return old | operand;
    case PEAL_XOR:
        return old ^ operand;
    case PEAL_MIN:
        return word_less(type, b, a) ? operand : old;
    case PEAL_MAX:
        return word_less(type, a, b) ? operand : old;
    case PEAL_COMPARE_SWAP:
        return (word_size(type) == 4 ? a.u32 == b.u32 : old == operand) ? second : old;
    default:
        return operand;
    }
}

/* For the word's one owner. Returns the previous value. */
ALWAYS_INLINE uint64_t word_apply_plain(void *word, peal_type type, peal_op op, uint64_t operand,
                                        uint64_t second)
{
    uint64_t old = word_load(word, word_size(type));
    if (op != PEAL_GET)
        word_store(word, word_size(type), word_combine(type, op, old, operand, second));
    return old;
}

/* Programs build locks and flags from these atomics, and we cannot know which access pairs with
 * which. So every load acquires, every store releases, and every update does both. */
#define WORD_ATOMIC(builtin, type, word, value)                                              \
    (word_size(type) == 4 ? builtin((uint32_t *)(word), (uint32_t)(value), __ATOMIC_ACQ_REL) \
                          : builtin((uint64_t *)(word), (uint64_t)(value), __ATOMIC_ACQ_REL))

/* On x86 a bitwise atomic that fetches is a compare-swap loop. GCC 12 may give its result the
 * operand's register, and the loop then overwrites the operand before it uses it, so the update is
 * lost. The empty statement keeps the operand alive until the result exists. */
#define WORD_BITWISE_AS(T, builtin, word, value)                 \
    ({                                                           \
        T bits = (T)(value);                                     \
        T before = builtin((T *)(word), bits, __ATOMIC_ACQ_REL); \
        __asm__ volatile("" : : "r"(bits));                      \
        before;                                                  \
    })
#define WORD_BITWISE(builtin, type, word, value)                            \
    (word_size(type) == 4 ? WORD_BITWISE_AS(uint32_t, builtin, word, value) \
                          : WORD_BITWISE_AS(uint64_t, builtin, word, value))

ALWAYS_INLINE uint64_t word_load_atomic(const void *word, size_t size)
{
    return size == 4 ? __atomic_load_n((const uint32_t *)word, __ATOMIC_ACQUIRE)
                     : __atomic_load_n((const uint64_t *)word, __ATOMIC_ACQUIRE);
}

/* Returns the previous value, which equals `expected` if the word was replaced. A full barrier. */
ALWAYS_INLINE uint64_t word_compare_swap(void *word, size_t size, uint64_t expected, uint64_t next)
{
    if (size == 4)
        return __sync_val_compare_and_swap((uint32_t *)word, (uint32_t)expected, (uint32_t)next);
    return __sync_val_compare_and_swap((uint64_t *)word, expected, next);
}

/* Whether word_apply_atomic only loads when the word would not change. */
ALWAYS_INLINE bool word_op_may_only_load(peal_type type, peal_op op)
{
#if !defined(__x86_64__)
    /* A compare-swap that fails is only a load on Arm. On x86 it is still a full fence. */
    if (op == PEAL_COMPARE_SWAP)
        return true;
#endif
    return op == PEAL_GET || op == PEAL_MIN || op == PEAL_MAX ||
           (op == PEAL_ADD && word_is_floating(type));
}

/* For any thread, on an aligned word. Returns the previous value, except that a put returns 0. */
ALWAYS_INLINE uint64_t word_apply_atomic(void *word, peal_type type, peal_op op, uint64_t operand,
                                         uint64_t second)
{
    size_t size = word_size(type);
    switch (op) {
    case PEAL_PUT:
        if (size == 4)
            __atomic_store_n((uint32_t *)word, (uint32_t)operand, __ATOMIC_RELEASE);
        else
            __atomic_store_n((uint64_t *)word, operand, __ATOMIC_RELEASE);
        return 0;
    case PEAL_GET:
        return word_load_atomic(word, size);
    case PEAL_INC:
        return WORD_ATOMIC(__atomic_fetch_add, type, word, 1);
    case PEAL_AND:
        return WORD_BITWISE(__atomic_fetch_and, type, word, operand);
    case PEAL_OR:
        return WORD_BITWISE(__atomic_fetch_or, type, word, operand);
    case PEAL_XOR:
        return WORD_BITWISE(__atomic_fetch_xor, type, word, operand);
    case PEAL_SWAP:
        return WORD_ATOMIC(__atomic_exchange_n, type, word, operand);
    case PEAL_COMPARE_SWAP:
        return word_compare_swap(word, size, operand, second);
    default:
        if (op == PEAL_ADD && !word_is_floating(type))
            return WORD_ATOMIC(__atomic_fetch_add, type, word, operand);
    }
    uint64_t old, seen = word_load_atomic(word, size);
    do {
        old = seen;
        uint64_t next = word_combine(type, op, old, operand, second);
        seen = next == old ? old : word_compare_swap(word, size, old, next);
    } while (seen != old);
    return old;
}

/* One-sided copies. An aligned access of 1, 2, 4 or 8 bytes to the shared side is exactly one
 * store or load: memcpy may store twice, and a flag that lands twice breaks real protocols. */
#define WORD_COPY_IN(T, shared, source) \
    __atomic_store_n((T *)(shared), *(T *)memcpy(&(T){0}, source, sizeof(T)), __ATOMIC_RELEASE)
#define WORD_COPY_OUT(T, target, shared) \
    memcpy(target, &(T){__atomic_load_n((const T *)(shared), __ATOMIC_ACQUIRE)}, sizeof(T))

ALWAYS_INLINE bool word_copy_is_single(const void *shared, size_t size)
{
    return size <= 8 && (((uintptr_t)shared | size) & (size - 1)) == 0;
}

ALWAYS_INLINE void word_copy_in(void *shared, const void *source, size_t size)
{
    bool aligned = ((uintptr_t)shared & (size - 1)) == 0;
    if (size == 8 && aligned)
        WORD_COPY_IN(uint64_t, shared, source);
    else if (size == 4 && aligned)
        WORD_COPY_IN(uint32_t, shared, source);
    else if (size == 2 && aligned)
        WORD_COPY_IN(uint16_t, shared, source);
    else if (size == 1)
        WORD_COPY_IN(uint8_t, shared, source);
    else
        memmove(shared, source, size);
}

ALWAYS_INLINE void word_copy_out(void *target, const void *shared, size_t size)
{
    bool aligned = ((uintptr_t)shared & (size - 1)) == 0;
    if (size == 8 && aligned)
        WORD_COPY_OUT(uint64_t, target, shared);
    else if (size == 4 && aligned)
        WORD_COPY_OUT(uint32_t, target, shared);
    else if (size == 2 && aligned)
        WORD_COPY_OUT(uint16_t, target, shared);
    else
        memmove(target, shared, size);
}

#endif
