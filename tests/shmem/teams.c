/* Making teams, and asking about them. */
#include "suites.h"

#include <limits.h>
#include <shmemx.h>

/* The PEs that a team should have, in order. */
typedef struct roster {
    int size;
    int pes[MAX_PES];
} roster;

static roster roster_of(shmem_team_t team)
{
    roster list = {.size = shmem_team_n_pes(team)};
    for (int rank = 0; rank < list.size; rank++)
        list.pes[rank] = shmem_team_translate_pe(team, rank, SHMEM_TEAM_WORLD);
    return list;
}

static roster part_of(const roster *parent, int start, int stride, int size)
{
    roster list = {.size = size};
    for (int rank = 0; rank < size; rank++)
        list.pes[rank] = parent->pes[start + rank * stride];
    return list;
}

static int rank_in(const roster *list, int pe)
{
    for (int rank = 0; rank < list->size; rank++)
        if (list->pes[rank] == pe)
            return rank;
    return -1;
}

static void check_team(shmem_team_t team, const roster *list)
{
    CHECK_EQUAL(shmem_team_my_pe(team), rank_in(list, me));
    if (rank_in(list, me) < 0) {
        CHECK(team == SHMEM_TEAM_INVALID);
        CHECK_EQUAL(shmem_team_n_pes(team), -1);
        return;
    }
    CHECK_EQUAL(shmem_team_n_pes(team), list->size);
    for (int pe = -1; pe <= n_pes; pe++) {
        CHECK_EQUAL(shmem_team_translate_pe(SHMEM_TEAM_WORLD, pe, team), rank_in(list, pe));
        CHECK_EQUAL(shmem_team_translate_pe(team, pe, SHMEM_TEAM_WORLD),
                    pe >= 0 && pe < list->size ? list->pes[pe] : -1);
    }
    static int gathered[MAX_PES];
    CHECK_EQUAL(shmem_int_fcollect(team, gathered, &me, 1), 0);
    for (int rank = 0; rank < list->size; rank++)
        CHECK_EQUAL(gathered[rank], list->pes[rank]);
}

static void every_triplet(void)
{
    roster world = roster_of(SHMEM_TEAM_WORLD);
    for (int pe = 0; pe < n_pes; pe++)
        CHECK_EQUAL(world.pes[pe], pe);
    for (int start = 0; start < n_pes; start++) {
        for (int stride = -3; stride <= 3; stride++) {
            for (int size = 1; size <= (stride ? n_pes : 1); size++) {
                describe("triplet %d, %d, %d", start, stride, size);
                int last = start + (size - 1) * stride;
                if (last < 0 || last >= n_pes)
                    break;
                shmem_team_t team = split(SHMEM_TEAM_WORLD, start, stride, size);
                roster list = part_of(&world, start, stride, size);
                check_team(team, &list);
                shmem_team_destroy(team);
            }
        }
    }
}

static void bad_splits_fail_everywhere(void)
{
    const int triplets[][3] = {{-1, 1, 1},        {n_pes, 1, 1},   {0, 1, 0},      {0, 1, -1},
                               {0, 1, n_pes + 1}, {0, -1, 2},      {0, 0, 2},      {0, n_pes, 2},
                               {0, INT_MAX, 3},   {0, INT_MIN, 3}, {0, 1 << 30, 5}};
    shmem_team_t x = SHMEM_TEAM_WORLD, y = SHMEM_TEAM_WORLD;
    for (size_t i = 0; i < COUNT_OF(triplets); i++, x = SHMEM_TEAM_WORLD) {
        const int *given = triplets[i];
        describe("triplet %d, %d, %d", given[0], given[1], given[2]);
        CHECK(shmem_team_split_strided(x, given[0], given[1], given[2], NULL, 0, &x) != 0);
        CHECK(x == SHMEM_TEAM_INVALID);
    }
    CHECK(shmem_team_split_2d(SHMEM_TEAM_WORLD, 0, NULL, 0, &x, NULL, 0, &y) != 0);
    CHECK(x == SHMEM_TEAM_INVALID && y == SHMEM_TEAM_INVALID);
}

static void the_invalid_team(void)
{
    shmem_team_t none = SHMEM_TEAM_INVALID, x = SHMEM_TEAM_WORLD, y = SHMEM_TEAM_WORLD;
    shmem_team_config_t config;
    shmem_ctx_t ctx = SHMEM_CTX_DEFAULT;
    CHECK(shmem_team_split_2d(none, 1, NULL, 0, &x, NULL, 0, &y) != 0 && x == none && y == none);
    x = SHMEM_TEAM_WORLD;
    CHECK(shmem_team_split_strided(none, 0, 1, 1, NULL, 0, &x) != 0 && x == none);
    CHECK(shmem_team_get_config(none, SHMEM_TEAM_NUM_CONTEXTS, &config) != 0);
    CHECK(shmem_team_create_ctx(none, 0, &ctx) != 0 && ctx == SHMEM_CTX_INVALID);
    CHECK_EQUAL(shmem_team_translate_pe(none, 0, SHMEM_TEAM_WORLD), -1);
    CHECK_EQUAL(shmem_team_translate_pe(SHMEM_TEAM_WORLD, 0, none), -1);
    shmem_team_destroy(none);
}

