/* One-sided access to symmetric memory. To a local PE it is a checked load, store or CPU atomic,
 * inline; everything else, errors included, takes the functions in rma.c.
 * An error (STATE, PE, ADDRESS, OVERFLOW, ALIGNMENT, RANGE under PEAL_CHECK, or ARGUMENT for NULL)
 * writes nothing. */
#ifndef PEAL_RMA_RMA_H
#define PEAL_RMA_RMA_H

#include "batch/word.h"
#include "memory/symmetric.h"
#include "rma/exclusion.h"

/* When a call has finished with its local buffer: has filled it, or has let it be reused. */
enum rma_mode {
    RMA_NOW,
    RMA_AT_QUIET
};

peal_status rma_put_far(int pe, void *target, const void *source, size_t size, enum rma_mode mode);
peal_status rma_get_far(int pe, void *target, const void *source, size_t size, enum rma_mode mode);
peal_status rma_atomic_far(int pe, void *target, peal_type type, peal_op op, uint64_t operand,
                           uint64_t second, void *old, enum rma_mode mode);

ALWAYS_INLINE peal_status rma_put(int pe, void *target, const void *source, size_t size,
                                  enum rma_mode mode)
{
    void *near = symmetric_reach(pe, target, size);
    if (UNLIKELY(!near || !source))
        return rma_put_far(pe, target, source, size, mode);
    word_copy_in(near, source, size);
    return PEAL_OK;
}

ALWAYS_INLINE peal_status rma_get(int pe, void *target, const void *source, size_t size,
                                  enum rma_mode mode)
{
    const void *near = symmetric_reach_to_fetch(pe, source, size);
    if (UNLIKELY(!near || !target))
        return rma_get_far(pe, target, source, size, mode);
    word_copy_out(target, near, size);
    return PEAL_OK;
}

/* This thread has called rma_fence, and its stores from before that may still be buffered. */
extern HIDDEN THREAD_LOCAL bool rma_fence_is_owed;

/* Applies a program's atomic to a mapped word, after all that came before the last rma_fence.
 * A load can overtake an earlier store, and only a full fence stops it. rma_fence leaves that fence
 * to the first atomic that needs it, so that a put after a fence does not wait. */
ALWAYS_INLINE uint64_t rma_apply(void *word, peal_type type, peal_op op, uint64_t operand,
                                 uint64_t second)
{
    if (word_op_may_only_load(type, op) && UNLIKELY(rma_fence_is_owed)) {
        rma_fence_is_owed = false;
        atomic_thread_fence(memory_order_seq_cst); /* pairs with the same on another PE */
    }
    return word_apply_atomic(word, type, op, operand, second);
}

/* The caller has checked word_op_exists; operands are as in batch/word.h. Unless NULL, `old` gets
 * the previous value; a put has none, so use a swap. */
ALWAYS_INLINE peal_status rma_atomic(int pe, void *target, peal_type type, peal_op op,
                                     uint64_t operand, uint64_t second, void *old,
                                     enum rma_mode mode)
{
    size_t size = word_size(type);
    struct site site = site_of(target);
    void *near = old ? site_reach_to_fetch(pe, site, size) : site_reach(pe, site, size);
    if (UNLIKELY(!near || ((uintptr_t)target & (size - 1)) || exclusion_in_hull(site)))
        return rma_atomic_far(pe, target, type, op, operand, second, old, mode);
    uint64_t previous = rma_apply(near, type, op, operand, second);
    if (old)
        word_store(old, size, previous);
    return PEAL_OK;
}

/* A put, then PEAL_PUT or PEAL_ADD on a signal word, which lands after the data. */
peal_status rma_put_signal(int pe, void *target, const void *source, size_t size, uint64_t *signal,
                           peal_op op, uint64_t value, enum rma_mode mode);

/* These cover what any thread of this PE has issued. After a fence, later puts and atomics on a PE
 * take effect after earlier ones on it. After a quiet, earlier ones are complete. */
void rma_fence(void);
void rma_quiet(const char *routine);
void rma_quiet_pe(const char *routine, int pe);

#endif
