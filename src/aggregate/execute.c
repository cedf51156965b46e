#include "aggregate/execute.h"

#include <inttypes.h>

#include "aggregate/blocking.h"
#include "aggregate/execute_items.h"
#include "aggregate/gather.h"
#include "aggregate/stage.h"
#include "base/exceptions.h"
#include "base/log.h"
#include "base/memory.h"
#include "batch/apply.h"
#include "progress/progress.h"
#include "rma/exclusion.h"

static const char routine[] = "an aggregated operation"; /* for error messages */

/* A plain section (see rma/exclusion.h) is kept open across consecutive runs on words. */
static void end_section(bool *in_section)
{
    if (*in_section)
        exclusion_end_plain();
    *in_section = false;
}

static bool suits_operation(struct key_parts key, size_t payload_size)
{
    const struct array *array = &arrays[key.array], *replies = &arrays[key.reply_array];
    if (key.gathers && (!key.replies || !op_is_on_word(key.op)))
        return false;
    if (key.op >= OP_FIRST_USER) {
        const struct user_op *operation = &user_ops[key.op];
        return operation->handle &&
               operation->replies != (key.replies ? REPLIES_NEVER : REPLIES_ALWAYS) &&
               (operation->payload_size == PEAL_VARIABLE_SIZE
                    ? payload_size <= PEAL_MAX_PAYLOAD
                    : payload_size == operation->payload_size);
    }
    if (key.replies != (key.op >= OP_FETCHING))
        return false;
    if (key.op == OP_PACKED || key.op == OP_RESULTS)
        return array->type != PEAL_BYTES && payload_size % word_size(array->type) == 0;
    if (key.op == OP_BLOCK)
        return payload_size <= PEAL_MAX_PAYLOAD && payload_size % array->item_size == 0;
    if (key.op == OP_BLOCK + OP_FETCHING)
        return payload_size == sizeof(uint64_t) && replies->item_size == array->item_size;
    peal_op op = (peal_op)(key.op % OP_FETCHING);
    return word_op_exists(array->type, op) &&
           (!key.replies || key.gathers || replies->type == array->type) &&
           payload_size == word_operand_count(op) * word_size(array->type);
}

static size_t element_size(struct key_parts key)
{
    return op_is_on_word(key.op) ? word_size(arrays[key.array].type) : arrays[key.array].item_size;
}

/* The loops that apply a run stop at a bad index, but only after applying the records before it.
 * This finds one in advance. */
static bool stays_in_bounds(const struct records *run, struct key_parts key)
{
    const struct array *array = &arrays[key.array], *replies = &arrays[key.reply_array];
    uint64_t bound = array_bound(array, array->count, key.op);
    uint64_t reply_bound =
        key.gathers || !key.replies
            ? COUNT_UNKNOWN
            : array_bound(replies, array_count_on(replies, key.reply_pe), key.op);
    uint64_t count = key.op == OP_BLOCK ? run->payload_size / array->item_size : 1;
    const uint64_t *end = run->first + run->count * run->stride;
    if (!key.replies) {
        uint64_t highest = 0;
        for (const uint64_t *record = run->first; record < end; record += run->stride)
            highest = size_max(highest, *record);
        return bound_holds(bound, highest, count);
    }
    for (const uint64_t *record = run->first; record < end; record += run->stride) {
        count = key.op == OP_BLOCK + OP_FETCHING ? record[2] : 1;
        if (count > PEAL_MAX_PAYLOAD || !bound_holds(bound, record[0], count) ||
            !bound_holds(reply_bound, record[1], count))
            return false;
    }
    return true;
}

