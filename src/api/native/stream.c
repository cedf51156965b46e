/* peal/stream.h. */
#include "container/stream.h"

#include "aggregate/container_setup.h"
#include "aggregate/sender.h"
#include "base/options.h"

OPTIONS_END_WITH(peal_stream_options, concurrent);

static peal_status read_options(peal_stream_options *options, const peal_stream_options *given)
{
    if (!given || !options_read(options, sizeof *options, given) || !options->item_size ||
        !options->handler)
        return PEAL_ERR_ARGUMENT;
    bool fits = options->item_size <= PEAL_MAX_PAYLOAD || options->item_size == PEAL_VARIABLE_SIZE;
    return fits ? PEAL_OK : PEAL_ERR_LIMIT;
}

peal_status peal_stream_create(const peal_stream_options *options, peal_stream *stream)
{
    peal_stream_options own = {0};
    peal_status problem = stream ? read_options(&own, options) : PEAL_ERR_ARGUMENT;
    return stream_create(__func__, problem, &own, stream);
}

peal_status peal_stream_destroy(peal_stream stream)
{
    return container_destroy(__func__, stream, &stream_type);
}

static NOINLINE peal_status send_slowly(int context, peal_stream handle, int pe, const void *item,
                                        size_t size)
{
    peal_status status = context_check(context);
    if (status != PEAL_OK)
        return status;
    const struct stream *stream = stream_find(handle);
    if (!stream)
        return PEAL_ERR_HANDLE;
    if (!topology_has_pe(pe))
        return PEAL_ERR_PE;
    if ((size && !item) || (!stream_varies(stream) && size != stream->options.item_size))
        return PEAL_ERR_ARGUMENT;
    if (size > PEAL_MAX_PAYLOAD)
        return PEAL_ERR_LIMIT;
    stream_issue("peal_stream_send", context, stream, pe, item, size);
    return PEAL_OK;
}

/* The short path for any item and any routing. */
static NOINLINE peal_status send_quickly(int context, peal_stream handle, int pe, const void *item,
                                         size_t size)
{
    const struct stream *stream = stream_find(handle);
    if (LIKELY(stream && topology_has_pe(pe) && (item || !size) &&
               (stream_varies(stream) ? size <= PEAL_MAX_PAYLOAD
                                      : size == stream->options.item_size))) {
        void *space =
            item_claim_quickly(context, handle, STREAM_TAG, stream_endpoint(stream, context, pe),
                               size, stream_varies(stream));
        if (LIKELY(space)) {
            item_copy(space, item, size);
            return PEAL_OK;
        }
    }
    return send_slowly(context, handle, pe, item, size);
}

/* The caller has probably just stored the item field by field, and a load that spans two such
 * stores stalls until both reach the cache. The empty asm keeps the compiler from merging the
 * loads. */
ALWAYS_INLINE void copy_fields(char *target, const char *source, size_t size)
{
#pragma GCC unroll 4
    for (size_t done = 0; done < size; done += sizeof(uint32_t)) {
        uint32_t field;
        memcpy(&field, source + done, sizeof field);
        __asm__("" : "+r"(field));
        memcpy(target + done, &field, sizeof field);
    }
}

/* The shortest path, for simple routing. `size` is at most PEAL_MAX_PAYLOAD. */
ALWAYS_INLINE bool send_simply(int context, peal_stream stream, int pe, const void *item,
                               size_t size, bool varies)
{
    void *space = LIKELY(item) ? item_claim_simply(context, CONTAINER_STREAM, stream, STREAM_TAG,
                                                   pe, size, varies)
                               : NULL;
    if (UNLIKELY(!space))
        return false;
    if (!varies && size <= SMALL_ITEM && size % sizeof(uint32_t) == 0)
        copy_fields(space, item, size);
    else
        item_copy(space, item, size);
    return true;
}

static NOINLINE peal_status send_any_size(int context, peal_stream stream, int pe, const void *item,
                                          size_t size)
{
    if (LIKELY(size <= PEAL_MAX_PAYLOAD) && (send_simply(context, stream, pe, item, size, false) ||
                                             send_simply(context, stream, pe, item, size, true)))
        return PEAL_OK;
    return send_quickly(context, stream, pe, item, size);
}

/* The commonest sizes are constants here, which leaves so few values that no stack frame is needed.
 */
peal_status peal_stream_send(int context, peal_stream stream, int pe, const void *item, size_t size)
{
    if (LIKELY(size == 8 ? send_simply(context, stream, pe, item, 8, false)
                         : size == 16 && send_simply(context, stream, pe, item, 16, false)))
        return PEAL_OK;
    return send_any_size(context, stream, pe, item, size);
}

peal_status peal_stream_send_many(int context, peal_stream stream, const int *pes,
                                  const void *items, const uint64_t *offsets, size_t count)
{
    peal_status status = context_check(context);
    if (status != PEAL_OK)
        return status;
    const struct stream *found = stream_find(stream);
    if (!found)
        return PEAL_ERR_HANDLE;
    if (!count)
        return PEAL_OK;
    bool varies = stream_varies(found);
    if (!pes || varies != (offsets != NULL) || (!varies && !items))
        return PEAL_ERR_ARGUMENT;
    if (count > PTRDIFF_MAX / size_max(sizeof *offsets, varies ? 0 : found->options.item_size))
        return PEAL_ERR_OVERFLOW;
    return stream_issue_many(__func__, context, found,
                             (struct stream_items){pes, items, offsets, count});
}
