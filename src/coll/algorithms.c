#include "coll/algorithms.h"

#include "base/compiler.h"
#include "transport/topology.h"

/* From here on a broadcast is cut in blocks, so that no PE sends it more than twice over. */
#define LARGE_BROADCAST ((size_t)128 << 10)

/* A group as seen from one rank, the origin, with the buffer that its blocks travel in. */
struct circle {
    struct collective *collective;
    const struct group *group;
    int origin;
    struct blocks blocks;
    char *target;
    const char *source;
};

static int own_seat(const struct circle *circle)
{
    return (circle->group->rank - circle->origin + circle->group->size) % circle->group->size;
}

static int pe_at(const struct circle *circle, int seat)
{
    return group_pe(circle->group, (circle->origin + seat) % circle->group->size);
}

size_t blocks_offset(const struct blocks *blocks, int block, int count)
{
    if (block == count)
        return blocks->total;
    return blocks->offsets ? blocks->offsets[block]
                           : size_min((size_t)block * blocks->each, blocks->total);
}

/* One step for `count` blocks from `first` on, or two where they wrap around. */
static void add_blocks(const struct circle *circle, enum step_kind kind, int seat, int first,
                       int count)
{
    int size = circle->group->size;
    for (first %= size; count > 0; first = 0) {
        int last = first + count < size ? first + count : size;
        size_t from = blocks_offset(&circle->blocks, first, size);
        size_t to = blocks_offset(&circle->blocks, last, size);
        if (to > from)
            schedule_add(circle->collective, kind, pe_at(circle, seat),
                         circle->target ? circle->target + from : NULL, circle->source + from,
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

/* Each seat starts with its own block. The run of blocks that it holds about doubles each round,
 * and each block travels once to each seat, for a group of any size. */
static void gather_blocks(const struct circle *circle, bool origin_has_all)
{
    int size = circle->group->size, me = own_seat(circle);
    for (int round = rounds_for(size); round > 0; round--) {
        int held = halved(size, round), count = halved(size, round - 1) - held;
        int to = (me - held + size) % size;
        if (!origin_has_all || to != 0)
            add_blocks(circle, STEP_SEND, to, me, count);
        if (!origin_has_all || me != 0)
            add_blocks(circle, STEP_RECEIVE, me + held, me + held, count);
        schedule_end_round(circle->collective);
    }
}

/* The same backwards: each seat ends with the reduction of its own block. */
static void reduce_blocks(struct circle *circle)
{
    int size = circle->group->size, me = own_seat(circle);
    for (int round = 1; round <= rounds_for(size); round++) {
        int kept = halved(size, round), count = halved(size, round - 1) - kept;
        add_blocks(circle, STEP_SEND, me + kept, me + kept, count);
        add_blocks(circle, STEP_REDUCE_LEFT, me - kept + size, me, count);
        add_blocks(circle, STEP_COPY, me, me + count, kept - count);
        schedule_end_round(circle->collective);
        circle->source = circle->target;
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
static void reduce_by_doubling(struct collective *collective, const struct group *group,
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
    int seat = folded ? rank / 2 : rank - extra;
    for (int bit = 1; bit < paired; bit *= 2, source = target) {
        int other = seat ^ bit, pe = group_pe(group, other < extra ? 2 * other : other + extra);
        schedule_add(collective, STEP_SEND, pe, NULL, source, size);
        add_round(collective, other < seat ? STEP_REDUCE_LEFT : STEP_REDUCE_RIGHT, pe, target,
                  source, size);
    }
    if (folded)
        add_round(collective, STEP_SEND, neighbour, NULL, target, size);
}

/* A group lies on one host, or has one member on each. */
static bool is_small(const struct group *group, size_t size)
{
    int other = group_pe(group, group->rank == 0 ? group->size - 1 : 0);
    return size <= (topology()->local_rank_of[other] >= 0 ? SCHEDULE_COPIED : SCHEDULE_PIECE);
}

void plan_reduce_all(struct collective *collective, const struct group *group, void *target,
                     const void *source, size_t size)
{
    if (group->size == 1) {
        add_round(collective, STEP_COPY, topology()->pe, target, source, size);
    } else if (is_small(group, size)) {
        reduce_by_doubling(collective, group, target, source, size);
    } else {
        struct circle circle = {collective, group, 0, even_blocks(group, size), target, source};
        reduce_blocks(&circle);
        gather_blocks(&circle, false);
    }
}

/* In a binomial tree, a seat heads this many seats from itself on, some of which may not exist. */
static int span_of(int seat, int size)
{
    return seat ? seat & -seat : 1 << rounds_for(size);
}

void plan_reduce_to_first(struct collective *collective, const struct group *group, void *target,
                          const void *source, size_t size)
{
    if (group->size == 1 || !is_small(group, size)) {
        plan_reduce_all(collective, group, target, source, size);
        return;
    }
    int me = group->rank, span = span_of(me, group->size);
    for (int bit = 1; bit < span && me + bit < group->size; bit *= 2, source = target)
        add_round(collective, STEP_REDUCE_RIGHT, group_pe(group, me + bit), target, source, size);
    if (me)
        add_round(collective, STEP_SEND, group_pe(group, me - span), NULL, source, size);
}

/* Down the tree: everything, or for a large broadcast the blocks of the child's seats. */
static void add_branch(const struct circle *circle, enum step_kind kind, int seat, int child)
{
    int size = circle->group->size, span = span_of(child, size);
    if (circle->blocks.each)
        add_blocks(circle, kind, seat, child, span < size - child ? span : size - child);
    else
        schedule_add(circle->collective, kind, pe_at(circle, seat), circle->target, circle->source,
                     circle->blocks.total);
}

void plan_broadcast(struct collective *collective, const struct group *group, int root,
                    void *target, const void *source, size_t size)
{
    bool large = size >= LARGE_BROADCAST && group->size > 2;
    struct blocks blocks = large ? even_blocks(group, size) : (struct blocks){.total = size};
    struct circle circle = {collective, group,  root,
                            blocks,     target, group->rank == root ? source : target};
    int me = own_seat(&circle), span = span_of(me, group->size);
    if (me) {
        add_branch(&circle, STEP_RECEIVE, me - span, me);
        schedule_end_round(collective);
    }
    for (int bit = span / 2; bit > 0; bit /= 2)
        if (me + bit < group->size)
            add_branch(&circle, STEP_SEND, me + bit, me + bit);
    if (large) {
        schedule_end_round(collective);
        gather_blocks(&circle, true);
    }
}

void plan_gather_all(struct collective *collective, const struct group *group, void *target,
                     struct blocks blocks)
{
    if (blocks.total)
        gather_blocks(&(struct circle){collective, group, 0, blocks, target, target}, false);
}
