/* Streams: items sent to a PE, and handled there many at a time. peal.h includes this.
 *
 * Sending an item is an aggregated operation, so the rules in peal.h hold: items arrive in no
 * promised order, and all have been handled after a barrier. The usual errors are PEAL_ERR_HANDLE
 * (no such context or stream), PEAL_ERR_PE and PEAL_ERR_ARGUMENT. */
#include <peal.h>

#ifndef PEAL_STREAM_H
#define PEAL_STREAM_H

#ifdef __cplusplus
extern "C" {
#endif

/* The handle of a stream. It is never 0, and is the same on every PE. */
typedef uint32_t peal_stream;

/* The argument of a stream's handler: a run of items, valid until the handler returns. Later
 * versions may add fields. */
typedef struct peal_items {
    int context; /* that runs the handler, for further operations */
    peal_stream stream;
    size_t count;      /* at least 1 */
    const void *items; /* one after another, with no padding; the first is aligned to 8 bytes */
    const uint32_t *offsets; /* if sizes vary, item i is bytes offsets[i] to offsets[i + 1] - 1 */
    void *user;              /* as this PE gave it */
} peal_items;

/* Describes a stream. Set `size` to sizeof(peal_stream_options) and zero what is not used. */
typedef struct peal_stream_options {
    size_t size;
    size_t item_size; /* from 1 to PEAL_MAX_PAYLOAD, or PEAL_VARIABLE_SIZE */
    void (*handler)(const peal_items *items);
    void *user;
    /* If 0, context 0 handles all of a PE's items, so the handler needs no lock. Otherwise the
     * context with the sender's number does, and several threads may be in the handler at once. */
    uint64_t concurrent;
} peal_stream_options;

/* Makes a stream. Collective. Fails on every PE or on none, with PEAL_ERR_ARGUMENT, PEAL_ERR_MEMORY
 * or PEAL_ERR_LIMIT (too large an item, or too many streams and maps). */
peal_status peal_stream_create(const peal_stream_options *options, peal_stream *stream);

/* Completes all aggregated operations and releases the stream. Collective. Fails as
 * peal_array_unregister does. */
peal_status peal_stream_destroy(peal_stream stream);

/* Sends one item of `size` bytes to `pe`. Unless sizes vary, `size` is the stream's item size.
 * Besides the usual errors, it fails with PEAL_ERR_LIMIT past PEAL_MAX_PAYLOAD. */
peal_status peal_stream_send(int context, peal_stream stream, int pe, const void *item,
                             size_t size);

/* Sends item i to pes[i], for each i below `count`. If sizes vary, item i is bytes offsets[i] to
 * offsets[i + 1] - 1 of `items`; otherwise `offsets` is NULL. It checks every item before it sends
 * any, and fails as peal_stream_send does. */
peal_status peal_stream_send_many(int context, peal_stream stream, const int *pes,
                                  const void *items, const uint64_t *offsets, size_t count);

#ifdef __cplusplus
}
#endif

#endif
