/* Collectives over the whole job that fail on every PE or on none. The PEs agree on a status before
 * the call changes anything, and small data travels in the same messages. */
#ifndef PEAL_COLL_AGREEMENT_H
#define PEAL_COLL_AGREEMENT_H

#include <peal.h>

#include "coll/reduce_ops.h"

/* Goes into the signature, so the job ends with a message if PEs differ in it. */
enum agreed_call {
    AGREED_ALLREDUCE,
    AGREED_SCAN,
    AGREED_EXCLUSIVE_SCAN,
    AGREED_BROADCAST,
    AGREED_ALLGATHER,
    AGREED_GATHER,
    AGREED_EXCHANGE,
    AGREED_EXCHANGE_BY_PE,
    AGREED_SORT
};

#define AGREED_ARGUMENTS 3

/* One PE's side of a call. */
struct agreement {
    const char *routine;
    enum agreed_call call;
    peal_status status; /* what this PE has found so far */
    uint64_t
        arguments[AGREED_ARGUMENTS]; /* that must be the same on every PE; agreement.c names them */
};

/* Up to this many bytes of values take no more messages than the agreement alone. */
#define AGREEMENT_INLINE 200

static inline uint64_t agreement_signature(const struct agreement *agreement)
{
    return signature_of(COLLECTIVE_AGREEMENT, agreement->call, 0);
}

/* Keeps the first error. */
static inline void agreement_fail(struct agreement *agreement, peal_status status)
{
    if (agreement->status == PEAL_OK)
        agreement->status = status;
}

/* Returns the same on every PE: some PE's error, or else PEAL_ERR_ARGUMENT if their arguments
 * differ, which PE 0 then says in a line. */
peal_status agreement_reach(const struct agreement *agreement);

/* These return the same, and do their work in place if that is PEAL_OK. A PE whose status is an
 * error may give any values. The others' counts must follow from the arguments, or be equal for
 * another reason. An exclusive scan leaves zero bytes on PE 0. */
peal_status agreement_allreduce(const struct agreement *agreement, void *values, size_t count,
                                enum reduce_type type, enum reduce_op op);
peal_status agreement_scan(const struct agreement *agreement, void *values, size_t count,
                           enum reduce_type type, enum reduce_op op, bool inclusive);

#endif
