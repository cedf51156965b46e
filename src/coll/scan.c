/* Scans, by recursive doubling. */
#include "base/log.h"
#include "coll/algorithms.h"

/* Each round doubles the ranks that a partial result covers. Two buffers alternate, since a
 * rendezvous send may still be read while its round writes. */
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
