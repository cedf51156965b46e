/* A tool that replaces routines sees the program's calls to them, and none of the library's. */
#include <pshmem.h>

#include "harness/job.h"

static int intercepted;

#define INTERCEPT(name, parameters, arguments) \
    void name parameters                       \
    {                                          \
        intercepted++;                         \
        p##name arguments;                     \
    }
/* clang-format off */
INTERCEPT(shmem_init, (void), ())
INTERCEPT(shmem_finalize, (void), ())
INTERCEPT(shmem_barrier_all, (void), ())
INTERCEPT(shmem_sync_all, (void), ())
INTERCEPT(shmem_quiet, (void), ())
INTERCEPT(shmem_fence, (void), ())
INTERCEPT(shmem_free, (void *ptr), (ptr))
INTERCEPT(shmem_ctx_quiet, (shmem_ctx_t ctx), (ctx))
INTERCEPT(shmem_ctx_destroy, (shmem_ctx_t ctx), (ctx))
INTERCEPT(shmem_long_p, (long *dest, long value, int pe), (dest, value, pe))
INTERCEPT(shmem_putmem, (void *dest, const void *source, size_t nelems, int pe),
          (dest, source, nelems, pe))
INTERCEPT(shmem_ctx_long_atomic_add, (shmem_ctx_t ctx, long *dest, long value, int pe),
          (ctx, dest, value, pe))
/* clang-format on */

int shmem_my_pe(void)
{
    intercepted++;
    return pshmem_my_pe();
}

int shmem_team_sync(shmem_team_t team)
{
    intercepted++;
    return pshmem_team_sync(team);
}

void shmem_pcontrol(int level, ...)
{
    intercepted++;
    pshmem_pcontrol(level);
}

#define SEEN(call) (intercepted = 0, (void)call, CHECK_EQUAL(intercepted, 1))
#define UNSEEN(call) (intercepted = 0, (void)call, CHECK_EQUAL(intercepted, 0))

int main(void)
{
    static long lock, sum;
    shmem_team_t team;
    shmem_ctx_t ctx;
    long *words;
    SEEN(shmem_init());
    note_job();
    int next = pe_after(me, 1);
    SEEN(shmem_pcontrol(2, "flush"));
    SEEN(CHECK_EQUAL(shmem_my_pe(), me));
    UNSEEN(CHECK_EQUAL(_my_pe(), me));
    UNSEEN((words = shmem_calloc(2, sizeof *words)));
    UNSEEN(shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, n_pes, NULL, 0, &team));
    UNSEEN(shmem_team_create_ctx(team, 0, &ctx));
    SEEN(shmem_p(&words[0], 5, next));
    SEEN(shmem_atomic_add(ctx, &words[1], 2, next));
    UNSEEN(pshmem_ctx_long_atomic_add(ctx, &words[1], 1, next));
    SEEN(shmem_ctx_quiet(ctx));
    SEEN(shmem_barrier_all());
    UNSEEN(shmem_long_sum_reduce(team, &sum, &words[1], 1));
    CHECK(words[0] == 5 && sum == 3 * n_pes);
    SEEN(shmem_sync(team));
    UNSEEN(shmem_long_put(&words[0], &sum, 1, next));
    UNSEEN(shmem_set_lock(&lock));
    UNSEEN(shmem_clear_lock(&lock));
    UNSEEN(shmem_team_destroy(team));
    UNSEEN(shfree(words));
    SEEN(shmem_finalize());
    return 0;
}
