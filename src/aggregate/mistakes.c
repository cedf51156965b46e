/* The engine's checks on how a program uses it, apart from those of arguments. */
#include <inttypes.h>

#include "aggregate/blocking.h"
#include "aggregate/packed.h"
#include "aggregate/registry.h"
#include "base/log.h"
#include "coll/collective.h"

struct text engine_mismatch;

void context_refuse_sharing(const char *routine, const struct context *context)
{
    const char *other = context->routine;
    log_fatal("%s: context %d is used by two threads at once: another is in %s", routine,
              context->number, other ? other : routine);
}

static COLD void describe_mismatch(const char *routine, struct checked_argument argument,
                                   uint64_t least, uint64_t most)
{
    uint64_t me = (uint64_t)topology()->pe;
    uint64_t pes[] = {argument.value == least ? me : UINT64_MAX,
                      argument.value == most ? me : UINT64_MAX};
    collective_least(routine, pes, COUNT_OF(pes));
    text_add(&engine_mismatch,
             "the %s is %" PRId64 " on PE %" PRIu64 " and %" PRId64 " on PE %" PRIu64,
             argument.name, (int64_t)least, pes[0], (int64_t)most, pes[1]);
}

peal_status engine_agree(const char *routine, enum engine_step step, peal_status problem,
                         const struct checked_argument *arguments, size_t count)
{
    uint64_t least[1 + 2 * MAX_ARGUMENTS] = {~(uint64_t)-problem};
    for (size_t i = 0; i < count; i++) {
        least[1 + 2 * i] = arguments[i].value;
        least[2 + 2 * i] = ~arguments[i].value;
    }
    collective_agree(routine, team_world(), COLLECTIVE_SET_UP, call_detail(step, 0), least,
                     1 + 2 * count);
    engine_mismatch.length = 0;
    if (~least[0])
        return (peal_status) - (int)~least[0];
    for (size_t i = 0; i < count; i++) {
        if (least[1 + 2 * i] != ~least[2 + 2 * i]) {
            describe_mismatch(routine, arguments[i], least[1 + 2 * i], ~least[2 + 2 * i]);
            return PEAL_ERR_ARGUMENT;
        }
    }
    return PEAL_OK;
}

static uint64_t run_count_operations(const struct records *run)
{
    struct key_parts key = key_parts(run->key);
    if (key.op == OP_RESULTS)
        return run->count * run->payload_size / word_size(arrays[key.array].type);
    if (key.op != OP_PACKED || run->payload_size < sizeof(struct packed_header))
        return run->count;
    uint64_t count = 0;
    for (size_t i = 0; i < run->count; i++)
        count += ((const struct packed_header *)(run->first + i * run->stride + run->words))->count;
    return count;
}

void check_unregistering(struct buffer *batch)
{
    struct batch_reader reader = batch_read(batch, sizeof(struct batch_header));
    for (struct records run; batch_next(&reader, &run);) {
        struct key_parts key = key_parts(run.key);
        unsigned id = engine.unregistering.id;
        bool is_array = engine.unregistering.is_array;
        bool replies = key.replies && !key.gathers;
        if (is_array ? key.array == id || (replies && key.reply_array == id) : key.op == id)
            log_fatal("%s: %s %u is unregistered with operations in flight: %zu from PE %d ha%s "
                      "yet to run here; complete them with a barrier first",
                      engine.unregistering.routine, is_array ? "memory" : "operation", id,
                      run.count, batch->pe, run.count == 1 ? "s" : "ve");
    }
}

void array_refuse_freed(unsigned id)
{
    log_fatal("an aggregated operation names the array at %p, whose memory has been freed",
              (void *)arrays[id].base);
}

void run_check_reach(const struct records *run)
{
    struct key_parts key = key_parts(run->key);
    const struct array *array = &arrays[key.array];
    size_t size = op_is_on_word(key.op) ? word_size(array->type) : array->item_size;
    for (size_t i = 0; i < run->count; i++) {
        const uint64_t *record = run->first + i * run->stride;
        uint64_t count = key.op == OP_BLOCK                 ? run->payload_size / size
                         : key.op == OP_BLOCK + OP_FETCHING ? record[2]
                                                            : 1;
        if (*record <= INT64_MAX && *record + count > array->reach / size)
            log_fatal("index %" PRIu64
                      " of memory %u, whose length is unknown, lies in other registered "
                      "memory; with several contexts, register overlapping memory with its length",
                      *record + count - 1, key.array);
    }
}

void bulk_refuse_changed_input(void)
{
    log_fatal("the indices of a bulk call have changed while it ran");
}

void operations_lost(const char *routine, uint64_t count)
{
    log_fatal("%s: %" PRIu64 " aggregated operation%s never ran; complete them with a barrier, or "
              "finalize, before the program ends",
              routine, count, text_plural(count));
}

static uint64_t batch_count_operations(struct buffer *batch)
{
    uint64_t count = 0;
    struct batch_reader reader = batch_read(batch, sizeof(struct batch_header));
    for (struct records run; batch_next(&reader, &run);)
        count += run_count_operations(&run);
    return count;
}

static uint64_t count_queued(const struct buffer_queue *batches)
{
    uint64_t count = 0;
    for (struct buffer *batch = batches->first; batch; batch = batch->next)
        count += batch_count_operations(batch);
    return count;
}

uint64_t context_count_credits(struct context *context)
{
    uint64_t count = 0;
    lock_acquire(&context->inbox_lock);
    const struct buffer_queue *queues[] = {&context->inbox, &context->early};
    for (size_t i = 0; i < COUNT_OF(queues); i++)
        for (struct buffer *batch = queues[i]->first; batch; batch = batch->next)
            count += header_of(batch)->kind == BATCH_CREDIT;
    lock_release(&context->inbox_lock);
    return count;
}

uint64_t context_count_operations(struct context *context)
{
    lock_acquire(&context->inbox_lock);
    uint64_t count = count_queued(&context->inbox);
    lock_release(&context->inbox_lock);
    count += blocking_count_operations(context) + count_queued(&context->ready) +
             count_queued(&context->early);
    for (uint32_t i = 0; i < context->n_open_buffers; i++)
        count += batch_count_operations(
            batch_so_far(&context->send_buffers[context->open_buffers[i]].writer));
    for (uint32_t hop = 0; hop < engine.n_hops; hop++)
        count += count_queued(&context->hops[hop].backlog);
    return count;
}
