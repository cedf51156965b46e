#include "coll/collective.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "coll/algorithms.h"
#include "coll/reduce_ops.h"
#include "coll/shm_barrier.h"
#include "transport/topology.h"

void collectives_open(void)
{
    team_open_world();
    schedule_open();
    shm_barrier_open();
}

void collectives_close(void)
{
    shm_barrier_close();
    schedule_close();
    team_close_world();
}

static void hierarchy_allreduce(struct collective *collective, const struct team *team,
                                void *target, const void *source, size_t size)
{
    if (!team_has_two_levels(team)) {
        algorithm_allreduce(collective, &team->all, target, source, size);
        return;
    }
    algorithm_reduce(collective, &team->local_pes, target, source, size);
    if (team->leaders.rank >= 0)
        algorithm_allreduce(collective, &team->leaders, target, target, size);
    algorithm_broadcast(collective, &team->local_pes, 0, target, target, size);
}

void collective_reduce_start(struct collective *collective, const char *routine, struct team *team,
                             void *target, const void *source, size_t count,
                             const struct reduction *reduction)
{
    schedule_begin(collective, routine, team, COLLECTIVE_REDUCE, call_detail(reduction->id, count));
    collective->reduction = *reduction;
    hierarchy_allreduce(collective, team, target, source, count * reduction->item_size);
    schedule_start(collective);
}

void collective_broadcast_start(struct collective *collective, const char *routine,
                                struct team *team, int root, void *target, const void *source,
                                size_t size, bool root_too)
{
    schedule_begin(collective, routine, team, COLLECTIVE_BROADCAST,
                   call_detail((uint64_t)root, size));
    bool is_root = team->all.rank == root;
    if (!team_has_two_levels(team)) {
        algorithm_broadcast(collective, &team->all, root, target, source, size);
    } else {
        int root_pe = group_pe(&team->all, root),
            root_local_rank = group_rank_of(&team->local_pes, root_pe);
        if (root_local_rank >= 0)
            algorithm_broadcast(collective, &team->local_pes, root_local_rank, target, source,
                                size);
        schedule_end_round(collective);
        if (team->leaders.rank >= 0)
            algorithm_broadcast(collective, &team->leaders, team_leader_of(team, root_pe), target,
                                is_root ? source : target, size);
        if (root_local_rank < 0)
            algorithm_broadcast(collective, &team->local_pes, 0, target, target, size);
    }
    if (is_root && root_too)
        schedule_add(collective, STEP_COPY, topology()->pe, target, source, size);
    schedule_start(collective);
}

/* Each host's blocks are one stretch, which its members fill and its leader exchanges. */
static void two_level_allgather(struct collective *collective, const struct team *team,
                                char *target, struct blocks blocks)
{
    const struct group *local_pes = &team->local_pes, *leaders = &team->leaders;
    size_t *offsets =
        must_calloc(size_max((size_t)local_pes->size, (size_t)leaders->size), sizeof *offsets);
    int first = team->all.rank - local_pes->rank;
    size_t start = blocks_offset(&blocks, first, team->all.size);
    size_t end = blocks_offset(&blocks, first + local_pes->size, team->all.size);
    for (int local_pe = 0; local_pe < local_pes->size; local_pe++)
        offsets[local_pe] = blocks_offset(&blocks, first + local_pe, team->all.size) - start;
    algorithm_allgather(collective, local_pes, target + start,
                        (struct blocks){end - start, 0, offsets});

    if (leaders->rank >= 0) {
        for (int leader = 0, rank = 0; leader < leaders->size; rank++)
            if (group_pe(&team->all, rank) == group_pe(leaders, leader))
                offsets[leader++] = blocks_offset(&blocks, rank, team->all.size);
        algorithm_allgather(collective, leaders, target, (struct blocks){blocks.total, 0, offsets});
    }
    algorithm_broadcast(collective, local_pes, 0, target, target, blocks.total);
    free(offsets);
}

static void start_allgather(struct collective *collective, const char *routine, struct team *team,
                            enum collective_kind kind, char *target, const void *source,
                            struct blocks blocks)
{
    schedule_begin(collective, routine, team, kind,
                   call_detail(0, blocks.each ? blocks.each : blocks.total));
    if (blocks.total) {
        size_t from = blocks_offset(&blocks, team->all.rank, team->all.size);
        size_t to = blocks_offset(&blocks, team->all.rank + 1, team->all.size);
        schedule_add(collective, STEP_COPY, topology()->pe, target + from, source, to - from);
        schedule_end_round(collective);
        if (team_has_two_levels(team) && team->hosts_in_order)
            two_level_allgather(collective, team, target, blocks);
        else
            algorithm_allgather(collective, &team->all, target, blocks);
    }
    schedule_start(collective);
}

void collective_gather_start(struct collective *collective, const char *routine, struct team *team,
                             void *target, const void *source, size_t size)
{
    start_allgather(collective, routine, team, COLLECTIVE_ALLGATHER, target, source,
                    (struct blocks){size * (size_t)team->all.size, size, NULL});
}

