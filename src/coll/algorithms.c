/* The algorithms for one level. hierarchy.c composes them for a team that spans hosts. */
#include "coll/algorithms.h"

#include "base/compiler.h"
#include "base/log.h"
#include "transport/topology.h"

/* From this size a broadcast is cut into blocks, so that no PE sends more than twice the data. */
#define LARGE_BROADCAST ((size_t)128 << 10)
/* Up to this block size, an all-to-all uses Bruck's algorithm: P messages would cost more than
 * forwarding each block log P times. */
#define SMALL_BLOCK 256

/* A group whose ranks count from `root`, with a buffer that has a block for each relative rank. */
struct rotated_group {
    struct collective *collective;
    const struct group *group;
    int root;
    struct blocks blocks;
    char *target;
    const char *source;
};

static int relative_rank(const struct rotated_group *rotated)
{
    return (rotated->group->rank - rotated->root + rotated->group->size) % rotated->group->size;
}

static int pe_at(const struct rotated_group *rotated, int relative)
{
    return group_pe(rotated->group, (rotated->root + relative) % rotated->group->size);
}

size_t blocks_offset(const struct blocks *blocks, int block, int count)
{
    if (block == count)
        return blocks->total;
    return blocks->offsets ? blocks->offsets[block]
                           : size_min((size_t)block * blocks->each, blocks->total);
}

static struct blocks even_blocks(const struct group *group, size_t size)
{
    size_t each = (size + (size_t)group->size - 1) / (size_t)group->size;
    return (struct blocks){.total = size, .each = round_up(each, CACHE_LINE)};
}

/* One step for `count` blocks from `first` on, or two where they wrap around. */
static void add_blocks(const struct rotated_group *rotated, enum step_kind kind, int partner,
                       int first, int count)
{
    int size = rotated->group->size;
    for (first %= size; count > 0; first = 0) {
        int last = first + count < size ? first + count : size;
        size_t from = blocks_offset(&rotated->blocks, first, size);
        size_t to = blocks_offset(&rotated->blocks, last, size);
        if (to > from)
            schedule_add(rotated->collective, kind, pe_at(rotated, partner),
                         rotated->target ? rotated->target + from : NULL, rotated->source + from,
                         to - from);
        count -= last - first;
    }
}

static void add_round(struct collective *collective, enum step_kind kind, int pe, void *target,
                      const void *source, size_t size)
{
    schedule_add(collective, kind, pe, target, source, size);
    schedule_end_round(collective);
}

/* `size` divided by 2 to the power of `times`, rounded up. */
static int halved(int size, int times)
{
    return ((size - 1) >> times) + 1;
}

static int ceil_log2(int size)
{
    return size > 1 ? 32 - __builtin_clz((unsigned)size - 1) : 0;
}

/* Each rank starts with its own block, and the run of blocks that it holds about doubles in each
 * round. Each block travels once to each rank, in a group of any size. */
static void bruck_allgather(const struct rotated_group *rotated, bool root_has_all)
{
    int size = rotated->group->size, me = relative_rank(rotated);
    for (int round = ceil_log2(size); round > 0; round--) {
        int held = halved(size, round), count = halved(size, round - 1) - held;
        int to = (me - held + size) % size;
        if (!root_has_all || to != 0)
            add_blocks(rotated, STEP_SEND, to, me, count);
        if (!root_has_all || me != 0)
            add_blocks(rotated, STEP_RECEIVE, me + held, me + held, count);
        schedule_end_round(rotated->collective);
    }
}

/* Recursive halving, the allgather above in reverse: each rank ends with its own block reduced. */
static void reduce_scatter(struct rotated_group *rotated)
{
    int size = rotated->group->size, me = relative_rank(rotated);
    for (int round = 1; round <= ceil_log2(size); round++) {
        int kept = halved(size, round), count = halved(size, round - 1) - kept;
        add_blocks(rotated, STEP_SEND, me + kept, me + kept, count);
        add_blocks(rotated, STEP_REDUCE_LEFT, me - kept + size, me, count);
        add_blocks(rotated, STEP_COPY, me, me + count, kept - count);
        schedule_end_round(rotated->collective);
        rotated->source = rotated->target;
    }
}

/* Partners exchange all their data. Both put the lower rank's on the left, so all get the same
 * bits. To leave a power of two, the first odd ranks hand their data to the rank below, and get the
 * result back at the end. */
static void recursive_doubling(struct collective *collective, const struct group *group,
                               void *target, const void *source, size_t size)
{
    int power_of_two = 1 << (31 - __builtin_clz((unsigned)group->size));
    int extra = group->size - power_of_two, rank = group->rank;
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
    int me = folded ? rank / 2 : rank - extra; /* among the ranks that remain */
    for (int bit = 1; bit < power_of_two; bit *= 2, source = target) {
        int other = me ^ bit, pe = group_pe(group, other < extra ? 2 * other : other + extra);
        schedule_add(collective, STEP_SEND, pe, NULL, source, size);
        add_round(collective, other < me ? STEP_REDUCE_LEFT : STEP_REDUCE_RIGHT, pe, target, source,
                  size);
    }
    if (folded)
        add_round(collective, STEP_SEND, neighbour, NULL, target, size);
}

