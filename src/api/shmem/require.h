/* Argument checks. One that fails ends the job with "ROUTINE: cause"; `name` is the argument's.
 * The fast paths make none of these calls, but come here to explain a lower layer's status. */
#ifndef PEAL_API_SHMEM_REQUIRE_H
#define PEAL_API_SHMEM_REQUIRE_H

#include "base/log.h"
#include "job/job.h"
#include "memory/bounds.h"

_Noreturn COLD void refuse_without_job(const char *routine);

static inline void require_job(const char *routine)
{
    if (UNLIKELY(!job_running()))
        refuse_without_job(routine);
}

static inline void require_pointer(const char *routine, const char *name, const void *pointer)
{
    if (UNLIKELY(!pointer))
        log_fatal("%s: %s is NULL", routine, name);
}

/* A local buffer, which need not be symmetric. */
static inline void require_buffer(const char *routine, const char *name, const void *buffer,
                                  size_t size)
{
    if (size)
        require_pointer(routine, name, buffer);
    bounds_require(routine, name, buffer, size);
}

/* Returns the size in bytes. */
static inline size_t require_count(const char *routine, size_t nelems, size_t element_size)
{
    size_t size;
    if (UNLIKELY(__builtin_mul_overflow(nelems, element_size, &size)))
        log_fatal("%s: nelems %zu overflows, at %zu bytes each", routine, nelems, element_size);
    return size;
}

/* For `count` blocks of `block` elements, `stride` elements apart. Returns the stride in bytes. */
size_t require_stride(const char *routine, const char *name, ptrdiff_t stride, size_t block,
                      size_t count, size_t element_size);

/* Each of these includes the one before it. */
void require_pe(const char *routine, int pe);
void require_symmetric(const char *routine, const char *name, const void *address, size_t size,
                       int pe);
void require_word(const char *routine, const char *name, const void *address, size_t size, int pe);

/* For a status that no check above explains. */
static inline void require_ok(const char *routine, peal_status status)
{
    if (UNLIKELY(status != PEAL_OK))
        log_fatal("%s: %s", routine, peal_status_string(status));
}

#endif
