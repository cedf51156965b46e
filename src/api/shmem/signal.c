/* OpenSHMEM: signaling operations. */
#include <shmemx.h>

#include "api/shmem/require.h"
#include "api/shmem/routine.h"
#include "progress/polling.h"
#include "rma/rma.h"

static NOINLINE void signal_put(void *dest, const void *source, size_t nelems, uint64_t *sig_addr,
                                uint64_t signal, int sig_op, int pe, size_t element_size,
                                enum rma_mode mode, const char *routine)
{
    size_t size = require_count(routine, nelems, element_size);
    if (sig_op != SHMEM_SIGNAL_SET && sig_op != SHMEM_SIGNAL_ADD)
        log_fatal("%s: sig_op %d is not SHMEM_SIGNAL_SET or SHMEM_SIGNAL_ADD", routine, sig_op);
    peal_op op = sig_op == SHMEM_SIGNAL_SET ? PEAL_PUT : PEAL_ADD;
    sessions_drain();
    peal_status status = rma_put_signal(pe, dest, source, size, sig_addr, op, signal, mode);
    if (UNLIKELY(status != PEAL_OK)) {
        require_symmetric(routine, "dest", dest, size, pe);
        require_word(routine, "sig_addr", sig_addr, sizeof *sig_addr, pe);
        require_buffer(routine, "source", source, size);
        require_ok(routine, status);
    }
}

#define SIGNALING(T, name, element_size, mode)                                                    \
    ON_CONTEXT(void, name,                                                                        \
               (T * dest, const T *source, size_t nelems, uint64_t *sig_addr, uint64_t signal,    \
                int sig_op, int pe),                                                              \
               signal_put(dest, source, nelems, sig_addr, signal, sig_op, pe, element_size, mode, \
                          CALLER))

/* shmem_TYPENAME_put_signal, shmem_TYPENAME_put_signal_nbi */
#define PUT_SIGNAL(T, NAME)                             \
    SIGNALING(T, NAME##_put_signal, sizeof(T), RMA_NOW) \
    SIGNALING(T, NAME##_put_signal_nbi, sizeof(T), RMA_AT_QUIET)
PEAL_SHMEM_RMA_TYPES(PUT_SIGNAL)

/* shmem_putSIZE_signal, shmem_putSIZE_signal_nbi, shmem_putmem_signal, shmem_putmem_signal_nbi */
#define PUT_SIGNAL_SIZED(bytes, SIZE)                   \
    SIGNALING(void, put##SIZE##_signal, bytes, RMA_NOW) \
    SIGNALING(void, put##SIZE##_signal_nbi, bytes, RMA_AT_QUIET)
PEAL_SHMEM_SIZES(PUT_SIGNAL_SIZED)

/* A session never delays a signal, since another PE is waiting for it. */
static NOINLINE void update(const char *routine, peal_op op, uint64_t *sig_addr, uint64_t signal,
                            int pe)
{
    peal_status status = rma_atomic(pe, sig_addr, PEAL_UINT64, op, signal, 0, NULL, RMA_AT_QUIET);
    if (UNLIKELY(status != PEAL_OK)) {
        require_word(routine, "sig_addr", sig_addr, sizeof *sig_addr, pe);
        require_ok(routine, status);
    }
}

/* shmem_signal_add, shmem_signal_set */
ON_CONTEXT(void, signal_add, (uint64_t * sig_addr, uint64_t signal, int pe),
           update(CALLER, PEAL_ADD, sig_addr, signal, pe))
ON_CONTEXT(void, signal_set, (uint64_t * sig_addr, uint64_t signal, int pe),
           update(CALLER, PEAL_PUT, sig_addr, signal, pe))

ROUTINE(uint64_t, shmem_signal_fetch, const uint64_t *sig_addr)
{
    require_word(CALLER, "sig_addr", sig_addr, sizeof *sig_addr, topology()->pe);
    bool sampled = polling_in(CALLER); /* programs call this in a loop */
    uint64_t value = rma_apply((uint64_t *)sig_addr, PEAL_UINT64, PEAL_GET, 0, 0);
    if (UNLIKELY(sampled))
        polling_note_read(sig_addr, value);
    return value;
}

/* Cray's extensions. */
void shmemx_put64_signal(void *dest, const void *source, size_t nelems, uint64_t *sig_addr,
                         uint64_t signal, int pe)
{
    signal_put(dest, source, nelems, sig_addr, signal, SHMEM_SIGNAL_SET, pe, sizeof(uint64_t),
               RMA_NOW, __func__);
}

void shmemx_putmem_signal(void *dest, const void *source, size_t nelems, uint64_t *sig_addr,
                          uint64_t signal, int pe)
{
    signal_put(dest, source, nelems, sig_addr, signal, SHMEM_SIGNAL_SET, pe, 1, RMA_NOW, __func__);
}

void shmemx_put64_signal_nb(void *dest, const void *source, size_t nelems, uint64_t *sig_addr,
                            uint64_t signal, int pe, void **handle)
{
    (void)handle;
    signal_put(dest, source, nelems, sig_addr, signal, SHMEM_SIGNAL_SET, pe, sizeof(uint64_t),
               RMA_AT_QUIET, __func__);
}
