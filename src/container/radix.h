/* A stable radix sort within one PE. It sorts records of `width` bytes: an unsigned key of 4 or 8
 * bytes alone, or in 16 bytes an 8-byte key and an 8-byte payload. */
#ifndef PEAL_CONTAINER_RADIX_H
#define PEAL_CONTAINER_RADIX_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "batch/word.h"

#define WIDE_RECORD 16

ALWAYS_INLINE uint64_t record_key(const char *records, size_t index, size_t width)
{
    return word_load(records + index * width, size_min(width, sizeof(uint64_t)));
}

/* Where the payload of a wide record is. */
ALWAYS_INLINE size_t record_payload_offset(size_t index)
{
    return index * WIDE_RECORD + sizeof(uint64_t);
}

/* 0 for 0, and otherwise one more than the number of the highest bit that is set. */
static inline unsigned bit_length(uint64_t number)
{
    return number ? 64 - (unsigned)__builtin_clzll(number) : 0;
}

/* An array that grows on demand, and loses its contents when it does. Empty when zeroed. */
struct work_array {
    char *memory; /* for result_memory_put */
    size_t size;
};

bool work_array_reserve(struct work_array *array, size_t size);

bool radix_is_sorted(const char *records, size_t count, size_t width);

/* False, with the records unchanged, if `spare` cannot be made as large as they are. */
bool radix_sort(char *records, size_t count, size_t width, struct work_array *spare);

#endif
