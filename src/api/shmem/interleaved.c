/* OpenSHMEM: strided and block-strided remote memory access. */
#include "api/shmem/require.h"
#include "api/shmem/routine.h"
#include "rma/strided.h"

static struct strided require_layout(const char *routine, ptrdiff_t dst, ptrdiff_t sst,
                                     size_t bsize, size_t nblocks, size_t element_size)
{
    if (nblocks == 0)
        return (struct strided){0};
    return (struct strided){require_count(routine, bsize, element_size), nblocks,
                            require_stride(routine, "dst", dst, bsize, nblocks, element_size),
                            require_stride(routine, "sst", sst, bsize, nblocks, element_size)};
}

static NOINLINE void put(void *dest, const void *source, ptrdiff_t dst, ptrdiff_t sst, size_t bsize,
                         size_t nblocks, int pe, size_t element_size, const char *routine)
{
    struct strided layout = require_layout(routine, dst, sst, bsize, nblocks, element_size);
    peal_status status = strided_put(pe, dest, source, &layout);
    if (status != PEAL_OK) {
        require_symmetric(routine, "dest", dest, strided_span(&layout, layout.target_stride), pe);
        require_buffer(routine, "source", source, strided_span(&layout, layout.source_stride));
        require_ok(routine, status);
    }
}

static NOINLINE void get(void *dest, const void *source, ptrdiff_t dst, ptrdiff_t sst, size_t bsize,
                         size_t nblocks, int pe, size_t element_size, const char *routine)
{
    struct strided layout = require_layout(routine, dst, sst, bsize, nblocks, element_size);
    peal_status status = strided_get(routine, pe, dest, source, &layout);
    if (status != PEAL_OK) {
        require_symmetric(routine, "source", source, strided_span(&layout, layout.source_stride),
                          pe);
        require_buffer(routine, "dest", dest, strided_span(&layout, layout.target_stride));
        require_ok(routine, status);
    }
}

#define ELEMENTS(T, name, transfer, bytes)                                                       \
    ON_CONTEXT(void, name,                                                                       \
               (T * dest, const T *source, ptrdiff_t dst, ptrdiff_t sst, size_t nelems, int pe), \
               transfer(dest, source, dst, sst, 1, nelems, pe, bytes, CALLER))
#define BLOCKS(T, name, transfer, bytes)                                               \
    ON_CONTEXT(void, name,                                                             \
               (T * dest, const T *source, ptrdiff_t dst, ptrdiff_t sst, size_t bsize, \
                size_t nblocks, int pe),                                               \
               transfer(dest, source, dst, sst, bsize, nblocks, pe, bytes, CALLER))

/* shmem_TYPENAME_iput, shmem_TYPENAME_iget, shmem_TYPENAME_ibput, shmem_TYPENAME_ibget */
#define TYPED(T, NAME)                       \
    ELEMENTS(T, NAME##_iput, put, sizeof(T)) \
    ELEMENTS(T, NAME##_iget, get, sizeof(T)) \
    BLOCKS(T, NAME##_ibput, put, sizeof(T))  \
    BLOCKS(T, NAME##_ibget, get, sizeof(T))
PEAL_SHMEM_RMA_TYPES(TYPED)

/* shmem_iputSIZE, shmem_igetSIZE, shmem_ibputSIZE, shmem_ibgetSIZE */
#define SIZED(bytes, SIZE)                 \
    ELEMENTS(void, iput##SIZE, put, bytes) \
    ELEMENTS(void, iget##SIZE, get, bytes) \
    BLOCKS(void, ibput##SIZE, put, bytes)  \
    BLOCKS(void, ibget##SIZE, get, bytes)
PEAL_SHMEM_STRIDED_SIZES(SIZED)
