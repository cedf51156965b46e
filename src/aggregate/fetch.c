/* A bulk call that fetches: dividing it into gathers, and waiting for memory for them. */
#include "aggregate/blocking.h"
#include "aggregate/bulk.h"
#include "aggregate/flow.h"
#include "aggregate/ownership.h"
#include "aggregate/receive.h"
#include "aggregate/sorter.h"

/* A sparse gather is small enough to stay in the caches, and several are in flight at once. */
#define SPARSE_COUNT 16384
#define SPARSE_BYTES ((size_t)1 << 20)
#define COUNT_PER_ENDPOINT 64

static size_t value_size(const struct input *input)
{
    return word_size(arrays[input->array].type);
}

static struct destination next_results(const struct input *input)
{
    struct destination results = input->results;
    if (results.memory)
        results.memory += input->first * value_size(input);
    results.element.index += input->first;
    return results;
}

/* How many results from the next on have one owner. */
static size_t run_of_results(const struct input *input)
{
    size_t left = input->end - input->first;
    return input->results.memory ? left : size_min(left, owned_from(next_results(input).element));
}

static size_t bytes_of_values(const struct sorter *sorter, size_t count)
{
    return round_up(sorter_slots_for(sorter, count) * value_size(sorter->input), CACHE_LINE);
}

/* Requests the next `count` results. The gather cannot end until the caller counts it down by
 * one. */
static uint32_t request_results(struct sorter *sorter, size_t count, char *values, uint32_t *slots,
                                struct scratch own)
{
    struct input *input = sorter->input;
    struct gather gather = {.awaited = (uint32_t)count + 1,
                            .n_slots = (uint32_t)sorter_slots_for(sorter, count),
                            .size = value_size(input),
                            .values = values,
                            .slots = slots,
                            .count = (uint32_t)count,
                            .results = next_results(input),
                            .scratch = own};
    sorter->gather = gather_open(input->context, gather);
    sorter_send(sorter, input->first, input->first + count, slots);
    input->first += count;
    return sorter->gather;
}

static bool answer_requests(struct context *context)
{
    bool received = context_receive(context);
    return context_flush(context) || received;
}

/* One step of a wait for values. Unlike context_make_room it flushes partly filled send buffers,
 * which may hold our requests, or the answers that another context waits for. */
static void await_values(const struct input *input, struct wait *wait)
{
    struct context *context = input->context;
    bool worked = context_receive(context);
    worked |= !context_is_throttled(context) && blocking_answer_gets(context, input->array);
    if (!worked || context_flush_is_due(context))
        worked |= context_flush(context);
    worked |= contexts_serve_others(input->routine, context, answer_requests);
    flow_wait_step(wait, worked);
}

/* Waits for earlier gathers to free enough memory. False if there is not enough even when all have
 * ended. */
static bool await_scratch(const struct input *input, size_t size, struct scratch *scratch)
{
    struct context *context = input->context;
    struct wait wait =
        wait_begin_described(input->routine, WAIT_ON_PEER, context_describe_wait, context);
    bool has_it;
    while (!(has_it = context->gathers.with_scratch * size < SPARSE_BYTES &&
                      scratch_take(context, input->array, size, FROM_SHARED, scratch)) &&
           context->gathers.with_scratch)
        await_values(input, &wait);
    wait_end(&wait);
    return has_it;
}

static void fetch_sparsely(struct input *input)
{
    struct context *context = input->context;
    size_t max_count = size_max(SPARSE_COUNT, (size_t)COUNT_PER_ENDPOINT * engine.n_endpoints);
    struct sorter sorter;
    if (!sorter_open(&sorter, input, size_min(max_count, input->end - input->first)))
        return;
    while (input->first < input->end) {
        size_t count = size_min(max_count, run_of_results(input)),
               bytes = bytes_of_values(&sorter, count);
        struct scratch scratch;
        if (!await_scratch(input, bytes + count * sizeof(uint32_t), &scratch))
            break;
        gather_count_down(context,
                          request_results(&sorter, count, scratch.memory,
                                          (uint32_t *)(scratch.memory + bytes), scratch),
                          1);
    }
    sorter_close(&sorter);
}

/* A dense fetch has about as many gets as the array has cache lines. It makes one gather at a time,
 * as large as memory allows, so that owners can answer a whole tile from the cache. If it may
 * borrow the caller's results array, a gather of 8-byte values lies in that array like this:
 *
 *     | results done | unused | slots | values, in the order asked |
 *                     \______________/
 *                  this gather's results, written from the left
 */
struct dense {
    struct sorter sorter;
    size_t min_count; /* the fewest gets for which a dense gather pays */
    size_t room;
    bool borrows; /* it uses the part of the results array that is not yet filled */
};

/* If all contexts fetch alike, each receives as many gets as it sends. It keeps two bytes for each,
 * plus a margin for partly filled chunks. */
static size_t bytes_to_keep_gets(size_t count)
{
    return count * 5 / 2;
}

/* The results array may be borrowed only if nothing reads it meanwhile. That rules out one that
 * overlaps a registered array, or the indices. */
