/* The patterns in which each member gets a different result: all-to-all and scans. */
#include "base/log.h"
#include "coll/algorithms.h"
#include "transport/topology.h"

/* Up to this block size, messages cost more than sending each block log P times. */
#define SMALL_BLOCK 256
#define PARTNERS_AT_ONCE 8

static void add_copy(struct collective *collective, void *target, const void *source, size_t size)
{
    schedule_add(collective, STEP_COPY, topology()->pe, target, source, size);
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
        char *loose = blocks + first * size;
        add_copy(collective, pack ? packed + total : loose, pack ? loose : packed + total, length);
        total += length;
    }
    schedule_end_round(collective);
    return total;
}

/* Bruck's exchange: block i has i ranks to go, and moves once for each bit of i. */
static void bruck_alltoall(struct collective *collective, const struct group *group, char *target,
                           const char *source, size_t size)
{
    size_t count = (size_t)group->size, rank = (size_t)group->rank;
    char *blocks = collective->scratch = must_realloc(NULL, 2 * count * size);
    char *out = blocks + count * size, *in = out + count / 2 * size;
    add_copy(collective, blocks, source + rank * size, (count - rank) * size);
    add_copy(collective, blocks + (count - rank) * size, source, rank * size);
    schedule_end_round(collective);
    for (size_t bit = 1; bit < count; bit *= 2) {
        size_t total = add_packing(collective, true, blocks, out, count, bit, size);
        schedule_add(collective, STEP_SEND, pe_ahead(group, (int)bit), NULL, out, total);
        schedule_add(collective, STEP_RECEIVE, pe_ahead(group, -(int)bit), in, NULL, total);
        schedule_end_round(collective);
        add_packing(collective, false, blocks, in, count, bit, size);
    }
    for (size_t i = 0; i < count; i++)
        add_copy(collective, target + (rank + count - i) % count * size, blocks + i * size, size);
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
        add_copy(collective, collective->scratch, target, count * size);
        schedule_end_round(collective);
    }
    add_copy(collective, target + rank * size, source + rank * size, size);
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

/* Each round doubles the ranks that a partial result covers. Two buffers take turns, since a
 * large send is read while its round writes. */
void algorithm_scan(struct collective *collective, const struct group *group, void *target,
                    const void *source, size_t size, bool inclusive)
{
    char *spare[2];
    spare[0] = collective->scratch = must_calloc(2, size);
    spare[1] = spare[0] + size;
    int rank = group->rank, turn = 0, first = inclusive ? 0 : 1;
    if (!inclusive) { /* each rank takes its predecessor's value, and rank 0 keeps the zeroes */
        if (rank + 1 < group->size)
            schedule_add(collective, STEP_SEND, pe_ahead(group, 1), NULL, source, size);
        if (rank > 0)
            schedule_add(collective, STEP_RECEIVE, pe_ahead(group, -1), spare[0], NULL, size);
        schedule_end_round(collective);
        source = spare[turn++];
    }
    for (int distance = 1; rank >= first && distance < group->size; distance *= 2) {
        if (rank + distance < group->size)
            schedule_add(collective, STEP_SEND, pe_ahead(group, distance), NULL, source, size);
        if (rank - distance >= first) {
            schedule_add(collective, STEP_REDUCE_LEFT, pe_ahead(group, -distance), spare[turn % 2],
                         source, size);
            source = spare[turn++ % 2];
        }
        schedule_end_round(collective);
    }
    add_copy(collective, target, source, size);
}
