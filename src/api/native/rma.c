/* peal.h: the job, symmetric memory and one-sided access. */
#include <peal.h>

#include "aggregate/termination.h"
#include "job/heap.h"
#include "job/job.h"
#include "memory/bounds.h"
#include "rma/remote.h"
#include "rma/rma.h"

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
    return job_running() ? topology()->pe : -1;
}

int peal_n_pes(void)
{
    return job_running() ? topology()->n_pes : -1;
}

peal_status peal_barrier(void)
{
    if (!job_allows_collective())
        return PEAL_ERR_STATE;
    peal_status status = contexts_complete_and_report(__func__);
    job_barrier(__func__);
    return status;
}

peal_status peal_alloc(size_t size, void **memory)
{
    if (!memory)
        return PEAL_ERR_ARGUMENT;
    *memory = NULL;
    if (!job_allows_collective())
        return PEAL_ERR_STATE;
    return size ? heap_alloc(__func__, size, 1, true, memory) : PEAL_OK;
}

peal_status peal_free(void *memory)
{
    if (!job_allows_collective())
        return PEAL_ERR_STATE;
    return memory ? heap_free(__func__, memory) : PEAL_OK;
}

/* Only PEAL_CHECK gives PEAL_ERR_RANGE, and its findings end the job. */
static peal_status check_bounds(const char *routine, peal_status status, const void *target,
                                const void *source, size_t size)
{
    if (status == PEAL_ERR_RANGE) {
        bounds_require(routine, "target", target, size);
        bounds_require(routine, "source", source, size);
    }
    return status;
}

static NOINLINE peal_status put_slow(int pe, void *target, const void *source, size_t size)
{
    return check_bounds("peal_put", rma_put_slow(pe, target, source, size, RMA_NOW), target, source,
                        size);
}

static NOINLINE peal_status get_slow(int pe, void *target, const void *source, size_t size)
{
    return check_bounds("peal_get", rma_get_slow(pe, target, source, size, RMA_NOW), target, source,
                        size);
}

peal_status peal_put(int pe, void *target, const void *source, size_t size)
{
    void *mapped = symmetric_map_fast(pe, target, size);
    if (UNLIKELY(!mapped || !source))
        return put_slow(pe, target, source, size);
    word_copy_in(mapped, source, size);
    return PEAL_OK;
}

peal_status peal_get(int pe, void *target, const void *source, size_t size)
{
    const void *mapped = symmetric_map_fast_to_fetch(pe, source, size);
    if (UNLIKELY(!mapped || !target))
        return get_slow(pe, target, source, size);
    word_copy_out(target, mapped, size);
    return PEAL_OK;
}

peal_status peal_atomic(int pe, void *target, peal_type type, peal_op op, const void *operand,
                        void *old)
{
    struct word_update update;
    if (!word_update_read(&update, type, op, operand, old != NULL))
        return PEAL_ERR_ARGUMENT;
    peal_status status =
        rma_atomic(pe, target, type, update.op, update.operand, update.second, old, RMA_NOW);
    if (UNLIKELY(status == PEAL_ERR_RANGE))
        bounds_require("peal_atomic", "target", target, word_size(type));
    return status;
}

static peal_status flush(const char *routine, int pe)
{
    rma_quiet_pe(routine, pe);
    completion_run_callbacks();
    return remote_take_failure(pe) < 0 ? PEAL_OK : PEAL_ERR_HANDLE;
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
