/* Sending a container's items. They are written straight into the context's send buffers, so they
 * need no memory of their own, and no flushing by the container. Handlers may use all of this.
 *
 * `size` is always that of what the caller writes: the tag's item size, or a multiple of it up to
 * ITEM_MAX for several items that are to stay together, or the size of one item if sizes vary.
 * The space that is returned has no alignment, and must be filled before any other call here. The
 * SEND_SLACK bytes after it belong to no item yet, so the caller may overwrite them. */
#ifndef PEAL_AGGREGATE_SENDER_H
#define PEAL_AGGREGATE_SENDER_H

#include "aggregate/container.h"
#include "aggregate/stage.h"

/* ---- One item, from a call of the program's ---- */

/* The shortest path, for simple routing. It returns NULL in every unusual case. It checks the
 * context, the PE, the handle, the container's kind, and that the tag's items have this size or,
 * with `varies`, any. The caller checks only that `size` is at most ITEM_MAX. */
ALWAYS_INLINE void *item_claim_simply(int context, enum container_kind kind, uint32_t handle,
                                      unsigned tag, int pe, size_t size, bool varies)
{
    uint64_t key = items_key(handle, tag);
    if (UNLIKELY(!is_simple(context, pe)))
        return NULL;
    struct send_buffer *sendbuf = simple_buffer_by_hash(pe, items_key_hash(key));
    if (UNLIKELY(sendbuf->item_form != item_form(kind, varies ? ITEM_SIZE_VARIES : size)))
        return NULL;
    return items_append(sendbuf, key, 0, size, false, varies);
}

/* The short path for any routing. Returns NULL in every unusual case, such as a context that does
 * not exist, and the caller then checks the context and opens a sender. The container exists, and
 * so does the endpoint if the context does. */
ALWAYS_INLINE void *item_claim_quickly(int number, uint32_t handle, unsigned tag, uint32_t endpoint,
                                       size_t size, bool varies)
{
    uint64_t key = items_key(handle, tag);
    if (UNLIKELY((unsigned)number >= (unsigned)engine.n_contexts || !context_is_mine(number)))
        return NULL;
    if (engine.simple_pes)
        return items_append(simple_buffer_by_hash((int)endpoint, items_key_hash(key)), key, 0, size,
                            false, varies);
    const struct context *context = &engine.contexts[number];
    return items_append(items_buffer_to(context, endpoint, key), key, endpoint, size,
                        is_relayed(context, endpoint), varies);
}

/* ---- Any number of items ---- */

/* A local variable, for the items of one tag from one context. Any number may be open at once. */
struct sender {
    const char *routine;
    struct context *context;
    uint64_t key;
    uint64_t sent; /* the context's count of batches at the last sender_pace */
    bool varies, entered;
};

/* The context and the container exist. This is cheap enough to do for each run in a handler. */
struct sender sender_open(const char *routine, int context, uint32_t handle, unsigned tag);

/* Space for items to an endpoint. It never fails, never waits and runs no handler. */
ALWAYS_INLINE void *sender_claim(const struct sender *sender, uint32_t endpoint, size_t size)
{
    struct context *context = sender->context;
    void *space = items_append(items_buffer_to(context, endpoint, sender->key), sender->key,
                               endpoint, size, is_relayed(context, endpoint), sender->varies);
    return LIKELY(space) ? space
                         : stage_items(context, endpoint, sender->key, context->endpoint, size,
                                       sender->varies);
}

/* Sends item i to endpoints[i]; the fastest way for a fixed item size. An item is `head_size` bytes
 * from `heads`, then `tail_size` bytes from `tails`, which may be none. Like sender_claim it never
 * waits, so give it some hundreds of items at a time. */
void sender_scatter(const struct sender *sender, const uint32_t *endpoints, size_t count,
                    const void *heads, size_t head_size, const void *tails, size_t tail_size);

/* Flow control: call it at least once for every 64 KiB or so. If a batch has left since the last
 * call, it runs the batches that have arrived, this container's included, and waits while the
 * context is throttled. In a handler it does nothing. */
void sender_pace(struct sender *sender);

/* Includes a last sender_pace. */
void sender_close(struct sender *sender);

#endif
