/* Cray's extensions, from shmemx.h. */
#include <shmemx.h>

#include "api/shmem/amo.h"
#include "api/shmem/context_table.h"
#include "api/shmem/require.h"
#include "api/shmem/setup.h"
#include "api/shmem/signal.h"

int shmemx_init_thread(int requested)
{
    require_ok(__func__, setup_start(__func__, requested));
    return THREAD_LEVEL;
}

int shmemx_local_npes(void)
{
    require_job(__func__);
    return topology()->n_local;
}

void shmemx_thread_register(void)
{
    require_job(__func__);
}

void shmemx_thread_quiet(void)
{
    require_job(__func__);
    rma_quiet(__func__);
}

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

void shmemx_long_add_nb(long *dest, long value, int pe, void **handle)
{
    (void)handle;
    amo_post(__func__, &default_context.session, PEAL_ADD, sizeof *dest, dest, (uint64_t)value, pe);
}

void shmemx_long_fadd_nb(long *fetch, long *dest, long value, int pe, void **handle)
{
    (void)handle;
    amo_fetch(__func__, AMO_FETCH_NBI, PEAL_ADD, sizeof *dest, fetch, dest, (uint64_t)value, 0, pe);
}
