#include "aggregate/bulk.h"

#include <stdlib.h>

#include "aggregate/distribution.h"
#include "aggregate/receive.h"
#include "aggregate/sorter.h"
#include "aggregate/stage.h"
#include "base/stats.h"
#include "progress/progress.h"

#define GROUP 4
#define LONGEST_RECORD 40

/* A call that is too short to sort, or is made by a handler, stages a record for each operation. */
struct unsorted {
    struct input *input;
    uint64_t key;
    size_t operand_size;
    uint64_t share;
};

/* Stages GROUP records if all fit runs that are open, and otherwise none. All are reserved before
 * any is written, for the reason given at GROUP in batch/columns.c. `plain` selects the commonest
 * case: simple routing, an 8-byte operand and no reply. Groups save a third of a short call's
 * instructions. */
ALWAYS_INLINE bool stage_group(const struct unsorted *self, const uint64_t *places,
                               struct operands operands, uint64_t reply_index, bool plain)
{
    const struct context *context = self->input->context;
    uint64_t key = plain ? self->key & ~KEY_REPLY : self->key, index[GROUP], *record[GROUP];
    size_t operand_size = plain ? 8 : self->operand_size;
    struct send_buffer *sendbuf[GROUP];
#pragma GCC unroll 4
    for (size_t i = 0; i < GROUP; i++) {
        uint32_t endpoint = (uint32_t)(places[i] >> 32);
        index[i] = (uint32_t)places[i] + (plain ? 0 : endpoint_first_word(endpoint, self->share));
        sendbuf[i] =
            plain ? simple_send_buffer((int)endpoint, key) : send_buffer_to(context, endpoint, key);
        if (UNLIKELY(!send_buffer_admits(sendbuf[i], key, index[i], 0) ||
                     sendbuf[i]->writer.end - sendbuf[i]->writer.cursor < GROUP * LONGEST_RECORD))
            return false;
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < GROUP; i++)
        record[i] = batch_take(&sendbuf[i]->writer);
#pragma GCC unroll 4
    for (size_t i = 0; i < GROUP; i++) {
        if (!plain && is_relayed(context, (uint32_t)(places[i] >> 32)))
            *record[i]++ = places[i] >> 32;
        record_fill(record[i], key, index[i], reply_index + i, operands.first + i * operands.stride,
                    operand_size);
    }
    return true;
}

static void stage_one(const struct unsorted *self, size_t position, const char *operand,
                      uint64_t reply_index)
{
    struct context *context = self->input->context;
    struct element_ref ref =
        element_of_global(self->input->array, input_index(self->input, position));
    if (LIKELY(stage_quickly(context->number, self->key, ref.pe, ref.index, reply_index, operand,
                             self->operand_size)))
        return;
    if (element_check(ref, PEAL_GET, 1) != PEAL_OK)
        bulk_refuse_changed_input();
    uint64_t sent = context->sent;
    stage_record(context, endpoint_of(ref, PEAL_GET), self->key, ref.index, reply_index, operand,
                 self->operand_size);
    if (context->sent != sent && !progress_in_handler())
        context_make_room(self->input->routine, context);
}

static const struct key_plan by_endpoint = {.step = 1, .shift = 32};

static void issue_unsorted(struct input *input)
{
    struct context *context = input->context;
    struct destination results = input->results;
    size_t size = word_size(arrays[input->array].type);
    struct unsorted self = {
        input, key_for(input->given->op + (input->fetches ? OP_FETCHING : 0), input->array),
        word_operand_count(input->given->op) * size, array_max_share(&arrays[input->array])};
    bool is_plain = engine.simple_pes && !input->fetches && self.operand_size == 8;
    if (results.memory)
        self.key = key_with_gather(self.key, context->endpoint);
    else if (input->fetches)
        self.key = key_with_reply(self.key, results.element.array, results.element.pe);

    for (size_t count; (count = size_min(input->end - input->first, STRIP_LENGTH));
         input->first += count) {
        struct operand_strip strip;
        struct operands operands = input_operands(input, input->first, count, &strip);
        uint64_t reply_index = results.element.index + input->first;
        if (results.memory) {
            struct gather gather = {(uint32_t)count, (uint32_t)count, size,
                                    .values = results.memory + input->first * size};
            reply_index = gather_slot_id(gather_open(context, gather), 0);
        }
        uint64_t places[STRIP_LENGTH]; /* the endpoint, then 32 bits of offset */
        size_t grouped = self.share <= UINT32_MAX ? count / GROUP * GROUP : 0;
        if (grouped)
            input_keys(input, input->first, grouped, &by_endpoint, places);
        /* A program that makes short calls is likely to continue where this one ends, so prefetch
         * that. */
        struct readahead ahead = input_readahead(input, input->first);
        for (size_t i = 0; i < count; i += CACHE_LINE / sizeof(uint64_t))
            for (size_t each = 0; each < COUNT_OF(ahead.next); each++)
                __builtin_prefetch(element_at(NULL, ahead.next[each] + i * ahead.size[each], 1));
        for (size_t i = 0; i < count;) {
            struct operands next = {operands.first + i * operands.stride, operands.stride};
            if (i + GROUP <= grouped &&
                (is_plain ? stage_group(&self, places + i, next, 0, true)
                          : stage_group(&self, places + i, next, reply_index + i, false))) {
                i += GROUP;
                continue;
            }
            stage_one(&self, input->first + i, next.first, reply_index + i);
            i++;
        }
    }
}

/* Packed runs are counted here, because their batches do not show the operations one by one. */
static void add_stats(const struct input *input, size_t first, size_t end)
{
    int64_t *counts = must_calloc((size_t)topology()->n_pes, sizeof *counts);
    for (size_t i = first; i < end; i++)
        counts[element_of_global(input->array, input_index(input, i)).pe]++;
    for (int pe = 0; pe < topology()->n_pes; pe++)
        if (counts[pe])
            stats_add(input->fetches ? STATS_UPDATE_FETCH : STATS_UPDATE, pe,
                      word_size(arrays[input->array].type), counts[pe]);
    free(counts);
}

/* These methods wait and run operations, so a handler may not use them. */
static void issue_in_runs(struct input *input)
{
    struct sorter sorter;
    size_t first = input->first;
    if (input->fetches) {
        bulk_fetch(input);
    } else if (!bulk_combine(input) && sorter_open(&sorter, input, input->end - first)) {
        sorter_send(&sorter, first, input->end, NULL);
        sorter_close(&sorter);
        input->first = input->end;
    }
    if (stats_enabled() && input->first != first)
        add_stats(input, first, input->first);
}

void bulk_issue(struct input *input, int number)
{
    if (input->fetches)
        sessions_drain();
    input->context = &engine.contexts[number];
    bool entered = context_enter(input->routine, input->context);
    if (entered && !progress_in_handler() && input->end - input->first >= SORTER_MIN_RUN)
        issue_in_runs(input);
    issue_unsorted(input);
    if (entered)
        context_leave(input->routine, input->context);
}
