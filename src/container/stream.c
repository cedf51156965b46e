#include "container/stream.h"

#include <stdlib.h>

#include "aggregate/container_setup.h"
#include "aggregate/sender.h"
#include "base/exceptions.h"
#include "base/log.h"

/* A bulk call looks at flow control after so many items, or so many bytes. */
#define STRIP_ITEMS 1024
#define STRIP_BYTES 32768
/* The most items of varying size in one call of the handler, since their offsets take stack. */
#define MAX_UNPACKED 1024

/* ---- Receiving ---- */

/* Items of varying size arrive with each size in front. Moving them down closes those gaps. */
static NOINLINE void handle_varying(const struct stream *stream, const struct item_run *run,
                                    peal_items items)
{
    uint32_t offsets[MAX_UNPACKED + 1];
    unsigned char *cursor = run->items, *first = run->items;
    items.offsets = offsets;
    offsets[0] = 0;
    for (size_t left = run->count, count; (count = size_min(left, MAX_UNPACKED)); left -= count) {
        size_t end = 0;
        for (size_t i = 0, size; i < count; i++) {
            const unsigned char *item = item_next(&cursor, &size);
            item_copy(first + end, item, size);
            end += size;
            offsets[i + 1] = (uint32_t)end;
        }
        items.count = count;
        stream->options.handler(&items);
        STOP_EXCEPTIONS(stream_handler);
    }
}

static bool handle_run(void *state, const struct item_run *run)
{
    const struct stream *stream = state;
    if (run->context && !stream->options.concurrent)
        return false;
    peal_items items = {.context = run->context,
                        .stream = stream->handle,
                        .count = run->count,
                        .items = run->items,
                        .user = stream->options.user};
    if (stream_varies(stream))
        handle_varying(stream, run, items);
    else
        stream->options.handler(&items);
    STOP_EXCEPTIONS(stream_handler);
    return true;
}

const struct container_type stream_type = {CONTAINER_STREAM, handle_run, .release = free};

peal_status stream_create(const char *routine, peal_status problem,
                          const peal_stream_options *options, peal_stream *handle)
{
    struct stream *stream = malloc(sizeof *stream);
    if (stream)
        *stream = (struct stream){.options = *options};
    else if (problem == PEAL_OK)
        problem = PEAL_ERR_MEMORY;
    bool varies = options->item_size == PEAL_VARIABLE_SIZE;
    struct container_description description = {
        .type = &stream_type,
        .state = stream,
        .item_sizes = {[STREAM_TAG] = varies ? ITEM_SIZE_VARIES : (uint16_t)options->item_size},
        .arguments = {{"item size", options->item_size},
                      {"option `concurrent`", options->concurrent != 0}}};
    peal_status status =
        container_create(routine, problem, &description, stream ? &stream->handle : NULL);
    if (status == PEAL_OK && stream)
        *handle = stream->handle;
    else
        free(stream);
    return status;
}

/* ---- Sending ---- */

void stream_issue(const char *routine, int context, const struct stream *stream, int pe,
                  const void *item, size_t size)
{
    struct sender sender = sender_open(routine, context, stream->handle, STREAM_TAG);
    item_copy(sender_claim(&sender, stream_endpoint(stream, context, pe), size), item, size);
    sender_close(&sender);
}

/* Blocks of a constant length and no branch, so that the loop is vectorized. */
static bool pes_exist(const int *pes, size_t count)
{
    enum {
        BLOCK = 64
    };
    uint32_t last = (uint32_t)topology()->n_pes - 1, signs = 0;
    size_t i = 0;
    for (; i + BLOCK <= count; i += BLOCK)
        for (size_t j = 0; j < BLOCK; j++)
            signs |= (uint32_t)pes[i + j] | (last - (uint32_t)pes[i + j]);
    for (; i < count; i++)
        signs |= (uint32_t)pes[i] | (last - (uint32_t)pes[i]);
    return signs <= INT32_MAX;
}

static peal_status check_offsets(struct stream_items items)
{
    const uint64_t *offsets = items.offsets;
    for (size_t i = 0; i < items.count; i++)
        if (UNLIKELY(offsets[i + 1] - offsets[i] > PEAL_MAX_PAYLOAD || offsets[i + 1] < offsets[i]))
            return offsets[i + 1] < offsets[i] ? PEAL_ERR_ARGUMENT : PEAL_ERR_LIMIT;
    if (offsets[items.count] > PTRDIFF_MAX)
        return PEAL_ERR_OVERFLOW;
    return items.bytes || offsets[items.count] == offsets[0] ? PEAL_OK : PEAL_ERR_ARGUMENT;
}

/* Handlers run between strips, so the input is checked again as it is used. */
static _Noreturn COLD void refuse_changed_input(const char *routine)
{
    log_fatal("%s: the PEs or offsets changed during the call; a handler may not change them",
              routine);
}

static void send_fixed(struct sender *sender, int context, const struct stream *stream,
                       struct stream_items items)
{
    size_t size = stream->options.item_size, strip = size_min(STRIP_ITEMS, STRIP_BYTES / size);
    uint32_t spread[STRIP_ITEMS];
    for (size_t first = 0, count; (count = size_min(items.count - first, strip)); first += count) {
        const int *pes = items.pes + first;
        if (first && !pes_exist(pes, count))
            refuse_changed_input(sender->routine);
        bool are_endpoints = container_contexts() == 1;
        for (size_t i = 0; !are_endpoints && i < count; i++)
            spread[i] = stream_endpoint(stream, context, pes[i]);
        sender_scatter(sender, are_endpoints ? (const uint32_t *)pes : spread, count,
                       items.bytes + first * size, size, NULL, 0);
        sender_pace(sender);
    }
}

static void send_varying(struct sender *sender, int context, const struct stream *stream,
                         struct stream_items items)
{
    size_t unpaced = 0;
    for (size_t i = 0; i < items.count; i++) {
        size_t size = items.offsets[i + 1] - items.offsets[i];
        if (UNLIKELY(size > PEAL_MAX_PAYLOAD || !topology_has_pe(items.pes[i])))
            refuse_changed_input(sender->routine);
        void *space = sender_claim(sender, stream_endpoint(stream, context, items.pes[i]), size);
        if (size)
            item_copy(space, items.bytes + items.offsets[i], size);
        if ((unpaced += size + STRIP_BYTES / STRIP_ITEMS) >= STRIP_BYTES) {
            sender_pace(sender);
            unpaced = 0;
        }
    }
}

peal_status stream_issue_many(const char *routine, int context, const struct stream *stream,
                              struct stream_items items)
{
    if (!pes_exist(items.pes, items.count))
        return PEAL_ERR_PE;
    peal_status status = stream_varies(stream) ? check_offsets(items) : PEAL_OK;
    if (status != PEAL_OK)
        return status;
    struct sender sender = sender_open(routine, context, stream->handle, STREAM_TAG);
    if (stream_varies(stream))
        send_varying(&sender, context, stream, items);
    else
        send_fixed(&sender, context, stream, items);
    sender_close(&sender);
    return PEAL_OK;
}
