/* A collective call, in the few bytes that each of its messages carries: enough to see that two
 * PEs disagree, and to say how. */
#ifndef PEAL_COLL_SIGNATURE_H
#define PEAL_COLL_SIGNATURE_H

#include <stdint.h>

#include "base/text.h"

/* With what each keeps in its detail: the small number, then the large one. */
enum collective_kind {
    COLLECTIVE_BARRIER,
    COLLECTIVE_LAST_BARRIER,
    COLLECTIVE_REDUCE,           /* the reduction's id, items */
    COLLECTIVE_BROADCAST,        /* the root, bytes */
    COLLECTIVE_ALLGATHER,        /* 0, bytes from each */
    COLLECTIVE_ALLGATHERV_SIZES, /* the first half of an uneven gather */
    COLLECTIVE_ALLGATHERV,       /* 0, bytes in all */
    COLLECTIVE_ALLTOALL,         /* 0, bytes to each */
    COLLECTIVE_SCAN,             /* twice the reduction's id, plus 1 if inclusive; items */
    COLLECTIVE_ALLOCATE,         /* the alignment's logarithm, bytes */
    COLLECTIVE_RESIZE,           /* 0, bytes */
    COLLECTIVE_FREE,             /* 0, the offset in the heap */
    COLLECTIVE_SPLIT,            /* the size; the start, above CALL_SMALL_BITS of the stride */
    COLLECTIVE_SPLIT_2D,         /* 0, the width */
    COLLECTIVE_SET_UP,           /* which of an upper layer's calls, how many values */
};

#define SIGNATURE_KIND_BITS 5
#define CALL_SMALL_BITS 19
#define SIGNATURE_SMALL_MASK ((UINT64_C(1) << CALL_SMALL_BITS) - 1)
#define SIGNATURE_LARGE_MAX (UINT64_MAX >> (SIGNATURE_KIND_BITS + CALL_SMALL_BITS))
#define SIGNATURE_ROUTINE_BITS 24

static inline uint64_t call_detail(uint64_t small, uint64_t large)
{
    return size_min(large, SIGNATURE_LARGE_MAX) << CALL_SMALL_BITS | (small & SIGNATURE_SMALL_MASK);
}

static inline uint64_t call_signature(enum collective_kind kind, uint64_t detail)
{
    return detail << SIGNATURE_KIND_BITS | kind;
}

/* `small` and `large` are the call's arguments, as listed for each kind above. */
static inline uint64_t signature_of(enum collective_kind kind, uint64_t small, uint64_t large)
{
    return call_signature(kind, call_detail(small, large));
}

/* A routine's name travels as its place among the library's constants. */
extern HIDDEN const char signature_name_base[];

static inline uint32_t signature_routine(const char *name)
{
    return (uint32_t)((uintptr_t)name - (uintptr_t)signature_name_base) &
           ((1U << SIGNATURE_ROUTINE_BITS) - 1);
}

struct named_signature {
    uint64_t signature;
    uint32_t routine;
};

/* Such as "shmem_malloc (100 bytes)". */
void signature_describe(struct text *text, struct named_signature call);

/* Ends the job, naming both calls. */
_Noreturn COLD void signature_mismatch(struct named_signature mine, int pe,
                                       struct named_signature theirs);

#endif
