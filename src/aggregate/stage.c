#include "aggregate/stage.h"

#include "aggregate/container.h"
#include "aggregate/flow.h"
#include "memory/bounds.h"
#include "progress/progress.h"

/* The most bytes of a block in one record, unless one item is larger. */
#define BLOCK_PIECE 8000

peal_status request_check(int context, const struct request *request, uint64_t count)
{
    peal_status status = context_check(context);
    if (status == PEAL_OK)
        status = element_check(request->target, request->op, count);
    if (status == PEAL_OK && request->replies)
        status = element_check(request->reply, request->op, count);
    if (status != PEAL_OK)
        return status;
    bool mistyped = request->replies && op_is_on_word(request->op) &&
                    arrays[request->target.array].type != arrays[request->reply.array].type;
    return mistyped || (request->payload_size && !request->payload) ? PEAL_ERR_ARGUMENT : PEAL_OK;
}

static void set_bounds(struct send_buffer *sendbuf, uint64_t key, uint32_t endpoint, bool relayed)
{
    struct key_parts parts = key_parts(key);
    const struct array *array = &arrays[parts.array], *replies = &arrays[parts.reply_array];
    int pe = endpoint_pe(endpoint);
    /* A bound of 0 keeps records off the short path: blocks and packed runs always, and everything
     * under PEAL_CHECK, so that each call enters its context. */
    sendbuf->bound =
        bounds_enabled() || (parts.op < OP_FIRST_USER && !op_is_on_word(parts.op))
            ? 0
            : array_bound(array, relayed ? array->min_count : array_count_on(array, pe), parts.op);
    if (parts.gathers)
        sendbuf->reply_bound = UINT64_MAX;
    else if (parts.replies)
        sendbuf->reply_bound =
            array_bound(replies, array_count_on(replies, parts.reply_pe), parts.op);
}

/* Sends what the buffer holds, and begins a batch with room for a record of `size` bytes. */
static NOINLINE void start_batch(struct context *context, struct send_buffer *sendbuf, size_t size)
{
    /* Two threads that wrongly shared the context would both send the full buffer, so detect them
     * here. */
    static const char routine[] = "an aggregated operation";
    bool entered = context_enter(routine, context);
    if (sendbuf->writer.buffer)
        flow_send(context, sendbuf, progress_in_handler() ? context->depth : 0);
    else
        context->open_buffers[context->n_open_buffers++] =
            (uint32_t)(sendbuf - context->send_buffers);
    size = size_max(engine.batch_size, sizeof(struct batch_header) + sizeof(struct run) + size);
    batch_begin(&sendbuf->writer, size + SEND_SLACK, sizeof(struct batch_header));
    batch_shrink(&sendbuf->writer, SEND_SLACK);
    if (entered)
        context_leave(routine, context);
}

/* Returns the address of the new record's index, having written any final endpoint before it. */
static uint64_t *take_record(struct context *context, uint32_t endpoint, uint64_t key,
                             size_t payload_size)
{
    struct key_parts parts = key_parts(key);
    bool relayed = is_relayed(context, endpoint);
    size_t words = 1 + (size_t)relayed + parts.replies;
    struct send_buffer *sendbuf = send_buffer_to(context, endpoint, key);
    bool same_key = sendbuf->writer.key == key && sendbuf->writer.run;
    if (!batch_select(&sendbuf->writer, key, words, payload_size)) {
        start_batch(context, sendbuf, record_size(words, payload_size));
        batch_select(&sendbuf->writer, key, words, payload_size);
        same_key = false;
    }
    if (!same_key)
        set_bounds(sendbuf, key, endpoint, relayed);
    uint64_t *record = batch_take(&sendbuf->writer);
    if (relayed)
        *record++ = endpoint;
    return record;
}

void stage_record(struct context *context, uint32_t endpoint, uint64_t key, uint64_t index,
                  uint64_t reply_index, const void *payload, size_t payload_size)
{
    struct key_parts parts = key_parts(key);
    uint64_t *record = take_record(context, endpoint, key, payload_size);
    record_fill(record, key, index, reply_index, payload, payload_size);
    if (parts.op == OP_BLOCK + OP_FETCHING) /* limits the replies that one batch asks for */
        batch_shrink(&send_buffer_to(context, endpoint, key)->writer,
                     record[2] * arrays[parts.array].item_size / 2);
}

