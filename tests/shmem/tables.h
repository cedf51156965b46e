/* The specification's tables of types, as X(TYPE, TYPENAME). They are kept apart from the
 * library's own, so that a type missing there fails to compile here. */
#ifndef PEAL_TESTS_SHMEM_TABLES_H
#define PEAL_TESTS_SHMEM_TABLES_H

/* clang-format off */
#define BITWISE_AMO_TYPES(X) \
    X(unsigned, uint) X(unsigned long, ulong) X(unsigned long long, ulonglong) \
    X(int32_t, int32) X(int64_t, int64) X(uint32_t, uint32) X(uint64_t, uint64)
#define SIGNED_AMO_TYPES(X) X(int, int) X(long, long) X(long long, longlong)
#define AMO_TYPES(X) \
    BITWISE_AMO_TYPES(X) SIGNED_AMO_TYPES(X) X(size_t, size) X(ptrdiff_t, ptrdiff)
#define EXTENDED_AMO_TYPES(X) AMO_TYPES(X) X(float, float) X(double, double)

#define BITWISE_REDUCE_TYPES(X) \
    BITWISE_AMO_TYPES(X) X(unsigned char, uchar) X(unsigned short, ushort) X(size_t, size) \
    X(int8_t, int8) X(int16_t, int16) X(uint8_t, uint8) X(uint16_t, uint16)
#define REAL_TYPES(X) X(float, float) X(double, double) X(long double, longdouble)
#define COMPLEX_TYPES(X) X(float _Complex, complexf) X(double _Complex, complexd)
#define RMA_TYPES(X) \
    BITWISE_REDUCE_TYPES(X) SIGNED_AMO_TYPES(X) REAL_TYPES(X) \
    X(char, char) X(signed char, schar) X(short, short) X(ptrdiff_t, ptrdiff)
#define ACTIVE_SET_INTEGER_TYPES(X) SIGNED_AMO_TYPES(X) X(short, short)

/* X(bits) */
#define SIZES(X) X(8) X(16) X(32) X(64) X(128)
/* clang-format on */

#endif
