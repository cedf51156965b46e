/* Memory that a controller can reach, and keeping it while a command may still touch it. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"
#include "queue/explain.h"

/* A program uses one pointer on the host and in kernels, so the GPU must take the host's. */
static peal_status pin(peal_device *device, struct dma *memory)
{
    void *address = device->gpu.pin(device->gpu_ordinal, memory->start, memory->size, false);
    memory->pinned = address != NULL;
    return address == memory->start ? PEAL_OK : PEAL_ERR_UNSUPPORTED;
}

peal_status dma_create(peal_device *device, size_t size, bool pinned, struct dma **made)
{
    if (size > SIZE_MAX / 2)
        return PEAL_ERR_MEMORY;
    size = round_up(size, (size_t)sysconf(_SC_PAGESIZE));
    struct dma *memory = malloc(sizeof *memory);
    char *start = memory
                      ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                      : MAP_FAILED;
    if (start == MAP_FAILED) {
        free(memory);
        return PEAL_ERR_MEMORY;
    }
    /* After a fork, copy-on-write could leave the device with the child's pages. */
    madvise(start, size, MADV_DONTFORK);
    if (size >= HUGE_PAGE)
        madvise(start, size, MADV_HUGEPAGE);
    *memory = (struct dma){.start = start, .size = size};

    peal_status status = PEAL_OK;
    if (device->controller->map)
        status = device->controller->map(device, memory);
    else
        memory->bus = (uintptr_t)start;
    if (status == PEAL_OK && pinned)
        status = pin(device, memory);
    if (status == PEAL_OK)
        *made = memory;
    else
        dma_destroy(device, memory);
    return status;
}

void dma_destroy(peal_device *device, struct dma *memory)
{
    if (memory->pinned)
        device->gpu.unpin(device->gpu_ordinal, memory->start);
    if (memory->bus && device->controller->unmap)
        device->controller->unmap(device, memory);
    munmap(memory->start, memory->size);
    free(memory);
}

peal_status peal_buffer_alloc(peal_device *device, size_t size, peal_buffer *buffer)
{
    if (!device || !size || !buffer)
        return PEAL_ERR_ARGUMENT;
    struct dma *memory;
    pthread_mutex_lock(&device->lock);
    peal_status status = dma_create(device, size, device->gpu.version != 0, &memory);
    if (status == PEAL_OK) {
        memory->next = device->buffers;
        device->buffers = memory;
        *buffer = (peal_buffer){memory->start,
                                size,
                                {[PEALQ_BUFFER_BEGIN] = (uintptr_t)memory->start,
                                 [PEALQ_BUFFER_END] = (uintptr_t)memory->start + size,
                                 [PEALQ_BUFFER_BUS] = memory->bus,
                                 [PEALQ_BUFFER_DEVICE] = device->serial}};
    }
    pthread_mutex_unlock(&device->lock);
    return status;
}

static bool is_touched(const peal_device *device, const void *start, size_t size)
{
    for (peal_queue *queue = device->queues; queue; queue = queue->next)
        if (pair_touches(queue, (uintptr_t)start, (uintptr_t)start + size))
            return true;
    return false;
}

peal_status peal_buffer_test(peal_device *device, peal_buffer part)
{
    if (!device || part.opaque[PEALQ_BUFFER_DEVICE] != device->serial)
        return PEAL_ERR_ARGUMENT;
    pthread_mutex_lock(&device->lock);
    bool touched = is_touched(device, part.data, part.size);
    pthread_mutex_unlock(&device->lock);
    explain_routine = __func__;
    explain_buffer_test(device, touched ? part.data : NULL);
    return touched ? PEAL_PENDING : PEAL_OK;
}

peal_status peal_buffer_free(peal_device *device, peal_buffer buffer)
{
    if (!device)
        return PEAL_ERR_ARGUMENT;
    pthread_mutex_lock(&device->lock);
    struct dma **link = &device->buffers;
    while (*link && (*link)->start != buffer.data)
        link = &(*link)->next;
    struct dma *memory = *link;
    peal_status status = PEAL_OK;
    if (!memory) {
        status = PEAL_ERR_ADDRESS;
    } else if (is_touched(device, memory->start, memory->size)) {
        status = PEAL_ERR_IN_USE;
    } else {
        *link = memory->next;
        dma_destroy(device, memory);
    }
    pthread_mutex_unlock(&device->lock);
    return status;
}
