/* Carries operations that are sorted by owner to their owners, and gathered values back. */
#ifndef BENCH_MPI_EXCHANGE_H
#define BENCH_MPI_EXCHANGE_H

#include "work.h"

enum {
    BATCH_SLACK = 64 /* items that a loop may read past the end of a batch, to prefetch */
};

/* `data` holds an operand or a gathered value for each offset; it is NULL for increments. */
struct batch {
    void *offsets;
    int64_t *data;
    size_t count;
};

struct exchange {
    const struct work *work;
    size_t offset_size;   /* 2 or 4 bytes */
    struct batch out, in; /* their counts are the room that they have */
    /* For each rank, in items. The caller sets the first three. */
    int *sent, *sent_at, *received, *received_at;
};

void exchange_create(struct exchange *exchange, const struct work *work, size_t offset_size,
                     size_t room);

/* Collective. Makes room for whatever arrives. A rank's own operations stay where they are. */
void exchange_send(struct exchange *exchange);

/* The operations of one sender, after exchange_send. */
struct batch exchange_batch(const struct exchange *exchange, int sender);

/* Collective. Returns the batches' data to the senders, each to its place in `out`. */
void exchange_reply(const struct exchange *exchange);

/* Collective. Gives each rank `each` of the counts. */
void exchange_counts(const int *sent, int *received, size_t each);

#endif
