#include "coll/team.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/hash.h"
#include "base/log.h"
#include "transport/topology.h"

static struct team world, host;

int group_rank_of(const struct group *group, int pe)
{
    if (group->list) {
        for (int rank = 0; rank < group->size; rank++)
            if (group->list[rank] == pe)
                return rank;
        return -1;
    }
    int distance = pe - group->start, rank = group->stride ? distance / group->stride : 0;
    return rank >= 0 && rank < group->size && rank * group->stride == distance ? rank : -1;
}

static struct group empty_list(int capacity)
{
    return (struct group){.rank = -1, .list = must_calloc((size_t)capacity, sizeof(int))};
}

static void append(struct group *group, int pe)
{
    if (pe == topology()->pe)
        group->rank = group->size;
    group->list[group->size++] = pe;
}

static void find_levels(struct team *team)
{
    bool *has_leader = must_calloc((size_t)topology()->n_hosts, sizeof *has_leader);
    team->local_pes = empty_list(topology()->n_local);
    team->leaders = empty_list(topology()->n_hosts);
    team->hosts_in_order = true;
    for (int rank = 0; rank < team->all.size; rank++) {
        int pe = group_pe(&team->all, rank);
        if (has_leader[topology()->host_of[pe]] &&
            topology()->host_of[pe] != topology()->host_of[group_pe(&team->all, rank - 1)])
            team->hosts_in_order = false;
        if (topology()->local_rank_of[pe] >= 0)
            append(&team->local_pes, pe);
        if (!has_leader[topology()->host_of[pe]])
            append(&team->leaders, pe);
        has_leader[topology()->host_of[pe]] = true;
    }
    free(has_leader);
}

int team_leader_of(const struct team *team, int pe)
{
    int leader = 0;
    while (topology()->host_of[group_pe(&team->leaders, leader)] != topology()->host_of[pe])
        leader++;
    return leader;
}

void team_describe_call(char *text, size_t size, uint64_t id, struct team_name name,
                        uint32_t sequence)
{
    char team[48] = "world team";
    if (id != world.id)
        (void)snprintf(team, sizeof team, "team of %d PEs from PE %d", name.size, name.first);
    (void)snprintf(text, size, "call %u of the %s, counting Peal's internal calls", sequence + 1,
                   team);
}

void teams_open(void)
{
    world = (struct team){.id = 1, .all = {topology()->n_pes, topology()->pe, 0, 1, NULL}};
    find_levels(&world);
    host = (struct team){.id = hash_mix(0, (uint32_t)topology()->local_pes[0]),
                         .all = empty_list(topology()->n_local)};
    for (int local_rank = 0; local_rank < topology()->n_local; local_rank++)
        append(&host.all, topology()->local_pes[local_rank]);
    find_levels(&host);
}

void teams_close(void)
{
    team_release(&world);
    team_release(&host);
}

struct team *team_world(void)
{
    return &world;
}

struct team *team_host(void)
{
    return &host;
}

void team_init(struct team *team, const struct team *parent, uint64_t tag, int start, int stride,
               int size)
{
    stride = size > 1 ? stride : 1;
    uint64_t ranks = hash_mix(hash_mix((uint32_t)start, (uint32_t)stride), (uint32_t)size);
    *team = (struct team){.id = hash_mix(hash_mix(parent->id, tag), ranks)};
    if (parent->all.list) {
        team->all = empty_list(size);
        for (int rank = 0; rank < size; rank++)
            append(&team->all, group_pe(&parent->all, start + rank * stride));
    } else {
        team->all =
            (struct group){size, (parent->all.rank - start) / stride, group_pe(&parent->all, start),
                           parent->all.stride * stride, NULL};
    }
    find_levels(team);
}

void team_init_private(struct team *team, const char *name)
{
    team_init(team, &world, hash_text(0, name), 0, 1, world.all.size);
}

void team_release(struct team *team)
{
    free(team->all.list);
    free(team->local_pes.list);
    free(team->leaders.list);
    *team = (struct team){0};
}
