/* The slow path. It handles errors, memory that this PE cannot map, accesses that must be checked
 * or counted, fetches that must drain a session or be sampled, and atomics that may need a claim.
 *
 * Three routes lead to a PE: stores, batches and zero-copy transfers. The first two each keep their
 * own order, so a fence completes only what a later operation could overtake. */
#include "rma/rma.h"

#include "base/stats.h"
#include "memory/bounds.h"
#include "memory/globals.h"
#include "progress/polling.h"
#include "rma/remote.h"
#include "rma/session.h"
#include "rma/zero_copy.h"

THREAD_LOCAL bool rma_fence_is_deferred;

ALWAYS_INLINE peal_status check_copy(int pe, const void *remote, const void *local, size_t size)
{
    peal_status status = symmetric_check_segment(pe, remote, size);
    return status == PEAL_OK && size && !local ? PEAL_ERR_ARGUMENT : status;
}

ALWAYS_INLINE peal_status check_word(int pe, const void *target, size_t size)
{
    peal_status status = symmetric_check_segment(pe, target, size);
    return status == PEAL_OK && ((uintptr_t)target & (size - 1)) ? PEAL_ERR_ALIGNMENT : status;
}

/* Returns PEAL_PENDING if the word is not mapped. Here and below, a write drains the sessions
 * first, so that it cannot overtake the writes that they hold. */
ALWAYS_INLINE peal_status apply_if_mapped(int pe, void *target, peal_type type,
                                          const struct word_update *update, void *old)
{
    void *mapped = symmetric_map(pe, target, word_size(type));
    if (!mapped)
        return PEAL_PENDING;
    sessions_drain();
    exclusion_before_atomic(pe, target);
    uint64_t previous = rma_apply(mapped, type, update->op, update->operand, update->second);
    if (old)
        word_store(old, word_size(type), previous);
    return PEAL_OK;
}

/* Returns PEAL_PENDING if the range is not mapped. */
ALWAYS_INLINE peal_status copy_if_mapped(enum stats_kind kind, int pe, void *target,
                                         const void *source, size_t size)
{
    void *mapped = symmetric_map(pe, kind == STATS_PUT ? target : source, size);
    if (!mapped)
        return PEAL_PENDING;
    if (kind == STATS_PUT) {
        sessions_drain();
        word_copy_in(mapped, source, size);
    } else {
        word_copy_out(target, mapped, size);
    }
    return PEAL_OK;
}

/* These check and count an access. Then they apply it if it is mapped, or return PEAL_PENDING. */

static NOINLINE peal_status instrumented_copy(enum stats_kind kind, int pe, void *target,
                                              const void *source, size_t size)
{
    if (bounds_enabled() && (!bounds_hold(target, size) || !bounds_hold(source, size)))
        return PEAL_ERR_RANGE;
    if (kind == STATS_PUT)
        symmetric_note_write();
    stats_operation(kind, pe, size);
    return copy_if_mapped(kind, pe, target, source, size);
}

static NOINLINE peal_status instrumented_atomic(int pe, void *target, peal_type type,
                                                const struct word_update *update, void *old,
                                                enum rma_mode mode)
{
    size_t size = word_size(type);
    if (bounds_enabled() && !bounds_hold(target, size))
        return PEAL_ERR_RANGE;
    if (!old)
        symmetric_note_write();
    stats_operation(!old              ? STATS_ATOMIC
                    : mode == RMA_NOW ? STATS_FETCH
                                      : STATS_FETCH_NBI,
                    pe, size);
    return apply_if_mapped(pe, target, type, update, old);
}

ALWAYS_INLINE peal_status send_atomic(int pe, void *target, peal_type type,
                                      const struct word_update *update, void *old,
                                      enum rma_mode mode)
{
    struct completion completion = {.pending = 1},
                      *waited = mode == RMA_NOW && old ? &completion : NULL;
    remote_atomic(remote_of(pe, target), type, update, old, waited);
    return waited ? remote_wait(pe, waited) : PEAL_OK;
}

/* Returns how many bytes it moved. The caller sends the rest in batches. */
ALWAYS_INLINE size_t try_zero_copy(struct zero_copy transfer, const void *remote)
{
    if (transfer.size < ZERO_COPY_MIN || topology_is_local(transfer.pe))
        return 0;
    remote_complete_fenced("a large transfer", transfer.pe);
    transfer.at = symmetric_locate(remote);
    return zero_copy_start(transfer);
}

peal_status rma_put_slow(int pe, void *target, const void *source, size_t size, enum rma_mode mode)
{
    peal_status status = check_copy(pe, target, source, size);
    if (status != PEAL_OK || !size)
        return status;
    /* Instrumentation may have ended since the inline path declined, so the range may be mapped. */
    status = UNLIKELY(symmetric_fast_paths_closed())
                 ? instrumented_copy(STATS_PUT, pe, target, source, size)
                 : copy_if_mapped(STATS_PUT, pe, target, source, size);
    if (status != PEAL_PENDING)
        return status;
    struct zero_copy put = {
        .is_put = true, .waits = mode == RMA_NOW, .pe = pe, .local = (char *)source, .size = size};
    size_t done = try_zero_copy(put, target);
    remote_put(remote_of(pe, (char *)target + done), (const char *)source + done, size - done,
               NULL);
    return PEAL_OK;
}

