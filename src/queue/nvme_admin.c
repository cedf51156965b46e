/* Bringing an NVMe controller up and down. Bit positions are those of the base specification. */
#include "queue/nvme.h"

#include "base/clock.h"
#include "base/log.h"
#include "queue/explain.h"
#include "queue/poller.h"

#define CC_ENABLE 1U
#define CC_SHUT_DOWN (1U << 14)
#define CC_SHUTDOWN_FIELD (3U << 14)
#define CC_ENTRY_SIZES (6U << 16 | 4U << 20) /* 64 and 16 bytes */
#define CSTS_SHUTDOWN_FIELD (3U << 2)
#define CSTS_SHUT_DOWN (2U << 2)

static pealq_register *register_at(const struct nvme *nvme, enum nvme_register offset)
{
    return (pealq_register *)(nvme->vfio.registers + offset);
}

/* Acquire keeps later accesses behind the read of a status that allows them. */
static uint32_t get(const struct nvme *nvme, enum nvme_register offset)
{
    return atomic_load_explicit(register_at(nvme, offset), memory_order_acquire);
}

/* Release, since a sequentially consistent store compiles to an exchange, which a register does not
 * support. */
static void set(const struct nvme *nvme, enum nvme_register offset, uint32_t value)
{
    PEALQ_BUS_FENCE();
    atomic_store_explicit(register_at(nvme, offset), value, memory_order_release);
}

static void set_wide(const struct nvme *nvme, enum nvme_register offset, uint64_t value)
{
    set(nvme, offset, (uint32_t)value);
    set(nvme, offset + 4, (uint32_t)(value >> 32));
}

static peal_status await_status(const struct nvme *nvme, uint32_t field, uint32_t wanted,
                                uint64_t timeout_ns, const char *what)
{
    for (struct pealq_waiter waiter = pealq_begin_wait(clock_now(), 0);; waiter.now = clock_now()) {
        bool late = waiter.now - waiter.since > timeout_ns;
        uint32_t status = get(nvme, NVME_CSTS);
        bool failed = status == UINT32_MAX || (wanted && status & PEALQ_FATAL);
        if (!failed && (status & field) == wanted)
            return PEAL_OK;
        if (failed || late) {
            log_line("NVMe %s: did not %s; its status is %#x", nvme->vfio.address, what, status);
            return failed ? PEAL_ERR_DEVICE : PEAL_ERR_TIMEOUT;
        }
        explain_sleep(nvme->device, AWAITED_COMPLETION, &waiter);
        nanosleep(&(struct timespec){0, MILLISECOND}, NULL);
        wait_outside_end();
    }
}

/* Clearing the enable bit of a controller that is still becoming ready is undefined. */
static peal_status reset(const struct nvme *nvme)
{
    uint32_t configuration = get(nvme, NVME_CC);
    if (configuration & CC_ENABLE) {
        if (!(get(nvme, NVME_CSTS) & (PEALQ_READY | PEALQ_FATAL)))
            await_status(nvme, PEALQ_READY, PEALQ_READY, nvme->ready_ns, "finish starting");
        set(nvme, NVME_CC, configuration & ~(CC_ENABLE | CC_SHUTDOWN_FIELD));
    }
    return await_status(nvme, PEALQ_READY, 0, nvme->ready_ns, "reset");
}

static peal_status read_capabilities(struct nvme *nvme)
{
    uint32_t low = get(nvme, NVME_CAP), high = get(nvme, NVME_CAP + 4);
    bool has_nvm_commands = high >> 5 & 1, takes_small_pages = (high >> 16 & 0xf) == 0;
    nvme->max_slots = (low & 0xffff) + 1;
    nvme->ready_ns = ((low >> 24) + 1) * 500 * MILLISECOND;
    nvme->doorbell_stride = 4U << (high & 0xf);
    if (has_nvm_commands && takes_small_pages && nvme->max_slots >= 2 &&
        nvme->vfio.registers_size >= NVME_DOORBELLS + 4 * (size_t)nvme->doorbell_stride)
        return PEAL_OK;
    log_line("NVMe %s: needs the NVM command set and 4 KiB pages; its capabilities are %#x%08x",
             nvme->vfio.address, high, low);
    return PEAL_ERR_UNSUPPORTED;
}

