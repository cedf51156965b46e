/* The specification's tables of types, as X(TYPE, TYPENAME). Include <shmem.h>, not this file. */
#ifndef PEAL_SHMEM_TYPES_H
#define PEAL_SHMEM_TYPES_H

#include <stddef.h>
#include <stdint.h>

/* Named here so that no header needs <complex.h>, which defines `I`. */
#if defined(__GNUC__)
__extension__ typedef float _Complex peal_shmem_complexf;
__extension__ typedef double _Complex peal_shmem_complexd;
#else
typedef float _Complex peal_shmem_complexf;
typedef double _Complex peal_shmem_complexd;
#endif

/* Bitwise AMO types. */
#define PEAL_SHMEM_BITWISE_AMO_TYPES(X) \
    X(unsigned int, uint)               \
    X(unsigned long, ulong)             \
    X(unsigned long long, ulonglong)    \
    X(int32_t, int32)                   \
    X(int64_t, int64)                   \
    X(uint32_t, uint32)                 \
    X(uint64_t, uint64)

/* Standard AMO types. */
#define PEAL_SHMEM_AMO_TYPES(X)     \
    PEAL_SHMEM_BITWISE_AMO_TYPES(X) \
    X(int, int)                     \
    X(long, long)                   \
    X(long long, longlong)          \
    X(size_t, size)                 \
    X(ptrdiff_t, ptrdiff)

/* Extended AMO types. */
#define PEAL_SHMEM_EXTENDED_AMO_TYPES(X) \
    PEAL_SHMEM_AMO_TYPES(X)              \
    X(float, float)                      \
    X(double, double)

/* Standard RMA types. */
#define PEAL_SHMEM_RMA_TYPES(X)      \
    PEAL_SHMEM_EXTENDED_AMO_TYPES(X) \
    X(long double, longdouble)       \
    X(char, char)                    \
    X(signed char, schar)            \
    X(unsigned char, uchar)          \
    X(short, short)                  \
    X(unsigned short, ushort)        \
    X(int8_t, int8)                  \
    X(int16_t, int16)                \
    X(uint8_t, uint8)                \
    X(uint16_t, uint16)

/* Point-to-point synchronization types. */
#define PEAL_SHMEM_SYNC_TYPES(X) \
    PEAL_SHMEM_AMO_TYPES(X)      \
    X(short, short)              \
    X(unsigned short, ushort)

/* The types of and, or and xor reductions. Those of max and min are the standard RMA types. */
#define PEAL_SHMEM_BITWISE_REDUCE_TYPES(X) \
    PEAL_SHMEM_BITWISE_AMO_TYPES(X)        \
    X(unsigned char, uchar)                \
    X(unsigned short, ushort)              \
    X(int8_t, int8)                        \
    X(int16_t, int16)                      \
    X(uint8_t, uint8)                      \
    X(uint16_t, uint16)                    \
    X(size_t, size)

/* The types of sum and prod reductions, and of scans. */
#define PEAL_SHMEM_ARITHMETIC_TYPES(X) \
    PEAL_SHMEM_RMA_TYPES(X)            \
    X(peal_shmem_complexf, complexf)   \
    X(peal_shmem_complexd, complexd)

/* The types of the deprecated wait, and_to_all, or_to_all and xor_to_all. */
#define PEAL_SHMEM_OLD_SYNC_TYPES(X) \
    X(int, int)                      \
    X(long, long)                    \
    X(long long, longlong)           \
    X(short, short)

/* The types of the deprecated max_to_all and min_to_all. */
#define PEAL_SHMEM_OLD_ORDERED_TYPES(X) \
    PEAL_SHMEM_OLD_SYNC_TYPES(X)        \
    X(float, float)                     \
    X(double, double)                   \
    X(long double, longdouble)

/* The types of the deprecated sum_to_all and prod_to_all. */
#define PEAL_SHMEM_OLD_ARITHMETIC_TYPES(X) \
    PEAL_SHMEM_OLD_ORDERED_TYPES(X)        \
    X(peal_shmem_complexf, complexf)       \
    X(peal_shmem_complexd, complexd)

/* The untyped routines, as X(bytes in an element, SIZE): active-set, strided, and the rest. */
#define PEAL_SHMEM_OLD_SIZES(X) \
    X(4, 32)                    \
    X(8, 64)

#define PEAL_SHMEM_STRIDED_SIZES(X) \
    X(1, 8)                         \
    X(2, 16)                        \
    X(4, 32)                        \
    X(8, 64)                        \
    X(16, 128)

#define PEAL_SHMEM_SIZES(X)     \
    PEAL_SHMEM_STRIDED_SIZES(X) \
    X(1, mem)

#endif
