#include "coll/algorithms.h"

#include "base/compiler.h"
#include "transport/topology.h"

/* From here on a broadcast is cut in blocks, so that no PE sends it more than twice over. */
#define LARGE_BROADCAST ((size_t)128 << 10)

/* A group as seen from one rank, the origin, with the buffer that its blocks travel in. */
struct rotated_group {
    struct collective *collective;
    const struct group *group;
    int origin;
    struct blocks blocks;
    char *target;
    const char *source;
};

static int relative_rank(const struct rotated_group *rotated)
{
    return (rotated->group->rank - rotated->origin + rotated->group->size) % rotated->group->size;
}

static int pe_at(const struct rotated_group *rotated, int relative)
{
    return group_pe(rotated->group, (rotated->origin + relative) % rotated->group->size);
}

size_t blocks_offset(const struct blocks *blocks, int block, int count)
{
    if (block == count)
        return blocks->total;
    return blocks->offsets ? blocks->offsets[block]
                           : size_min((size_t)block * blocks->each, blocks->total);
}

/* One step for `count` blocks from `first` on, or two where they wrap around. */
static void add_blocks(const struct rotated_group *rotated, enum step_kind kind, int relative,
                       int first, int count)
{
    int size = rotated->group->size;
    for (first %= size; count > 0; first = 0) {
        int last = first + count < size ? first + count : size;
        size_t from = blocks_offset(&rotated->blocks, first, size);
        size_t to = blocks_offset(&rotated->blocks, last, size);
        if (to > from)
            schedule_add(rotated->collective, kind, pe_at(rotated, relative),
                         rotated->target ? rotated->target + from : NULL, rotated->source + from,
                         to - from);
        count -= last - first;
    }
}

/* The distances of the rounds below: the group's size, halved and rounded up `times` times. */
static int halved(int size, int times)
{
    return ((size - 1) >> times) + 1;
}

static int rounds_for(int size)
{
    int rounds = 0;
    while (halved(size, rounds) > 1)
        rounds++;
    return rounds;
}

/* Each relative starts with its own block. The run of blocks that it holds about doubles each
 * round, and each block travels once to each relative, for a group of any size. */
static void bruck_allgather(const struct rotated_group *rotated, bool origin_has_all)
{
    int size = rotated->group->size, me = relative_rank(rotated);
    for (int round = rounds_for(size); round > 0; round--) {
        int held = halved(size, round), count = halved(size, round - 1) - held;
        int to = (me - held + size) % size;
        if (!origin_has_all || to != 0)
            add_blocks(rotated, STEP_SEND, to, me, count);
        if (!origin_has_all || me != 0)
            add_blocks(rotated, STEP_RECEIVE, me + held, me + held, count);
        schedule_end_round(rotated->collective);
    }
}

/* The same backwards: each relative ends with the reduction of its own block. */
static void reduce_scatter(struct rotated_group *rotated)
{
    int size = rotated->group->size, me = relative_rank(rotated);
    for (int round = 1; round <= rounds_for(size); round++) {
        int kept = halved(size, round), count = halved(size, round - 1) - kept;
        add_blocks(rotated, STEP_SEND, me + kept, me + kept, count);
        add_blocks(rotated, STEP_REDUCE_LEFT, me - kept + size, me, count);
        add_blocks(rotated, STEP_COPY, me, me + count, kept - count);
        schedule_end_round(rotated->collective);
        rotated->source = rotated->target;
    }
}

static struct blocks even_blocks(const struct group *group, size_t size)
{
    size_t each = (size + (size_t)group->size - 1) / (size_t)group->size;
    return (struct blocks){size, round_up(each, CACHE_LINE), NULL};
}

static void add_round(struct collective *collective, enum step_kind kind, int pe, void *target,
                      const void *source, size_t size)
{
    schedule_add(collective, kind, pe, target, source, size);
    schedule_end_round(collective);
}

/* Pairs exchange everything. Both put the lower rank's value on the left, so all get the same
 * bits. Ranks beyond a power of two hand their value to a neighbour, and get the result back. */
