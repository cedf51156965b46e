/* Calls on no elements take NULL for every buffer. */
#include "suites.h"

static void transfer_nothing(const route *way)
{
    uint64_t *signal = way->memory;
    VIA(way, putmem, NULL, NULL, 0);
    VIA(way, getmem, NULL, NULL, 0);
    VIA(way, long_put_nbi, NULL, NULL, 0);
    VIA(way, get128_nbi, NULL, NULL, 0);
    VIA(way, int_iput, NULL, NULL, 2, 3, 0);
    VIA(way, iget64, NULL, NULL, 2, 3, 0);
    VIA(way, int_ibput, NULL, NULL, 2, 3, 0, 5);
    VIA(way, int_ibput, NULL, NULL, 2, 3, 2, 0);
    VIA(way, ibget16, NULL, NULL, 2, 3, 0, 5);
    VIA(way, ibget16, NULL, NULL, 2, 3, 2, 0);
    VIA(way, long_put_signal, NULL, NULL, 0, signal, 1, SHMEM_SIGNAL_ADD);
    VIA(way, putmem_signal_nbi, NULL, NULL, 0, signal, 2, SHMEM_SIGNAL_ADD);
    route_deliver(way);
    CHECK_EQUAL(*signal, 3);
}

static void empty_transfers(void)
{
    run_on_every_route(&(route_case){"empty transfers", transfer_nothing}, 1);
    shmem_pe_quiet(NULL, 0);
    shmem_ctx_pe_quiet(SHMEM_CTX_DEFAULT, NULL, 0);
}

static void empty_collectives(void)
{
    static long psync[SHMEM_SYNC_SIZE];
    shmem_team_t world = SHMEM_TEAM_WORLD;
    CHECK_EQUAL(shmem_broadcastmem(world, NULL, NULL, 0, n_pes - 1), 0);
    CHECK_EQUAL(shmem_int_collect(world, NULL, NULL, 0), 0);
    CHECK_EQUAL(shmem_int_fcollect(world, NULL, NULL, 0), 0);
    CHECK_EQUAL(shmem_alltoallmem(world, NULL, NULL, 0), 0);
    CHECK_EQUAL(shmem_long_alltoalls(world, NULL, NULL, 2, 3, 0), 0);
    CHECK_EQUAL(shmem_double_max_reduce(world, NULL, NULL, 0), 0);
    CHECK_EQUAL(shmem_int_sum_inscan(world, NULL, NULL, 0), 0);
    CHECK_EQUAL(shmem_int_sum_exscan(world, NULL, NULL, 0), 0);
    shmem_broadcast64(NULL, NULL, 0, 0, 0, 0, n_pes, psync);
    shmem_collect32(NULL, NULL, 0, 0, 0, n_pes, psync);
    shmem_fcollect64(NULL, NULL, 0, 0, 0, n_pes, psync);
    shmem_alltoall32(NULL, NULL, 0, 0, 0, n_pes, psync);
    shmem_alltoalls64(NULL, NULL, 2, 3, 0, 0, 0, n_pes, psync);
    shmem_long_sum_to_all(NULL, NULL, 0, 0, 0, n_pes, NULL, psync);

    static int gathered[2];
    CHECK_EQUAL(shmem_int_collect(world, gathered, me ? NULL : &n_pes, me ? 0 : 1), 0);
    CHECK(gathered[0] == n_pes && gathered[1] == 0);
}

static void empty_waits(void)
{
    const int eq = SHMEM_CMP_EQ;
    shmem_int_wait_until_all(NULL, 0, NULL, eq, 1);
    shmem_int_wait_until_all_vector(NULL, 0, NULL, eq, NULL);
    CHECK_EQUAL(shmem_int_wait_until_any(NULL, 0, NULL, eq, 1), SIZE_MAX);
    CHECK_EQUAL(shmem_int_wait_until_any_vector(NULL, 0, NULL, eq, NULL), SIZE_MAX);
    CHECK_EQUAL(shmem_int_wait_until_some(NULL, 0, NULL, NULL, eq, 1), 0);
    CHECK_EQUAL(shmem_int_wait_until_some_vector(NULL, 0, NULL, NULL, eq, NULL), 0);
    CHECK_EQUAL(shmem_int_test_all(NULL, 0, NULL, eq, 1), 1);
    CHECK_EQUAL(shmem_int_test_all_vector(NULL, 0, NULL, eq, NULL), 1);
    CHECK_EQUAL(shmem_int_test_any(NULL, 0, NULL, eq, 1), SIZE_MAX);
    CHECK_EQUAL(shmem_int_test_any_vector(NULL, 0, NULL, eq, NULL), SIZE_MAX);
    CHECK_EQUAL(shmem_int_test_some(NULL, 0, NULL, NULL, eq, 1), 0);
    CHECK_EQUAL(shmem_int_test_some_vector(NULL, 0, NULL, NULL, eq, NULL), 0);
}

/* These have no barrier, so one PE may make them alone. */
static void empty_allocations(void)
{
    if (me != 0)
        return;
    CHECK(!shmem_malloc(0) && !shmem_calloc(0, 8) && !shmem_calloc(8, 0) && !shmem_align(64, 0));
    CHECK(!shmem_malloc_with_hints(0, SHMEM_MALLOC_SIGNAL_REMOTE) && !shmem_realloc(NULL, 0));
    shmem_free(NULL);
}

const test_case empty_cases[] = {
    {"empty_transfers", empty_transfers},
    {"empty_collectives", empty_collectives},
    {"empty_waits", empty_waits},
    {"empty_allocations", empty_allocations},
    {0},
};
