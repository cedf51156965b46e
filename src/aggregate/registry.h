/* The tables of registered arrays and user operations, by id. */
#ifndef PEAL_AGGREGATE_REGISTRY_H
#define PEAL_AGGREGATE_REGISTRY_H

#include <stdatomic.h>

#include "aggregate/protocol.h"
#include "base/divisor.h"
#include "base/log.h"
#include "batch/word.h"

/* The length of HABU memory that was registered without one. */
#define COUNT_UNKNOWN UINT64_MAX

struct array {
    uint32_t handle; /* from id_new_handle, or 0 while the id is free */
    peal_type type;
    peal_distribution distribution;
    char *base;
    size_t item_size;
    uint64_t count;                /* on this PE */
    uint64_t min_count, max_count; /* over all PEs; max_count is 0 if no count is known */
    uint64_t *counts;              /* for each PE; NULL if all are the same */
    bool is_unbounded;             /* some PE's count is unknown */
    atomic_bool freed;             /* this PE's part was on the heap, and has gone back to it */

    /* Set by array_distribute. All global indices below `first_gap` exist, and none from `limit`
     * on. The two differ only for a cyclic array whose counts differ by more than one. */
    uint64_t first_gap, limit;
    struct divisor block; /* the count, if `counts` is NULL */
    uint64_t *ends;       /* for a block array with `counts`: their running totals */
    uint32_t *first_pes;  /* and the first PE to try, by an index's high bits */
    unsigned first_pe_shift;

    /* Set by ownership.c. A context's share, in items and in words. */
    struct divisor item_share, word_share;
    size_t extent; /* the bytes that operations may reach from `base` on */
    size_t reach;  /* `extent`, or less if the length is unknown and another array follows */
};

enum replies {
    REPLIES_NEVER,
    REPLIES_ALWAYS,
    REPLIES_IF_ASKED
};

struct user_op {
    uint32_t handle;
    enum replies replies;
    size_t payload_size; /* or PEAL_VARIABLE_SIZE */
    void (*function)(const peal_call *call);
    void *user;
};

extern HIDDEN struct array arrays[ID_COUNT];
extern HIDDEN struct user_op user_ops[ID_COUNT];

static inline const struct array *array_of(unsigned id)
{
    return &arrays[id];
}

static inline const struct user_op *user_op_of(unsigned id)
{
    return &user_ops[id];
}

ALWAYS_INLINE unsigned id_if_current(uint32_t handle, uint32_t current)
{
    if (!handle || handle != current)
        return NO_ID;
    if (handle % ID_COUNT == NO_ID)
        __builtin_unreachable(); /* lets the compiler drop the caller's test for NO_ID */
    return handle % ID_COUNT;
}

/* The id of a native handle, or NO_ID, which is never in use. */
static inline unsigned array_id(peal_array handle)
{
    return id_if_current(handle, arrays[handle % ID_COUNT].handle);
}

static inline unsigned user_op_id(peal_handler handle)
{
    return id_if_current(handle, user_ops[handle % ID_COUNT].handle);
}

static inline bool array_is_freed(const struct array *array)
{
    /* Relaxed: a collective call lies between the freeing and any use that must see it. */
    return atomic_load_explicit(&array->freed, memory_order_relaxed);
}

/* HABU memory may be unaligned, and then no atomic can be applied to it. */
static inline bool array_takes_atomics(const struct array *array)
{
    return (uintptr_t)array->base % word_size(array->type) == 0;
}

/* Ends the job if the array was freed after an operation on it was accepted. */
static inline void array_require_allocated(unsigned id)
{
    if (UNLIKELY(array_is_freed(&arrays[id])))
        log_fatal("an aggregated operation names the array at %p, whose memory has been freed",
                  (void *)arrays[id].base);
}

/* The most words that any context owns, of an array whose items are words. */
static inline uint64_t array_max_share(const struct array *array)
{
    return size_min(array->word_share.value, array->max_count);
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

/* One element, by its array's id. */
struct element_ref {
    unsigned array;
    int pe;
    uint64_t index;
};

/* Checks that `op` may use `count` elements from this one on. */
peal_status element_check(struct element_ref ref, unsigned op, uint64_t count);

#endif
