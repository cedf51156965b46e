/* Streams: the program's items, as a container with one tag. */
#ifndef PEAL_CONTAINER_STREAM_H
#define PEAL_CONTAINER_STREAM_H

#include "aggregate/container.h"

#define STREAM_TAG 0

struct stream {
    peal_stream handle;
    peal_stream_options options;
};

extern HIDDEN const struct container_type stream_type;

/* Collective, as peal_stream_create. `options` are checked and zeroed, or `problem` says why not.
 */
peal_status stream_create(const char *routine, peal_status problem,
                          const peal_stream_options *options, peal_stream *handle);

/* NULL if the handle is not a stream's. */
ALWAYS_INLINE const struct stream *stream_find(peal_stream handle)
{
    return container_find(handle, &stream_type);
}

ALWAYS_INLINE bool stream_varies(const struct stream *stream)
{
    return stream->options.item_size == PEAL_VARIABLE_SIZE;
}

/* The endpoint on `pe` that handles this context's items. */
ALWAYS_INLINE uint32_t stream_endpoint(const struct stream *stream, int context, int pe)
{
    return container_endpoint(pe, stream->options.concurrent ? context : 0);
}

/* Sends a checked item. Outside a handler it may wait for room. */
void stream_issue(const char *routine, int context, const struct stream *stream, int pe,
                  const void *item, size_t size);

/* Items as peal_stream_send_many takes them. */
struct stream_items {
    const int *pes;
    const char *bytes;
    const uint64_t *offsets;
    size_t count;
};

/* Checks the PEs and the offsets, and then sends all the items or none. */
peal_status stream_issue_many(const char *routine, int context, const struct stream *stream,
                              struct stream_items items);

#endif
