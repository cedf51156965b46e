/* A collective call's signature: its kind and main arguments in one word, which each of its
 * messages carries. That is enough to see that two PEs disagree, and to say how. */
#ifndef PEAL_COLL_SIGNATURE_H
#define PEAL_COLL_SIGNATURE_H

#include <stdint.h>

#include "base/text.h"

/* With the `small` and `large` arguments of each. */
enum collective_kind {
    COLLECTIVE_BARRIER,
    COLLECTIVE_LAST_BARRIER,
    COLLECTIVE_REDUCE,      /* the reduction's id; items */
    COLLECTIVE_USER_REDUCE, /* a hash of the root and the item size; items */
    COLLECTIVE_BROADCAST,   /* the root; bytes */
    COLLECTIVE_ALLGATHER,   /* 0; bytes from each */
    COLLECTIVE_ALLGATHERV_SIZES,
    COLLECTIVE_ALLGATHERV, /* 0; bytes in all */
    COLLECTIVE_ALLTOALL,   /* 0; bytes to each */
    COLLECTIVE_SCAN,       /* twice the reduction's id, plus 1 if inclusive; items */
    COLLECTIVE_ALLOCATE,   /* the alignment's logarithm; bytes */
    COLLECTIVE_RESIZE,     /* 0; bytes */
    COLLECTIVE_FREE,       /* 0; the offset in the heap */
    COLLECTIVE_SPLIT,      /* the size; the start, above SIGNATURE_SMALL_BITS of the stride */
    COLLECTIVE_SPLIT_2D,   /* 0; the width */
    COLLECTIVE_SET_UP,     /* which of an upper layer's steps; how many values */
    COLLECTIVE_AGREEMENT,  /* the enum agreed_call; 0 */
};

#define SIGNATURE_KIND_BITS 5
#define SIGNATURE_SMALL_BITS 19
#define SIGNATURE_SMALL_MASK ((UINT64_C(1) << SIGNATURE_SMALL_BITS) - 1)
#define SIGNATURE_LARGE_MAX (UINT64_MAX >> (SIGNATURE_KIND_BITS + SIGNATURE_SMALL_BITS))
#define SIGNATURE_ROUTINE_BITS 24

/* `small` is truncated, and `large` saturates. */
static inline uint64_t signature_of(enum collective_kind kind, uint64_t small, uint64_t large)
{
    uint64_t arguments = size_min(large, SIGNATURE_LARGE_MAX) << SIGNATURE_SMALL_BITS |
                         (small & SIGNATURE_SMALL_MASK);
    return arguments << SIGNATURE_KIND_BITS | kind;
}

/* A routine's name travels as its offset from this constant of the library, which takes one
 * subtraction and three bytes. The name itself would take each barrier message into a second cache
 * line, and an index would need a table of the hundreds of routines that macros define. */
extern HIDDEN const char signature_name_base[];

static inline uint32_t signature_routine(const char *name)
{
    return (uint32_t)((uintptr_t)name - (uintptr_t)signature_name_base) &
           ((1U << SIGNATURE_ROUTINE_BITS) - 1);
}

/* Only signatures are compared, since different routines may make the same collective. */
struct named_signature {
    uint64_t signature;
    uint32_t routine; /* from signature_routine */
};

/* Such as "shmem_malloc (100 bytes)". */
void signature_describe(struct text *text, struct named_signature call);

/* Ends the job, naming both calls. */
_Noreturn COLD void signature_mismatch(struct named_signature mine, int pe,
                                       struct named_signature theirs);

#endif
