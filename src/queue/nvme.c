/* The NVMe controller: what it and its namespace can do, and its I/O queues. */
#include "queue/nvme.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "queue/poller.h"

enum subject {
    NAMESPACE = 0,
    CONTROLLER = 1,
    ACTIVE_NAMESPACES = 2
};

/* Byte offsets in the identify data. */
enum {
    CONTROLLER_MDTS = 77,
    CONTROLLER_VERSION = 80,
    CONTROLLER_RTD3E = 88,
    NAMESPACE_SIZE = 0,
    NAMESPACE_FLBAS = 26,
    NAMESPACE_FORMATS = 128
};

#define FEATURE_NUMBER_OF_QUEUES 7
#define CONTIGUOUS 1 /* a new queue's flags; for a completion queue, 1 also means no interrupts */

static uint32_t word_at(const struct dma *page, size_t offset)
{
    uint32_t word;
    memcpy(&word, page->start + offset, sizeof word);
    return word;
}

static peal_status identify(struct nvme *nvme, enum subject subject, uint32_t namespace_id,
                            const struct dma *page)
{
    struct pealq_sqe sqe = {NVME_IDENTIFY, .namespace_id = namespace_id, .prp1 = page->bus,
                            .words = {subject}};
    return nvme_administer(nvme, sqe, NULL);
}

static peal_status identify_controller(peal_device *device, const struct dma *page)
{
    struct nvme *nvme = device->own;
    peal_status status = identify(nvme, CONTROLLER, 0, page);
    if (status != PEAL_OK)
        return status;
    uint8_t log_pages = (uint8_t)page->start[CONTROLLER_MDTS]; /* 0 is no limit */
    if (log_pages && log_pages < __builtin_ctz(QUEUE_MAX_TRANSFER / PEALQ_PAGE))
        device->info.max_transfer = PEALQ_PAGE << log_pages;
    nvme->shutdown_ns = size_max(nvme->shutdown_ns, word_at(page, CONTROLLER_RTD3E) * MICROSECOND);

    /* A controller from before version 1.2 gives none here, and may have no list to give. */
    if (!device->namespace_id && !word_at(page, CONTROLLER_VERSION))
        device->namespace_id = 1;
    if (!device->namespace_id) {
        status = identify(nvme, ACTIVE_NAMESPACES, 0, page);
        device->namespace_id = (uint32_t)size_max(word_at(page, 0), 1);
    }
    return status;
}

/* FLBAS picks one of the formats. Its bits 0 to 3 and 5 to 6 together make the index. */
static peal_status identify_namespace(peal_device *device, const struct dma *page)
{
    struct nvme *nvme = device->own;
    peal_status status = identify(nvme, NAMESPACE, device->namespace_id, page);
    if (status != PEAL_OK)
        return status;
    uint64_t blocks;
    memcpy(&blocks, page->start + NAMESPACE_SIZE, sizeof blocks);
    uint32_t chosen = (uint8_t)page->start[NAMESPACE_FLBAS];
    uint32_t format =
        word_at(page, NAMESPACE_FORMATS + 4 * ((chosen & 0xf) | (chosen >> 1 & 0x30)));
    uint32_t metadata = format & 0xffff, shift = format >> 16 & 0xff;
    const char *fault = NULL;
    if (!blocks)
        fault = "is not active";
    else if (metadata)
        fault = "is formatted with metadata";
    else if (shift < 9 || shift > (uint32_t)__builtin_ctz(device->info.max_transfer))
        fault = "has an unusable block size";
    if (fault) {
        log_line("NVMe %s: namespace %u %s", nvme->vfio.address, device->namespace_id, fault);
        return PEAL_ERR_UNSUPPORTED;
    }
    device->info.block_size = 1U << shift;
    device->info.capacity = blocks << shift;
    return PEAL_OK;
}

/* NVMe encodes these counts less one. */
static peal_status reserve_queues(peal_device *device)
{
    struct nvme *nvme = device->own;
    size_t doorbells = (nvme->vfio.registers_size - NVME_DOORBELLS) / nvme->doorbell_stride;
    uint32_t wanted = (uint32_t)size_min(doorbells / 2 - 1, UINT16_MAX) - 1, granted;
    struct pealq_sqe sqe = {NVME_SET_FEATURES,
                            .words = {FEATURE_NUMBER_OF_QUEUES, wanted << 16 | wanted}};
    peal_status status = nvme_administer(nvme, sqe, &granted);
    device->info.max_queues =
        (uint32_t)size_min(wanted, size_min(granted & 0xffff, granted >> 16)) + 1;
    uint32_t slots = 1U << (31 - __builtin_clz(nvme->max_slots));
    device->info.max_depth = (uint32_t)size_min(slots - 1, QUEUE_MAX_DEPTH);
    return status;
}

