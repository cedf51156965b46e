/* All-to-all: Bruck's algorithm for small blocks, and otherwise a direct exchange. */
#include "base/log.h"
#include "coll/algorithms.h"

/* Up to this block size, P messages cost more than forwarding each block log P times. */
#define SMALL_BLOCK 256
#define PARTNERS_AT_ONCE 8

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

/* After a rotation, block i is for the member i ranks ahead. It moves once for each set bit of i.
 */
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
        schedule_add(collective, STEP_RECEIVE, pe_ahead(group, -(int)bit), in, NULL, total);
        schedule_end_round(collective);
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