static bool may_borrow_results(const struct input *input)
{
    uintptr_t results = (uintptr_t)input->results.memory,
              indices = (uintptr_t)input->given->indices;
    size_t size = input->end * value_size(input);
    return results && !arrays_overlap(input->results.memory, size) && indices - results >= size &&
           results - indices >= input->end * word_size(input->given->index_type);
}

/* Requests `count` results, and answers other contexts' gets until they have arrived. */
static void gather_densely(struct dense *dense, size_t count, char *values)
{
    struct input *input = dense->sorter.input;
    struct context *context = input->context;
    /* Borrowed slot numbers lie at the end of this gather's results, so writing results from the
     * left never overwrites one that is still needed. */
    char *slots = dense->borrows
                      ? next_results(input).memory + count * (value_size(input) - sizeof(uint32_t))
                      : values + bytes_of_values(&dense->sorter, count);
    uint32_t number =
        request_results(&dense->sorter, count, values, (uint32_t *)slots, (struct scratch){0});
    context_flush(context);
    struct wait wait =
        wait_begin_described(input->routine, WAIT_ON_PEER, context_describe_wait, context);
    while (context->gathers.all[number].awaited > 1 || blocking_has_gets(context, input->array) ||
           context->holds_gather_records)
        await_values(input, &wait);
    wait_end(&wait);
    gather_count_down(context, number, 1);
}

static size_t bytes_of_scratch(const struct dense *dense, size_t count)
{
    return bytes_of_values(&dense->sorter, count) + (dense->borrows ? 0 : count * sizeof(uint32_t));
}

static size_t max_in_scratch(const struct dense *dense)
{
    size_t count = size_min(dense->room / value_size(dense->sorter.input), MAX_SLOTS / 2);
    while (count >= dense->min_count &&
           bytes_of_scratch(dense, count) + bytes_to_keep_gets(count) > dense->room)
        count -= count / 64;
    return count;
}

/* The largest gather whose values fit in the part of the results array after its own results. */
static size_t max_in_results(const struct dense *dense)
{
    const struct input *input = dense->sorter.input;
    size_t left = input->end - input->first, count = size_min(left / 2, MAX_SLOTS / 2);
    while (count >= dense->min_count && (bytes_to_keep_gets(count) > dense->room ||
                                         bytes_of_values(&dense->sorter, count) + CACHE_LINE >
                                             (left - count) * value_size(input)))
        count -= count / 64;
    return count;
}

static void gather_in_results(struct dense *dense)
{
    struct input *input = dense->sorter.input;
    size_t min_count = size_max(max_in_scratch(dense), dense->min_count);
    if (max_in_results(dense) < min_count)
        return;
    blocking_begin_gets(input->context, input->array, dense->room,
                        sorter_longest_run(&dense->sorter));
    for (size_t count; (count = max_in_results(dense)) >= min_count;) {
        char *spare = next_results(input).memory + count * value_size(input);
        gather_densely(dense, count, spare + -(uintptr_t)spare % CACHE_LINE);
    }
    blocking_end_gets(input->context, input->array);
}

static void gather_in_scratch(struct dense *dense)
{
    struct input *input = dense->sorter.input;
    struct context *context = input->context;
    size_t max_count = size_min(max_in_scratch(dense), input->end - input->first);
    struct scratch scratch;
    if (max_count < dense->min_count ||
        !scratch_take(context, input->array, bytes_of_scratch(dense, max_count), FROM_QUARTER,
                      &scratch))
        return;
    blocking_begin_gets(context, input->array, dense->room - scratch.size,
                        sorter_longest_run(&dense->sorter));
    for (size_t run; (run = run_of_results(input)) >= dense->min_count &&
                     destination_memory(context, next_results(input));) {
        size_t gathers = (run - 1) / max_count + 1;
        gather_densely(dense, (run - 1) / gathers + 1, scratch.memory);
    }
    blocking_end_gets(context, input->array);
    scratch_give_back(context, &scratch);
}

static void fetch_densely(struct input *input)
{
    struct context *context = input->context;
    size_t left = input->end - input->first;
    if (input->given->op != PEAL_GET || !blocking_suits(context, input->array))
        return;
    struct dense dense = {.min_count = context_own_words(context, input->array).count *
                                       value_size(input) / CACHE_LINE * 3 / 4};
    if (left < dense.min_count)
        return;
    dense.room = scratch_room(context, input->array);
    size_t bytes_each = value_size(input) + sizeof(uint32_t) + bytes_to_keep_gets(1);
    if (dense.room < bytes_to_keep_gets(dense.min_count) ||
        !sorter_open(&dense.sorter, input, size_min(left, dense.room / bytes_each)))
        return;
    if (dense.sorter.bins.format.offset_size == 2) {
        dense.sorter.is_dense = true;
        dense.borrows = may_borrow_results(input);
        if (dense.borrows)
            gather_in_results(&dense);
        gather_in_scratch(&dense);
    }
    sorter_close(&dense.sorter);
}

void bulk_fetch(struct input *input)
{
    fetch_densely(input);
    fetch_sparsely(input);
}
