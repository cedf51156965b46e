/* OpenSHMEM: remote memory access.
 * A fast path ends in a tail call to a _slow function, and so needs no stack frame. For that, each
 * of those takes at most six arguments, in the order of the routine's own. */
#include "rma/rma.h"

#include "api/shmem/require.h"
#include "api/shmem/routine.h"

/* Fits one register. */
struct form {
    uint32_t element_size;
    enum rma_mode mode;
};
#define BLOCKING(element_size) ((struct form){element_size, RMA_NOW})
#define NBI(element_size) ((struct form){element_size, RMA_AT_QUIET})

static NOINLINE void put_slow(void *dest, const void *source, size_t nelems, int pe,
                              struct form form, const char *routine)
{
    size_t size = require_count(routine, nelems, form.element_size);
    peal_status status = rma_put_slow(pe, dest, source, size, form.mode);
    if (status != PEAL_OK) {
        require_symmetric(routine, "dest", dest, size, pe);
        require_buffer(routine, "source", source, size);
        require_ok(routine, status);
    }
}

static NOINLINE void get_slow(void *dest, const void *source, size_t nelems, int pe,
                              struct form form, const char *routine)
{
    size_t size = require_count(routine, nelems, form.element_size);
    peal_status status = rma_get_slow(pe, dest, source, size, form.mode);
    if (status != PEAL_OK) {
        require_symmetric(routine, "source", source, size, pe);
        require_buffer(routine, "dest", dest, size);
        require_ok(routine, status);
    }
}

/* An overflow gives a size that no segment holds. */
ALWAYS_INLINE size_t size_of(size_t nelems, struct form form)
{
    size_t size;
    return __builtin_mul_overflow(nelems, form.element_size, &size) ? SIZE_MAX : size;
}

static NOINLINE void put(void *dest, const void *source, size_t nelems, int pe, struct form form,
                         const char *routine)
{
    size_t size = size_of(nelems, form);
    void *mapped = symmetric_map_fast(pe, dest, size);
    if (LIKELY(mapped && source))
        word_copy_in(mapped, source, size);
    else
        put_slow(dest, source, nelems, pe, form, routine);
}

static NOINLINE void get(void *dest, const void *source, size_t nelems, int pe, struct form form,
                         const char *routine)
{
    size_t size = size_of(nelems, form);
    const void *mapped = symmetric_map_fast_to_fetch(pe, source, size);
    if (LIKELY(mapped && dest))
        word_copy_out(dest, mapped, size);
    else
        get_slow(dest, source, nelems, pe, form, routine);
}

static NOINLINE void put_bits_slow(void *dest, uint64_t bits, int pe, uint32_t size,
                                   const char *routine)
{
    put_slow(dest, &bits, 1, pe, BLOCKING(size), routine);
}

static NOINLINE uint64_t get_bits_slow(const void *source, int pe, uint32_t size,
                                       const char *routine)
{
    uint64_t bits = 0;
    get_slow(&bits, source, 1, pe, BLOCKING(size), routine);
    return bits;
}

ALWAYS_INLINE bool is_word(const void *address, uint32_t size)
{
    return (size == sizeof(uint32_t) || size == sizeof(uint64_t)) && (uintptr_t)address % size == 0;
}

ALWAYS_INLINE void put_value(struct session *session, void *dest, const void *value, int pe,
                             uint32_t size, const char *routine)
{
    uint64_t bits = 0;
    void *mapped = symmetric_map_fast(pe, dest, size);
    if (UNLIKELY(mapped && session_is_open(session) && is_word(dest, size)))
        session_post(session, mapped, word_load(value, size), unsigned_type(size), PEAL_PUT);
    else if (LIKELY(mapped))
        word_copy_in(mapped, value, size);
    else if (size <= sizeof bits) /* without size_min, GCC warns of long double at -O0 */
        put_bits_slow(dest, *(uint64_t *)memcpy(&bits, value, size_min(size, 8)), pe, size,
                      routine);
    else
        put_slow(dest, value, 1, pe, BLOCKING(size), routine);
}

/* Returns `value`, filled. */
ALWAYS_INLINE void *get_value(void *value, const void *source, int pe, uint32_t size,
                              const char *routine)
{
    const void *mapped = symmetric_map_fast_to_fetch(pe, source, size);
    if (LIKELY(mapped))
        word_copy_out(value, mapped, size);
    else if (size <= sizeof(uint64_t))
        memcpy(value, &(uint64_t){get_bits_slow(source, pe, size, routine)}, size_min(size, 8));
    else
        get_slow(value, source, 1, pe, BLOCKING(size), routine);
    return value;
}

#define TRANSFER(T, name, transfer, form)                                      \
    ON_CONTEXT(void, name, (T * dest, const T *source, size_t nelems, int pe), \
               transfer(dest, source, nelems, pe, form, CALLER))
#define TRANSFERS(T, bytes, put_name, get_name)  \
    TRANSFER(T, put_name, put, BLOCKING(bytes))  \
    TRANSFER(T, put_name##_nbi, put, NBI(bytes)) \
    TRANSFER(T, get_name, get, BLOCKING(bytes))  \
    TRANSFER(T, get_name##_nbi, get, NBI(bytes))

/* shmem_TYPENAME_put, shmem_TYPENAME_put_nbi, shmem_TYPENAME_get, shmem_TYPENAME_get_nbi,
 * shmem_TYPENAME_p, shmem_TYPENAME_g */
#define TYPED(T, NAME)                                                            \
    TRANSFERS(T, sizeof(T), NAME##_put, NAME##_get)                               \
    ON_CONTEXT(void, NAME##_p, (T * dest, T value, int pe),                       \
               put_value(&context->session, dest, &value, pe, sizeof(T), CALLER)) \
    ON_CONTEXT(T, NAME##_g, (const T *source, int pe),                            \
               return *(T *)get_value(&(T){0}, source, pe, sizeof(T), CALLER))
PEAL_SHMEM_RMA_TYPES(TYPED)

/* shmem_putSIZE, shmem_putSIZE_nbi, shmem_putmem, shmem_putmem_nbi,
 * shmem_getSIZE, shmem_getSIZE_nbi, shmem_getmem, shmem_getmem_nbi */
#define SIZED(bytes, SIZE) TRANSFERS(void, bytes, put##SIZE, get##SIZE)
PEAL_SHMEM_SIZES(SIZED)
