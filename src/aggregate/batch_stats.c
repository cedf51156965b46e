#include "aggregate/batch_stats.h"

#include "aggregate/items.h"
#include "aggregate/registry.h"
#include "base/stats.h"

/* Counts `sign` for each record. With a negative `pe`, each names its own endpoint. */
static void count_run(const struct records *run, int pe, int sign)
{
    struct key_parts key = key_parts(run->key);
    /* A block get counts when its owner sends the items, and a packed run in its bulk call. */
    if (key.op == OP_BLOCK + OP_FETCHING || key.op == OP_PACKED || key.op == OP_RESULTS)
        return;
    enum stats_kind kind = key.op >= OP_FIRST_USER ? STATS_INVOKE
                           : key.op == OP_BLOCK    ? STATS_BLOCK
                           : key.replies           ? STATS_UPDATE_FETCH
                                                   : STATS_UPDATE;
    size_t size = op_is_on_word(key.op) ? word_size(arrays[key.array].type) : run->payload_size;
    if (pe >= 0)
        stats_add(kind, pe, size, sign * (int64_t)run->count);
    for (size_t i = 0; pe < 0 && i < run->count; i++)
        stats_add(kind, (int)(run->first[i * run->stride] / (uint64_t)engine.n_contexts), size,
                  sign);
}

void batch_stats_sent(struct buffer *batch, uint32_t endpoint, bool relayed)
{
    stats_add_batch(STATS_AGGREGATED_BATCH, batch->size, engine.batch_size);
    struct batch_reader reader = runs_of(batch);
    for (struct records run; batch_next(&reader, &run);) {
        if (key_parts(run.key).op == OP_ITEMS)
            items_add_stats(&run, endpoint, relayed);
        else
            count_run(&run, relayed ? -1 : endpoint_pe(endpoint), 1);
    }
}

/* What a relay passes on, and the results of fetches, leave in this PE's batches but are not its
 * operations. */
void batch_stats_executed(struct buffer *batch, bool relayed)
{
    struct batch_reader reader = runs_of(batch);
    for (struct records run; batch_next(&reader, &run);) {
        struct key_parts key = key_parts(run.key);
        if (relayed && key.op != OP_ITEMS)
            count_run(&run, -1, -1);
        else if (key.replies && !key.gathers && op_is_on_word(key.op))
            stats_add(STATS_UPDATE, key.reply_pe, word_size(arrays[key.reply_array].type),
                      -(int64_t)run.count);
    }
}
