/* The three forms of an atomic memory operation, on a word of `size` bytes. OpenSHMEM has no
 * atomic that cares for sign or floating point, so values are bits, as in batch/word.h. */
#ifndef PEAL_API_SHMEM_AMO_H
#define PEAL_API_SHMEM_AMO_H

#include "rma/rma.h"
#include "rma/session.h"

enum amo_form {
    AMO_POST,
    AMO_FETCH,
    AMO_FETCH_NBI
};

/* Fits one register, so that amo_slow has six arguments and a call of it is a jump. */
struct amo {
    int pe;
    uint8_t size, op;
    uint16_t form;
};

/* The slow path: a bad argument, a word that is not mapped here, or a session to drain first.
 * Returns what AMO_FETCH fetched. */
NOINLINE uint64_t amo_slow(void *dest, uint64_t operand, struct amo amo, uint64_t second,
                           void *fetch, const char *routine);

/* For a mapped word that its owner may be updating with plain instructions: see rma/exclusion.h. */
NOINLINE void amo_post_guarded(void *dest, uint64_t operand, struct amo amo, void *mapped,
                               struct session *session);
NOINLINE uint64_t amo_fetch_guarded(void *dest, uint64_t operand, struct amo amo, uint64_t second,
                                    void *fetch, void *mapped);

ALWAYS_INLINE peal_type amo_type(size_t size)
{
    return size == sizeof(uint32_t) ? PEAL_UINT32 : PEAL_UINT64;
}

ALWAYS_INLINE void amo_post(const char *routine, struct session *session, peal_op op, uint8_t size,
                            void *dest, uint64_t operand, int pe)
{
    struct site site = site_of(dest);
    void *mapped = site_reach(pe, site, size);
    if (UNLIKELY(!mapped || ((uintptr_t)dest & (size - 1U))))
        amo_slow(dest, operand, (struct amo){pe, size, (uint8_t)op, AMO_POST}, 0, NULL, routine);
    else if (UNLIKELY(exclusion_in_hull(site)))
        amo_post_guarded(dest, operand, (struct amo){pe, size, (uint8_t)op, AMO_POST}, mapped,
                         session);
    else if (UNLIKELY(session_is_open(session)))
        session_post(session, mapped, operand, amo_type(size), op);
    else
        word_apply_atomic(mapped, amo_type(size), op, operand, 0);
}

/* `fetch` is for AMO_FETCH_NBI only. */
ALWAYS_INLINE uint64_t amo_fetch(const char *routine, enum amo_form form, peal_op op, uint8_t size,
                                 void *fetch, void *dest, uint64_t operand, uint64_t second, int pe)
{
    struct site site = site_of(dest);
    void *mapped = site_reach_to_fetch(pe, site, size);
    if (UNLIKELY(!mapped || ((uintptr_t)dest & (size - 1U)) || (form == AMO_FETCH_NBI && !fetch)))
        return amo_slow(dest, operand, (struct amo){pe, size, (uint8_t)op, (uint16_t)form}, second,
                        fetch, routine);
    if (UNLIKELY(exclusion_in_hull(site)))
        return amo_fetch_guarded(dest, operand, (struct amo){pe, size, (uint8_t)op, (uint16_t)form},
                                 second, fetch, mapped);
    uint64_t old = rma_apply(mapped, amo_type(size), op, operand, second);
    if (form == AMO_FETCH_NBI)
        word_store(fetch, size, old);
    return old;
}

#endif
