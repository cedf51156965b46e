/* The tables of shmem/types.h without the types that are other names for one already there, as
 * X(TYPE, TYPENAME, with): what a generic selection or an overload can tell apart. */
#ifndef PEAL_SHMEM_DISTINCT_H
#define PEAL_SHMEM_DISTINCT_H

#define PEAL_SHMEM_DISTINCT_AMO_TYPES(X, with) \
    X(int, int, with)                          \
    X(long, long, with)                        \
    X(long long, longlong, with)               \
    X(unsigned int, uint, with)                \
    X(unsigned long, ulong, with)              \
    X(unsigned long long, ulonglong, with)

#define PEAL_SHMEM_DISTINCT_EXTENDED_AMO_TYPES(X, with) \
    PEAL_SHMEM_DISTINCT_AMO_TYPES(X, with)              \
    X(float, float, with)                               \
    X(double, double, with)

#define PEAL_SHMEM_DISTINCT_BITWISE_AMO_TYPES(X, with) \
    X(unsigned int, uint, with)                        \
    X(unsigned long, ulong, with)                      \
    X(unsigned long long, ulonglong, with)             \
    X(int32_t, int32, with)                            \
    X(int64_t, int64, with)

#define PEAL_SHMEM_DISTINCT_SYNC_TYPES(X, with) \
    PEAL_SHMEM_DISTINCT_AMO_TYPES(X, with)      \
    X(short, short, with)                       \
    X(unsigned short, ushort, with)

#define PEAL_SHMEM_DISTINCT_RMA_TYPES(X, with) \
    PEAL_SHMEM_DISTINCT_SYNC_TYPES(X, with)    \
    X(float, float, with)                      \
    X(double, double, with)                    \
    X(long double, longdouble, with)           \
    X(char, char, with)                        \
    X(signed char, schar, with)                \
    X(unsigned char, uchar, with)

#define PEAL_SHMEM_DISTINCT_BITWISE_REDUCE_TYPES(X, with) \
    PEAL_SHMEM_DISTINCT_BITWISE_AMO_TYPES(X, with)        \
    X(unsigned char, uchar, with)                         \
    X(unsigned short, ushort, with)                       \
    X(int8_t, int8, with)                                 \
    X(int16_t, int16, with)

#define PEAL_SHMEM_DISTINCT_ARITHMETIC_TYPES(X, with) \
    PEAL_SHMEM_DISTINCT_RMA_TYPES(X, with)            \
    X(peal_shmem_complexf, complexf, with)            \
    X(peal_shmem_complexd, complexd, with)

#endif
