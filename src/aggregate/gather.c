#include "aggregate/gather.h"

#include <stdlib.h>

#include "aggregate/blocking.h"
#include "aggregate/sorter.h"
#include "base/log.h"
#include "base/tally.h"
#include "batch/apply.h"
#include "core/message.h"
#include "core/vigil.h"

/* An ordinary gather stays in the caches, and several are under way at once. */
#define USUAL_COUNT 16384
#define COUNT_PER_ENDPOINT 64
#define BLOCK_BYTES 4096

struct gather {
    uint32_t next_free;
    uint32_t awaited; /* values, plus one until all have been asked for; 0 if the gather is free */
    uint32_t n_slots, count;
    size_t size; /* of a value */
    char *values;
    uint32_t *slots; /* of each result; NULL if `values` is where the results go */
    struct destination results;
    struct scratch scratch; /* if it is the gather's own */
};

struct gathers {
    uint32_t count, first_free; /* the second is `count` if none is */
    uint32_t with_scratch;
    struct gather all[];
};

static uint32_t add(struct context *context, struct gather gather)
{
    struct gathers *table = context->gathers;
    if (!table || table->first_free == table->count) {
        struct gathers old = table ? *table : (struct gathers){0};
        uint32_t count = 2 * old.count + 8;
        table = context->gathers = must_realloc(table, sizeof *table + count * sizeof *table->all);
        *table = (struct gathers){count, old.count, old.with_scratch};
        for (uint32_t number = old.count; number < count; number++)
            table->all[number] = (struct gather){.next_free = number + 1};
    }
    uint32_t number = table->first_free;
    table->first_free = table->all[number].next_free;
    table->all[number] = gather;
    table->with_scratch += gather.scratch.size > 0;
    return number;
}

void gathers_close(struct context *context)
{
    free(context->gathers);
}

uint32_t gather_into(struct context *context, void *memory, uint32_t count, size_t size)
{
    return add(context,
               (struct gather){.awaited = count, .n_slots = count, .size = size, .values = memory});
}

char *gather_slots(const struct context *context, uint64_t ticket, size_t bytes)
{
    const struct gathers *table = context->gathers;
    if (!table || ticket >> 32 >= table->count)
        return NULL;
    const struct gather *gather = &table->all[ticket >> 32];
    size_t slot = (uint32_t)ticket;
    bool fits = bytes && bytes <= gather->awaited * gather->size && bytes % gather->size == 0 &&
                slot * gather->size + bytes <= gather->n_slots * gather->size;
    return fits ? gather->values + slot * gather->size : NULL;
}

ALWAYS_INLINE void reorder_as(char *restrict results, const char *values, const uint32_t *slots,
                              size_t count, size_t size)
{
    for (size_t i = 0; i < count; i++) {
        /* Each run's values are read in order, so this is the line that it needs next. */
        const char *value = values + slots[i] * size;
        __builtin_prefetch(element_at(value, 2, CACHE_LINE), 0, 2);
        word_store(results + i * size, size, word_load(value, size));
    }
}

static void reorder(const struct gather *gather, size_t first, size_t count, char *results)
{
    if (gather->size == 4)
        reorder_as(results, gather->values, gather->slots + first, count, 4);
    else
        reorder_as(results, gather->values, gather->slots + first, count, 8);
}

/* Where this context may write the results itself, or NULL if another owns them. */
static char *own_memory(const struct context *context, struct destination results)
{
    struct spot element = results.element;
    if (results.memory || endpoint_of(element, OP_BLOCK) != context->endpoint)
        return results.memory;
    array_require_allocated(element.array);
    return element_at(arrays[element.array].base, element.index, arrays[element.array].item_size);
}

static void deliver(struct context *context, const struct gather *gather)
{
    char *memory = own_memory(context, gather->results);
    if (memory) {
        reorder(gather, 0, gather->count, memory);
        return;
    }
    struct spot element = gather->results.element;
    for (size_t done = 0, count;
         (count = size_min(gather->count - done, BLOCK_BYTES / gather->size)); done += count) {
        reorder(gather, done, count,
                issue_reserve(context, endpoint_of(element, OP_BLOCK),
                              key_for(OP_BLOCK, element.array), element.index + done,
                              count * gather->size));
        if (UNLIKELY(tally_on)) /* it is counted as it leaves, but is not the program's operation */
            tally_add(TALLY_BLOCK, element.pe, count * gather->size, -1);
    }
}

static void count_down(struct context *context, uint32_t number, uint32_t count)
{
    struct gathers *table = context->gathers;
    struct gather *gather = &table->all[number];
    if ((gather->awaited -= count))
        return;
    if (gather->slots)
        deliver(context, gather);
    if (gather->scratch.size) {
        scratch_give_back(context, &gather->scratch);
        table->with_scratch--;
    }
    gather->next_free = table->first_free;
    table->first_free = number;
}

void gather_note_results(struct context *context, uint64_t ticket, size_t bytes)
{
    uint32_t number = (uint32_t)(ticket >> 32);
    count_down(context, number, (uint32_t)(bytes / context->gathers->all[number].size));
}

static struct destination results_at(const struct input *input, size_t position)
{
    struct destination results = input->results;
    if (results.memory)
        results.memory += position * word_size(arrays[input->array].type);
    results.element.index += position;
    return results;
}

