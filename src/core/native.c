/* peal.h: the job, symmetric memory and one-sided access. */
#include <peal.h>

#include "core/heap.h"
#include "core/job.h"
#include "core/request.h"
#include "core/rma.h"

peal_status peal_init(void)
{
    return job_start();
}

peal_status peal_finalize(void)
{
    return job_stop(__func__);
}

int peal_my_pe(void)
{
    return job_running() ? hosts.pe : -1;
}

int peal_n_pes(void)
{
    return job_running() ? hosts.n_pes : -1;
}

peal_status peal_barrier(void)
{
    if (!job_allows_collective())
        return PEAL_ERR_STATE;
    job_barrier(__func__);
    return PEAL_OK;
}

peal_status peal_alloc(size_t size, void **memory)
{
    if (!memory)
        return PEAL_ERR_ARGUMENT;
    *memory = NULL;
    if (!job_allows_collective())
        return PEAL_ERR_STATE;
    return size ? heap_alloc(__func__, size, HEAP_ALIGNMENT, true, memory) : PEAL_OK;
}

peal_status peal_free(void *memory)
{
    if (!job_allows_collective())
        return PEAL_ERR_STATE;
    return memory ? heap_free(__func__, memory) : PEAL_OK;
}

peal_status peal_put(int pe, void *target, const void *source, size_t size)
{
    return rma_put(pe, target, source, size, RMA_NOW);
}

peal_status peal_get(int pe, void *target, const void *source, size_t size)
{
    return rma_get(pe, target, source, size, RMA_NOW);
}

peal_status peal_atomic(int pe, void *target, peal_type type, peal_op op, const void *operand,
                        void *old)
{
    struct word_update update;
    if (!word_update_read(&update, type, op, operand, old != NULL))
        return PEAL_ERR_ARGUMENT;
    return rma_atomic(pe, target, type, update.op, update.operand, update.second, old, RMA_NOW);
}

static peal_status flush(const char *routine, int pe)
{
    rma_quiet_pe(routine, pe);
    requests_run_callbacks();
    return remote_take_failure(pe);
}

peal_status peal_flush(int pe)
{
    peal_status status = symmetric_check(pe, NULL, 0);
    return status == PEAL_OK ? flush(__func__, pe) : status;
}

peal_status peal_flush_all(void)
{
    return job_running() ? flush(__func__, EVERY_PE) : PEAL_ERR_STATE;
}