/* A reduction's group lies on one host, or has one member on each, so any other member will do. */
static bool is_eager(const struct group *group, size_t size)
{
    int other = group_pe(group, group->rank == 0 ? group->size - 1 : 0);
    return size <=
           (topology()->local_rank_of[other] >= 0 ? SCHEDULE_EAGER_LOCAL : SCHEDULE_FRAGMENT);
}

void algorithm_allreduce(struct collective *collective, const struct group *group, void *target,
                         const void *source, size_t size)
{
    if (group->size == 1) {
        schedule_add_copy(collective, target, source, size);
        schedule_end_round(collective);
    } else if (is_eager(group, size)) {
        recursive_doubling(collective, group, target, source, size);
    } else { /* Rabenseifner's algorithm */
        struct rotated_group all = {collective, group, 0, even_blocks(group, size), target, source};
        reduce_scatter(&all);
        bruck_allgather(&all, false);
    }
}

static int binomial_parent(int rank)
{
    return rank & (rank - 1);
}

static void send_to_parent(struct collective *collective, const struct group *group,
                           const void *source, size_t size)
{
    if (group->rank)
        add_round(collective, STEP_SEND, group_pe(group, binomial_parent(group->rank)), NULL,
                  source, size);
}

void algorithm_reduce(struct collective *collective, const struct group *group, void *target,
                      const void *source, size_t size)
{
    if (group->size == 1 || !is_eager(group, size)) {
        algorithm_allreduce(collective, group, target, source, size);
        return;
    }
    int me = group->rank;
    for (int bit = 1; bit < binomial_subtree(me, group->size); bit *= 2, source = target)
        add_round(collective, STEP_REDUCE_RIGHT, group_pe(group, me + bit), target, source, size);
    send_to_parent(collective, group, source, size);
}

const void *algorithm_reduce_by_program(struct collective *collective, const struct group *group,
                                        const void *source, size_t size)
{
    char *partial = collective->scratch = must_realloc(NULL, 2 * size), *incoming = partial + size;
    schedule_add_copy(collective, partial, source, size);
    schedule_end_round(collective);
    for (int bit = 1; bit < binomial_subtree(group->rank, group->size); bit *= 2) {
        int child = group_pe(group, group->rank + bit);
        add_round(collective, STEP_RECEIVE, child, incoming, NULL, size);
        add_round(collective, STEP_PROGRAM, -1, incoming, partial, size);
        char *result = incoming;
        incoming = partial;
        partial = result;
    }
    send_to_parent(collective, group, partial, size);
    return partial;
}

void algorithm_reduce_runs(struct collective *collective, const struct group *group, void *items,
                           size_t item_size, int run)
{
    int me = group->rank, subtree = binomial_subtree(me, group->size);
    for (int bit = 1; bit < subtree; bit *= 2) {
        char *theirs = (char *)items + (size_t)(bit / run) * item_size;
        int count = (binomial_subtree(me + bit, group->size) - 1) / run + 1;
        add_round(collective, STEP_REDUCE_RIGHT, group_pe(group, me + bit), theirs, theirs,
                  (size_t)count * item_size);
    }
    send_to_parent(collective, group, items, (size_t)((subtree - 1) / run + 1) * item_size);
}

/* What passes from a parent to `child`: everything, or in a scatter the blocks of its subtree. */
static void add_edge(const struct rotated_group *tree, enum step_kind kind, int partner, int child)
{
    if (tree->blocks.each)
        add_blocks(tree, kind, partner, child, binomial_subtree(child, tree->group->size));
    else
        schedule_add(tree->collective, kind, pe_at(tree, partner), tree->target, tree->source,
                     tree->blocks.total);
}

/* A binomial tree. Large data is scattered down the tree and then allgathered (van de Geijn). */
void algorithm_broadcast(struct collective *collective, const struct group *group, int root,
                         void *target, const void *source, size_t size)
{
    bool large = size >= LARGE_BROADCAST && group->size > 2;
    struct blocks blocks = large ? even_blocks(group, size) : (struct blocks){.total = size};
    const void *data = group->rank == root ? source : target;
    struct rotated_group tree = {collective, group, root, blocks, target, data};
    int me = relative_rank(&tree);
    if (me) {
        add_edge(&tree, STEP_RECEIVE, binomial_parent(me), me);
        schedule_end_round(collective);
    }
    for (int bit = (1 << ceil_log2(binomial_subtree(me, group->size))) / 2; bit > 0; bit /= 2)
        add_edge(&tree, STEP_SEND, me + bit, me + bit);
    if (large) {
        schedule_end_round(collective);
        bruck_allgather(&tree, true);
    }
}

