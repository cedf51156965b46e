/* The sender's half of a bulk call: sorting its operations into packed runs. With few endpoints a
 * bin covers one tile of one endpoint's share, so that the owner need not sort again. With more
 * endpoints, or for a shorter call, it covers a wider window. */
#ifndef PEAL_AGGREGATE_SORTER_H
#define PEAL_AGGREGATE_SORTER_H

#include "aggregate/input.h"
#include "aggregate/packed.h"

/* A run must average this many records to repay its header and its handling. */
#define SORTER_MIN_RUN 24

struct sorter {
    struct bins bins;
    struct input *input;
    struct scratch scratch;
    size_t n_bins, windows; /* `windows` is the bins for each endpoint */
    size_t chunk_size, capacity;
    struct key_plan keys;
    uint64_t sent, strips; /* at the last make_room: context->sent; since then: strips sorted */

    /* For a call that fetches. Each chunk reserves the gather's next slots when it opens. */
    uint32_t gather, next_slot;
    uint32_t *first_slots;
    size_t max_fetched; /* by one chunk */
    bool is_dense;
};

/* Plans for `count` operations between flushes. False if they are too few to fill runs, or there is
 * no memory for the bins. */
bool sorter_open(struct sorter *sorter, struct input *input, size_t count);
void sorter_close(struct sorter *sorter);

size_t sorter_longest_run(const struct sorter *sorter);

/* The most slots that `count` operations can reserve. */
size_t sorter_slots_for(const struct sorter *sorter, size_t count);

/* Sends all the operations at these positions, and may wait for room. For a call that fetches,
 * slots[i] gets the slot in which the value of operation first + i will arrive. */
void sorter_send(struct sorter *sorter, size_t first, size_t end, uint32_t *slots);

/* Stages a packed run, or runs it at once if this context is its owner. */
void packed_send(const struct input *input, uint32_t endpoint, uint64_t window,
                 const struct packed_header *header, const char *records);

#endif