void *stage_reserve(struct context *context, uint32_t endpoint, uint64_t key, uint64_t index,
                    size_t payload_size)
{
    uint64_t *record = take_record(context, endpoint, key, payload_size);
    record[(payload_size + 7) / 8] = 0; /* padding is sent, so it must not leak old data */
    record[0] = index;
    if (key_parts(key).op == OP_RESULTS)
        context->holds_gather_records = true;
    return record + 1;
}

void *stage_items(struct context *context, uint32_t endpoint, uint64_t key, uint32_t source,
                  size_t size, bool varies)
{
    struct send_buffer *sendbuf = items_buffer_to(context, endpoint, key);
    struct batch_writer *writer = &sendbuf->writer;
    bool relayed = is_relayed(context, endpoint);
    bool continues = writer->key == key && *(const uint64_t *)(writer->run + 1) == source;
    void *space = continues ? items_append(sendbuf, key, endpoint, size, relayed, varies) : NULL;
    if (LIKELY(space))
        return space;
    size_t total = item_prefix_size(relayed, varies) + size;
    if (!batch_open_ended(writer, key, source, total)) {
        start_batch(context, sendbuf, record_size(1, total));
        batch_open_ended(writer, key, source, total);
    }
    const struct container *container = container_at(items_key_handle(key));
    sendbuf->bound = 0;
    sendbuf->item_form =
        item_form(container->type->kind, container->item_sizes[items_key_tag(key)]);
    return items_take(writer, endpoint, size, relayed, varies);
}

ALWAYS_INLINE void stage_fields(struct context *context, const struct request *request)
{
    stage_record(context, endpoint_of(request->target, request->op), request_key(request),
                 request->target.index, request->reply.index, request->payload,
                 request->payload_size);
}

static NOINLINE void stage_guarded(const char *routine, struct context *context,
                                   const struct request *request)
{
    bool entered = context_enter(routine, context);
    stage_fields(context, request);
    if (entered)
        context_leave(routine, context);
}

bool stage_request(const char *routine, int number, const struct request *request)
{
    struct context *context = &engine.contexts[number];
    if (UNLIKELY(!context_is_mine(number)))
        context_hold(routine, context);
    if (request->replies)
        sessions_drain();
    uint64_t sent = context->sent;
    /* Relaxed: as in context_enter. */
    const char *thread = atomic_load_explicit(&context->caller, memory_order_relaxed);
    if (UNLIKELY(bounds_enabled() || (thread && thread != &context_this_thread)))
        stage_guarded(routine, context, request);
    else
        stage_fields(context, request);
    return context->sent != sent;
}

peal_status request_check_block(int context, const struct request *request, uint64_t count)
{
    peal_status status = request_check(context, request, count);
    if (status != PEAL_OK)
        return status;
    size_t item_size = arrays[request->target.array].item_size;
    if (request->replies ? arrays[request->reply.array].item_size != item_size
                         : count && !request->payload)
        return PEAL_ERR_ARGUMENT;
    return item_size <= PEAL_MAX_PAYLOAD ? PEAL_OK : PEAL_ERR_LIMIT;
}

void stage_block(const char *routine, int number, struct request request, uint64_t count,
                 void (*after_batch)(const char *routine, int context))
{
    size_t item_size = arrays[request.target.array].item_size;
    const char *items = request.payload;
    while (count) {
        uint64_t piece = size_min(count, owned_from(request.target));
        if (piece * item_size > BLOCK_PIECE)
            piece = size_max(1, BLOCK_PIECE / item_size);
        request.payload = request.replies ? (const void *)&piece : items;
        request.payload_size = request.replies ? sizeof piece : piece * item_size;
        if (stage_request(routine, number, &request) && after_batch)
            after_batch(routine, number);
        if (!request.replies)
            items += piece * item_size;
        request.target.index += piece;
        request.reply.index += piece;
        count -= piece;
    }
}
