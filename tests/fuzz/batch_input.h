/* What the targets for the two batch decoders share: guarded memory, and batches made from a
 * fuzzer's input. */
#ifndef PEAL_TESTS_FUZZ_BATCH_INPUT_H
#define PEAL_TESTS_FUZZ_BATCH_INPUT_H

#include <assert.h>
#include <stdlib.h>

#include "batch/batch.h"
#include "transport/transport.h"

#define GUARD_BYTE 0xa5

/* With no guard, the sanitizer catches a stray read as well. */
struct area {
    size_t size, guard;
    unsigned char *memory;
};

static inline void area_open(struct area *area)
{
    unsigned char *block = malloc(area->size + 2 * area->guard);
    assert(block);
    memset(block, GUARD_BYTE, area->size + 2 * area->guard);
    area->memory = block + area->guard;
}

static inline void area_check_guards(const struct area *area)
{
    for (size_t i = 0; i < area->guard; i++)
        assert((area->memory - area->guard)[i] == GUARD_BYTE &&
               area->memory[area->size + i] == GUARD_BYTE);
}

struct fuzz_input {
    const uint8_t *next, *end;
};

static inline unsigned input_byte(struct fuzz_input *input)
{
    return input->next < input->end ? *input->next++ : 0;
}

/* Mostly small, as an index must be to get past the checks. */
static inline uint64_t input_number(struct fuzz_input *input)
{
    uint64_t number = input_byte(input);
    if (number < 0xfd)
        return number;
    if (number == 0xfd)
        return -(uint64_t)input_byte(input);
    int length = number == 0xfe ? 2 : 8;
    for (number = 0; length > 0; length--)
        number = number << 8 | input_byte(input);
    return number;
}

/* How a target generates runs for its decoder. */
struct spelling {
    uint64_t (*key)(struct fuzz_input *input);
    /* Unless NULL, may generate the run's one record and fill in the run; it returns true if it
     * did. */
    bool (*record)(struct fuzz_input *input, struct run *run, unsigned char *out, size_t room);
};

static inline size_t generate_runs(struct fuzz_input *input, struct spelling generator,
                                   unsigned char *out, size_t room)
{
    size_t size = 0;
    while (input->next < input->end) {
        struct run run = {.key = generator.key(input)};
        if (generator.record && room - size > sizeof run &&
            generator.record(input, &run, out + size + sizeof run, room - size - sizeof run)) {
            memcpy(out + size, &run, sizeof run);
            size += sizeof run + run.size;
            continue;
        }
        unsigned shape = input_byte(input);
        run.words = shape % 4;
        run.payload_size = (uint16_t)input_number(input);
        run.size = (uint32_t)((shape / 4 + 1) * record_size(run.words, run.payload_size));
        if (sizeof run + run.size > room - size)
            break;
        memcpy(out + size, &run, sizeof run);
        size += sizeof run;
        for (size_t end = size + run.size; size < end; size += sizeof(uint64_t))
            memcpy(out + size, &(uint64_t){input_number(input)}, sizeof(uint64_t));
    }
    return size;
}

/* If the first byte is odd, the rest is the batch. Few such batches are well formed, so otherwise
 * the input drives a generator of well-formed runs, and the first byte may truncate them. The
 * result comes from malloc and has no slack, so that the sanitizer sees a read past it. */
static inline struct buffer *input_batch(struct fuzz_input *input, size_t header_size,
                                         struct spelling generator)
{
    static unsigned char runs[MESSAGE_MAX];
    unsigned form = input_byte(input);
    size_t room = sizeof runs - header_size, size;
    if (form % 2) {
        size = size_min((size_t)(input->end - input->next), room);
        memcpy(runs, input->next, size);
    } else {
        size = generate_runs(input, generator, runs, room);
        size -= form < 224 ? 0 : size_min(size, form - 223);
    }
    struct buffer *batch = calloc(1, sizeof *batch + header_size + size);
    assert(batch);
    batch->size = batch->capacity = (uint32_t)(header_size + size);
    memcpy(batch->data + header_size, runs, size);
    return batch;
}

#endif
