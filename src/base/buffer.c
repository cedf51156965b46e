#include "base/buffer.h"

#include <stdlib.h>

#include "base/lock.h"
#include "base/log.h"

/* malloc is quick for small buffers. Large ones it would hand back to the kernel and fault in
 * again, so they are kept on shelves by size, the most recently used on top. */
#define SMALL 960
#define FIRST_SHELF_BITS 11
#define SHELF_BYTES ((size_t)2 << 20)

static struct shelf {
    alignas(CACHE_LINE) struct lock lock;
    struct buffer *top;
    size_t bytes;
} shelves[6];

_Static_assert(BUFFER_MAX == 1 << (FIRST_SHELF_BITS + COUNT_OF(shelves) - 1), "a shelf each size");

static unsigned shelf_for(size_t size)
{
    size_t units = (size - 1) >> FIRST_SHELF_BITS;
    return units ? 64 - (unsigned)__builtin_clzl(units) : 0;
}

struct buffer *buffer_get(size_t size)
{
    struct buffer *buffer = NULL;
    size_t capacity = size;
    if (size > SMALL) {
        struct shelf *shelf = &shelves[shelf_for(size)];
        capacity = (size_t)1 << (FIRST_SHELF_BITS + shelf_for(size));
        lock_acquire(&shelf->lock);
        buffer = shelf->top;
        if (buffer) {
            shelf->top = buffer->next;
            shelf->bytes -= capacity;
        }
        lock_release(&shelf->lock);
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
        struct shelf *shelf = &shelves[shelf_for(buffer->capacity)];
        lock_acquire(&shelf->lock);
        if (shelf->bytes < SHELF_BYTES) {
            shelf->bytes += buffer->capacity;
            buffer->next = shelf->top;
            shelf->top = buffer;
            buffer = NULL;
        }
        lock_release(&shelf->lock);
    }
    free(buffer);
}

void buffer_pool_release(void)
{
    for (struct shelf *shelf = shelves; shelf < shelves + COUNT_OF(shelves); shelf++) {
        while (shelf->top) {
            struct buffer *buffer = shelf->top;
            shelf->top = buffer->next;
            free(buffer);
        }
        shelf->bytes = 0;
    }
}

void buffer_queue_discard(struct buffer_queue *queue)
{
    while (queue->first)
        buffer_put(buffer_queue_pop(queue));
}