static void recursive_doubling(struct collective *collective, const struct group *group,
                               void *target, const void *source, size_t size)
{
    int paired = 1 << (31 - __builtin_clz((unsigned)group->size));
    int extra = group->size - paired, rank = group->rank;
    bool folded = rank < 2 * extra;
    int neighbour = folded ? group_pe(group, rank ^ 1) : -1;
    if (folded && rank % 2) {
        schedule_add(collective, STEP_SEND, neighbour, NULL, source, size);
        add_round(collective, STEP_RECEIVE, neighbour, target, NULL, size);
        return;
    }
    if (folded) {
        add_round(collective, STEP_REDUCE_RIGHT, neighbour, target, source, size);
        source = target;
    }
    int relative = folded ? rank / 2 : rank - extra;
    for (int bit = 1; bit < paired; bit *= 2, source = target) {
        int other = relative ^ bit, pe = group_pe(group, other < extra ? 2 * other : other + extra);
        schedule_add(collective, STEP_SEND, pe, NULL, source, size);
        add_round(collective, other < relative ? STEP_REDUCE_LEFT : STEP_REDUCE_RIGHT, pe, target,
                  source, size);
    }
    if (folded)
        add_round(collective, STEP_SEND, neighbour, NULL, target, size);
}

/* A group lies on one host, or has one member on each. */
static bool is_small(const struct group *group, size_t size)
{
    int other = group_pe(group, group->rank == 0 ? group->size - 1 : 0);
    return size <=
           (topology()->local_rank_of[other] >= 0 ? SCHEDULE_EAGER_LOCAL : SCHEDULE_FRAGMENT);
}

void algorithm_allreduce(struct collective *collective, const struct group *group, void *target,
                         const void *source, size_t size)
{
    if (group->size == 1) {
        add_round(collective, STEP_COPY, topology()->pe, target, source, size);
    } else if (is_small(group, size)) {
        recursive_doubling(collective, group, target, source, size);
    } else {
        struct rotated_group rotated = {collective, group, 0, even_blocks(group, size),
                                        target,     source};
        reduce_scatter(&rotated);
        bruck_allgather(&rotated, false);
    }
}

/* In a binomial tree, a relative heads this many seats from itself on, some of which may not exist.
 */
static int binomial_span(int relative, int size)
{
    return relative ? relative & -relative : 1 << rounds_for(size);
}

void algorithm_reduce(struct collective *collective, const struct group *group, void *target,
                      const void *source, size_t size)
{
    if (group->size == 1 || !is_small(group, size)) {
        algorithm_allreduce(collective, group, target, source, size);
        return;
    }
    int me = group->rank, span = binomial_span(me, group->size);
    for (int bit = 1; bit < span && me + bit < group->size; bit *= 2, source = target)
        add_round(collective, STEP_REDUCE_RIGHT, group_pe(group, me + bit), target, source, size);
    if (me)
        add_round(collective, STEP_SEND, group_pe(group, me - span), NULL, source, size);
}

/* Down the tree: everything, or for a large broadcast the blocks of the child's seats. */
static void add_branch(const struct rotated_group *rotated, enum step_kind kind, int relative,
                       int child)
{
    int size = rotated->group->size, span = binomial_span(child, size);
    if (rotated->blocks.each)
        add_blocks(rotated, kind, relative, child, span < size - child ? span : size - child);
    else
        schedule_add(rotated->collective, kind, pe_at(rotated, relative), rotated->target,
                     rotated->source, rotated->blocks.total);
}

void algorithm_broadcast(struct collective *collective, const struct group *group, int root,
                         void *target, const void *source, size_t size)
{
    bool large = size >= LARGE_BROADCAST && group->size > 2;
    struct blocks blocks = large ? even_blocks(group, size) : (struct blocks){.total = size};
    struct rotated_group rotated = {collective, group,  root,
                                    blocks,     target, group->rank == root ? source : target};
    int me = relative_rank(&rotated), span = binomial_span(me, group->size);
    if (me) {
        add_branch(&rotated, STEP_RECEIVE, me - span, me);
        schedule_end_round(collective);
    }
    for (int bit = span / 2; bit > 0; bit /= 2)
        if (me + bit < group->size)
            add_branch(&rotated, STEP_SEND, me + bit, me + bit);
    if (large) {
        schedule_end_round(collective);
        bruck_allgather(&rotated, true);
    }
}

void algorithm_allgather(struct collective *collective, const struct group *group, void *target,
                         struct blocks blocks)
{
    if (blocks.total)
        bruck_allgather(&(struct rotated_group){collective, group, 0, blocks, target, target},
                        false);
}
