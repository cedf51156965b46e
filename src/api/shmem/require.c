#include "api/shmem/require.h"

#include "memory/symmetric.h"

void refuse_without_job(const char *routine)
{
    log_fatal("%s: not initialized: called %s", routine,
              job_has_run() ? "after shmem_finalize" : "before shmem_init");
}

size_t require_stride(const char *routine, const char *name, ptrdiff_t stride, size_t block,
                      size_t count, size_t element_size)
{
    if (count <= 1 || block == 0) /* the stride is never taken */
        return require_count(routine, block, element_size);
    if (stride < 1 || (size_t)stride < block)
        log_fatal("%s: stride %s %td is less than %zu", routine, name, stride, block);
    ptrdiff_t bytes, span;
    if (__builtin_mul_overflow(stride, element_size, &bytes) ||
        __builtin_mul_overflow(bytes, count, &span))
        log_fatal("%s: count overflows: %zu strides of %s %td", routine, count, name, stride);
    return (size_t)bytes;
}

void require_pe(const char *routine, int pe)
{
    require_job(routine);
    if (!topology_has_pe(pe))
        log_fatal("%s: PE out of range: pe %d is not in 0 to %d", routine, pe,
                  topology()->n_pes - 1);
}

void require_symmetric(const char *routine, const char *name, const void *address, size_t size,
                       int pe)
{
    require_pe(routine, pe);
    peal_status status = symmetric_check(pe, address, size);
    if (status == PEAL_OK)
        return;
    require_pointer(routine, name, address);
    if (status == PEAL_ERR_RANGE)
        bounds_require(routine, name, address, size);
    if (status == PEAL_ERR_OVERFLOW)
        log_fatal("%s: count overflows: %zu bytes at %s %p", routine, size, name, address);
    if (symmetric_check(pe, address, 1) != PEAL_ERR_ADDRESS)
        log_fatal("%s: %s %p is not symmetric for all of %zu bytes", routine, name, address, size);
    log_fatal("%s: %s %p is not symmetric", routine, name, address);
}

void require_word(const char *routine, const char *name, const void *address, size_t size, int pe)
{
    require_symmetric(routine, name, address, size, pe);
    if ((uintptr_t)address & (size - 1))
        log_fatal("%s: %s %p is not aligned to %zu bytes", routine, name, address, size);
}
