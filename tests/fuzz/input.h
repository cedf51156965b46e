/* A fuzzer's input, read as a run of small numbers. */
#ifndef PEAL_TESTS_FUZZ_INPUT_H
#define PEAL_TESTS_FUZZ_INPUT_H

#include <stdint.h>
#include <string.h>

#include "base/compiler.h"

struct input {
    const uint8_t *bytes;
    size_t size;
};

/* Up to 4 bytes; zeroes past the end. */
static inline uint32_t take(struct input *input, size_t bytes)
{
    uint32_t number = 0;
    bytes = size_min(bytes, input->size);
    memcpy(&number, input->bytes, bytes);
    input->bytes += bytes;
    input->size -= bytes;
    return number;
}

#endif
