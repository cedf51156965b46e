#include "core/rma.h"

#include "core/globals.h"

static peal_status check_copy(int pe, const void *remote, const void *local, size_t size)
{
    peal_status status = symmetric_check(pe, remote, size);
    return status == PEAL_OK && size && !local ? PEAL_ERR_ARGUMENT : status;
}

static peal_status check_word(int pe, const void *target, size_t size)
{
    peal_status status = symmetric_check(pe, target, size);
    return status == PEAL_OK && (uintptr_t)target % size ? PEAL_ERR_ALIGNMENT : status;
}

peal_status rma_put_far(int pe, void *target, const void *source, size_t size, enum rma_mode mode)
{
    (void)mode;
    peal_status status = check_copy(pe, target, source, size);
    return status != PEAL_OK || !size ? status : PEAL_ERR_ADDRESS;
}

peal_status rma_get_far(int pe, void *target, const void *source, size_t size, enum rma_mode mode)
{
    (void)mode;
    peal_status status = check_copy(pe, source, target, size);
    if (status == PEAL_ERR_ADDRESS && target && globals_constant(source, size)) {
        memcpy(target, source, size);
        return PEAL_OK;
    }
    return status != PEAL_OK || !size ? status : PEAL_ERR_ADDRESS;
}

peal_status rma_atomic_far(int pe, void *target, peal_type type, peal_op op, uint64_t operand,
                           uint64_t second, void *old, enum rma_mode mode)
{
    (void)op, (void)operand, (void)second, (void)old, (void)mode;
    peal_status status = check_word(pe, target, word_size(type));
    return status != PEAL_OK ? status : PEAL_ERR_ADDRESS;
}

peal_status rma_put_signal(int pe, void *target, const void *source, size_t size, uint64_t *signal,
                           peal_op op, uint64_t value, enum rma_mode mode)
{
    peal_status status = check_word(pe, signal, sizeof *signal);
    if (status == PEAL_OK)
        status = rma_put(pe, target, source, size, mode);
    if (status != PEAL_OK)
        return status;
    return rma_atomic(pe, signal, PEAL_UINT64, op, value, 0, NULL, mode); /* it releases */
}

void rma_fence(void)
{
    atomic_thread_fence(memory_order_release);
}

void rma_quiet(const char *routine)
{
    (void)routine;
    atomic_thread_fence(memory_order_seq_cst);
}

void rma_quiet_pe(const char *routine, int pe)
{
    (void)pe;
    rma_quiet(routine);
}
