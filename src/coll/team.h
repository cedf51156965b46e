/* Teams: ordered sets of PEs that make collective calls together. Making one needs no message. */
#ifndef PEAL_COLL_TEAM_H
#define PEAL_COLL_TEAM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The PEs start, start + stride, ..., or those in `list`. */
struct group {
    int size;
    int rank; /* this PE's, or -1 */
    int start, stride;
    int *list;
};

struct team {
    uint64_t id;       /* the same on each member, and never used for another team */
    uint32_t sequence; /* of the next collective */
    uint64_t splits;   /* the same on each member, so it serves as the next team_init's tag */
    struct group all;
    struct group local_pes; /* the members on this host */
    struct group leaders;   /* the first member on each host */
    bool hosts_in_order;    /* each host's members have consecutive ranks */
};

static inline int group_pe(const struct group *group, int rank)
{
    return group->list ? group->list[rank] : group->start + rank * group->stride;
}

/* What a message shows to identify a team. */
struct team_name {
    int size, first;
};

static inline struct team_name team_name(const struct team *team)
{
    return (struct team_name){team->all.size, group_pe(&team->all, 0)};
}

/* Such as "call 7 of the world team, counting Peal's internal calls". */
void team_describe_call(char *text, size_t size, uint64_t id, struct team_name name,
                        uint32_t sequence);

/* -1 if the PE is not a member. */
int group_rank_of(const struct group *group, int pe);

/* The rank in `leaders` of the leader on `pe`'s host. */
int team_leader_of(const struct team *team, int pe);

void teams_open(void);
void teams_close(void);

/* All PEs, and those on this host. */
struct team *team_world(void);
struct team *team_host(void);

/* The parent's ranks start, start + stride, ..., which include this PE's. The members give the
 * same `tag`, one that they have not used with this parent for a team of these ranks. */
void team_init(struct team *team, const struct team *parent, uint64_t tag, int start, int stride,
               int size);

/* All PEs, as a team whose collectives need not be in order with the world's. Each user within
 * the library gives a `name` of its own. */
void team_init_private(struct team *team, const char *name);

void team_release(struct team *team);

#endif
