/* Writing operations into send buffers. Nothing here waits, so handlers may use all of it. The
 * inline functions are the short path: they succeed if the record fits the run that its send buffer
 * has open. Every other case, errors included, goes through request_check and stage_request. */
#ifndef PEAL_AGGREGATE_STAGE_H
#define PEAL_AGGREGATE_STAGE_H

#include "aggregate/context_thread.h"
#include "aggregate/ownership.h"
#include "rma/session.h"

/* So many bytes after the end of a send buffer may be overwritten. */
#define SEND_SLACK 32

struct request {
    unsigned op;
    bool replies;
    struct element_ref target, reply;
    const void *payload;
    size_t payload_size;
};

static inline uint64_t request_key(const struct request *request)
{
    uint64_t key = key_for(request->op, request->target.array);
    return request->replies ? key_with_reply(key, request->reply.array, request->reply.pe) : key;
}

/* These check all but the op, which the caller has found to exist with this payload size. The
 * second is for OP_BLOCK, fetching or not, with `count` items on one PE. */
peal_status request_check(int context, const struct request *request, uint64_t count);
peal_status request_check_block(int context, const struct request *request, uint64_t count);

/* Stages a checked request. Returns whether a full batch was sent to make room for it. */
bool stage_request(const char *routine, int context, const struct request *request);

/* Stages a checked block as one or more records. Unless NULL, `after_batch` is called each time
 * that a batch is sent. */
void stage_block(const char *routine, int context, struct request request, uint64_t count,
                 void (*after_batch)(const char *routine, int context));

/* Stages a checked record, and never waits. */
void stage_record(struct context *context, uint32_t endpoint, uint64_t key, uint64_t index,
                  uint64_t reply_index, const void *payload, size_t payload_size);

/* Stages a record without a reply, and returns where the caller must write its payload at once. */
void *stage_reserve(struct context *context, uint32_t endpoint, uint64_t key, uint64_t index,
                    size_t payload_size);

/* Stages `size` bytes of a container's items, and returns where the caller must write them at once.
 * `source` is the endpoint that they come from. */
void *stage_items(struct context *context, uint32_t endpoint, uint64_t key, uint32_t source,
                  size_t size, bool varies) __attribute__((returns_nonnull));

ALWAYS_INLINE unsigned key_hash(uint64_t key)
{
    return (unsigned)(key + (key >> ID_BITS));
}

ALWAYS_INLINE unsigned items_key_hash(uint64_t key)
{
    return items_key_handle(key) + items_key_tag(key);
}

ALWAYS_INLINE struct send_buffer *send_buffer_by_hash(const struct context *context,
                                                      uint32_t endpoint, unsigned hash)
{
    uint32_t hop = is_relayed(context, endpoint)
                       ? endpoint & engine.column_mask
                       : engine.relay_hops + (endpoint >> engine.column_bits);
    return &context->send_buffers[hop << engine.buffer_bits | (hash & engine.buffer_mask)];
}

ALWAYS_INLINE struct send_buffer *send_buffer_to(const struct context *context, uint32_t endpoint,
                                                 uint64_t key)
{
    return send_buffer_by_hash(context, endpoint, key_hash(key));
}

ALWAYS_INLINE struct send_buffer *items_buffer_to(const struct context *context, uint32_t endpoint,
                                                  uint64_t key)
{
    return send_buffer_by_hash(context, endpoint, items_key_hash(key));
}

/* Appends to the open run of items, which has room, after the prefix that items.h describes. */
ALWAYS_INLINE void *items_take(struct batch_writer *writer, uint32_t endpoint, size_t size,
                               bool relayed, bool varies)
{
    unsigned char *start = writer->cursor;
    size_t before = item_prefix_size(relayed, varies);
    if (!start)
        __builtin_unreachable(); /* lets the compiler drop the caller's test for NULL */
    writer->cursor = start + before + size;
    struct relayed_item prefix = {(uint16_t)(endpoint >> engine.column_bits), (uint16_t)size};
    if (relayed)
        memcpy(start, &prefix, sizeof prefix);
    else if (varies)
        memcpy(start, &prefix.size, sizeof prefix.size);
    return start + before;
}

/* The same, or NULL if the open run has another key or no room. */
ALWAYS_INLINE void *items_append(struct send_buffer *sendbuf, uint64_t key, uint32_t endpoint,
                                 size_t size, bool relayed, bool varies)
{
    struct batch_writer *writer = &sendbuf->writer;
    uintptr_t end = (uintptr_t)writer->cursor + item_prefix_size(relayed, varies) + size;
    if (UNLIKELY(writer->key != key || end > (uintptr_t)writer->end))
        return NULL;
    return items_take(writer, endpoint, size, relayed, varies);
}

