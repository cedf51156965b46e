/* OpenSHMEM: communication contexts and sessions. */
#include <unistd.h>

#include "api/shmem/require.h"
#include "api/shmem/routine.h"
#include "api/shmem/teams.h"
#include "rma/rma.h"

/* The options are promises by the program. None would make anything faster here. */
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
    *ctx = context_create(team, team == SHMEM_TEAM_WORLD ? NULL : &members->all,
                          bounds_enabled() && (options & SHMEM_CTX_PRIVATE) ? gettid() : 0);
    if (*ctx != SHMEM_CTX_INVALID)
        return PEAL_OK;
    log_line("%s: this PE has %d contexts, which is the limit", routine, HANDLE_SLOTS);
    return PEAL_ERR_MEMORY;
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
    if (!context_destroy(ctx))
        context_refuse(CALLER, ctx);
}

ROUTINE(int, shmem_ctx_get_team, shmem_ctx_t ctx, shmem_team_t *team)
{
    require_job(CALLER);
    require_pointer(CALLER, "team", team);
    *team = ctx == SHMEM_CTX_INVALID ? SHMEM_TEAM_INVALID : context_require(CALLER, ctx)->team;
    return ctx == SHMEM_CTX_INVALID ? PEAL_ERR_ARGUMENT : PEAL_OK;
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
    if (options & SHMEM_CTX_SESSION_BATCH)
        context_start_session(context);
}

ROUTINE(void, shmem_ctx_session_stop, shmem_ctx_t ctx)
{
    if (ctx == SHMEM_CTX_INVALID)
        return;
    require_job(CALLER);
    session_stop(&context_require(CALLER, ctx)->session);
}
