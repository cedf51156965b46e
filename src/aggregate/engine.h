/* Starting aggregation, and the calls that make contexts work or wait. */
#ifndef PEAL_AGGREGATE_ENGINE_H
#define PEAL_AGGREGATE_ENGINE_H

#include "aggregate/context.h"
#include "aggregate/execute.h"
#include "base/text.h"

/* A collective call that changes the contexts, arrays or user operations. */
struct setup_call {
    const char *routine;
    peal_status problem;  /* what this PE has found wrong with its arguments, if anything */
    struct text mismatch; /* if the call fails because the PEs' arguments differ, says how */
};

/* Each set-up call begins with this. It starts aggregation if need be and completes all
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

/* Returns the same status on every PE: some PE's problem, or PEAL_ERR_ARGUMENT if the PEs differ in
 * one of the arguments. */
peal_status engine_agree(struct setup_call *call, enum engine_step step,
                         const struct checked_argument *arguments, size_t count);

peal_status engine_set_contexts(struct setup_call *call, int count);

/* For a checked context. These fail with PEAL_ERR_STATE in a handler. */
peal_status context_poll(const char *routine, int number);
peal_status context_barrier(const char *routine, int number);

#endif
