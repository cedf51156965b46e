/* The arrays and user operations that records name by a one-byte id.
 * Adding and removing are collective, complete all aggregated operations first, and
 * fail on every PE or on none. */
#ifndef PEAL_AGGREGATE_REGISTRY_H
#define PEAL_AGGREGATE_REGISTRY_H

#include <peal.h>
#include <stdbool.h>

#include "base/compiler.h"

#define NO_ID 255
#define COUNT_UNKNOWN UINT64_MAX

/* An operation id is a peal_op, or one of these. */
enum {
    OP_BLOCK = 11,      /* put a block; with OP_FETCHING, get one */
    OP_NARROW_ADD = 12, /* on 64-bit integers, with index and addend in one word */
    OP_FETCHING = 16,   /* added to a peal_op or OP_BLOCK */
    OP_FIRST_USER = 32
};

struct array {
    uint32_t handle; /* generation << 8 | id, or 0 while the id is free */
    peal_type type;
    peal_distribution distribution;
    char *base;
    size_t item_size;
    uint64_t count;   /* on this PE */
    uint64_t least;   /* on any PE */
    uint64_t *counts; /* for each PE; NULL if all are the same */
    uint64_t *ends;   /* with `counts`: their running totals */
    uint64_t spread;  /* index * spread is how far along a PE's elements it lies, of 2^64 */
};

enum replies {
    REPLIES_NEVER,
    REPLIES_ALWAYS,
    REPLIES_IF_ASKED
};

struct operation {
    uint32_t handle;
    enum replies replies;
    size_t payload_size; /* or PEAL_VARIABLE_SIZE */
    void (*function)(const peal_call *call);
    void *user;
};

extern HIDDEN struct array arrays[NO_ID + 1];
extern HIDDEN struct operation operations[NO_ID + 1];

/* These take a description and give it an id. `problem` is what the caller found wrong with its
 * arguments, or PEAL_OK. An array is described by its type, distribution, base, item size and
 * count; an operation by all but its handle. */
peal_status array_add(const char *routine, struct array array, peal_status problem, unsigned *id);
peal_status operation_add(const char *routine, struct operation operation, peal_status problem,
                          unsigned *id);

/* The id that the next operation will get, or NO_ID. */
unsigned operation_next_id(void);

/* What becomes of operations that name the id and have not run: they run, or the job ends. */
enum in_flight {
    COMPLETE_OPERATIONS,
    FORBID_OPERATIONS
};

peal_status array_remove(const char *routine, unsigned id, enum in_flight in_flight);
peal_status operation_remove(const char *routine, unsigned id, enum in_flight in_flight);

void registry_clear(void);

/* The id of a native handle, or NO_ID, which is never in use. */
static inline unsigned array_id(peal_array handle)
{
    return handle && arrays[handle & NO_ID].handle == handle ? handle & NO_ID : NO_ID;
}

static inline unsigned operation_id(peal_handler handle)
{
    return handle && operations[handle & NO_ID].handle == handle ? handle & NO_ID : NO_ID;
}

static inline bool op_is_on_word(unsigned op)
{
    return op < OP_FIRST_USER && op % OP_FETCHING != OP_BLOCK;
}

static inline bool array_takes_narrow_adds(const struct array *array)
{
    return array->type == PEAL_INT64 || array->type == PEAL_UINT64;
}

static inline uint64_t array_count_on(const struct array *array, int pe)
{
    return array->counts ? array->counts[pe] : array->count;
}

/* How many indices `op` may use among `count` items. HABU's built-in operations index words,
 * whatever the item size. */
uint64_t array_bound(const struct array *array, uint64_t count, unsigned op);

static inline bool bound_holds(uint64_t bound, uint64_t index, uint64_t count)
{
    return bound == COUNT_UNKNOWN || (index <= bound && count <= bound - index);
}

#endif
