#include "core/collective.h"

#include "base/hash.h"
#include "core/plan.h"
#include "transport/hosts.h"

static void sum_u64(void *out, const void *left, const void *right, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ((uint64_t *)out)[i] = ((const uint64_t *)left)[i] + ((const uint64_t *)right)[i];
}

static void least_u64(void *out, const void *left, const void *right, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ((uint64_t *)out)[i] = size_min(((const uint64_t *)left)[i], ((const uint64_t *)right)[i]);
}

const struct reduction reduction_sum_u64 = {sum_u64, sizeof(uint64_t), 1};
static const struct reduction reduction_least_u64 = {least_u64, sizeof(uint64_t), 2};

void collectives_open(void)
{
    teams_open();
    schedules_open();
}

void collectives_close(void)
{
    schedules_close();
    teams_close();
}

static void plan_team_reduce(struct collective *collective, const struct team *team, void *target,
                             const void *source, size_t size)
{
    if (!team_is_layered(team)) {
        plan_reduce_all(collective, &team->all, target, source, size);
        return;
    }
    plan_reduce_to_first(collective, &team->mates, target, source, size);
    if (team->leaders.rank >= 0)
        plan_reduce_all(collective, &team->leaders, target, target, size);
    plan_broadcast(collective, &team->mates, 0, target, target, size);
}

void collective_reduce_start(struct collective *collective, const char *routine, struct team *team,
                             void *target, const void *source, size_t count,
                             const struct reduction *reduction)
{
    schedule_begin(collective, routine, team, COLLECTIVE_REDUCE, hash_mix(reduction->id, count));
    collective->reduction = *reduction;
    plan_team_reduce(collective, team, target, source, count * reduction->item_size);
    schedule_start(collective);
}

void collective_gather_start(struct collective *collective, const char *routine, struct team *team,
                             void *target, const void *source, size_t size)
{
    schedule_begin(collective, routine, team, COLLECTIVE_GATHER, size);
    if (size)
        schedule_add(collective, STEP_COPY, hosts.pe,
                     (char *)target + size * (size_t)team->all.rank, source, size);
    schedule_end_round(collective);
    plan_gather_all(collective, &team->all, target,
                    (struct blocks){size * (size_t)team->all.size, size, NULL});
    schedule_start(collective);
}

static void meet(const char *routine, struct team *team, enum collective_kind kind)
{
    struct collective collective;
    schedule_begin(&collective, routine, team, kind, 0);
    plan_team_reduce(&collective, team, NULL, NULL, 0);
    schedule_start(&collective);
    schedule_end(&collective);
}

void collective_barrier(const char *routine, struct team *team)
{
    meet(routine, team, COLLECTIVE_BARRIER);
}

void collective_last_barrier(const char *routine)
{
    meet(routine, team_world(), COLLECTIVE_LAST_BARRIER);
}

void collective_least(const char *routine, uint64_t *values, size_t count)
{
    struct collective collective;
    collective_reduce_start(&collective, routine, team_world(), values, values, count,
                            &reduction_least_u64);
    schedule_end(&collective);
}