void nvme_place_doorbells(const struct nvme *nvme, peal_queue *queue)
{
    char *tail =
        nvme->vfio.registers + NVME_DOORBELLS + (size_t)queue->id * 2 * nvme->doorbell_stride;
    queue->state.tail_doorbell = (pealq_register *)tail;
    queue->state.head_doorbell = (pealq_register *)(tail + nvme->doorbell_stride);
    queue->state.controller_status = register_at(nvme, NVME_CSTS);
}

uint64_t nvme_cq_bus(const peal_queue *queue)
{
    return queue->rings->bus + (uint64_t)((char *)queue->state.cq - queue->rings->start);
}

peal_status nvme_enable(peal_device *device)
{
    /* 64 slots fill a page; some controllers fail with an admin queue that does not. */
    const peal_queue_options admin = {.depth = 63};
    struct nvme *nvme = device->own;
    peal_status status = read_capabilities(nvme);
    if (status == PEAL_OK)
        status = reset(nvme);
    if (status == PEAL_OK)
        status = pair_create(device, &admin, &nvme->admin);
    if (status != PEAL_OK)
        return status;
    nvme_place_doorbells(nvme, nvme->admin);
    status = poller_start(nvme->admin);
    if (status != PEAL_OK)
        return status;
    if (!vfio_allow_dma(&nvme->vfio, true))
        return PEAL_ERR_SYSTEM;

    uint32_t last_slot = nvme->admin->state.slots - 1;
    set(nvme, NVME_AQA, last_slot << 16 | last_slot);
    set_wide(nvme, NVME_ASQ, nvme->admin->rings->bus);
    set_wide(nvme, NVME_ACQ, nvme_cq_bus(nvme->admin));
    set(nvme, NVME_CC, CC_ENTRY_SIZES); /* NVM commands, 4 KiB pages, round robin */
    set(nvme, NVME_CC, CC_ENTRY_SIZES | CC_ENABLE);
    return await_status(nvme, PEALQ_READY, PEALQ_READY, nvme->ready_ns, "become ready");
}

static bool is_running(const struct nvme *nvme)
{
    return !nvme->cut_off && (get(nvme, NVME_CSTS) & (PEALQ_READY | PEALQ_FATAL)) == PEALQ_READY;
}

void nvme_cut_off(struct nvme *nvme)
{
    if (nvme->cut_off)
        return;
    nvme->cut_off = true;
    reset(nvme);
    vfio_allow_dma(&nvme->vfio, false);
}

bool nvme_disable(struct nvme *nvme)
{
    if (!nvme->admin)
        return false;
    bool orderly = is_running(nvme);
    if (orderly) {
        set(nvme, NVME_CC, get(nvme, NVME_CC) | CC_SHUT_DOWN);
        orderly = await_status(nvme, CSTS_SHUTDOWN_FIELD, CSTS_SHUT_DOWN, nvme->shutdown_ns,
                               "shut down") == PEAL_OK;
    }
    nvme_cut_off(nvme);
    poller_stop(nvme->admin);
    pair_destroy(nvme->admin);
    return orderly;
}

peal_status nvme_administer(struct nvme *nvme, struct pealq_sqe sqe, uint32_t *result)
{
    struct pealq *admin = &nvme->admin->state;
    peal_completion completion = {.cause = PEAL_CAUSE_FAILED};
    peal_status status = PEAL_ERR_TIMEOUT;
    uint32_t id;
    if (is_running(nvme) && pealq_claim(admin, &id)) {
        peal_queue_request request;
        sqe.id = (uint16_t)id;
        pealq_send(admin, &sqe, true, &request);
        status = pealq_end(admin, &request, true, &completion);
    }
    if (status != PEAL_OK && !nvme->cut_off)
        log_line("NVMe %s: admin command %#x: %s (status %#x)", nvme->vfio.address, sqe.opcode,
                 peal_completion_string(&completion), completion.status);
    if (status == PEAL_ERR_TIMEOUT)
        nvme_cut_off(nvme); /* the command's memory is about to be freed */
    if (result)
        *result = completion.result;
    return status;
}
