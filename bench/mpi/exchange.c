/* The buffers around MPI_Alltoallv. */
#include "exchange.h"

#if __has_include(<mpi.h>)
#include "alloc.h"

#include <mpi.h>

static struct batch batch_alloc(const struct exchange *exchange, size_t room)
{
    struct batch batch = {.count = room};
    batch.offsets = bench_private_alloc((room + BATCH_SLACK) * exchange->offset_size, NULL);
    if (exchange->work->data)
        batch.data = bench_private_alloc((room + BATCH_SLACK) * sizeof *batch.data, NULL);
    return batch;
}

static void batch_free(const struct exchange *exchange, struct batch batch)
{
    bench_private_free(batch.offsets, (batch.count + BATCH_SLACK) * exchange->offset_size);
    if (batch.data)
        bench_private_free(batch.data, (batch.count + BATCH_SLACK) * sizeof *batch.data);
}

void exchange_create(struct exchange *exchange, const struct work *work, size_t offset_size,
                     size_t room)
{
    size_t ranks = (size_t)work->ranks;
    int *counts = bench_private_alloc(4 * ranks * sizeof *counts, NULL);
    *exchange = (struct exchange){.work = work,
                                  .offset_size = offset_size,
                                  .sent = counts,
                                  .sent_at = counts + ranks,
                                  .received = counts + 2 * ranks,
                                  .received_at = counts + 3 * ranks};
    exchange->out = batch_alloc(exchange, room);
    exchange->in = batch_alloc(exchange, 0);
}

/* A rank's own share is hidden from MPI, which would only copy it. */
static void alltoallv(const struct exchange *exchange, void *out, void *in, MPI_Datatype type,
                      bool back)
{
    int *sent = exchange->sent, *received = exchange->received, rank = exchange->work->rank;
    int own = sent[rank];
    sent[rank] = received[rank] = 0;
    if (back)
        MPI_Alltoallv(in, received, exchange->received_at, type, out, sent, exchange->sent_at, type,
                      MPI_COMM_WORLD);
    else
        MPI_Alltoallv(out, sent, exchange->sent_at, type, in, received, exchange->received_at, type,
                      MPI_COMM_WORLD);
    sent[rank] = received[rank] = own;
}

void exchange_send(struct exchange *exchange)
{
    const struct work *work = exchange->work;
    size_t arriving = 0;
    for (int rank = 0; rank < work->ranks; rank++) {
        exchange->received_at[rank] = (int)arriving;
        arriving += rank == work->rank ? 0 : (size_t)exchange->received[rank];
    }
    /* Every pass has the same input, so only the untimed first one pays for this. */
    if (arriving > exchange->in.count) {
        batch_free(exchange, exchange->in);
        exchange->in = batch_alloc(exchange, arriving + arriving / 16);
    }
    alltoallv(exchange, exchange->out.offsets, exchange->in.offsets,
              exchange->offset_size == sizeof(uint16_t) ? MPI_UINT16_T : MPI_UINT32_T, false);
    if (task_has_operands(work->task))
        alltoallv(exchange, exchange->out.data, exchange->in.data, MPI_INT64_T, false);
}

struct batch exchange_batch(const struct exchange *exchange, int sender)
{
    bool own = sender == exchange->work->rank;
    struct batch all = own ? exchange->out : exchange->in;
    size_t first = (size_t)(own ? exchange->sent_at : exchange->received_at)[sender];
    return (struct batch){(char *)all.offsets + first * exchange->offset_size,
                          all.data ? all.data + first : NULL, (size_t)exchange->received[sender]};
}

void exchange_reply(const struct exchange *exchange)
{
    alltoallv(exchange, exchange->out.data, exchange->in.data, MPI_INT64_T, true);
}

void exchange_counts(const int *sent, int *received, size_t each)
{
    MPI_Alltoall(sent, (int)each, MPI_INT, received, (int)each, MPI_INT, MPI_COMM_WORLD);
}
#endif
