/* Teams, barriers, broadcasts and reductions. */
#include "client.h"

#include <gasnet_coll.h>
#include <pthread.h>
#include <stdlib.h>

static pthread_t main_thread;

/* x -> scale * x + shift. Composing these is associative and not commutative. */
struct map {
    uint32_t scale, shift, padding;
};

static struct map map_of(int rank, size_t index)
{
    return (struct map){random_at(rank, index) | 1, random_at(rank, ~index), 0};
}

static void compose(const void *left, void *right, size_t count, const void *cdata)
{
    const struct map *first = left;
    struct map *then = right;
    CHECK(cdata == &client && pthread_equal(pthread_self(), main_thread));
    for (size_t i = 0; i < count; i++)
        then[i] = (struct map){first[i].scale * then[i].scale,
                               first[i].shift * then[i].scale + then[i].shift, 0};
}

static void check_composed(const struct map *maps, size_t count, int size)
{
    for (size_t i = 0; i < count; i++) {
        struct map expected = map_of(0, i);
        for (int rank = 1; rank < size; rank++) {
            struct map next = map_of(rank, i);
            compose(&expected, &next, 1, &client);
            expected = next;
        }
        CHECK(maps[i].scale == expected.scale && maps[i].shift == expected.shift);
    }
}

/* All are under way at once, and odd ranks wait for them in the opposite order. */
static void run_collectives(gex_TM_t team, size_t count)
{
    int rank = (int)gex_TM_QueryRank(team), size = (int)gex_TM_QuerySize(team), root = size / 2;
    struct map *maps = zeroed(3 * count, sizeof *maps), *all = maps + count, *one = all + count;
    int64_t *numbers = zeroed(3 * count, sizeof *numbers), *sums = numbers + count;
    double greatest = rank + 0.5;
    main_thread = pthread_self();
    for (size_t i = 0; i < count; i++) {
        maps[i] = map_of(rank, i);
        numbers[i] = (int64_t)i * (rank + 1);
    }
    gex_Event_t events[] = {GEX_EVENT_INVALID, GEX_EVENT_INVALID, GEX_EVENT_INVALID,
                            GEX_EVENT_INVALID, GEX_EVENT_INVALID, GEX_EVENT_INVALID};
    events[0] = gex_Coll_ReduceToAllNB(team, all, maps, GEX_DT_USER, sizeof *maps, count,
                                       GEX_OP_USER_NC, compose, &client, 0);
    events[1] = gex_Coll_BroadcastNB(team, root, sums + count, rank == root ? numbers : NULL,
                                     count * sizeof *numbers, 0);
    events[2] = gex_Coll_ReduceToOneNB(team, root, rank == root ? one : NULL, maps, GEX_DT_USER,
                                       sizeof *maps, count, GEX_OP_USER_NC, compose, &client, 0);
    events[3] = gex_Coll_ReduceToOneNB(team, root, rank == root ? sums : NULL, numbers, GEX_DT_I64,
                                       sizeof *sums, count, GEX_OP_ADD, NULL, NULL, 0);
    events[4] = gex_Coll_ReduceToAllNB(team, &greatest, &greatest, GEX_DT_DBL, sizeof greatest, 1,
                                       GEX_OP_MAX, NULL, NULL, 0);
    events[5] = gex_Coll_BarrierNB(team, 0);
    for (size_t i = 0; i < COUNT_OF(events); i++)
        gex_Event_Wait(events[rank % 2 ? COUNT_OF(events) - 1 - i : i]);

    CHECK(greatest == size - 0.5);
    check_composed(all, count, size);
    check_composed(one, rank == root ? count : 0, size);
    for (size_t i = 0; i < count; i++) {
        CHECK_EQUAL(sums[count + i], i * (root + 1));
        CHECK_EQUAL(sums[i], rank == root ? i * size * (size + 1) / 2 : 0);
    }
    free(maps);
    free(numbers);
}

static void on_the_world(void)
{
    run_collectives(world, 1);
    run_collectives(world, 20011);
}

