/* Calls that must end the job, for jobs.sh.
 *   shmem-mistakes        lists the cases, each with a pattern for its message
 *   shmem-mistakes CASE   makes the calls, in which the last PE is the odd one */
#include "suites.h"

#include <stdio.h>
#include <string.h>

#define WORLD SHMEM_TEAM_WORLD
#define DIFFERENT "PE [0-9]+ makes a different collective call"

static long dest[8192], source[8192], psync[SHMEM_SYNC_SIZE], lock;
static bool odd;

static shmem_ctx_t destroyed_context(void)
{
    shmem_ctx_t ctx = new_context(WORLD, 0);
    shmem_ctx_destroy(ctx);
    return ctx;
}

/* X(case, pattern, call) */
#define MISTAKES(X)                                                                           \
    X(barrier_or_sum, DIFFERENT,                                                              \
      odd ? shmem_team_sync(WORLD) : shmem_long_sum_reduce(WORLD, dest, source, 1))           \
    X(barrier_or_finalize, DIFFERENT, odd ? shmem_barrier_all() : shmem_finalize())           \
    X(barrier_or_malloc, DIFFERENT, odd ? (void)shmem_malloc(8) : shmem_barrier_all())        \
    X(operation, DIFFERENT,                                                                   \
      (odd ? shmem_long_max_reduce : shmem_long_sum_reduce)(WORLD, dest, source, 1))          \
    X(type, DIFFERENT,                                                                        \
      odd ? shmem_double_sum_reduce(WORLD, (void *)dest, (void *)source, 1)                   \
          : shmem_long_sum_reduce(WORLD, dest, source, 1))                                    \
    X(count, DIFFERENT, shmem_long_sum_reduce(WORLD, dest, source, odd ? 8000 : 1))           \
    X(no_count, DIFFERENT, shmem_long_fcollect(WORLD, dest, source, !odd))                    \
    X(scan, DIFFERENT,                                                                        \
      (odd ? shmem_long_sum_inscan : shmem_long_sum_exscan)(WORLD, dest, source, 1))          \
    X(block_size, DIFFERENT, shmem_long_alltoall(WORLD, dest, source, 1 + odd))               \
    X(all_are_roots, DIFFERENT, shmem_long_broadcast(WORLD, dest, source, 1, me))             \
    X(none_is_root, DIFFERENT, shmem_long_broadcast(WORLD, dest, source, 1, pe_after(me, 1))) \
    X(set_count, DIFFERENT, shmem_fcollect64(dest, source, 1 + odd, 0, 0, n_pes, psync))      \
    X(triplet, "shmem_team_split_strided: .*different", split(WORLD, odd, 1, 1))              \
    X(root, "shmem_long_broadcast: .*PE_root",                                                \
      shmem_long_broadcast(WORLD, dest, source, 1, n_pes))                                    \
    X(set_range, "shmem_barrier: .*active set", shmem_barrier(0, 1, n_pes, psync))            \
    X(outside_set, "shmem_barrier: .*not in the active set", shmem_barrier(0, 0, 1, psync))   \
    X(overflow, "shmem_long_fcollect: .*overflow",                                            \
      shmem_long_fcollect(WORLD, dest, source, SIZE_MAX / 8))                                 \
    X(stride, "shmem_long_iput: .*stride", shmem_long_iput(dest, source, -1, 1, 2, 0))        \
    X(stride_range, "shmem_long_iget: .*symmetric",                                           \
      shmem_long_iget(dest, source, 1, (ptrdiff_t)1 << 40, 2, 0))                             \
    X(team_pe, "shmem_ctx_long_p: .*PE out of range",                                         \
      shmem_ctx_long_p(new_context(SHMEM_TEAM_SHARED, 0), dest, 1,                            \
                       shmem_team_n_pes(SHMEM_TEAM_SHARED)))                                  \
    X(old_context, "shmem_ctx_long_p: .*destroyed",                                           \
      shmem_ctx_long_p(destroyed_context(), dest, 1, 0))                                      \
    X(world, "shmem_team_destroy: .*predefined", shmem_team_destroy(WORLD))                   \
    X(unheld_lock, "shmem_clear_lock: .*not held", shmem_clear_lock(&lock))                   \
    X(comparison, "shmem_long_test_any: .*cmp", shmem_long_test_any(dest, 2, NULL, 99, 0))

#define DEFINE_MISTAKE(name, pattern, call) \
    static void commit_##name(void)         \
    {                                       \
        (void)(call);                       \
    }
MISTAKES(DEFINE_MISTAKE)

#define MISTAKE_ROW(name, pattern, call) {#name, pattern, commit_##name},
static const struct {
    const char *name, *pattern;
    void (*commit)(void);
} mistakes[] = {MISTAKES(MISTAKE_ROW)};

int main(int argc, char **argv)
{
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        if (argc < 2) {
            printf("%s %s\n", mistakes[i].name, mistakes[i].pattern);
        } else if (strcmp(argv[1], mistakes[i].name) == 0) {
            shmem_init();
            note_job();
            odd = me == n_pes - 1;
            mistakes[i].commit();
            shmem_finalize();
        }
    }
    return 0;
}