/* Ends the job if a record goes past its array's `reach`. */
static NOINLINE void run_check_reach(const struct records *run)
{
    struct key_parts key = key_parts(run->key);
    const struct array *array = &arrays[key.array];
    size_t size = element_size(key);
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

static bool has_a_reply_place(struct key_parts key)
{
    return key.gathers ? (uint32_t)key.reply_pe < engine.n_endpoints
                       : arrays[key.reply_array].handle && topology_has_pe(key.reply_pe);
}

static bool payloads_are_valid(struct context *context, const struct records *run,
                               struct key_parts key, bool from_local)
{
    for (size_t i = 0; i < run->count; i++) {
        const uint64_t *record = run->first + i * run->stride;
        if (key.op == OP_PACKED
                ? !packed_is_valid(key.array, *record, record + 1, run->payload_size, !from_local)
                : !gather_expects(context, *record, run->payload_size))
            return false;
    }
    return true;
}

/* Checks every run before any is applied. It also prefetches the element of each run's first
 * record, because a batch of short runs gets no other prefetching. */
static bool is_well_formed(struct context *context, struct buffer *batch, bool relayed,
                           bool from_local)
{
    struct batch_reader reader = runs_of(batch);
    for (struct records run; batch_next(&reader, &run);) {
        struct key_parts key = key_parts(run.key);
        if (key.op == OP_ITEMS) {
            if (!items_check(&run, relayed))
                return false;
            continue;
        }
        if (!arrays[key.array].handle || run.words != 1 + (size_t)relayed + key.replies ||
            (key.replies && !has_a_reply_place(key)) || !suits_operation(key, run.payload_size))
            return false;
        if (relayed)
            continue;
        if (key.op != OP_RESULTS)
            array_require_allocated(key.array);
        if (key.replies && !key.gathers)
            array_require_allocated(key.reply_array);
        if (key.op == OP_PACKED || key.op == OP_RESULTS) {
            if (!payloads_are_valid(context, &run, key, from_local))
                return false;
            continue;
        }
        if (UNLIKELY(arrays[key.array].reach < arrays[key.array].extent))
            run_check_reach(&run);
        if (!from_local && !stays_in_bounds(&run, key))
            return false;
        __builtin_prefetch(element_at(arrays[key.array].base, *run.first, element_size(key)), 1);
    }
    return batch_ended(&reader);
}

static bool relay(struct context *context, const struct records *run)
{
    unsigned op = key_parts(run->key).op;
    if (op == OP_PACKED || op == OP_RESULTS)
        context->holds_gather_records = true;
    for (size_t i = 0; i < run->count; i++) {
        const uint64_t *record = run->first + i * run->stride;
        if (*record >= engine.n_endpoints || is_relayed(context, (uint32_t)*record))
            return false;
        stage_record(context, (uint32_t)record[0], run->key, record[1], record[run->words - 1],
                     record + run->words, run->payload_size);
    }
    return true;
}

/* With simple routing, all of a run's results go to one send buffer. This appends as many as fit
 * its open run, and returns the first record that is left. Without it, a fetch takes 20 to 30% more
 * instructions. */
static const uint64_t *append_results(struct send_buffer *sendbuf, uint64_t key,
                                      const uint64_t *record, const uint64_t *end, size_t stride,
                                      size_t size)
{
    if (sendbuf->writer.key != key || !sendbuf->bound)
        return record;
    uint64_t *out = (uint64_t *)sendbuf->writer.cursor, bound = sendbuf->bound;
    uint64_t mask = size == 4 ? UINT32_MAX : UINT64_MAX;
    for (size_t room = (size_t)(sendbuf->writer.end - sendbuf->writer.cursor) / (2 * sizeof *out);
         room && record < end && record[1] < bound; room--, record += stride, out += 2) {
        out[0] = record[1];
        out[1] = record[0] & mask;
    }
    sendbuf->writer.cursor = (unsigned char *)out;
    return record;
}

/* Each record now holds a previous value, and the index that it goes to. */
static bool send_results(int context, const struct records *run, struct key_parts key)
{
    size_t size = element_size(key);
    uint64_t put = key_for(PEAL_PUT, key.reply_array);
    const uint64_t *end = run->first + run->count * run->stride;
    for (const uint64_t *record = run->first; record < end; record += run->stride) {
        if (engine.simple_pes &&
            (record = append_results(simple_send_buffer(key.reply_pe, put), put, record, end,
                                     run->stride, size)) == end)
            break;
        if (stage_quickly(context, put, key.reply_pe, record[1], 0, record, size))
            continue;
        struct request request = {.op = PEAL_PUT,
                                  .target = {key.reply_array, key.reply_pe, record[1]},
                                  .payload = record,
                                  .payload_size = size};
        if (request_check(context, &request, 1) != PEAL_OK)
            return false;
        stage_request(routine, context, &request);
    }
    return true;
}

/* Does the work of apply_plain while direct atomics may hit the same words. */
static size_t apply_among_atomics(const struct records *run, struct key_parts key, uint64_t last)
{
    const struct array *array = &arrays[key.array];
    struct columns columns = records_columns(run, array->type);
    columns.results = key.replies ? (char *)run->first : NULL;
    return apply_columns_atomic(&columns, columns.index_stride, array->base, last, array->type,
                                (peal_op)(key.op % OP_FETCHING));
}

static bool run_words(struct context *context, const struct records *run, struct key_parts key,
                      bool *in_section)
{
    const struct array *array = &arrays[key.array];
    uint64_t bound = array_bound(array, array->count, key.op);
    if (!bound)
        return false;
    if (!key.replies && run->count >= BLOCKING_MIN_RUN) {
        end_section(in_section);
        enum blocking_verdict verdict =
            blocking_take_records(context, key.array, (peal_op)key.op, run);
        if (verdict != BLOCKING_DECLINED)
            return verdict == BLOCKING_TAKEN;
    }
    uint64_t last = bound - (bound != COUNT_UNKNOWN);
    *in_section = *in_section || exclusion_begin_plain();
    bool valid = *in_section || !array_takes_atomics(array)
                     ? apply_plain(run, array->base, last, array->type,
                                   (peal_op)(key.op % OP_FETCHING), key.replies) == run->count
                     : apply_among_atomics(run, key, last) == run->count;
    if (!valid || !key.replies)
        return valid;
    end_section(in_section);
    if (!key.gathers)
        return send_results(context->number, run, key);
    const uint64_t *end = run->first + run->count * run->stride;
    for (const uint64_t *record = run->first; record < end; record += run->stride)
        stage_record(context, (uint32_t)key.reply_pe, key_for(OP_RESULTS, key.array), record[1], 0,
                     record, element_size(key));
    return true;
}

static bool run_payloads(struct context *context, const struct records *run, struct key_parts key)
{
    for (size_t i = 0; i < run->count; i++) {
        const uint64_t *record = run->first + i * run->stride;
        const struct packed_header *header = (const void *)(record + 1);
        if (key.op == OP_PACKED
                ? !blocking_run_packed(context, key.array, *record, header,
                                       (const char *)(header + 1))
                : !gather_take_values(context, *record, record + 1, run->payload_size))
            return false;
    }
    return true;
}

static bool run_blocks(int context, const struct records *run, struct key_parts key)
{
    const struct array *array = &arrays[key.array];
    uint64_t put_count = run->payload_size / array->item_size;
    for (size_t i = 0; i < run->count; i++) {
        records_prefetch(run, i, array->base, array->item_size);
        const uint64_t *record = run->first + i * run->stride;
        uint64_t count = key.replies ? record[2] : put_count;
        if (!bound_holds(array->count, record[0], count) || count > PEAL_MAX_PAYLOAD)
            return false;
        void *items = element_at(array->base, record[0], array->item_size);
        if (!key.replies) {
            memcpy(items, record + 1, run->payload_size);
            continue;
        }
        struct request put = {
            .op = OP_BLOCK, .target = {key.reply_array, key.reply_pe, record[1]}, .payload = items};
        if (request_check_block(context, &put, count) != PEAL_OK)
            return false;
        stage_block(routine, context, put, count, NULL);
    }
    return true;
}

static bool run_handlers(int context, const struct records *run, struct key_parts key)
{
    const struct array *array = &arrays[key.array];
    const struct user_op *operation = &user_ops[key.op];
    peal_call call = {.context = context,
                      .target = {array->handle, topology()->pe, 0},
                      .payload_size = run->payload_size,
                      .reply = {key.replies ? arrays[key.reply_array].handle : 0, key.reply_pe, 0},
                      .user = operation->user};
    for (size_t i = 0; i < run->count; i++) {
        records_prefetch(run, i, array->base, array->item_size);
        const uint64_t *record = run->first + i * run->stride;
        if (!bound_holds(array->count, record[0], 1))
            return false;
        call.target.index = record[0];
        call.element = element_at(array->base, record[0], array->item_size);
        call.reply.index = key.replies ? record[1] : 0;
        call.payload = record + run->words;
        operation->function(&call);
        STOP_EXCEPTIONS(operation_handler);
    }
    return true;
}

bool batch_execute(struct context *context, struct buffer *batch, bool relayed, bool from_local)
{
    bool valid = is_well_formed(context, batch, relayed, from_local);
    struct batch_reader reader = runs_of(batch);
    bool in_section = false;
    progress_set_in_handler(true);
    for (struct records run; valid && batch_next(&reader, &run);) {
        struct key_parts key = key_parts(run.key);
        if (!relayed && op_is_on_word(key.op)) {
            valid = run_words(context, &run, key, &in_section);
            continue;
        }
        end_section(&in_section);
        if (key.op == OP_ITEMS)
            valid = relayed ? items_relay(context, &run) : items_execute(context, &run);
        else if (relayed)
            valid = relay(context, &run);
        else if (key.op >= OP_FIRST_USER)
            valid = run_handlers(context->number, &run, key);
        else if (key.op == OP_PACKED || key.op == OP_RESULTS)
            valid = run_payloads(context, &run, key);
        else
            valid = run_blocks(context->number, &run, key);
    }
    end_section(&in_section);
    memory_end_streaming(); /* another thread may use the context next */
    progress_set_in_handler(false);
    return valid;
}