/* How many results from the next on have one owner. */
static size_t run_of_results(const struct input *input)
{
    size_t left = input->end - input->first;
    return input->results.memory
               ? left
               : size_min(left, owned_from(results_at(input, input->first).element));
}

static size_t size_for(const struct sorter *sorter, size_t count)
{
    return round_up(count * sizeof(uint32_t), CACHE_LINE) +
           sorter_slots_for(sorter, count) * word_size(arrays[sorter->input->array].type);
}

/* Asks for the next `count` results, with size_for(count) bytes at `memory`. The gather lasts at
 * least until the caller counts it down by one. */
static uint32_t ask(struct sorter *sorter, size_t count, char *memory, struct scratch own)
{
    struct input *input = sorter->input;
    struct gather gather = {.awaited = (uint32_t)count + 1,
                            .n_slots = (uint32_t)sorter_slots_for(sorter, count),
                            .count = (uint32_t)count,
                            .size = word_size(arrays[input->array].type),
                            .values = memory + round_up(count * sizeof(uint32_t), CACHE_LINE),
                            .slots = (uint32_t *)memory,
                            .results = results_at(input, input->first),
                            .scratch = own};
    sorter->gather = add(input->context, gather);
    sorter_send(sorter, input->first, input->first + count, gather.slots);
    input->first += count;
    return sorter->gather;
}

/* One step of a wait for values. Unlike a wait for room it sends lanes that are not full, since
 * they may hold the requests, or the answers that another such wait needs. */
static void await_values(const struct input *input, struct vigil *vigil)
{
    struct context *context = input->context;
    bool worked = context_receive(context);
    if (!context_is_throttled(context) && blocking_answer_gets(context, input->array))
        worked = true;
    else if (!worked)
        worked = context_send_lanes(context);
    if (worked) {
        vigil_restart(vigil);
        message_progress(false);
    } else {
        vigil_step(vigil);
    }
}

static struct vigil vigil_for(const struct input *input)
{
    return (struct vigil){.waiter = {.what = input->routine,
                                     .explain = context_explain_wait,
                                     .subject = input->context}};
}

static void gather_as_usual(struct input *input)
{
    struct context *context = input->context;
    size_t most = size_max(USUAL_COUNT, (size_t)COUNT_PER_ENDPOINT * engine.n_endpoints);
    struct sorter sorter;
    if (!sorter_open(&sorter, input, size_min(most, input->end - input->first)))
        return;
    while (input->first < input->end) {
        size_t count = size_min(most, run_of_results(input));
        struct scratch scratch;
        struct vigil vigil = vigil_for(input);
        bool has_memory;
        while (!(has_memory = scratch_take(context, input->array, size_for(&sorter, count),
                                           FROM_SHARED, &scratch)) &&
               context->gathers && context->gathers->with_scratch)
            await_values(input, &vigil);
        vigil_end(&vigil);
        if (!has_memory)
            break;
        count_down(context, ask(&sorter, count, scratch.memory, scratch), 1);
    }
    sorter_close(&sorter);
}

/* Gets that are many beside the array are asked for in gathers as large as the budget allows, one
 * at a time, so that their owners can answer a stretch at a time. If every context does the same,
 * each is asked for as many as it asks for, and the budget is divided accordingly. */
static void gather_densely(struct input *input)
{
    struct context *context = input->context;
    size_t size = word_size(arrays[input->array].type), left = input->end - input->first;
    size_t least = context_own_words(context, input->array).count * size / CACHE_LINE * 3 / 4;
    if (input->given.op != PEAL_GET || !blocking_suits(context, input->array) || left < least)
        return;
    size_t room = scratch_room(context, input->array);
    size_t most = size_min(room / (size + 7), MOST_SLOTS / 2);
    struct sorter sorter;
    if (most < least || !sorter_open(&sorter, input, size_min(most, left)))
        return;
    while (most >= least && size_for(&sorter, most) + most * 5 / 2 > room)
        most -= most / 64;
    most = size_min(most, left);
    struct scratch scratch;
    if (most >= least && sorter.bins.format.offset_size == 2 &&
        scratch_take(context, input->array, size_for(&sorter, most), FROM_QUARTER, &scratch)) {
        sorter.is_dense = true;
        blocking_begin_gets(context, input->array, room - scratch.size,
                            sorter_longest_run(&sorter));
        while (input->first < input->end && run_of_results(input) >= least &&
               own_memory(context, results_at(input, input->first))) {
            size_t run = run_of_results(input), rounds = (run - 1) / most + 1;
            uint32_t number =
                ask(&sorter, (run - 1) / rounds + 1, scratch.memory, (struct scratch){0});
            context_send_lanes(context);
            struct vigil vigil = vigil_for(input);
            while (context->gathers->all[number].awaited > 1 ||
                   blocking_has_gets(context, input->array) || context->awaited_for)
                await_values(input, &vigil);
            vigil_end(&vigil);
            count_down(context, number, 1);
        }
        blocking_end_gets(context, input->array);
        scratch_give_back(context, &scratch);
    }
    sorter_close(&sorter);
}

void gather_in_runs(struct input *input)
{
    gather_densely(input);
    gather_as_usual(input);
}
