/* Message buffers from a shared pool, and queues of them. Any thread may get and put. */
#ifndef PEAL_BASE_BUFFER_H
#define PEAL_BASE_BUFFER_H

#include <stdalign.h>
#include <stddef.h>
#include <stdint.h>

#define BUFFER_MAX 65536

struct buffer {
    struct buffer *next;
    uint32_t size, capacity;
    int32_t pe;    /* in a message: the sender once received */
    uint32_t kind; /* in a message: which handler takes it */
    uint64_t note; /* free for the buffer's current owner to use */
    alignas(16) unsigned char data[];
};

/* A buffer of `size` bytes, at most BUFFER_MAX. The job ends if memory has run out. */
struct buffer *buffer_get(size_t size) __attribute__((returns_nonnull));
void buffer_put(struct buffer *buffer);
void buffer_pool_release(void);

/* First in, first out; empty when zeroed. The caller provides any locking. */
struct buffer_queue {
    struct buffer *first, *last;
};

static inline void buffer_queue_push(struct buffer_queue *queue, struct buffer *buffer)
{
    buffer->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = buffer;
    queue->last = buffer;
}

static inline struct buffer *buffer_queue_pop(struct buffer_queue *queue)
{
    struct buffer *buffer = queue->first;
    if (buffer)
        queue->first = buffer->next;
    return buffer;
}

/* Takes every buffer, leaving the queue empty. */
static inline struct buffer_queue buffer_queue_take(struct buffer_queue *queue)
{
    struct buffer_queue taken = *queue;
    queue->first = NULL;
    return taken;
}

void buffer_queue_discard(struct buffer_queue *queue);

#endif
