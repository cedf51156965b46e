#include "api/shmem/context_table.h"

#include <stdlib.h>
#include <unistd.h>

#include "api/shmem/require.h"

struct context default_context = {.team = SHMEM_TEAM_WORLD};
struct handle_table created_contexts;
static struct lock lock; /* for changes to the table */

void context_refuse(const char *routine, shmem_ctx_t ctx)
{
    require_job(routine);
    if (ctx == SHMEM_CTX_INVALID)
        log_fatal("%s: ctx is SHMEM_CTX_INVALID", routine);
    log_fatal("%s: ctx %p is not a context, or was destroyed", routine, (void *)ctx);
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
                  (void *)context->handle, context->owner, gettid());
}

static void release(void *context)
{
    session_release(&((struct context *)context)->session);
    free(context);
}

static void release_all(void)
{
    session_release(&default_context.session);
    handle_table_clear(&created_contexts, release);
}

shmem_ctx_t context_create(shmem_team_t team, const struct group *pes, pid_t owner)
{
    job_at_stop(release_all);
    struct context *context = must_realloc(NULL, sizeof *context);
    *context = (struct context){.team = team, .pes = pes, .owner = owner};
    lock_acquire(&lock);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a handle is never dereferenced
    shmem_ctx_t ctx = context->handle = (shmem_ctx_t)handle_table_add(&created_contexts, context);
    lock_release(&lock);
    if (ctx == SHMEM_CTX_INVALID)
        free(context);
    return ctx;
}

static void destroy(struct context *context)
{
    handle_table_remove(&created_contexts, (uintptr_t)context->handle);
    release(context);
}

bool context_destroy(shmem_ctx_t ctx)
{
    lock_acquire(&lock);
    struct context *context = handle_table_find(&created_contexts, (uintptr_t)ctx);
    bool exists = context != NULL;
    if (exists)
        destroy(context);
    lock_release(&lock);
    return exists;
}

bool context_destroy_all_of(shmem_team_t team)
{
    bool any = false;
    lock_acquire(&lock);
    for (size_t slot = 0; slot < created_contexts.end; slot++) {
        struct context *context = handle_table_at(&created_contexts, slot);
        if (context && context->team == team) {
            destroy(context);
            any = true;
        }
    }
    lock_release(&lock);
    return any;
}

void context_start_session(struct context *context)
{
    job_at_stop(release_all);
    session_start(&context->session);
}
