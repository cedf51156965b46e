/* A trial of the model that is issued in bulk calls: what its input is like, and how it is given.
 * Peal chooses the path from the sizes, so a case reaches one by its choice of those. */
#ifndef PEAL_TESTS_AGGREGATE_PLAN_H
#define PEAL_TESTS_AGGREGATE_PLAN_H

#include "job/model.h"

typedef enum skew {
    SKEW_NONE,
    SKEW_ZIPF,
    SKEW_HOT_PE,
    SKEW_HOT_WORD,
    SKEW_EDGES,    /* round the ends of the parts, and round multiples of 65,536 */
    SKEW_IN_ORDER, /* consecutive words, which cache blocking leaves alone */
    SKEW_COUNT
} skew;

/* How many bits the operands need. */
typedef enum width {
    WIDTH_EQUAL, /* none: all of a call's are the same */
    WIDTH_16,
    WIDTH_32,
    WIDTH_64,
    WIDTH_GROWING,  /* each of those in turn, within every call */
    WIDTH_BY_CALL,  /* any, by the call and its sender */
    WIDTH_OUTLIERS, /* 16 or 32, but a few need one more */
    WIDTH_COUNT
} width;

typedef enum issuer {
    BY_PROGRAM,
    BY_HANDLER,
    ONE_BY_ONE /* peal_update or peal_fetch */
} issuer;

typedef enum result_target {
    INTO_MEMORY,
    INTO_OWN_ARRAY,
    INTO_NEXT_PES_ARRAY,
    OVER_THE_INDICES
} result_target;

typedef struct plan {
    trial test; /* first, so that the model's calls to `draw` lead back here */
    skew spread;
    width operand_width;
    peal_operand_layout operand_layout;
    peal_type index_type, row_start_type, operand_type;
    issuer by;
    result_target results;
    int contexts;       /* each has a thread, and they take the calls in turn */
    size_t call_length; /* the last call may be shorter */

    /* Set by plan_lay_out_rows. No row lies in two calls. */
    uint32_t *row_of, *row_starts;
} plan;

/* Numbers that are the same on every PE. A run's depend on the size of its job, on Peal's settings,
 * and on TEST_SEED, which may be set to try others. */
void draws_begin(const char *subject);
uint64_t draw_between(uint64_t min, uint64_t max);

/* Draws all but the array and the lengths. */
plan plan_draw(peal_type type, peal_op op, bool fetching, int contexts);

/* Any layout whose longest part has about `size` words. */
layout layout_draw(uint64_t size);

/* Each number below plan_kinds() names a type, and an operation that it takes. */
size_t plan_kinds(void);
plan plan_draw_kind(size_t kind, bool fetching, int contexts);

void plan_lay_out_rows(plan *self);

/* Writes the operand, or the two, that this operation is given, in the plan's operand type. */
void plan_operand(const plan *self, int pe, size_t number, void *operand);

/* bulk.c: runs the plan and judges the result. Collective. */
void plan_run(plan self);

#endif
