/* Every kind of blocking collective call over the whole job, each as a function that makes one. */
#include "suites.h"

#include <shmem.h>

#pragma GCC diagnostic ignored "-Wdeprecated-declarations" /* active sets */

#define WORLD SHMEM_TEAM_WORLD
#define MAX_LEFT 256

static long source[2 * MAX_PES], dest[2 * MAX_PES], work[SHMEM_REDUCE_MIN_WRKDATA_SIZE + 1];
static long syncs[2][SHMEM_SYNC_SIZE];
static shmem_team_t duplicate, teams[MAX_LEFT];
static void *blocks[MAX_LEFT], *doomed[MAX_LEFT / 8], *resized;
static size_t n_teams, n_blocks, n_doomed;

static long *next_sync(void)
{
    static unsigned turn;
    return syncs[turn++ % 2];
}

static void keep_block(void *block)
{
    CHECK(block && n_blocks < MAX_LEFT);
    blocks[n_blocks++] = block;
}

static void native_barrier(void)
{
    CHECK_OK(peal_barrier());
}

static void team_sync(void)
{
    shmem_team_sync(WORLD);
}

static void reduction(void)
{
    shmem_long_sum_reduce(WORLD, dest, source, 1);
}

static void empty_reduction(void)
{
    shmem_long_max_reduce(WORLD, dest, source, 0);
}

static void scan(void)
{
    shmem_long_sum_inscan(WORLD, dest, source, 1);
}

static void broadcast(void)
{
    shmem_long_broadcast(WORLD, dest, source, 1, 0);
}

static void collect(void)
{
    shmem_long_collect(WORLD, dest, source, me % 2);
}

static void fixed_collect(void)
{
    shmem_long_fcollect(WORLD, dest, source, 1);
}

static void alltoall(void)
{
    shmem_long_alltoall(WORLD, dest, source, 1);
}

static void strided_alltoall(void)
{
    shmem_long_alltoalls(WORLD, dest, source, 2, 2, 1);
}

static void strided_split(void)
{
    CHECK(n_teams < MAX_LEFT);
    CHECK_EQUAL(shmem_team_split_strided(WORLD, 0, 1, 1, NULL, 0, &teams[n_teams++]), 0);
}

static void grid_split(void)
{
    CHECK(n_teams + 1 < MAX_LEFT);
    shmem_team_t *pair = &teams[n_teams];
    n_teams += 2;
    CHECK_EQUAL(shmem_team_split_2d(WORLD, 1, NULL, 0, &pair[0], NULL, 0, &pair[1]), 0);
}

static void native_alloc(void)
{
    keep_block(symmetric(64));
}

static void plain_alloc(void)
{
    keep_block(shmem_malloc(64));
}

static void aligned_allocation(void)
{
    keep_block(shmem_align(256, 64));
}

static void reallocation(void)
{
    static size_t turn;
    CHECK((resized = shmem_realloc(resized, turn++ % 2 ? 64 : 4096)));
}

static void freeing(void)
{
    CHECK(n_doomed > 0);
    if (--n_doomed % 2)
        shmem_free(doomed[n_doomed]);
    else
        CHECK_OK(peal_free(doomed[n_doomed]));
}

static void set_barrier(void)
{
    shmem_barrier(0, 0, n_pes, next_sync());
}

static void set_sync(void)
{
    shmem_sync(0, 0, n_pes, next_sync());
}

static void set_reduction(void)
{
    shmem_long_sum_to_all(dest, source, 1, 0, 0, n_pes, work, next_sync());
}

static void set_broadcast(void)
{
    shmem_broadcast64(dest, source, 1, n_pes - 1, 0, 0, n_pes, next_sync());
}

static void set_collect(void)
{
    shmem_collect64(dest, source, 1, 0, 0, n_pes, next_sync());
}

static void set_alltoall(void)
{
    shmem_alltoall64(dest, source, 1, 0, 0, n_pes, next_sync());
}

static void duplicate_sync(void)
{
    shmem_team_sync(duplicate);
}

static void duplicate_broadcast(void)
{
    shmem_long_broadcast(duplicate, dest, source, 1, 0);
}

#define CALL(function)      \
    {                       \
#function, function \
    }

const collective_call collective_calls[] = {
    CALL(shmem_barrier_all),
    CALL(shmem_sync_all),
    CALL(native_barrier),
    CALL(team_sync),
    CALL(reduction),
    CALL(empty_reduction),
    CALL(scan),
    CALL(broadcast),
    CALL(collect),
    CALL(fixed_collect),
    CALL(alltoall),
    CALL(strided_alltoall),
    CALL(strided_split),
    CALL(grid_split),
    CALL(native_alloc),
    CALL(plain_alloc),
    CALL(aligned_allocation),
    CALL(reallocation),
    CALL(freeing),
    CALL(set_barrier),
    CALL(set_sync),
    CALL(set_reduction),
    CALL(set_broadcast),
    CALL(set_collect),
    CALL(set_alltoall),
    CALL(duplicate_sync),
    CALL(duplicate_broadcast),
    {0},
};

void collective_calls_open(void)
{
    CHECK_EQUAL(shmem_team_split_strided(WORLD, 0, 1, n_pes, NULL, 0, &duplicate), 0);
    resized = symmetric(64);
    while (n_doomed < COUNT_OF(doomed))
        doomed[n_doomed++] = symmetric(64);
}

void collective_calls_close(void)
{
    while (n_teams)
        shmem_team_destroy(teams[--n_teams]);
    while (n_blocks)
        shmem_free(blocks[--n_blocks]);
    while (n_doomed)
        shmem_free(doomed[--n_doomed]);
    shmem_free(resized);
    shmem_team_destroy(duplicate);
}
