/* Starting aggregation, and the calls that make contexts work or wait. */
#ifndef PEAL_AGGREGATE_ENGINE_H
#define PEAL_AGGREGATE_ENGINE_H

#include "aggregate/context.h"
#include "aggregate/execute.h"
#include "base/text.h"

/* Each collective set-up call begins with this. It starts aggregation if need be and completes all
 * operations, or fails with PEAL_ERR_STATE. */
peal_status engine_enter(const char *routine);

enum engine_step {
    STEP_START = 1,
    STEP_SET_CONTEXTS,
    STEP_ADD_ARRAY,
    STEP_REMOVE_ARRAY,
    STEP_ADD_OPERATION,
    STEP_REMOVE_OPERATION
};

/* An argument that must be the same on every PE. */
struct checked_argument {
    const char *name;
    uint64_t value;
};
#define MAX_ARGUMENTS 3

/* Gives every PE the same status: some PE's problem, or PEAL_ERR_ARGUMENT if they differ in a
 * term. Then, and only then, engine_mismatch says how. */
peal_status engine_agree(const char *routine, enum engine_step step, peal_status problem,
                         const struct checked_argument *arguments, size_t count);
extern HIDDEN struct text engine_mismatch;

peal_status engine_set_contexts(const char *routine, int count);

/* For a checked context. These fail with PEAL_ERR_STATE in a handler. */
peal_status context_poll(const char *routine, int number);
peal_status context_barrier(const char *routine, int number);

#endif
