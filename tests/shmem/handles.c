/* Handles when they run out, and when their slots are used again. */
#include <shmem.h>
#include <stdlib.h>

#include "harness/job.h"

#define MORE_THAN_FIT 100000

static int split_world(int size, shmem_team_t *team)
{
    return shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, size, NULL, 0, team);
}

static void contexts_run_out_and_come_back(void)
{
    shmem_ctx_t *contexts = zeroed(MORE_THAN_FIT, sizeof(shmem_ctx_t)), again;
    size_t count = 0;
    while (count < MORE_THAN_FIT - 1 && shmem_ctx_create(0, &contexts[count]) == 0)
        count++;
    CHECK_EQUAL(count, 65536);
    CHECK(contexts[count] == SHMEM_CTX_INVALID);

    shmem_team_t team;
    shmem_ctx_destroy(contexts[7]);
    CHECK_EQUAL(shmem_ctx_create(0, &again), 0);
    CHECK(again != contexts[7]);
    CHECK_EQUAL(shmem_ctx_get_team(again, &team), 0);
    free(contexts);
}

/* Only PE 0 has no room, yet the split fails on all. Returns a team that is left alive. */
static shmem_team_t split_fails_everywhere(void)
{
    shmem_team_t alone, last = SHMEM_TEAM_INVALID, team;
    CHECK_EQUAL(split_world(1, &alone), 0);
    for (int i = 0; shmem_my_pe() == 0 && i < MORE_THAN_FIT; i++) {
        if (shmem_team_split_strided(alone, 0, 1, 1, NULL, 0, &team) != 0)
            break;
        last = team;
    }
    CHECK(split_world(shmem_n_pes(), &team) != 0);
    CHECK(team == SHMEM_TEAM_INVALID);

    shmem_team_destroy(last);
    CHECK_EQUAL(split_world(shmem_n_pes(), &team), 0);
    CHECK(team != last);
    CHECK_EQUAL(shmem_team_sync(team), 0);
    return team;
}

int main(void)
{
    shmem_init();
    contexts_run_out_and_come_back();
    shmem_team_t stale = split_fails_everywhere();
    shmem_finalize();

    shmem_init();
    contexts_run_out_and_come_back();
    CHECK(split_fails_everywhere() != stale);
    shmem_finalize();
    return 0;
}