size_t *coll_allgatherv_offsets(const char *routine, struct team *team, size_t size)
{
    size_t *offsets = must_calloc((size_t)team->all.size + 1, sizeof *offsets);
    struct collective sizes;
    start_allgather(&sizes, routine, team, COLLECTIVE_ALLGATHERV_SIZES, (char *)(offsets + 1),
                    &size,
                    (struct blocks){sizeof size * (size_t)team->all.size, sizeof size, NULL});
    schedule_end(&sizes);
    for (int rank = 1; rank <= team->all.size; rank++)
        if (__builtin_add_overflow(offsets[rank], offsets[rank - 1], &offsets[rank]))
            log_fatal("%s: the total count overflows", routine);
    return offsets;
}

void coll_allgatherv_start(struct collective *collective, const char *routine, struct team *team,
                           void *target, const void *source, size_t *offsets)
{
    start_allgather(collective, routine, team, COLLECTIVE_ALLGATHERV, target, source,
                    (struct blocks){offsets[team->all.size], 0, offsets});
    free(offsets);
}

void coll_alltoall_start(struct collective *collective, const char *routine, struct team *team,
                         void *target, const void *source, size_t size)
{
    schedule_begin(collective, routine, team, COLLECTIVE_ALLTOALL, call_detail(0, size));
    if (size)
        algorithm_alltoall(collective, &team->all, target, source, size);
    schedule_start(collective);
}

void coll_scan_start(struct collective *collective, const char *routine, struct team *team,
                     void *target, const void *source, size_t count,
                     const struct reduction *reduction, bool inclusive)
{
    schedule_begin(collective, routine, team, COLLECTIVE_SCAN,
                   call_detail(2 * (uint64_t)reduction->id + inclusive, count));
    collective->reduction = *reduction;
    if (count)
        algorithm_scan(collective, &team->all, target, source, count * reduction->item_size,
                       inclusive);
    schedule_start(collective);
}

void collective_agree(const char *routine, struct team *team, enum collective_kind kind,
                      uint64_t detail, uint64_t *values, size_t count)
{
    struct collective collective;
    schedule_begin(&collective, routine, team, kind, detail);
    if (count)
        collective.reduction = reduction_of(REDUCE_U64, REDUCE_MIN);
    hierarchy_allreduce(&collective, team, values, values, count * sizeof *values);
    schedule_start(&collective);
    schedule_end(&collective);
}

void collective_meet(const char *routine, enum collective_kind kind, uint64_t detail)
{
    if (!shm_barrier_wait(routine, call_signature(kind, detail)))
        collective_agree(routine, team_world(), kind, detail, NULL, 0);
}

void collective_barrier(const char *routine, struct team *team)
{
    if (team == team_world())
        collective_meet(routine, COLLECTIVE_BARRIER, 0);
    else
        collective_agree(routine, team, COLLECTIVE_BARRIER, 0, NULL, 0);
}

void collective_last_barrier(const char *routine)
{
    collective_agree(routine, team_world(), COLLECTIVE_LAST_BARRIER, 0, NULL, 0);
}

void collective_least(const char *routine, uint64_t *values, size_t count)
{
    collective_agree(routine, team_world(), COLLECTIVE_SET_UP, call_detail(0, count), values,
                     count);
}

void coll_barrier_checked(const char *routine, uint64_t signature)
{
    collective_meet(routine, signature % (1U << SIGNATURE_KIND_BITS),
                    signature >> SIGNATURE_KIND_BITS);
}

void coll_min_max(const char *routine, struct team *team, uint64_t signature,
                  struct min_max *values, size_t count)
{
    struct collective collective;
    schedule_begin(&collective, routine, team, signature % (1U << SIGNATURE_KIND_BITS),
                   signature >> SIGNATURE_KIND_BITS);
    collective.reduction = reduction_min_max();
    hierarchy_allreduce(&collective, team, values, values, count * sizeof *values);
    schedule_start(&collective);
    schedule_end(&collective);
}

static void repack(char *target, const char *source, struct strided layout)
{
    for (size_t i = 0; i < layout.count; i++)
        memcpy(target + i * layout.target_stride, source + i * layout.source_stride, layout.block);
}

void coll_alltoall_strided(const char *routine, struct team *team, void *target, const void *source,
                           const struct strided *layout)
{
    size_t block = layout->block, size = layout->count * block;
    void *out = size && layout->source_stride != block ? must_realloc(NULL, size) : NULL;
    void *in = size && layout->target_stride != block ? must_realloc(NULL, size) : NULL;
    if (out)
        repack(out, source, (struct strided){block, layout->count, block, layout->source_stride});
    struct collective collective;
    coll_alltoall_start(&collective, routine, team, in ? in : target, out ? out : source,
                        size / (size_t)team->all.size);
    schedule_end(&collective);
    if (in)
        repack(target, in, (struct strided){block, layout->count, layout->target_stride, block});
    free(out);
    free(in);
}
