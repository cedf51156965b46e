/* OpenSHMEM: set-up, exit and queries, and thread support. */
#include <shmemx.h>
#include <string.h>

#include "api/shmem/require.h"
#include "api/shmem/routine.h"
#include "memory/symmetric.h"

/* The library is always thread-safe, so this is provided whatever was requested. */
#define THREAD_LEVEL SHMEM_THREAD_MULTIPLE

static peal_status start_with_level(const char *routine, int requested)
{
    if (requested < SHMEM_THREAD_SINGLE || requested > SHMEM_THREAD_MULTIPLE) {
        log_line("%s: requested %d is not a SHMEM_THREAD_ level", routine, requested);
        return PEAL_ERR_ARGUMENT;
    }
    return job_start();
}

ROUTINE(void, shmem_init, void)
{
    require_ok(CALLER, job_start());
}

ROUTINE(int, shmem_init_thread, int requested, int *provided)
{
    require_pointer(CALLER, "provided", provided);
    peal_status status = start_with_level(CALLER, requested);
    if (status == PEAL_OK)
        *provided = THREAD_LEVEL;
    return status;
}

/* An extra call does nothing: programs finalize both in main and in an exit handler. */
ROUTINE(void, shmem_finalize, void)
{
    if (!job_has_run())
        refuse_without_job(CALLER);
    if (job_running())
        require_ok(CALLER, job_stop(CALLER));
}

ROUTINE(void, shmem_global_exit, int status)
{
    require_job(CALLER);
    job_exit("shmem_global_exit", status);
}

ROUTINE(void, shmem_query_initialized, int *initialized)
{
    require_pointer(CALLER, "initialized", initialized);
    *initialized = job_running();
}

ROUTINE(void, shmem_query_thread, int *provided)
{
    require_pointer(CALLER, "provided", provided);
    *provided = THREAD_LEVEL;
}

ROUTINE(int, shmem_my_pe, void)
{
    require_job(CALLER);
    return topology()->pe;
}

ROUTINE(int, shmem_n_pes, void)
{
    require_job(CALLER);
    return topology()->n_pes;
}

ROUTINE(int, shmem_pe_accessible, int pe)
{
    require_job(CALLER);
    return topology_has_pe(pe);
}

ROUTINE(int, shmem_addr_accessible, const void *addr, int pe)
{
    require_job(CALLER);
    return symmetric_check(pe, addr, 1) == PEAL_OK;
}

ROUTINE(void *, shmem_ptr, const void *dest, int pe)
{
    require_job(CALLER);
    return symmetric_map(pe, dest, 1);
}

ROUTINE(void, shmem_info_get_version, int *major, int *minor)
{
    require_pointer(CALLER, "major", major);
    require_pointer(CALLER, "minor", minor);
    *major = SHMEM_MAJOR_VERSION;
    *minor = SHMEM_MINOR_VERSION;
}

ROUTINE(void, shmem_info_get_name, char *name)
{
    require_pointer(CALLER, "name", name);
    memcpy(name, SHMEM_VENDOR_STRING, sizeof SHMEM_VENDOR_STRING);
}

/* It exists for a profiler to replace. */
ROUTINE(void, shmem_pcontrol, int level, ...)
{
    (void)level;
}

/* Deprecated names. */

/* Unlike shmem_init, repeated calls do not nest. The job's exit handler finalizes. */
ROUTINE(void, start_pes, int npes)
{
    (void)npes;
    if (!job_running())
        require_ok(CALLER, job_start());
}

ROUTINE(int, _my_pe, void)
{
    require_job(CALLER);
    return topology()->pe;
}

ROUTINE(int, _num_pes, void)
{
    require_job(CALLER);
    return topology()->n_pes;
}

/* Cray's extensions. */
int shmemx_init_thread(int requested)
{
    require_ok(__func__, start_with_level(__func__, requested));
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
