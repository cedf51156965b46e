/* A sequential model of a map whose keys are numbered. Every PE keeps all of it. */
#ifndef PEAL_TESTS_MAP_MODEL_H
#define PEAL_TESTS_MAP_MODEL_H

#include "suites.h"

typedef struct model {
    uint64_t seed; /* chooses the keys' bytes */
    size_t n_keys;
    size_t key_size;   /* or PEAL_VARIABLE_SIZE */
    size_t max_length; /* of most strings */
    peal_type value_type;
    size_t value_size;
    unsigned char *keys, *values;
    uint64_t *offsets; /* of each key, strings or not */
    bool *is_present;
} model;

/* The caller has set the fields up to `value_size`. It may lower `n_keys`. */
void model_open(model *self);
void model_close(model *self);

size_t model_key_size(const model *self, size_t number);

/* Writes a random value. Floating ones are small integers, so sums do not depend on their order. */
void model_draw_value(const model *self, uint64_t bits, unsigned char *value);

/* Adds byte to byte. `user` is the model. */
void model_combine(void *value, const void *operand, void *user);

void model_update(model *self, peal_map_op op, size_t number, const unsigned char *operand);

/* Collective. Compares the size, a visit and, if the values are numbers, the top k. */
void model_check(const model *self, peal_map map, size_t k);

#endif
