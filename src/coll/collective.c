#include "coll/collective.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/log.h"
#include "coll/algorithms.h"
#include "coll/argument_text.h"
#include "coll/shm_barrier.h"

void coll_open(void)
{
    teams_open();
    schedule_open();
    shm_barrier_open();
}

void coll_close(void)
{
    shm_barrier_close();
    schedule_close();
    teams_close();
}

void coll_allreduce_start(struct collective *collective, const char *routine, struct team *team,
                          void *target, const void *source, size_t count,
                          const struct reduction *reduction)
{
    schedule_begin(collective, routine, team,
                   signature_of(COLLECTIVE_REDUCE, reduction->id, count));
    collective->reduction = *reduction;
    hierarchy_allreduce(collective, team, target, source, count * reduction->item_size);
    schedule_start(collective);
}

void coll_user_reduce_start(struct collective *collective, const char *routine, struct team *team,
                            int root, void *target, const void *source, size_t count,
                            size_t item_size)
{
    schedule_begin(collective, routine, team,
                   signature_of(COLLECTIVE_USER_REDUCE, (uint64_t)root ^ item_size << 10, count));
    size_t size = count * item_size;
    const void *result = algorithm_reduce_by_program(collective, &team->all, source, size);
    if (root == COLL_TO_ALL)
        hierarchy_broadcast(collective, team, 0, target, result, size);
    if (team->all.rank == 0 && (root == 0 || root == COLL_TO_ALL))
        schedule_add_copy(collective, target, result, size);
    else if (team->all.rank == 0)
        schedule_add(collective, STEP_SEND, group_pe(&team->all, root), NULL, result, size);
    else if (team->all.rank == root)
        schedule_add(collective, STEP_RECEIVE, group_pe(&team->all, 0), target, NULL, size);
    schedule_start(collective);
}

void coll_broadcast_start(struct collective *collective, const char *routine, struct team *team,
                          int root, void *target, const void *source, size_t size, bool root_too)
{
    schedule_begin(collective, routine, team,
                   signature_of(COLLECTIVE_BROADCAST, (uint64_t)root, size));
    hierarchy_broadcast(collective, team, root, target, source, size);
    if (team->all.rank == root && root_too)
        schedule_add_copy(collective, target, source, size);
    schedule_start(collective);
}

static void start_allgather(struct collective *collective, const char *routine, struct team *team,
                            enum collective_kind kind, char *target, const void *source,
                            struct blocks blocks)
{
    schedule_begin(collective, routine, team,
                   signature_of(kind, 0, blocks.each ? blocks.each : blocks.total));
    if (blocks.total) {
        size_t from = blocks_offset(&blocks, team->all.rank, team->all.size);
        size_t to = blocks_offset(&blocks, team->all.rank + 1, team->all.size);
        schedule_add_copy(collective, target + from, source, to - from);
        schedule_end_round(collective);
        hierarchy_allgather(collective, team, target, blocks);
    }
    schedule_start(collective);
}

void coll_allgather_start(struct collective *collective, const char *routine, struct team *team,
                          void *target, const void *source, size_t size)
{
    start_allgather(collective, routine, team, COLLECTIVE_ALLGATHER, target, source,
                    (struct blocks){.total = size * (size_t)team->all.size, .each = size});
}

size_t *coll_allgatherv_offsets(const char *routine, struct team *team, size_t size)
{
    size_t members = (size_t)team->all.size, *offsets = must_calloc(members + 1, sizeof *offsets);
    struct collective sizes;
    start_allgather(&sizes, routine, team, COLLECTIVE_ALLGATHERV_SIZES, (char *)(offsets + 1),
                    &size, (struct blocks){.total = sizeof size * members, .each = sizeof size});
    schedule_wait(&sizes);
    for (size_t rank = 1; rank <= members; rank++)
        if (__builtin_add_overflow(offsets[rank], offsets[rank - 1], &offsets[rank]))
            log_fatal("%s: the total count overflows", routine);
    return offsets;
}

void coll_allgatherv_start(struct collective *collective, const char *routine, struct team *team,
                           void *target, const void *source, size_t *offsets)
{
    start_allgather(collective, routine, team, COLLECTIVE_ALLGATHERV, target, source,
                    (struct blocks){.total = offsets[team->all.size], .offsets = offsets});
    free(offsets);
}

