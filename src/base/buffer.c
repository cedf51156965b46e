#include "base/buffer.h"

#include <stdlib.h>

#include "base/lock.h"
#include "base/log.h"

/* malloc is fast for small buffers, but would return large ones to the kernel and fault them in
 * again. So those are kept on a free list for each size class, the most recently used first. */
#define SMALL 960
#define FIRST_CLASS_BITS 11
#define MAX_CLASS_BYTES ((size_t)2 << 20)

static struct size_class {
    alignas(CACHE_LINE) struct lock lock;
    struct buffer *top;
    size_t bytes;
} classes[6];

_Static_assert(BUFFER_MAX == 1 << (FIRST_CLASS_BITS + COUNT_OF(classes) - 1), "up to BUFFER_MAX");

static unsigned class_of(size_t size)
{
    size_t units = (size - 1) >> FIRST_CLASS_BITS;
    return units ? 64 - (unsigned)__builtin_clzl(units) : 0;
}

struct buffer *buffer_get(size_t size)
{
    struct buffer *buffer = NULL;
    size_t capacity = size;
    if (size > SMALL) {
        struct size_class *list = &classes[class_of(size)];
        capacity = (size_t)1 << (FIRST_CLASS_BITS + class_of(size));
        lock_acquire(&list->lock);
        buffer = list->top;
        if (buffer) {
            list->top = buffer->next;
            list->bytes -= capacity;
        }
        lock_release(&list->lock);
    }
    if (!buffer)
        buffer = must_realloc(NULL, sizeof *buffer + capacity);
    buffer->size = (uint32_t)size;
    buffer->capacity = (uint32_t)capacity;
    return buffer;
}

void buffer_put(struct buffer *buffer)
{
    if (buffer->capacity > SMALL) {
        struct size_class *list = &classes[class_of(buffer->capacity)];
        lock_acquire(&list->lock);
        if (list->bytes < MAX_CLASS_BYTES) {
            list->bytes += buffer->capacity;
            buffer->next = list->top;
            list->top = buffer;
            buffer = NULL;
        }
        lock_release(&list->lock);
    }
    free(buffer);
}

void buffer_pool_release(void)
{
    for (struct size_class *list = classes; list < classes + COUNT_OF(classes); list++) {
        while (list->top) {
            struct buffer *buffer = list->top;
            list->top = buffer->next;
            free(buffer);
        }
        list->bytes = 0;
    }
}

void buffer_queue_discard(struct buffer_queue *queue)
{
    while (queue->first)
        buffer_put(buffer_queue_pop(queue));
}
