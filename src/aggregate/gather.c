#include "aggregate/gather.h"

#include "aggregate/stage.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/stats.h"
#include "batch/columns.h"

#define GROUP 8
#define BLOCK_BYTES 4096
/* In slots. Hardware prefetchers stop at the edge of a page. */
#define STREAM_AHEAD 512

/* A large gather's values would not stay in the caches anyway. */
static void copy_values(const struct gather *gather, void *target, const void *source, size_t bytes)
{
    if (gather->count * gather->size > SCRATCH_SHARED)
        memory_copy_streaming(target, source, bytes);
    else
        memcpy(target, source, bytes);
}

uint32_t gather_open(struct context *context, struct gather gather)
{
    struct gathers *table = &context->gathers;
    if (table->first_free == table->count) {
        table->count = 2 * table->count + 8;
        table->all = must_realloc(table->all, table->count * sizeof *table->all);
        for (uint32_t number = table->first_free; number < table->count; number++)
            table->all[number] = (struct gather){.next_free = number + 1};
    }
    uint32_t number = table->first_free;
    table->first_free = table->all[number].next_free;
    table->all[number] = gather;
    table->with_scratch += gather.scratch.size > 0;
    return number;
}

bool gather_expects(const struct context *context, uint64_t slot_id, size_t bytes)
{
    const struct gathers *table = &context->gathers;
    if (slot_id >> 32 >= table->count)
        return false;
    const struct gather *gather = &table->all[slot_id >> 32];
    size_t slot = (uint32_t)slot_id;
    return bytes && bytes <= gather->awaited * gather->size && bytes % gather->size == 0 &&
           slot * gather->size + bytes <= gather->n_slots * gather->size;
}

ALWAYS_INLINE void reorder_as(char *restrict results, const char *values, const uint32_t *slots,
                              size_t count, size_t size)
{
    size_t i = 0;
    for (; i + GROUP <= count; i += GROUP) {
        uint64_t value[GROUP];
        __builtin_prefetch(slots + i + STREAM_AHEAD);
#pragma GCC unroll 8
        for (size_t j = 0; j < GROUP; j++) {
            /* Each run's values are read in order, so its next line will be wanted soon. */
            __builtin_prefetch(element_at(values, slots[i + j] + 3, size));
            value[j] = word_load(values + slots[i + j] * size, size);
        }
#pragma GCC unroll 8
        for (size_t j = 0; j < GROUP; j++)
            word_store(results + (i + j) * size, size, value[j]);
    }
    for (; i < count; i++)
        word_store(results + i * size, size, word_load(values + slots[i] * size, size));
}

static void reorder(const struct gather *gather, size_t first, size_t count, char *results)
{
    if (gather->size == 4)
        reorder_as(results, gather->values, gather->slots + first, count, 4);
    else
        reorder_as(results, gather->values, gather->slots + first, count, 8);
}

char *destination_memory(const struct context *context, struct destination results)
{
    struct element_ref element = results.element;
    if (results.memory || endpoint_of(element, OP_BLOCK) != context->endpoint)
        return results.memory;
    array_require_allocated(element.array);
    return element_at(arrays[element.array].base, element.index, arrays[element.array].item_size);
}

static void deliver(struct context *context, const struct gather *gather)
{
    char *memory = destination_memory(context, gather->results);
    struct element_ref element = gather->results.element;
    for (size_t done = 0, count;
         (count = size_min(gather->count - done, BLOCK_BYTES / gather->size)); done += count) {
        if (memory) {
            /* Copied through a buffer, because the slot numbers may lie in the results array. */
            uint64_t block[BLOCK_BYTES / sizeof(uint64_t)];
            reorder(gather, done, count, (char *)block);
            copy_values(gather, memory + done * gather->size, block, count * gather->size);
            continue;
        }
        reorder(gather, done, count,
                stage_reserve(context, endpoint_of(element, OP_BLOCK),
                              key_for(OP_BLOCK, element.array), element.index + done,
                              count * gather->size));
        if (stats_enabled()) /* it is counted as it leaves, but is not the program's operation */
            stats_add(STATS_BLOCK, element.pe, count * gather->size, -1);
    }
}

void gather_count_down(struct context *context, uint32_t number, uint32_t count)
{
    struct gathers *table = &context->gathers;
    struct gather *gather = &table->all[number];
    if ((gather->awaited -= count))
        return;
    if (gather->slots) {
        deliver(context, gather);
        memory_end_streaming();
    }
    if (gather->scratch.size) {
        scratch_give_back(context, &gather->scratch);
        table->with_scratch--;
    }
    gather->next_free = table->first_free;
    table->first_free = number;
}

bool gather_take_values(struct context *context, uint64_t slot_id, const void *values, size_t bytes)
{
    if (!gather_expects(context, slot_id, bytes))
        return false;
    uint32_t number = (uint32_t)(slot_id >> 32);
    const struct gather *gather = &context->gathers.all[number];
    copy_values(gather, gather->values + (uint32_t)slot_id * gather->size, values, bytes);
    gather_count_down(context, number, (uint32_t)(bytes / gather->size));
    return true;
}