/* What a fetch has brought by the time that it returns, or NULL. */
static const void *fetched(peal_status status, const void *target, enum rma_mode mode)
{
    return status == PEAL_OK && mode == RMA_NOW ? target : NULL;
}

static COLD peal_status sample_get(int pe, void *target, const void *source, size_t size,
                                   enum rma_mode mode)
{
    polling_begin_fetch();
    peal_status status = rma_get_slow(pe, target, source, size, mode);
    polling_end_fetch(pe, symmetric_locate(source), fetched(status, target, mode), size);
    return status;
}

peal_status rma_get_slow(int pe, void *target, const void *source, size_t size, enum rma_mode mode)
{
    if (UNLIKELY(symmetric_fetch_is_sampled()))
        return sample_get(pe, target, source, size, mode);
    sessions_drain();
    peal_status status = check_copy(pe, source, target, size);
    if (status == PEAL_ERR_ADDRESS && target && globals_constant(source, size)) {
        memcpy(target, source, size);
        return PEAL_OK;
    }
    if (status != PEAL_OK || !size)
        return status;
    enum stats_kind kind = mode == RMA_NOW ? STATS_GET : STATS_GET_NBI;
    status = UNLIKELY(symmetric_fast_paths_closed())
                 ? instrumented_copy(kind, pe, target, source, size)
                 : copy_if_mapped(kind, pe, target, source, size);
    if (status != PEAL_PENDING)
        return status;
    /* As an atomic, its record is half as long as a get's. */
    if (size == sizeof(uint64_t) && (uintptr_t)source % size == 0)
        return send_atomic(pe, (void *)source, PEAL_UINT64, &(struct word_update){PEAL_GET, 0, 0},
                           target, mode);

    struct zero_copy get = {.waits = mode == RMA_NOW, .pe = pe, .local = target, .size = size};
    size_t done = try_zero_copy(get, source), rest = size - done;
    struct completion completion = {.pending = 1},
                      *waited = mode == RMA_NOW && rest ? &completion : NULL;
    remote_get(remote_of(pe, (const char *)source + done), (char *)target + done, rest, waited);
    return waited ? remote_wait(pe, waited) : PEAL_OK;
}

static COLD peal_status sample_atomic(int pe, void *target, peal_type type, peal_op op,
                                      uint64_t operand, uint64_t second, void *old,
                                      enum rma_mode mode)
{
    polling_begin_fetch();
    peal_status status = rma_atomic_slow(pe, target, type, op, operand, second, old, mode);
    polling_end_fetch(pe, symmetric_locate(target), fetched(status, old, mode), word_size(type));
    return status;
}

peal_status rma_atomic_slow(int pe, void *target, peal_type type, peal_op op, uint64_t operand,
                            uint64_t second, void *old, enum rma_mode mode)
{
    if (UNLIKELY(symmetric_fetch_is_sampled()) && old)
        return sample_atomic(pe, target, type, op, operand, second, old, mode);
    peal_status status = check_word(pe, target, word_size(type));
    if (status != PEAL_OK)
        return status;
    struct word_update update = {op, operand, second};
    status = UNLIKELY(symmetric_fast_paths_closed())
                 ? instrumented_atomic(pe, target, type, &update, old, mode)
                 : apply_if_mapped(pe, target, type, &update, old);
    return status == PEAL_PENDING ? send_atomic(pe, target, type, &update, old, mode) : status;
}

peal_status rma_put_signal(int pe, void *target, const void *source, size_t size, uint64_t *signal,
                           peal_op op, uint64_t value, enum rma_mode mode)
{
    peal_status status = check_word(pe, signal, sizeof *signal);
    if (bounds_enabled() && status == PEAL_OK)
        status = symmetric_check(pe, signal, sizeof *signal);
    if (status == PEAL_OK)
        status = rma_put(pe, target, source, size, mode);
    if (status != PEAL_OK)
        return status;
    if (topology_is_local(pe))
        remote_complete_local("a put with a signal");
    else if (size >= ZERO_COPY_MIN)
        zero_copy_complete("a put with a signal", pe);
    return rma_atomic(pe, signal, PEAL_UINT64, op, value, 0, NULL, mode); /* with release order */
}

void rma_fence(void)
{
    sessions_drain();
    zero_copy_complete("a fence", EVERY_PE);
    remote_fence();
    /* Orders later stores, for a reader that acquires. rma_apply orders later loads. */
    atomic_thread_fence(memory_order_release);
    rma_fence_is_deferred = true;
}

void rma_quiet_pe(const char *routine, int pe)
{
    sessions_drain();
    remote_complete(routine, pe);
    zero_copy_complete(routine, pe);
    /* Our stores become visible before any later access. Pairs with the same on other PEs. */
    atomic_thread_fence(memory_order_seq_cst);
}

void rma_quiet(const char *routine)
{
    rma_quiet_pe(routine, EVERY_PE);
}
