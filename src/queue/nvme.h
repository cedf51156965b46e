/* An NVMe controller's registers and admin queue. */
#ifndef PEAL_QUEUE_NVME_H
#define PEAL_QUEUE_NVME_H

#include "queue/vfio.h"

enum nvme_register {
    NVME_CAP = 0x00,
    NVME_CC = 0x14,
    NVME_CSTS = 0x1c,
    NVME_AQA = 0x24,
    NVME_ASQ = 0x28,
    NVME_ACQ = 0x30,
    NVME_DOORBELLS = 0x1000
};

enum nvme_admin_opcode {
    NVME_DELETE_SQ = 0x00,
    NVME_CREATE_SQ = 0x01,
    NVME_DELETE_CQ = 0x04,
    NVME_CREATE_CQ = 0x05,
    NVME_IDENTIFY = 0x06,
    NVME_SET_FEATURES = 0x09
};

struct nvme {
    peal_device *device;
    struct vfio vfio;
    char *registers_on_gpu; /* once a GPU queue has needed them */
    uint32_t doorbell_stride, max_slots;
    uint64_t ready_ns;    /* the longest it may take to be enabled or reset */
    uint64_t shutdown_ns; /* and to shut down */
    peal_queue *admin;
    bool cut_off; /* it stopped answering, and may no longer reach memory */
};

/* Resets the controller, and enables it with an admin queue. */
peal_status nvme_enable(peal_device *device);

/* Shuts it down, resets it and frees the admin queue. False if that was not orderly. */
bool nvme_disable(struct nvme *nvme);

void nvme_cut_off(struct nvme *nvme);

/* Points a queue at its doorbells. */
void nvme_place_doorbells(const struct nvme *nvme, peal_queue *queue);

/* One at a time. A failure is explained on standard error. `result` may be NULL. */
peal_status nvme_administer(struct nvme *nvme, struct pealq_sqe sqe, uint32_t *result);

uint64_t nvme_cq_bus(const peal_queue *queue);

#endif
