/* Two-level collectives: within each host, and among the hosts' leaders. */
#include <stdlib.h>

#include "base/log.h"
#include "coll/algorithms.h"

static bool has_two_levels(const struct team *team)
{
    return team->leaders.size > 1 && team->leaders.size < team->all.size;
}

void hierarchy_allreduce(struct collective *collective, const struct team *team, void *target,
                         const void *source, size_t size)
{
    if (!has_two_levels(team)) {
        algorithm_allreduce(collective, &team->all, target, source, size);
        return;
    }
    algorithm_reduce(collective, &team->local_pes, target, source, size);
    if (team->leaders.rank >= 0)
        algorithm_allreduce(collective, &team->leaders, target, target, size);
    algorithm_broadcast(collective, &team->local_pes, 0, target, target, size);
}

void hierarchy_broadcast(struct collective *collective, const struct team *team, int root,
                         void *target, const void *source, size_t size)
{
    if (!has_two_levels(team)) {
        algorithm_broadcast(collective, &team->all, root, target, source, size);
        return;
    }
    int root_pe = group_pe(&team->all, root), local_root = group_rank_of(&team->local_pes, root_pe);
    if (local_root >= 0)
        algorithm_broadcast(collective, &team->local_pes, local_root, target, source, size);
    schedule_end_round(collective);
    if (team->leaders.rank >= 0)
        algorithm_broadcast(collective, &team->leaders, team_leader_of(team, root_pe), target,
                            team->all.rank == root ? source : target, size);
    if (local_root < 0)
        algorithm_broadcast(collective, &team->local_pes, 0, target, target, size);
}

/* Two levels need each host's blocks to be contiguous, so that its leader sends them as one. */
void hierarchy_allgather(struct collective *collective, const struct team *team, char *target,
                         struct blocks blocks)
{
    if (!has_two_levels(team) || !team->hosts_in_order) {
        algorithm_allgather(collective, &team->all, target, blocks);
        return;
    }
    const struct group *local_pes = &team->local_pes, *leaders = &team->leaders;
    size_t *offsets =
        must_calloc(size_max((size_t)local_pes->size, (size_t)leaders->size), sizeof *offsets);
    int first = team->all.rank - local_pes->rank;
    size_t start = blocks_offset(&blocks, first, team->all.size);
    size_t end = blocks_offset(&blocks, first + local_pes->size, team->all.size);
    for (int rank = 0; rank < local_pes->size; rank++)
        offsets[rank] = blocks_offset(&blocks, first + rank, team->all.size) - start;
    algorithm_allgather(collective, local_pes, target + start,
                        (struct blocks){.total = end - start, .offsets = offsets});

    if (leaders->rank >= 0) {
        for (int leader = 0, rank = 0; leader < leaders->size; rank++)
            if (group_pe(&team->all, rank) == group_pe(leaders, leader))
                offsets[leader++] = blocks_offset(&blocks, rank, team->all.size);
        algorithm_allgather(collective, leaders, target,
                            (struct blocks){.total = blocks.total, .offsets = offsets});
    }
    algorithm_broadcast(collective, local_pes, 0, target, target, blocks.total);
    free(offsets);
}