/* Whether simple_send_buffer may be used: one context, which this thread holds, direct routes, and
 * a PE that exists. */
ALWAYS_INLINE bool is_simple(int context, int pe)
{
    return ((uint64_t)(unsigned)context << 32 | (unsigned)pe) < engine.simple_pes &&
           context_is_mine(0);
}

ALWAYS_INLINE struct send_buffer *simple_buffer_by_hash(int pe, unsigned hash)
{
    /* The empty asm makes the compiler add the PE last. The caller's loop learns the PE last, and
     * its next call depends on this address. */
    struct send_buffer *of_first_pe = &engine.simple_buffers[hash % BUFFERS_PER_HOP];
    __asm__("" : "+r"(of_first_pe));
    return of_first_pe + (size_t)(unsigned)pe * BUFFERS_PER_HOP;
}

ALWAYS_INLINE struct send_buffer *simple_send_buffer(int pe, uint64_t key)
{
    return simple_buffer_by_hash(pe, key_hash(key));
}

/* While a batch session is open, a fetch must go through stage_request, which drains the
 * session. */
ALWAYS_INLINE bool send_buffer_admits(const struct send_buffer *sendbuf, uint64_t key,
                                      uint64_t index, uint64_t reply_index)
{
    return LIKELY(sendbuf->writer.key == key) && LIKELY(index < sendbuf->bound) &&
           (!(key & KEY_REPLY) || (reply_index < sendbuf->reply_bound && !sessions_any_open()));
}

ALWAYS_INLINE void record_fill(uint64_t *record, uint64_t key, uint64_t index, uint64_t reply_index,
                               const void *payload, size_t size)
{
    *record++ = index;
    if (key & KEY_REPLY)
        *record++ = reply_index;
    record_set_payload(record, payload, size);
}

/* As a payload size: whatever the open run has, for an operation whose size never varies. */
#define SIZE_OF_OPEN_RUN SIZE_MAX

/* The short path for any routing. The key names the target's array. */
ALWAYS_INLINE bool stage_quickly(int number, uint64_t key, int pe, uint64_t index,
                                 uint64_t reply_index, const void *payload, size_t size)
{
    if (UNLIKELY((unsigned)number >= (unsigned)engine.n_contexts || !topology_has_pe(pe) ||
                 !context_is_mine(number)))
        return false;
    const struct context *context = &engine.contexts[number];
    bool simple = engine.simple_pes;
    uint32_t endpoint = simple ? 0
                               : endpoint_of((struct element_ref){key_parts(key).array, pe, index},
                                             key_parts(key).op);
    struct send_buffer *sendbuf =
        simple ? simple_send_buffer(pe, key) : send_buffer_to(context, endpoint, key);
    size = size == SIZE_OF_OPEN_RUN ? sendbuf->writer.payload_size : size;
    if (UNLIKELY(!send_buffer_admits(sendbuf, key, index, reply_index) ||
                 size != sendbuf->writer.payload_size || (size && !payload)))
        return false;
    uint64_t *record = batch_claim(&sendbuf->writer);
    if (UNLIKELY(!record))
        return false;
    if (!simple && is_relayed(context, endpoint))
        *record++ = endpoint;
    record_fill(record, key, index, reply_index, payload, size);
    return true;
}

/* The shortest path, with no stack frame: simple routing, and a payload of one word or none. */
ALWAYS_INLINE bool stage_simply(int context, uint64_t key, int pe, uint64_t index,
                                uint64_t reply_index, const void *payload)
{
    if (UNLIKELY(!is_simple(context, pe)))
        return false;
    struct send_buffer *sendbuf = simple_send_buffer(pe, key);
    if (UNLIKELY(!send_buffer_admits(sendbuf, key, index, reply_index)))
        return false;
    if (UNLIKELY(!batch_has_room(&sendbuf->writer)))
        return false;
    if (LIKELY(sendbuf->writer.payload_size == 8 && payload))
        record_fill(batch_take(&sendbuf->writer), key, index, reply_index, payload, 8);
    else if (!sendbuf->writer.payload_size)
        record_fill(batch_take(&sendbuf->writer), key, index, reply_index, NULL, 0);
    else
        return false;
    return true;
}

#endif
