/* OpenSHMEM: memory management. An exhausted heap gives NULL, on every PE. */
#include "api/shmem/require.h"
#include "api/shmem/routine.h"
#include "job/heap.h"

/* Programs often use the NULL unchecked, so PE 0 explains the first failure. */
static COLD void explain_shortage(const char *routine, size_t size, size_t alignment)
{
    static bool explained;
    if (explained || topology()->pe != 0)
        return;
    explained = true;
    struct text cause = {0};
    heap_explain_shortage(&cause, alignment);
    log_line("warning: %s: out of memory for %s, so it returns NULL: %s", routine,
             text_amount(size).chars, cause.chars);
}

/* Returns whether there was room; any other failure ends the job. */
static bool succeeded(const char *routine, peal_status status, const void *ptr, size_t size,
                      size_t alignment)
{
    if (status == PEAL_ERR_ADDRESS) {
        struct text cause = {0};
        heap_explain_address(&cause, ptr);
        log_fatal("%s: ptr %p is not a live allocation of the symmetric heap: %s", routine, ptr,
                  cause.chars);
    }
    if (status == PEAL_ERR_MEMORY)
        explain_shortage(routine, size, alignment);
    return status == PEAL_OK;
}

static void *allocate(const char *routine, size_t size, size_t alignment, bool zeroed)
{
    require_job(routine);
    if (size == 0)
        return NULL;
    if (alignment == 0 || (alignment & (alignment - 1)))
        log_fatal("%s: alignment %zu is not a power of two", routine, alignment);
    void *memory = NULL;
    peal_status status = heap_alloc(routine, size, alignment, zeroed, &memory);
    return succeeded(routine, status, NULL, size, alignment) ? memory : NULL;
}

static void release(const char *routine, void *ptr)
{
    if (!ptr)
        return;
    require_job(routine);
    succeeded(routine, heap_free(routine, ptr), ptr, 0, 1);
}

static void *resize(const char *routine, void *ptr, size_t size)
{
    if (!ptr)
        return allocate(routine, size, HEAP_ALIGNMENT, false);
    if (size == 0) {
        release(routine, ptr);
        return NULL;
    }
    require_job(routine);
    peal_status status = heap_resize(routine, size, &ptr);
    return succeeded(routine, status, ptr, size, 1) ? ptr : NULL;
}

ROUTINE(void *, shmem_malloc, size_t size)
{
    return allocate(CALLER, size, HEAP_ALIGNMENT, false);
}

ROUTINE(void *, shmem_malloc_with_hints, size_t size, long hints)
{
    (void)hints; /* all of the heap serves atomics and signals equally well */
    return allocate(CALLER, size, HEAP_ALIGNMENT, false);
}

ROUTINE(void *, shmem_calloc, size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        total = SIZE_MAX; /* more than any heap holds, so NULL, as from calloc */
    return allocate(CALLER, total, HEAP_ALIGNMENT, true);
}

ROUTINE(void *, shmem_align, size_t alignment, size_t size)
{
    return allocate(CALLER, size, alignment, false);
}

ROUTINE(void *, shmem_realloc, void *ptr, size_t size)
{
    return resize(CALLER, ptr, size);
}

ROUTINE(void, shmem_free, void *ptr)
{
    release(CALLER, ptr);
}

/* Deprecated names. */

ROUTINE(void *, shmalloc, size_t size)
{
    return allocate(CALLER, size, HEAP_ALIGNMENT, false);
}

ROUTINE(void *, shmemalign, size_t alignment, size_t size)
{
    return allocate(CALLER, size, alignment, false);
}

ROUTINE(void *, shrealloc, void *ptr, size_t size)
{
    return resize(CALLER, ptr, size);
}

ROUTINE(void, shfree, void *ptr)
{
    release(CALLER, ptr);
}