static peal_status identify_device(peal_device *device)
{
    struct dma *page;
    peal_status status = dma_create(device, PEALQ_PAGE, false, &page);
    if (status != PEAL_OK)
        return status;
    status = identify_controller(device, page);
    if (status == PEAL_OK)
        status = identify_namespace(device, page);
    dma_destroy(device, page);
    return status == PEAL_OK ? reserve_queues(device) : status;
}

static peal_status close_nvme(peal_device *device)
{
    struct nvme *nvme = device->own;
    bool orderly = nvme_disable(nvme);
    if (nvme->registers_on_gpu)
        device->gpu.unpin(device->gpu_ordinal, nvme->vfio.registers);
    vfio_close(&nvme->vfio);
    free(nvme);
    return orderly ? PEAL_OK : PEAL_ERR_DEVICE;
}

static peal_status open_nvme(peal_device *device, const char *address,
                             const peal_device_options *options)
{
    struct nvme *nvme = calloc(1, sizeof *nvme);
    if (!nvme)
        return PEAL_ERR_MEMORY;
    peal_status status = vfio_open(&nvme->vfio, address);
    if (status != PEAL_OK) {
        free(nvme);
        return status;
    }
    nvme->shutdown_ns = 5 * SECOND;
    nvme->device = device;
    device->own = nvme;
    device->namespace_id = options->namespace_id;
    status = nvme_enable(device);
    if (status == PEAL_OK)
        status = identify_device(device);
    if (status != PEAL_OK)
        close_nvme(device);
    return status;
}

/* If the deletion fails, the controller is cut off from memory, since the queue is about to be
 * freed. */
static void delete_queue(struct nvme *nvme, enum nvme_admin_opcode opcode, uint16_t id)
{
    if (nvme_administer(nvme, (struct pealq_sqe){(uint8_t)opcode, .words = {id}}, NULL) != PEAL_OK)
        nvme_cut_off(nvme);
}

static peal_status create_queues(struct nvme *nvme, const peal_queue *queue)
{
    uint32_t size_and_id = (queue->state.slots - 1) << 16 | queue->id;
    struct pealq_sqe cq = {NVME_CREATE_CQ, .prp1 = nvme_cq_bus(queue),
                           .words = {size_and_id, CONTIGUOUS}};
    struct pealq_sqe sq = {NVME_CREATE_SQ, .prp1 = queue->rings->bus,
                           .words = {size_and_id, (uint32_t)queue->id << 16 | CONTIGUOUS}};
    peal_status status = nvme_administer(nvme, cq, NULL);
    if (status != PEAL_OK)
        return status;
    status = nvme_administer(nvme, sq, NULL);
    if (status != PEAL_OK)
        delete_queue(nvme, NVME_DELETE_CQ, queue->id);
    return status;
}

static peal_status start(peal_queue *queue)
{
    const peal_device *device = queue->device;
    struct nvme *nvme = device->own;
    if (queue->on_gpu && !nvme->registers_on_gpu)
        nvme->registers_on_gpu = device->gpu.pin(device->gpu_ordinal, nvme->vfio.registers,
                                                 nvme->vfio.registers_size, true);
    if (queue->on_gpu && !nvme->registers_on_gpu)
        return PEAL_ERR_UNSUPPORTED;
    queue->gpu_register_offset =
        (uintptr_t)nvme->registers_on_gpu - (uintptr_t)nvme->vfio.registers;
    nvme_place_doorbells(nvme, queue);
    peal_status status = poller_start(queue);
    if (status != PEAL_OK)
        return status;
    status = create_queues(nvme, queue);
    if (status != PEAL_OK)
        poller_stop(queue);
    return status;
}

/* Once the submission queue is deleted, each of its commands has completed or been aborted. */
static peal_status stop(peal_queue *queue)
{
    poller_stop(queue);
    delete_queue(queue->device->own, NVME_DELETE_SQ, queue->id);
    delete_queue(queue->device->own, NVME_DELETE_CQ, queue->id);
    return PEAL_OK;
}

static peal_status map(peal_device *device, struct dma *memory)
{
    return vfio_map(&((struct nvme *)device->own)->vfio, memory);
}

static void unmap(peal_device *device, const struct dma *memory)
{
    vfio_unmap(&((struct nvme *)device->own)->vfio, memory);
}

const struct controller nvme_controller = {.open = open_nvme,
                                           .close = close_nvme,
                                           .start = start,
                                           .stop = stop,
                                           .map = map,
                                           .unmap = unmap,
                                           .aborts = true,
                                           .needs_lists = true};
