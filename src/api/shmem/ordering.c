/* OpenSHMEM: memory ordering. A fence or quiet on one context covers them all. */
#include <shmemx.h>

#include "api/shmem/require.h"
#include "api/shmem/routine.h"
#include "rma/rma.h"

/* False for SHMEM_CTX_INVALID, on which these routines do nothing. */
static bool acts_on(const char *routine, shmem_ctx_t ctx)
{
    if (ctx == SHMEM_CTX_INVALID)
        return false;
    require_job(routine);
    const struct context *context = context_require(routine, ctx);
    if (UNLIKELY(context->owner))
        context_check_owner(routine, context);
    return true;
}

static void quiet_pes(const char *routine, const struct context *context, const int *target_pes,
                      size_t npes)
{
    if (npes > 0)
        require_pointer(routine, "target_pes", target_pes);
    for (size_t i = 0; i < npes; i++) {
        int pe = context_pe(routine, context, target_pes[i]);
        require_pe(routine, pe);
        rma_quiet_pe(routine, pe);
    }
}

ROUTINE(void, shmem_fence, void)
{
    require_job(CALLER);
    rma_fence();
}

ROUTINE(void, shmem_ctx_fence, shmem_ctx_t ctx)
{
    if (acts_on(CALLER, ctx))
        rma_fence();
}

ROUTINE(void, shmem_quiet, void)
{
    require_job(CALLER);
    rma_quiet(CALLER);
}

ROUTINE(void, shmem_ctx_quiet, shmem_ctx_t ctx)
{
    if (acts_on(CALLER, ctx))
        rma_quiet(CALLER);
}

ROUTINE(void, shmem_pe_quiet, const int *target_pes, size_t npes)
{
    require_job(CALLER);
    quiet_pes(CALLER, &default_context, target_pes, npes);
}

ROUTINE(void, shmem_ctx_pe_quiet, shmem_ctx_t ctx, const int *target_pes, size_t npes)
{
    if (acts_on(CALLER, ctx))
        quiet_pes(CALLER, context_find(ctx), target_pes, npes);
}

/* Deprecated: cache management, which coherent caches do not need. */
NO_CONTEXT(void, clear_cache_inv, (void), )
NO_CONTEXT(void, set_cache_inv, (void), )
NO_CONTEXT(void, udcflush, (void), )
NO_CONTEXT(void, clear_cache_line_inv, (void *dest), (void)dest)
NO_CONTEXT(void, set_cache_line_inv, (void *dest), (void)dest)
NO_CONTEXT(void, udcflush_line, (void *dest), (void)dest)

/* Cray's extension. */
void shmemx_thread_quiet(void)
{
    require_job(__func__);
    rma_quiet(__func__);
}