void algorithm_allgather(struct collective *collective, const struct group *group, void *target,
                         struct blocks blocks)
{
    if (blocks.total)
        bruck_allgather(&(struct rotated_group){collective, group, 0, blocks, target, target},
                        false);
}

/* Recursive doubling: each round doubles the ranks that a partial result covers. Two buffers
 * alternate, since a rendezvous send may still be read while its round writes. */
void algorithm_scan(struct collective *collective, const struct group *group, void *target,
                    const void *source, size_t size, bool inclusive)
{
    char *buffers[2];
    buffers[0] = collective->scratch = must_calloc(2, size);
    buffers[1] = buffers[0] + size;
    int rank = group->rank, next = 0, first = inclusive ? 0 : 1;
    if (!inclusive) { /* each rank takes its predecessor's value, and rank 0 keeps the zeroes */
        if (rank + 1 < group->size)
            schedule_add(collective, STEP_SEND, group_pe(group, rank + 1), NULL, source, size);
        if (rank > 0)
            schedule_add(collective, STEP_RECEIVE, group_pe(group, rank - 1), buffers[0], NULL,
                         size);
        schedule_end_round(collective);
        source = buffers[next++];
    }
    for (int distance = 1; rank >= first && distance < group->size; distance *= 2) {
        if (rank + distance < group->size)
            schedule_add(collective, STEP_SEND, group_pe(group, rank + distance), NULL, source,
                         size);
        if (rank - distance >= first) {
            schedule_add(collective, STEP_REDUCE_LEFT, group_pe(group, rank - distance),
                         buffers[next % 2], source, size);
            source = buffers[next++ % 2];
        }
        schedule_end_round(collective);
    }
    schedule_add_copy(collective, target, source, size);
}

static int pe_ahead(const struct group *group, int distance)
{
    return group_pe(group, (group->rank + distance + group->size) % group->size);
}

/* Copies the blocks whose number has `bit` set to or from `packed`, and returns their size. */
static size_t add_packing(struct collective *collective, bool pack, char *blocks, char *packed,
                          size_t count, size_t bit, size_t size)
{
    size_t total = 0;
    for (size_t first = bit; first < count; first += 2 * bit) {
        size_t length = size_min(bit, count - first) * size;
        char *unpacked = blocks + first * size;
        schedule_add_copy(collective, pack ? packed + total : unpacked,
                          pack ? unpacked : packed + total, length);
        total += length;
    }
    schedule_end_round(collective);
    return total;
}

/* After a rotation, block i is for the member i ranks ahead. It moves once for each 1 bit of i. */
static void bruck_alltoall(struct collective *collective, const struct group *group, char *target,
                           const char *source, size_t size)
{
    size_t count = (size_t)group->size, rank = (size_t)group->rank;
    char *blocks = collective->scratch = must_realloc(NULL, 2 * count * size);
    char *out = blocks + count * size, *in = out + count / 2 * size;
    schedule_add_copy(collective, blocks, source + rank * size, (count - rank) * size);
    schedule_add_copy(collective, blocks + (count - rank) * size, source, rank * size);
    schedule_end_round(collective);
    for (size_t bit = 1; bit < count; bit *= 2) {
        size_t total = add_packing(collective, true, blocks, out, count, bit, size);
        schedule_add(collective, STEP_SEND, pe_ahead(group, (int)bit), NULL, out, total);
        add_round(collective, STEP_RECEIVE, pe_ahead(group, -(int)bit), in, NULL, total);
        add_packing(collective, false, blocks, in, count, bit, size);
    }
    for (size_t i = 0; i < count; i++)
        schedule_add_copy(collective, target + (rank + count - i) % count * size, blocks + i * size,
                          size);
}

void algorithm_alltoall(struct collective *collective, const struct group *group, char *target,
                        const char *source, size_t size)
{
    if (size <= SMALL_BLOCK && group->size > PARTNERS_AT_ONCE) {
        bruck_alltoall(collective, group, target, source, size);
        return;
    }
    size_t count = (size_t)group->size, rank = (size_t)group->rank;
    if (target == source) {
        source = collective->scratch = must_realloc(NULL, count * size);
        schedule_add_copy(collective, collective->scratch, target, count * size);
        schedule_end_round(collective);
    }
    schedule_add_copy(collective, target + rank * size, source + rank * size, size);
    for (size_t distance = 1; distance < count; distance++) {
        size_t to = (rank + distance) % count, from = (rank + count - distance) % count;
        schedule_add(collective, STEP_SEND, group_pe(group, (int)to), NULL, source + to * size,
                     size);
        schedule_add(collective, STEP_RECEIVE, group_pe(group, (int)from), target + from * size,
                     NULL, size);
        if (distance % PARTNERS_AT_ONCE == 0)
            schedule_end_round(collective);
    }
}
