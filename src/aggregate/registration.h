/* The set-up calls, which change the contexts, arrays or user operations. They are collective,
 * start aggregation if need be, complete all its operations first, and fail on every PE or on none.
 */
#ifndef PEAL_AGGREGATE_REGISTRATION_H
#define PEAL_AGGREGATE_REGISTRATION_H

#include "aggregate/registry.h"
#include "base/text.h"

struct setup_call {
    const char *routine;
    peal_status problem;  /* what this PE has found wrong with its arguments, if anything */
    struct text mismatch; /* if the call fails because the PEs' arguments differ, says how */
};

/* An argument that must be the same on every PE. */
struct checked_argument {
    const char *name;
    uint64_t value;
};

#define MAX_CHECKED_ARGUMENTS 7

/* Goes into the signature, so that PEs that make different calls are told so. */
enum setup_kind {
    SETUP_START = 1,
    SETUP_CONTEXTS,
    SETUP_ADD_ARRAY,
    SETUP_REMOVE_ARRAY,
    SETUP_ADD_OPERATION,
    SETUP_REMOVE_OPERATION,
    SETUP_ADD_CONTAINER,
    SETUP_KINDS
};

/* The first step of a set-up call. Completes all operations, and returns the same status on every
 * PE: some PE's problem, or PEAL_ERR_ARGUMENT if the PEs differ in one of the arguments. */
peal_status setup_begin(struct setup_call *call, unsigned kind,
                        const struct checked_argument *arguments, size_t count);

/* Returns `status`. That cannot say which PEs differ, or in what, so PE 0 logs any mismatch. */
peal_status setup_report(const struct setup_call *call, peal_status status);

peal_status engine_set_contexts(struct setup_call *call, int count);

/* The barrier of a checked context, which starts aggregation too. PEAL_ERR_STATE in a handler. */
peal_status context_barrier(const char *routine, int number);

enum id_width {
    ONE_BYTE_ID, /* below NO_ID */
    WIDE_ID      /* above it */
};

/* These take a description and give it an id. An array is described by its type, distribution,
 * base, item size and count, and a user operation by all but its handle. */
peal_status array_add(struct setup_call *call, struct array array, enum id_width width,
                      unsigned *id);
peal_status user_op_add(struct setup_call *call, struct user_op operation, enum id_width width,
                        unsigned *id);

/* The id that the next user operation will get, or NO_ID. */
unsigned user_op_next_id(enum id_width width);

/* Whether operations that name the id and have not yet run are run, or end the job. */
enum in_flight {
    COMPLETE_OPERATIONS,
    FORBID_OPERATIONS
};

peal_status array_remove(struct setup_call *call, unsigned id, enum in_flight in_flight);
peal_status user_op_remove(struct setup_call *call, unsigned id, enum in_flight in_flight);

#endif