static void split_by_parity_backwards(void)
{
    gex_TM_t team, others = GEX_TM_INVALID;
    size_t scratch =
        gex_TM_Split(&team, world, 0, 0, NULL, 0, GEX_FLAG_TM_SCRATCH_SIZE_RECOMMENDED);
    CHECK(scratch > 0);
    gex_TM_Split(&team, world, me % 2, -me, segment_of(me), scratch, 0);
    int size = (n_pes + 1 - me % 2) / 2;
    CHECK_EQUAL(gex_TM_QuerySize(team), size);
    CHECK_EQUAL(gex_TM_QueryRank(team), size - 1 - me / 2);
    CHECK_EQUAL(gex_TM_TranslateRankToJobrank(team, size - 1), me % 2);
    for (int pe = 0; pe < n_pes; pe++)
        CHECK_EQUAL(gex_TM_TranslateJobrankToRank(team, pe),
                    pe % 2 == me % 2 ? (gex_Rank_t)(size - 1 - pe / 2) : GEX_RANK_INVALID);
    run_collectives(team, 5);

    gex_TM_Split(me ? &others : NULL, world, 7, 0, NULL, 0, GEX_FLAG_TM_NO_SCRATCH);
    gex_Memvec_t given = {0};
    if (me) {
        CHECK_EQUAL(gex_TM_QueryRank(others), me - 1);
        run_collectives(others, 5);
        CHECK(!gex_TM_Destroy(others, &given, 0));
    }
    CHECK(gex_TM_Destroy(team, &given, 0));
    CHECK(given.gex_addr == segment_of(me) && given.gex_len == scratch);
}

static int heard_from = -1;

static void hear(gex_Token_t token)
{
    heard_from = (int)info_of(token).gex_srcrank;
}

static void create_rotated(void)
{
    gex_AM_Index_t handler;
    add_handler(&handler, (gex_AM_Fn_t)hear, ANY_SHORT, 0);
    gex_EP_Location_t members[MAX_PES];
    for (int rank = 0; rank < n_pes; rank++)
        members[rank] = (gex_EP_Location_t){pe_after(rank, 1), 0};
    gex_TM_t team;
    gex_TM_Create(&team, 1, world, members, n_pes, NULL, 0, GEX_FLAG_TM_NO_SCRATCH);
    CHECK_EQUAL(gex_TM_QueryRank(team), previous_pe);
    run_collectives(team, 5);
    gex_AM_RequestShort0(team, me, handler, 0);
    GASNET_BLOCKUNTIL(heard_from == previous_pe);
    gex_TM_Destroy(team, NULL, 0);
}

static void named_barriers(void)
{
    const int anonymous = GASNET_BARRIERFLAG_ANONYMOUS, mismatch = GASNET_ERR_BARRIER_MISMATCH;
    int name = 0, result;
    gasnet_barrier_notify(-5, me ? anonymous : 0);
    while ((result = gasnet_barrier_try(-5, me ? anonymous : 0)) == GASNET_ERR_NOT_READY)
        continue;
    CHECK_EQUAL(result, GASNET_OK);
    CHECK(!gasnet_barrier_result(&name) && name == -5);
    CHECK_EQUAL(gasnet_barrier(me, anonymous), GASNET_OK);
    CHECK(gasnet_barrier_result(&name));
    CHECK_EQUAL(gasnet_barrier(me, 0), n_pes > 1 ? mismatch : GASNET_OK);
    CHECK_EQUAL(gasnet_barrier(1, me ? 0 : GASNET_BARRIERFLAG_MISMATCH), mismatch);
    gasnet_barrier_notify(1, 0);
    CHECK_EQUAL(gasnet_barrier_wait(me ? 1 : 2, 0), me ? GASNET_OK : mismatch);
}

const test_case collective_cases[] = {
    {"on_the_world", on_the_world},
    {"split_by_parity_backwards", split_by_parity_backwards},
    {"create_rotated", create_rotated},
    {"named_barriers", named_barriers},
    {0},
};
