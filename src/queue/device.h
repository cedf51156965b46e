/* Devices and queue pairs as the host keeps them, and what a controller provides. */
#ifndef PEAL_QUEUE_DEVICE_H
#define PEAL_QUEUE_DEVICE_H

#include <peal/queue/commands.h>
#include <pthread.h>

#include "base/event_count.h"

#define QUEUE_MAX_DEPTH 32767U
#define QUEUE_MAX_TRANSFER (2U << 20) /* what a PRP list of one page covers */

/* Memory that the controller can reach, and the device's GPU if `pinned`. */
struct dma {
    char *start;
    size_t size;
    uint64_t bus;
    bool pinned;
    struct dma *next;
};

/* All but `open` are called with the device locked. */
struct controller {
    /* Fills in the device's `info` and `own`. A failure leaves nothing to close. */
    peal_status (*open)(peal_device *device, const char *name, const peal_device_options *options);
    peal_status (*close)(peal_device *device); /* may be NULL */
    /* Gives the queue its registers. */
    peal_status (*start)(peal_queue *queue);
    /* After PEAL_OK, nothing touches the queue or the buffers of its commands. */
    peal_status (*stop)(peal_queue *queue);
    /* Both NULL if the controller uses this process's addresses. */
    peal_status (*map)(peal_device *device, struct dma *memory);
    void (*unmap)(peal_device *device, const struct dma *memory);
    bool aborts;      /* `stop` ends even the commands that never complete */
    bool needs_lists; /* otherwise a command's memory is taken to be contiguous */
};

extern const struct controller file_controller, null_controller, nvme_controller;

enum awaited {
    AWAITED_COMPLETION,
    AWAITED_ROOM,
    AWAITED_KERNELS,
    AWAITED_KINDS
};

struct peal_device {
    const struct controller *controller;
    void *own; /* the controller's */
    peal_device_info info;
    uint64_t serial; /* names the device in its buffers */
    uint32_t namespace_id;
    struct peal_gpu gpu; /* version 0 if there is none */
    int gpu_ordinal;
    atomic_bool had_time_out; /* a CPU queue may hold a quarantine; written under the lock */
    bool had_failure;         /* in a queue that an unfinished close has destroyed */
    peal_device *next;        /* among those to finish at exit */

    char name[64], awaited[AWAITED_KINDS][88]; /* for messages */
    _Atomic uint64_t warned_at;

    pthread_mutex_t lock; /* guards what follows */
    struct dma *buffers;
    peal_queue *queues;
};

struct peal_queue {
    /* First, so that the back-off finds the rest. A GPU queue's is the host's copy, which is
     * out of date until the queue is taken back. */
    struct pealq state;
    struct pealq *on_gpu;
    uintptr_t gpu_register_offset; /* from the host's address of a register to the GPU's */
    bool taken_back;               /* from the GPU, to be finished by the host */
    bool had_failure;              /* found by a call to destroy it, which may be repeated */
    bool takes_no_flush;          /* exit must not use it: it is closing or stuck. Under the lock */
    uint64_t finish_ns, flush_ns; /* time-outs at a close: for each command, and the flush */
    void *tables;                 /* records, sequences and identifiers; for a GPU, a copy */
    peal_device *device;
    void *own;         /* the controller's */
    struct dma *rings; /* the SQ, the CQ, an emulator's registers, and PRP lists */
    pealq_register *registers;
    uint16_t id;
    int wake_fd;      /* an eventfd, where an emulator sleeps */
    pthread_t thread; /* its emulator or its poller */
    atomic_bool has_poller;
    peal_queue *next;

    /* Sleeping and waking. Each side writes its own flag, makes a sequentially consistent fence,
     * and then reads the other's, so at least one of them sees the other. */
    alignas(CACHE_LINE) atomic_bool emulator_asleep;
    atomic_bool emulator_yielded;   /* it has given up its core; a relaxed hint */
    _Atomic uint32_t sleepers;      /* threads that no longer poll the completion queue */
    _Atomic uint32_t room_sleepers; /* those of them that wait for an identifier */
    _Atomic uint32_t room_futex;
    atomic_bool room_wake_pending; /* one of those has been woken, and has not yet run */
    _Atomic uint64_t gave_way;     /* when a thread last let them go first; relaxed */
    struct event_count first_sleeper;
};

peal_status device_open(const struct controller *controller, const char *name,
                        const peal_device_options *options, peal_device **device);

peal_status status_of_errno(int error);

/* With the device locked. */
peal_status dma_create(peal_device *device, size_t size, bool pinned, struct dma **memory);
void dma_destroy(peal_device *device, struct dma *memory);

/* A queue pair that no controller knows of. The options have a depth. */
peal_status pair_create(peal_device *device, const peal_queue_options *options, peal_queue **queue);
void pair_destroy(peal_queue *queue);

/* With the device locked: makes a queue pair and starts it. */
peal_status pair_add(peal_device *device, const peal_queue_options *options, peal_queue **queue);

/* Waits for a GPU's kernels, and makes their queue a CPU's. False if the GPU cannot be read. */
bool pair_take_back(peal_queue *queue);

/* With the device locked: stops a queue, and destroys it if that worked. */
peal_status pair_remove(peal_queue *queue);

/* Whether a command in flight may touch the range. True if a GPU cannot be asked. */
bool pair_touches(peal_queue *queue, uint64_t begin, uint64_t end);

/* thread_start_masked, with a name and a status. */
peal_status queue_thread_start(pthread_t *thread, void *(*body)(void *), void *argument);

#endif
