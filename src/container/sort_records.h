/* How the sort turns keys and values into the records of container/radix.h, and back.
 *
 * A key becomes a code: an unsigned number of the same size, in the same order. A value of up to 8
 * bytes is the record's payload. For a longer one, the payload is its index. */
#ifndef PEAL_CONTAINER_SORT_RECORDS_H
#define PEAL_CONTAINER_SORT_RECORDS_H

#include <peal.h>

#include "container/radix.h"

struct sort_input {
    const char *keys, *values;
    size_t count;
    peal_type key_type;
    size_t value_size;
};

struct record_format {
    size_t key_size, value_size, width;
    bool floating;
    uint64_t flip; /* the sign bit, or 0 for unsigned keys */
};

static inline struct record_format record_format_of(peal_type type, size_t value_size)
{
    size_t key_size = word_size(type);
    bool is_signed = word_is_signed(type) || word_is_floating(type);
    return (struct record_format){key_size, value_size, value_size ? WIDE_RECORD : key_size,
                                  word_is_floating(type),
                                  (uint64_t)is_signed << (8 * key_size - 1)};
}

static inline bool record_holds_index(struct record_format format)
{
    return format.value_size > sizeof(uint64_t);
}

/* Flips the sign bit, and the other bits too if it is a negative floating number. The two zeroes
 * get different codes, and NaNs lie at both ends, so the sort keeps those in buckets of their own.
 */
ALWAYS_INLINE uint64_t code_of_key(struct record_format format, uint64_t key)
{
    uint64_t negative = format.floating ? -(key >> (8 * format.key_size - 1)) : 0;
    return key ^ (format.flip | negative >> (64 - 8 * format.key_size));
}

ALWAYS_INLINE uint64_t code_at(const char *keys, size_t index, struct record_format format)
{
    return code_of_key(format, word_load(keys + index * format.key_size, format.key_size));
}

/* Bits beyond the key's size are garbage. */
ALWAYS_INLINE uint64_t key_of_code(struct record_format format, uint64_t code)
{
    uint64_t negative = format.floating ? (code >> (8 * format.key_size - 1)) - 1 : 0;
    return code ^ (format.flip | negative);
}

ALWAYS_INLINE bool code_is_zero(struct record_format format, uint64_t code)
{
    return format.floating && code - (format.flip - 1) <= 1;
}

ALWAYS_INLINE bool code_is_nan(struct record_format format, uint64_t code)
{
    uint64_t infinity = format.key_size == 4 ? 0x7f800000U : 0x7ff0000000000000U;
    return format.floating && (key_of_code(format, code) & (format.flip - 1)) > infinity;
}

/* memcpy for a value that is its own payload, without a call for the usual sizes. */
ALWAYS_INLINE void payload_copy(char *to, const char *from, size_t size)
{
    if (size == sizeof(uint64_t))
        memcpy(to, from, sizeof(uint64_t));
    else if (size == sizeof(uint32_t))
        memcpy(to, from, sizeof(uint32_t));
    else
        memcpy(to, from, size);
}

/* Calls an inline function with a last argument whose key size, width and `floating` are constants.
 */
#define WITH_FORMAT(format, function, ...)                                    \
    ((format).key_size == 4 ? WITH_KEY_SIZE(format, 4, function, __VA_ARGS__) \
                            : WITH_KEY_SIZE(format, 8, function, __VA_ARGS__))
#define WITH_KEY_SIZE(format, size, function, ...)                           \
    ((format).floating ? WITH_KEY(format, size, true, function, __VA_ARGS__) \
                       : WITH_KEY(format, size, false, function, __VA_ARGS__))
#define WITH_KEY(format, size, floating, function, ...)                                         \
    ((format).value_size                                                                        \
         ? function(__VA_ARGS__, (struct record_format){size, (format).value_size, WIDE_RECORD, \
                                                        floating, (format).flip})               \
         : function(__VA_ARGS__, (struct record_format){size, 0, size, floating, (format).flip}))

#endif
