/* One-sided access to symmetric memory. To a local PE it is an inline checked load, store or CPU
 * atomic. Everything else, errors included, takes the slow path in rma.c.
 *
 * A call that fails writes nothing. It returns PEAL_ERR_STATE, _PE, _ADDRESS, _OVERFLOW,
 * _ALIGNMENT, _RANGE (under PEAL_CHECK) or _ARGUMENT (for NULL). */
#ifndef PEAL_RMA_RMA_H
#define PEAL_RMA_RMA_H

#include "batch/word.h"
#include "memory/symmetric.h"
#include "rma/exclusion.h"

/* When a call has finished with its local buffer: a get has filled it, or a put has read it. */
enum rma_mode {
    RMA_NOW,
    RMA_AT_QUIET
};

peal_status rma_put_slow(int pe, void *target, const void *source, size_t size, enum rma_mode mode);
peal_status rma_get_slow(int pe, void *target, const void *source, size_t size, enum rma_mode mode);
peal_status rma_atomic_slow(int pe, void *target, peal_type type, peal_op op, uint64_t operand,
                            uint64_t second, void *old, enum rma_mode mode);

ALWAYS_INLINE peal_status rma_put(int pe, void *target, const void *source, size_t size,
                                  enum rma_mode mode)
{
    void *mapped = symmetric_map_fast(pe, target, size);
    if (UNLIKELY(!mapped || !source))
        return rma_put_slow(pe, target, source, size, mode);
    word_copy_in(mapped, source, size);
    return PEAL_OK;
}

ALWAYS_INLINE peal_status rma_get(int pe, void *target, const void *source, size_t size,
                                  enum rma_mode mode)
{
    const void *mapped = symmetric_map_fast_to_fetch(pe, source, size);
    if (UNLIKELY(!mapped || !target))
        return rma_get_slow(pe, target, source, size, mode);
    word_copy_out(target, mapped, size);
    return PEAL_OK;
}

/* This thread has called rma_fence, and its stores from before that may still be buffered. */
extern HIDDEN THREAD_LOCAL bool rma_fence_is_deferred;

/* Applies a program's atomic to a mapped word, after all that came before the last rma_fence.
 * A load can overtake an earlier store, and only a full fence stops it. rma_fence leaves that fence
 * to the first atomic that needs it, so that a put after a fence does not wait. */
ALWAYS_INLINE uint64_t rma_apply(void *word, peal_type type, peal_op op, uint64_t operand,
                                 uint64_t second)
{
    if (word_op_may_only_load(type, op) && UNLIKELY(rma_fence_is_deferred)) {
        rma_fence_is_deferred = false;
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
    void *mapped = old ? site_map_fast_to_fetch(pe, site, size) : site_map_fast(pe, site, size);
    if (UNLIKELY(!mapped || ((uintptr_t)target & (size - 1)) || exclusion_in_hull(site)))
        return rma_atomic_slow(pe, target, type, op, operand, second, old, mode);
    uint64_t previous = rma_apply(mapped, type, op, operand, second);
    if (old)
        word_store(old, size, previous);
    return PEAL_OK;
}

/* A put, then PEAL_PUT or PEAL_ADD on a signal word, which becomes visible after the data. */
peal_status rma_put_signal(int pe, void *target, const void *source, size_t size, uint64_t *signal,
                           peal_op op, uint64_t value, enum rma_mode mode);

/* These cover what any thread of this PE has issued. After a fence, later puts and atomics on a PE
 * take effect after earlier ones on it. After a quiet, earlier ones are complete. */
void rma_fence(void);
void rma_quiet(const char *routine);
void rma_quiet_pe(const char *routine, int pe);

#endif
