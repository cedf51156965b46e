/* Collectives of a random kind and size, several at once: each thread has a team of all PEs. */
#include <inttypes.h>
#include <shmem.h>

#include "soak.h"

#define MAX_WORDS 6000

enum kind {
    SUM,
    SCAN,
    BROADCAST,
    COLLECT,
    ALL_TO_ALL,
    KINDS
};

struct call {
    enum kind kind;
    uint64_t salt, count;
    int rank, size, root;
};

static shmem_team_t teams[MAX_THREADS];
static uint64_t buffers[MAX_THREADS][2][MAX_WORDS];

static uint64_t given(const struct call *call, int rank, uint64_t i)
{
    return call->salt * (rank + 1) + i;
}

static uint64_t expected(const struct call *call, uint64_t i)
{
    uint64_t sum = 0;
    if (call->kind == BROADCAST)
        return given(call, call->root, i);
    if (call->kind >= COLLECT)
        return given(call, (int)(i / call->count),
                     i % call->count + (call->kind == ALL_TO_ALL ? call->rank * call->count : 0));
    for (int rank = 0; rank < (call->kind == SCAN ? call->rank + 1 : call->size); rank++)
        sum += given(call, rank, i);
    return sum;
}

static void perform(shmem_team_t team, uint64_t salt, uint64_t *target, uint64_t *source)
{
    int size = shmem_team_n_pes(team);
    struct call call = {(enum kind)(salt % KINDS), salt, 0,
                        shmem_team_my_pe(team),    size, (int)(mix(salt, 1) % size)};
    uint64_t blocks = call.kind >= COLLECT ? size : 1;
    call.count = 1 + mix(salt, 2) % (mix(salt, 3) % 2 ? 8 : MAX_WORDS / blocks);
    for (uint64_t i = 0; i < call.count * blocks; i++)
        source[i] = given(&call, call.rank, i);
    CHECK_OK(shmem_team_sync(team));
    if (call.kind == SUM)
        CHECK_OK(shmem_uint64_sum_reduce(team, target, source, call.count));
    else if (call.kind == SCAN)
        CHECK_OK(shmem_uint64_sum_inscan(team, target, source, call.count));
    else if (call.kind == BROADCAST)
        CHECK_OK(shmem_uint64_broadcast(team, target, source, call.count, call.root));
    else if (call.kind == COLLECT)
        CHECK_OK(shmem_uint64_collect(team, target, source, call.count));
    else
        CHECK_OK(shmem_uint64_alltoall(team, target, source, call.count));
    for (uint64_t i = 0; i < call.count * blocks; i++)
        if (target[i] != expected(&call, i))
            FAIL("collective %d of %" PRIu64 " words on %d PEs: word %" PRIu64 " is wrong",
                 call.kind, call.count, size, i);
}

void collectives_perform(int thread)
{
    perform(teams[thread], mix(soak.seed + soak.phase, thread), buffers[thread][0],
            buffers[thread][1]);
}

void collectives_on_new_team(void)
{
    uint64_t salt = mix(soak.seed + soak.phase, MAX_THREADS);
    int start = (int)(mix(salt, 4) % soak.n_pes) / 2, stride = 1 + (int)(mix(salt, 5) % 3);
    uint64_t *memory = shmem_malloc((2 * MAX_WORDS + mix(salt, 6) % 100000) * sizeof *memory);
    if (!memory)
        FAIL("shmem_malloc failed");
    shmem_team_t team;
    CHECK_OK(shmem_team_split_strided(SHMEM_TEAM_WORLD, start, stride,
                                      (soak.n_pes - 1 - start) / stride + 1, NULL, 0, &team));
    if (team != SHMEM_TEAM_INVALID)
        perform(team, salt, memory, memory + MAX_WORDS);
    shmem_team_destroy(team);
    shmem_free(memory);
}

void coll_open(void)
{
    for (int thread = 0; thread < soak.n_threads; thread++)
        CHECK_OK(
            shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, soak.n_pes, NULL, 0, &teams[thread]));
}

void coll_close(void)
{
    for (int thread = 0; thread < soak.n_threads; thread++)
        shmem_team_destroy(teams[thread]);
}
