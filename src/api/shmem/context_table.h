/* The contexts that exist. All share one completion state, so a context is only a numbering of PEs
 * and a session. */
#ifndef PEAL_API_SHMEM_CONTEXT_TABLE_H
#define PEAL_API_SHMEM_CONTEXT_TABLE_H

#include <shmem.h>
#include <sys/types.h>

#include "base/handle_table.h"
#include "coll/team.h"
#include "rma/session.h"

struct context {
    shmem_ctx_t handle;
    shmem_team_t team;
    const struct group *pes; /* NULL for the job's own numbering */
    struct session session;
    pid_t owner; /* under PEAL_CHECK, the thread of a private one; otherwise 0 */
};

extern HIDDEN struct context default_context;
extern HIDDEN struct handle_table created_contexts;

_Noreturn COLD void context_refuse(const char *routine, shmem_ctx_t ctx);
_Noreturn COLD void context_refuse_pe(const char *routine, const struct context *context, int pe);

/* For a context with an owner. */
void context_check_owner(const char *routine, const struct context *context);

ALWAYS_INLINE struct context *context_find(shmem_ctx_t ctx)
{
    return ctx == SHMEM_CTX_DEFAULT ? &default_context
                                    : handle_table_find(&created_contexts, (uintptr_t)ctx);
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

/* Returns SHMEM_CTX_INVALID if the table is full. */
shmem_ctx_t context_create(shmem_team_t team, const struct group *pes, pid_t owner);

/* False if there is no such context. */
bool context_destroy(shmem_ctx_t ctx);

/* Destroys those made from a team. True if there were any. */
bool context_destroy_all_of(shmem_team_t team);

void context_start_session(struct context *context);

#endif
