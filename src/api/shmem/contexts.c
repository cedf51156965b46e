/* OpenSHMEM: communication contexts and sessions. */
#include "api/shmem/contexts.h"

#include <unistd.h>

#include "api/shmem/require.h"
#include "api/shmem/routine.h"
#include "api/shmem/teams.h"
#include "rma/rma.h"

#define NOT_A_CONTEXT "%s: ctx %p is not a context, or was destroyed"

struct context default_context = {.team = SHMEM_TEAM_WORLD};
struct handles created_contexts;

void context_refuse(const char *routine, shmem_ctx_t ctx)
{
    require_job(routine);
    if (ctx == SHMEM_CTX_INVALID)
        log_fatal("%s: ctx is SHMEM_CTX_INVALID", routine);
    log_fatal(NOT_A_CONTEXT, routine, (void *)ctx);
}

void context_refuse_pe(const char *routine, const struct context *context, int pe)
{
    log_fatal("%s: PE out of range: pe %d is not in 0 to %d, the context's team", routine, pe,
              context->pes->size - 1);
}

void context_check_owner(const char *routine, const struct context *context)
{
    if (context->owner != gettid())
        log_fatal("%s: ctx %p is SHMEM_CTX_PRIVATE to thread %d, but thread %d uses it", routine,
                  handle_of(&context->record), context->owner, gettid());
}

static void destroy(struct context *context)
{
    session_release(&context->session);
    handles_remove(&created_contexts, &context->record);
}

void contexts_destroy_of(const char *routine, shmem_team_t team)
{
    bool any = false;
    handles_lock();
    for (size_t slot = 0; slot < created_contexts.count; slot++) {
        struct context *context = handles_at(&created_contexts, slot);
        if (context && context->team == team) {
            destroy(context);
            any = true;
        }
    }
    handles_unlock();
    if (any)
        rma_quiet(routine);
}

void contexts_forget(void)
{
    session_release(&default_context.session);
    for (size_t slot = 0; slot < created_contexts.count; slot++) {
        struct context *context = handles_at(&created_contexts, slot);
        if (context)
            destroy(context);
    }
    handles_clear(&created_contexts);
}

/* The options are promises that would save nothing here. */
static int create(const char *routine, shmem_team_t team, long options, shmem_ctx_t *ctx)
{
    const struct team *members = team_find(routine, team);
    require_pointer(routine, "ctx", ctx);
    *ctx = SHMEM_CTX_INVALID;
    if (!members)
        return PEAL_ERR_ARGUMENT;
    if (options & ~(SHMEM_CTX_SERIALIZED | SHMEM_CTX_PRIVATE | SHMEM_CTX_NOSTORE)) {
        log_line("%s: options %#lx has unknown bits", routine, (unsigned long)options);
        return PEAL_ERR_ARGUMENT;
    }
    handles_lock();
    struct context *context = handles_add(&created_contexts, sizeof *context);
    if (context) {
        context->team = team;
        context->owner = bounds_checked && (options & SHMEM_CTX_PRIVATE) ? gettid() : 0;
        context->pes = team == SHMEM_TEAM_WORLD ? NULL : &members->all;
        *ctx = handle_of(&context->record);
    }
    handles_unlock();
    if (!context)
        log_line("%s: this PE has %d contexts, which is the limit", routine, HANDLE_SLOTS);
    return context ? PEAL_OK : PEAL_ERR_MEMORY;
}

ROUTINE(int, shmem_ctx_create, long options, shmem_ctx_t *ctx)
{
    return create(CALLER, SHMEM_TEAM_WORLD, options, ctx);
}

ROUTINE(int, shmem_team_create_ctx, shmem_team_t team, long options, shmem_ctx_t *ctx)
{
    return create(CALLER, team, options, ctx);
}

ROUTINE(void, shmem_ctx_destroy, shmem_ctx_t ctx)
{
    if (ctx == SHMEM_CTX_INVALID)
        return;
    if (ctx == SHMEM_CTX_DEFAULT)
        log_fatal("%s: ctx is SHMEM_CTX_DEFAULT, which cannot be destroyed", CALLER);
    require_job(CALLER);
    rma_quiet(CALLER);
    handles_lock();
    struct context *context = context_find(ctx);
    if (context)
        destroy(context);
    handles_unlock();
    if (!context)
        context_refuse(CALLER, ctx);
}

ROUTINE(int, shmem_ctx_get_team, shmem_ctx_t ctx, shmem_team_t *team)
{
    require_job(CALLER);
    require_pointer(CALLER, "team", team);
    const struct context *context = context_find(ctx);
    if (!context && ctx != SHMEM_CTX_INVALID)
        context_refuse(CALLER, ctx);
    *team = context ? context->team : SHMEM_TEAM_INVALID;
    return context ? PEAL_OK : PEAL_ERR_ARGUMENT;
}

/* Options are hints, and no combination is an error. Nothing depends on total_ops. */
ROUTINE(void, shmem_ctx_session_start, shmem_ctx_t ctx, long options,
        const shmem_ctx_session_config_t *config, long config_mask)
{
    if (ctx == SHMEM_CTX_INVALID)
        return;
    require_job(CALLER);
    struct context *context = context_require(CALLER, ctx);
    if (config_mask)
        require_pointer(CALLER, "config", config);
    if (options & SHMEM_CTX_SESSION_BATCH) {
        handles_lock(); /* so that the job's end stops it */
        session_start(&context->session);
        handles_unlock();
    }
}

ROUTINE(void, shmem_ctx_session_stop, shmem_ctx_t ctx)
{
    if (ctx == SHMEM_CTX_INVALID)
        return;
    require_job(CALLER);
    session_stop(&context_require(CALLER, ctx)->session);
}