static void check_grids(shmem_team_t parent)
{
    roster whole = roster_of(parent);
    int rank = shmem_team_my_pe(parent);
    CHECK(whole.size > 0);
    for (int asked = 1; asked <= whole.size + 1; asked++) {
        describe("a grid %d wide of %d PEs", asked, whole.size);
        shmem_team_t row, column;
        int xrange = asked > whole.size ? INT_MAX : asked;
        CHECK_EQUAL(shmem_team_split_2d(parent, xrange, NULL, 0, &row, NULL, 0, &column), 0);
        int width = asked > whole.size ? whole.size : asked, x = rank % width, first = rank - x;
        roster across =
            part_of(&whole, first, 1, whole.size - first < width ? whole.size - first : width);
        roster down = part_of(&whole, x, width, (whole.size - x + width - 1) / width);
        check_team(row, &across);
        check_team(column, &down);
        for (int other = 0; other < across.size; other++)
            CHECK_EQUAL(shmem_team_translate_pe(row, other, column),
                        other == x ? rank / width : -1);
        shmem_team_destroy(row);
        shmem_team_destroy(column);
    }
}

static void grids(void)
{
    shmem_team_t reversed = split(SHMEM_TEAM_WORLD, n_pes - 1, -1, n_pes);
    check_grids(reversed);
    check_grids(SHMEM_TEAM_SHARED);
    shmem_team_destroy(reversed);
}

/* Each team is every other member of the last, backwards, and outlives it. */
static void nested_teams(void)
{
    shmem_team_t team = split(SHMEM_TEAM_WORLD, 0, 1, n_pes);
    roster list = roster_of(team);
    while (team != SHMEM_TEAM_INVALID && list.size > 1) {
        shmem_team_t parent = team;
        team = split(parent, list.size - 1, -2, (list.size + 1) / 2);
        list = part_of(&list, list.size - 1, -2, (list.size + 1) / 2);
        shmem_team_destroy(parent);
        check_team(team, &list);
    }
    shmem_team_destroy(team);
}

static void the_shared_team_is_the_host(void)
{
    roster mapped = {0};
    for (int pe = 0; pe < n_pes; pe++)
        if (shmem_ptr(&me, pe))
            mapped.pes[mapped.size++] = pe;
    CHECK_EQUAL(mapped.size, shmemx_local_npes());
    check_team(SHMEM_TEAM_SHARED, &mapped);
}

static int contexts_of(shmem_team_t team)
{
    shmem_team_config_t config = {-1};
    CHECK_EQUAL(shmem_team_get_config(team, 0, NULL), 0);
    CHECK_EQUAL(shmem_team_get_config(team, 0, &config), 0);
    CHECK_EQUAL(config.num_contexts, -1);
    CHECK_EQUAL(shmem_team_get_config(team, SHMEM_TEAM_NUM_CONTEXTS, &config), 0);
    shmem_team_destroy(team);
    return config.num_contexts;
}

static void configuration_follows_its_mask(void)
{
    const long mask = SHMEM_TEAM_NUM_CONTEXTS;
    shmem_team_config_t three = {3}, own = {me + 5};
    shmem_team_t x, y;
    CHECK_EQUAL(shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, n_pes, &three, mask, &x), 0);
    CHECK_EQUAL(contexts_of(x), 3);
    CHECK_EQUAL(shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, n_pes, &three, 0, &x), 0);
    CHECK_EQUAL(contexts_of(x), 0);
    CHECK_EQUAL(shmem_team_split_2d(SHMEM_TEAM_WORLD, 1, &own, mask, &x, &three, mask, &y), 0);
    CHECK_EQUAL(contexts_of(x), me + 5);
    CHECK_EQUAL(contexts_of(y), 3);
}

/* The last PE has made fewer teams than the others before the one that all are in. */
static void many_teams_at_once(void)
{
    shmem_team_t teams[300];
    roster world = roster_of(SHMEM_TEAM_WORLD);
    for (size_t i = 0; i < COUNT_OF(teams); i++)
        teams[i] = split(SHMEM_TEAM_WORLD, 0, 1, i % 2 ? n_pes : (n_pes + 1) / 2);
    for (size_t i = COUNT_OF(teams); i-- > 0;) {
        if (i % 20 == 1)
            check_team(teams[i], &world);
        shmem_team_destroy(teams[i]);
    }
}

const test_case team_cases[] = {
    {"every_triplet", every_triplet},
    {"bad_splits_fail_everywhere", bad_splits_fail_everywhere},
    {"the_invalid_team", the_invalid_team},
    {"grids", grids},
    {"nested_teams", nested_teams},
    {"the_shared_team_is_the_host", the_shared_team_is_the_host},
    {"configuration_follows_its_mask", configuration_follows_its_mask},
    {"many_teams_at_once", many_teams_at_once},
    {0},
};
