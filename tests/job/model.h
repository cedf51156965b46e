/* The sequential model of the built-in operations. In a trial every PE applies one kind of
 * operation to random elements; each PE then replays all of them to judge its own elements. */
#ifndef PEAL_TESTS_MODEL_H
#define PEAL_TESTS_MODEL_H

#include "arrays.h"

typedef struct operation {
    element target;
    _Alignas(8) unsigned char operand[16]; /* as Peal takes it */
} operation;

typedef struct trial {
    peal_type type;
    peal_op op;
    bool fetching;
    layout where;
    size_t count; /* operations from each PE */
    uint64_t seed;
    uint64_t idle_pes;   /* a bit for each PE that issues nothing */
    uint64_t first_mask; /* unless 0, the only bits that first values have */
    /* Unless NULL, makes the operations. */
    operation (*draw)(const struct trial *test, int pe, size_t number);
} trial;

size_t type_size(peal_type type);
size_t operand_size(peal_type type, peal_op op);
bool type_takes(peal_type type, peal_op op);

static inline bool trial_is_idle(const trial *test, int pe)
{
    return test->idle_pes >> pe & 1;
}

uint64_t trial_first_value(const trial *test, element at);
operation trial_operation(const trial *test, int pe, size_t number);

/* Gives this PE's elements their first values. */
void trial_prepare(const trial *test, void *elements);

/* Checks that some sequential order explains this PE's elements and every value fetched from
 * them. PE p's fetched values are in the symmetric `fetched` of the PE `shift` after p.
 * Collective. */
void trial_verify(const trial *test, const void *elements, const void *fetched, int shift);

#endif
