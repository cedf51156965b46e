/* Contexts. All share the core's completion state, so one is a numbering of PEs and a session. */
#ifndef PEAL_API_SHMEM_CONTEXTS_H
#define PEAL_API_SHMEM_CONTEXTS_H

#include <shmem.h>
#include <sys/types.h>

#include "api/shmem/handles.h"
#include "coll/team.h"
#include "rma/session.h"

struct context {
    struct record record;
    shmem_team_t team;
    const struct group *pes; /* NULL for the job's own numbering */
    struct session session;
    pid_t owner; /* under PEAL_CHECK, the thread of a private one; otherwise 0 */
};

extern HIDDEN struct context default_context;
extern HIDDEN struct handles created_contexts;

_Noreturn COLD void context_refuse(const char *routine, shmem_ctx_t ctx);
_Noreturn COLD void context_refuse_pe(const char *routine, const struct context *context, int pe);

/* For a context with an owner. */
void context_check_owner(const char *routine, const struct context *context);

ALWAYS_INLINE struct context *context_find(shmem_ctx_t ctx)
{
    return ctx == SHMEM_CTX_DEFAULT ? &default_context : handles_find(&created_contexts, ctx);
}

ALWAYS_INLINE struct context *context_require(const char *routine, shmem_ctx_t ctx)
{
    struct context *context = context_find(ctx);
    if (UNLIKELY(!context))
        context_refuse(routine, ctx);
    return context;
}

/* The job's number for a PE of the context's team. */
ALWAYS_INLINE int context_pe(const char *routine, const struct context *context, int pe)
{
    if (LIKELY(!context->pes))
        return pe;
    if (UNLIKELY((unsigned)pe >= (unsigned)context->pes->size))
        context_refuse_pe(routine, context, pe);
    return group_pe(context->pes, pe);
}

/* Completes and destroys those made from a team. */
void contexts_destroy_of(const char *routine, shmem_team_t team);

void contexts_forget(void);

#endif