void coll_scan_start(struct collective *collective, const char *routine, struct team *team,
                     void *target, const void *source, size_t count,
                     const struct reduction *reduction, bool inclusive)
{
    schedule_begin(collective, routine, team,
                   signature_of(COLLECTIVE_SCAN, 2 * (uint64_t)reduction->id + inclusive, count));
    collective->reduction = *reduction;
    if (count)
        algorithm_scan(collective, &team->all, target, source, count * reduction->item_size,
                       inclusive);
    schedule_start(collective);
}

void coll_alltoall(const char *routine, struct team *team, void *target, const void *source,
                   const struct strided *layout)
{
    size_t block = layout->block, size = layout->count * block;
    void *out = size && layout->source_stride != block ? must_realloc(NULL, size) : NULL;
    void *in = size && layout->target_stride != block ? must_realloc(NULL, size) : NULL;
    if (out)
        strided_copy(out, source,
                     (struct strided){block, layout->count, block, layout->source_stride});
    size_t each = size / (size_t)team->all.size;
    struct collective collective;
    schedule_begin(&collective, routine, team, signature_of(COLLECTIVE_ALLTOALL, 0, each));
    if (each)
        algorithm_alltoall(&collective, &team->all, in ? in : target, out ? out : source, each);
    schedule_start(&collective);
    schedule_wait(&collective);
    if (in)
        strided_copy(target, in,
                     (struct strided){block, layout->count, layout->target_stride, block});
    free(out);
    free(in);
}

void coll_allreduce_checked(const char *routine, struct team *team, uint64_t signature,
                            void *values, size_t count, const struct reduction *reduction)
{
    struct collective collective;
    schedule_begin(&collective, routine, team, signature);
    collective.reduction = *reduction;
    hierarchy_allreduce(&collective, team, values, values, count * reduction->item_size);
    schedule_start(&collective);
    schedule_wait(&collective);
}

/* A barrier is a reduction of no items. */
static const struct reduction nothing;

void coll_barrier_checked(const char *routine, uint64_t signature)
{
    if (!shm_barrier_wait(routine, signature))
        coll_allreduce_checked(routine, team_world(), signature, NULL, 0, &nothing);
}

void coll_barrier(const char *routine, struct team *team)
{
    uint64_t signature = signature_of(COLLECTIVE_BARRIER, 0, 0);
    if (team != team_world() || !shm_barrier_wait(routine, signature))
        coll_allreduce_checked(routine, team, signature, NULL, 0, &nothing);
}

void coll_last_barrier(const char *routine)
{
    coll_allreduce_checked(routine, team_world(), signature_of(COLLECTIVE_LAST_BARRIER, 0, 0), NULL,
                           0, &nothing);
}

void coll_min_max(const char *routine, struct team *team, uint64_t signature,
                  struct min_max *values, size_t count)
{
    struct reduction min_max = reduction_min_max();
    coll_allreduce_checked(routine, team, signature, values, count, &min_max);
}

uint64_t coll_sum(const char *routine, uint64_t value)
{
    struct collective collective;
    struct reduction reduction = reduction_of(REDUCE_U64, REDUCE_SUM);
    uint64_t sum = 0;
    coll_allreduce_start(&collective, routine, team_world(), &sum, &value, 1, &reduction);
    schedule_wait(&collective);
    return sum;
}

struct min_max coll_min_max_of(const char *routine, uint64_t value)
{
    struct min_max all = min_max_of(value);
    coll_min_max(routine, team_world(), signature_of(COLLECTIVE_SET_UP, 0, 1), &all, 1);
    return all;
}

void coll_describe_mismatch(const char *routine, struct text *text, const char *name,
                            uint64_t value, struct min_max all)
{
    uint64_t me = (uint64_t)team_world()->all.rank;
    uint64_t low_pe = coll_min_max_of(routine, value == all.min ? me : UINT64_MAX).min;
    uint64_t high_pe = coll_min_max_of(routine, value == all.max ? me : UINT64_MAX).min;
    text_add(text, "the %s is ", name);
    argument_text_add(text, name, all.min);
    text_add(text, " on PE %" PRIu64 " and ", low_pe);
    argument_text_add(text, name, all.max);
    text_add(text, " on PE %" PRIu64, high_pe);
}
