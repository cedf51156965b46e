/* The plain form: a few operations at a time are bucketed by owner, so that the buffers stay in
 * the cache, and the owner prefetches each word that it is about to touch. */
#include "exchange.h"

enum {
    STEP = 1 << 14, /* operations between exchanges; every bucket has room for them all */
    AHEAD = BATCH_SLACK
};

static struct exchange exchange;
static uint32_t slots[STEP]; /* where each gathered value comes back */

FOR_EACH_TASK void fill_buckets(enum task task, const struct work *work, size_t first, size_t count)
{
    const uint64_t *indices = work->indices + first, words = work->words;
    const int64_t *operands = task_has_operands(task) ? work->data + first : NULL;
    const struct divisor divisor = divisor_of(words);
    uint32_t *offsets = exchange.out.offsets;
    int64_t *data = exchange.out.data;
    int *ends = exchange.sent;

    for (int rank = 0; rank < work->ranks; rank++)
        ends[rank] = exchange.sent_at[rank] = rank * STEP;
    for (size_t i = 0; i < count; i++) {
        uint64_t index = indices[i], owner = divide(index, divisor);
        int slot = ends[owner]++;
        offsets[slot] = (uint32_t)(index - owner * words);
        if (task_has_operands(task))
            data[slot] = operands[i];
        else if (task == TASK_GATHER)
            slots[i] = (uint32_t)slot;
    }
    for (int rank = 0; rank < work->ranks; rank++)
        exchange.sent[rank] = ends[rank] - rank * STEP;
}

FOR_EACH_TASK void apply_batch(enum task task, int64_t *table, struct batch batch)
{
    const uint32_t *offsets = batch.offsets;
    for (size_t i = 0; i < batch.count; i++) {
        __builtin_prefetch(table + offsets[i + AHEAD], 0, 2);
        task_apply(task, table + offsets[i], batch.data, i);
    }
}

FOR_EACH_TASK void pass(enum task task, const struct work *work)
{
    for (size_t first = 0; first < work->count; first += STEP) {
        size_t count = work->count - first < STEP ? work->count - first : STEP;
        fill_buckets(task, work, first, count);
        exchange_counts(exchange.sent, exchange.received, 1);
        exchange_send(&exchange);
        for (int sender = 0; sender < work->ranks; sender++)
            apply_batch(task, work->table, exchange_batch(&exchange, sender));
        if (task == TASK_GATHER) {
            exchange_reply(&exchange);
            for (size_t i = 0; i < count; i++)
                work->data[first + i] = exchange.out.data[slots[i]];
        }
    }
}

void plain_pass(const struct work *work)
{
    if (!exchange.work)
        exchange_create(&exchange, work, sizeof(uint32_t), (size_t)work->ranks * STEP);
    if (work->task == TASK_INCREMENT)
        pass(TASK_INCREMENT, work);
    else if (work->task == TASK_ADD)
        pass(TASK_ADD, work);
    else if (work->task == TASK_ADD_REAL)
        pass(TASK_ADD_REAL, work);
    else
        pass(TASK_GATHER, work);
}
